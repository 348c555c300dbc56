package disklog

import (
	"testing"

	"fixvenue/sequencer"
	"fixvenue/sequencer/logtest"
)

func TestContract(t *testing.T) {
	for name, limits := range map[string]limits{
		"as shipped":                    defaultLimits,
		"from disk, with many segments": {segment: 1 << 20, backlog: 8 << 10},
	} {
		t.Run(name, func(t *testing.T) {
			logtest.Run(t, func(t *testing.T) logtest.Opener {
				dir := t.TempDir()
				return func(streams []sequencer.Stream) (logtest.Log, error) { return open(dir, streams, limits, realDisk) }
			})
		})
	}
}
