package admission

import (
	"fmt"
	"log/slog"

	"fixvenue/config"
	"fixvenue/throttle"
	"fixvenue/throttle/redis"
)

// firmBudgets returns a budget for each firm that has a session, through Redis if there is one.
func (g *Guard) firmBudgets(cfg *config.Venue, gateways func() int) map[string]*budget {
	var share func(string, throttle.Limit) Limiter
	if r := cfg.Redis; r != nil {
		g.redis = redis.Open(redis.Options{
			Address: r.Address, Username: r.Username, Password: r.Password, TLS: r.TLS,
			KeyPrefix: fmt.Sprintf("fixvenue:%q:", cfg.CompID), Gateways: gateways, OnChange: g.redisChanged,
		})
		share = func(firm string, limit throttle.Limit) Limiter { return g.redis.Budget(firm, limit) }
	}
	limits := map[string]throttle.Limit{}
	for _, firm := range cfg.Firms {
		limits[firm.Name] = firm.Orders
	}
	budgets := map[string]*budget{}
	for _, s := range cfg.Sessions {
		if budgets[s.Firm] == nil {
			budgets[s.Firm] = g.newBudget(Subject{"firm", s.Firm, "orders"}, limits[s.Firm], share)
		}
	}
	return budgets
}

func (g *Guard) redisChanged(failure error) {
	if failure == nil {
		g.Notice(slog.LevelInfo, "", "Redis is back, and firms' budgets are shared again")
		return
	}
	g.Notice(slog.LevelError, "", "Redis is away, so this gateway keeps to its share of each firm's budget: "+failure.Error())
}
