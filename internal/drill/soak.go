package drill

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/report"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
)

// Soak names the scenario of random faults.
const Soak = "soak"

// MaxSoakRequests bounds the checker's memory, which is up to 4 KB for each.
const MaxSoakRequests = 2_000_000

// spared are the nodes that a soak never ends, since a new process shows no leak. They still meet every other fault.
var spared = []string{"gw1", "a"}

// mishaps each leave the venue as they found it.
var mishaps = [][]step{
	{rotate},
	{activate(detoured), kill(named(detoured)), trade, revive},
	{activate(detoured), terminate(named(detoured)), revive},
	{activate(spared[1]), kill(named(detoured)), revive},
	{pauseWhile(active, trade, outlastLease)},
	{activate(detoured), cutWhile(kafka, trade, outlastLease)},
	{activate(detoured), cutWhile(etcd, trade, outlastLease)},
	{kill(named("gw2")), trade, revive},
	{terminate(named("gw2")), trade, revive},
	{pauseWhile(named("gw1"), trade)},
	{pauseWhile(named("gw2"), trade)},
	{killLeader(kafka), trade, restore(kafka)},
	{killLeader(etcd), trade, restore(etcd)},
	{killAll(kafka), outlastLease, restore(kafka)},
	{killAll(etcd), trade, outlastLease, restore(etcd)},
}

// fillPatience allows for a venue that takes 1,000 requests a second.
const fillPatience = 15 * time.Minute

// fillBooks has each session use more ClOrdIDs than the books will remember. Until then a sound engine grows, and would
// hide a leak. None of this trading is kept for the checker.
func fillBooks(ctx context.Context, r *run) error {
	// A wider window would send more late cancels than the soak does, and leave fewer orders to be remembered.
	const window = 48
	each := r.venue.Shards * book.MaxRememberedClOrdIDs * 9 / 8 // a query uses none
	configs, prefix := r.cluster.Traders(r.Seed, time.Minute), newPrefix()
	for i := range configs {
		c := &configs[i]
		c.Run, c.Varied, c.Window, c.Expected = prefix, true, window, each+each/10
	}
	r.say("  sending %s requests, so that the books remember all the ClOrdIDs that they ever will", report.Count(each*len(configs)))
	crowd := trader.Gather(ctx, configs...)
	defer crowd.Stop(ctx)
	if err := crowd.Trade(ctx, each); err != nil {
		return err
	}
	if err := crowd.Settle(ctx); err != nil {
		return err
	}
	return crowd.Withdraw(ctx)
}

// soak deals the mishaps like cards, so that each has its turn. It samples the spared nodes only when the venue is whole
// and every session is at its own gateway, so that like is compared with like.
func soak(ctx context.Context, r *run) error {
	r.note("soaking for %s, with --seed %d", r.For, r.Seed)
	random, usage := rand.New(rand.NewPCG(r.Seed, 0)), map[string][]checker.Usage{}
	sample := func(ctx context.Context, r *run) error {
		for _, name := range spared {
			u, err := usageOf(ctx, r.cluster.Node(name))
			if err != nil {
				return err
			}
			usage[name] = append(usage[name], u)
		}
		return nil
	}
	var deck []int
	for end := time.Now().Add(r.For); len(r.faults) == 0 || time.Now().Before(end); deck = deck[1:] {
		if len(deck) == 0 {
			deck = random.Perm(len(mishaps))
		}
		for _, s := range slices.Concat(mishaps[deck[0]], []step{look, goHome, trade, sample, trade, sample}) {
			if err := within(ctx, patience+r.Hold, r, s); err != nil {
				return err
			}
		}
	}
	r.judgeUsage(usage)
	return nil
}

func goHome(ctx context.Context, r *run) error { return slices.Concat(r.crowd, r.watchers).GoHome(ctx) }

func usageOf(ctx context.Context, n *sandbox.Node) (checker.Usage, error) {
	_, page, err := n.Get(ctx, "/metrics")
	if err != nil {
		return checker.Usage{}, err
	}
	return checker.ParseUsage(page)
}

func (r *run) judgeUsage(usage map[string][]checker.Usage) {
	const flat = "The memory, goroutines and descriptors of the nodes that were never ended stayed flat"
	if len(usage[spared[0]]) < checker.MinSamples {
		r.verdicts.Skip(flat, "the soak was too short")
		return
	}
	var breaches []checker.Breach
	for _, name := range spared {
		for _, trend := range checker.Trends(usage[name]) {
			node := title(r.cluster.Node(name))
			if r.note("%s: %s", node, trend); trend.Rises() {
				breaches = append(breaches, checker.Breach{Rule: checker.Leak, Where: node, Detail: trend.String()})
			}
		}
	}
	r.verdicts.Check(flat, breaches)
}

func verify(ctx context.Context, r *run) error {
	p, err := r.Binary.Start(r.cluster.Venue, "audit", "verify", "--config", r.cluster.ConfigFile)
	if err != nil {
		return err
	}
	defer func() { _ = p.Kill() }() // it has ended, unless time ran out
	if err := p.Expect(ctx, 0, "No fault was found", "Reconciled"); err != nil {
		return err
	}
	r.say("\n%s", p.Output())
	return nil
}
