package sim

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"fixvenue/book"
	"fixvenue/book/reference"
	"fixvenue/config"
	"fixvenue/sequencer"
	"fixvenue/spec/fix"
)

// check judges a schedule by what its members saw.
func (w *world) check(members []*member, seen *coverage) {
	replayed, massCounts := w.replay(seen)
	about := map[string]request{}
	for _, m := range members {
		maps.Copy(about, m.about)
	}
	for _, m := range members {
		seen.Resent, seen.Resets = seen.Resent+m.resent, seen.Resets+m.resets
		if m.Role == config.Trading {
			w.checkOutcomes(m, massCounts, seen)
		} else {
			seen.Copies += len(m.reports)
		}
		for shard, want := range replayed[m.name] {
			var got []string
			for _, report := range m.reports {
				if content := describe(report); !strings.Contains(content, "SHARD_UNAVAILABLE") && about[string(fix.Get(report, 11))].symbol == instruments[shard].Symbol {
					got = append(got, content)
				}
			}
			if !slices.Equal(got, want) {
				w.Errorf("breach: the %d reports of shard %d to %s are not the %d of a replay", len(got), shard, m.name, len(want))
			}
		}
	}
}

func (w *world) checkOutcomes(m *member, massCounts map[string]int64, seen *coverage) {
	outcome := map[string]string{}
	for _, report := range m.reports {
		id, execType, text := string(fix.Get(report, 11)), string(fix.Get(report, 150)), string(fix.Get(report, 58))
		if execType == "F" {
			seen.Fills++
		} else if !strings.HasPrefix(text, "DISCONNECTED") && !strings.HasPrefix(text, "CANCELED_IN_MASS") {
			m.owed[m.about[id].id]--
		}
		if string(fix.MsgType(report)) == "r" {
			count, _ := strconv.Atoi(string(fix.Get(report, 533)))
			if seen.MassCanceled += count; int64(count) != massCounts[id] {
				w.Errorf("breach: mass cancel %s reported %d orders, and canceled %d", id, count, massCounts[id])
			}
		}
		if strings.HasPrefix(text, "NOT_PROCESSED") {
			seen.NotProcessed++
		} else if strings.HasPrefix(text, "SHARD_UNAVAILABLE") {
			seen.Refusals++
		}
		if execType == "0" || execType == "8" {
			if before, ok := outcome[id]; ok && (before == "0" || execType == "0") {
				w.Errorf("breach: order %s had ExecType %s, and then %s", id, before, execType)
			}
			outcome[id] = execType
		}
	}
	for id, owed := range m.owed {
		if owed != 0 {
			w.Errorf("breach: the requests for %s outnumber their answers by %d", id, owed)
		}
	}
}

// replay returns the reports that the reference book makes of the command log, by member and shard, and how many
// orders each mass cancel came to.
func (w *world) replay(seen *coverage) (map[string][shards][]string, map[string]int64) {
	reports, massCounts := map[string][shards][]string{}, map[string]int64{}
	encoder := fix.NewEncoder(fix.FIX44, "V", "M", fix.Millis)
	for shard := range shards {
		var (
			commands sequencer.CommandReader
			events   sequencer.EventReader
		)
		add := func(compID string, report []byte) {
			byShard := reports[compID]
			byShard[shard] = append(byShard[shard], describe(report))
			reports[compID] = byShard
		}
		market := reference.New(shard)
		for _, rec := range w.log.Records(sequencer.Stream{Topic: sequencer.Commands, Shard: shard}) {
			err := commands.Read(rec, func(cmd *book.Command) {
				for _, ev := range market.Apply(cmd, nil) {
					if ev.Kind == book.MassCanceled {
						massCounts[string(ev.ClOrdID)] += ev.Count
					} else if len(ev.Session) > 0 {
						add(string(ev.Session), encoder.AppendReport(nil, 1, &ev))
						if string(ev.Session) != "M2" {
							add("COPY", encoder.AppendCopy(nil, 1, &ev))
						}
					}
				}
			})
			if err != nil {
				w.Errorf("breach: %v", err)
			}
		}
		for _, rec := range w.log.Records(sequencer.Stream{Topic: sequencer.Events, Shard: shard}) {
			if _, err := events.Read(rec); err != nil {
				w.Errorf("breach: %v", err)
			}
		}
		seen.Takeovers += int(events.Owner.Epoch)
		seen.Snapshots += len(w.log.Records(sequencer.Stream{Topic: sequencer.Snapshots, Shard: shard}))
	}
	return reports, massCounts
}
