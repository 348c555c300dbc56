package admission

import (
	"fmt"
	"log/slog"

	"fixvenue/config"
	"fixvenue/throttle"
	"fixvenue/throttle/redis"
)

// firms is the budgets of the firms that have a session.
type firms struct {
	file    map[string]throttle.Limit
	share   func(string, throttle.Limit) Limiter // through Redis; nil without it
	budgets map[string]*budget
}

func (g *Guard) initFirms(cfg *config.Venue, gateways func() int) {
	g.firms = firms{file: map[string]throttle.Limit{}, budgets: map[string]*budget{}}
	if r := cfg.Redis; r != nil {
		g.redis = redis.Open(redis.Options{
			Address: r.Address, Username: r.Username, Password: r.Password, TLS: r.TLS,
			KeyPrefix: fmt.Sprintf("fixvenue:%q:", cfg.CompID), Gateways: gateways, OnChange: g.redisChanged,
		})
		g.firms.share = func(firm string, limit throttle.Limit) Limiter { return g.redis.Budget(firm, limit) }
	}
	for _, firm := range cfg.Firms {
		g.firms.file[firm.Name] = firm.Orders
	}
}

func (g *Guard) firmBudget(firm string) *budget {
	f := &g.firms
	if f.budgets[firm] == nil {
		f.budgets[firm] = g.newBudget(Subject{"firm", firm, "orders"}, f.file[firm], f.share)
	}
	return f.budgets[firm]
}

// dropIdleFirms keeps the limits, and the metrics' labels, from growing with each firm that has ever been named.
func (g *Guard) dropIdleFirms() {
	inUse := map[*budget]bool{}
	for _, m := range g.members {
		inUse[m.firm] = true
	}
	for firm, b := range g.firms.budgets {
		if !inUse[b] {
			delete(g.firms.budgets, firm)
			g.drop(b)
		}
	}
}

func (g *Guard) redisChanged(failure error) {
	if failure == nil {
		g.Notice(slog.LevelInfo, "", "Redis is back, and firms' budgets are shared again")
		return
	}
	g.Notice(slog.LevelError, "", "Redis is away, so this gateway keeps to its share of each firm's budget: "+failure.Error())
}
