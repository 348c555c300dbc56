package drill

import (
	"context"
	"errors"
	"slices"

	"fixvenue/internal/audit/store"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/report"
	"fixvenue/internal/drill/trader"
	"fixvenue/sequencer"
)

// judge records each check and its breaches. stuck is why the scenario did not reach its end, if it did not.
func (r *run) judge(ctx context.Context, result *report.Result, histories []*trader.History, stuck error) {
	if r.cluster != nil && stuck == nil {
		stuck = do(ctx, r, func(ctx context.Context, _ *run) error { return r.cluster.Stop(ctx) })
	}
	result.Check("The venue recovered by itself, and its engines' state hashes are equal", unhealthy(stuck))

	shared := r.Stage == Live || r.scenario.shared
	check := checker.Check
	if shared {
		check = checker.CheckOwn
	}
	result.Check("Each request was answered once, no number was skipped or reused, and a full resend matched", check(histories))
	if r.Stage != Live {
		r.judgeServices(result, histories, stuck)
	}
	result.Checks, result.Breaches = append(result.Checks, r.verdicts.Checks...), append(result.Breaches, r.verdicts.Breaches...)

	switch promise := r.scenario.Members; promise {
	case Nothing:
		result.Check("Members saw no disconnect, reject, gap or duplicate", checker.CheckUnnoticed(slices.Concat(histories, r.watched)))
	case Moved, LoggedOut:
		var breaches []checker.Breach
		for _, f := range r.faults {
			breaches = append(breaches, checker.CheckMoved(slices.Concat(histories, r.watched), f.gateway, f.at, promise == LoggedOut)...)
		}
		result.Check("The lost gateway's members logged on at another, with their sequence numbers", breaches)
	}

	const replayed = "Every report equals a replay of the command log through the reference book, and every trade has both sides"
	if stuck != nil {
		result.Skip(replayed, "the traders did not finish")
	} else if breaches, err := r.replay(ctx, histories, shared); r.Stage == Live && errors.As(err, new(*sequencer.PrunedError)) {
		result.Skip(replayed, "the log has been pruned, and data_dir has no archive that reaches back to its start")
	} else {
		result.Check(replayed, slices.Concat(breaches, unhealthy(err)))
	}
	if r.scenario.long {
		result.Check("`fixvenue audit verify` found no fault in the record", unhealthy(do(ctx, r, verify)))
	}
}

func unhealthy(err error) []checker.Breach {
	if err == nil {
		return nil
	}
	return []checker.Breach{{Rule: checker.Unhealthy, Where: "the venue", Detail: err.Error()}}
}

func (r *run) replay(ctx context.Context, histories []*trader.History, shared bool) ([]checker.Breach, error) {
	log, err := store.Open(ctx, store.Source{Config: r.venue})
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }() // it was only read
	if shared {
		return checker.ReplayShared(ctx, log, r.configs[0].Instruments, histories)
	}
	return checker.Replay(ctx, log, r.venue.Shards, histories)
}
