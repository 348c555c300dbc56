package admin_test

import (
	"net/http"
	"syscall"
	"testing"
	"time"
)

// BenchmarkAnOpenConsole makes a console's calls once a second, so that no answer is shared with the round before.
// The CPU time is the whole process's during the calls, the client's included.
func BenchmarkAnOpenConsole(b *testing.B) {
	r := start(b)
	alice, bob := r.trade()
	cpu := func() time.Duration {
		var usage syscall.Rusage
		check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	var spent time.Duration
	for b.Loop() {
		time.Sleep(time.Second)
		before, since := cpu(), time.Now().Add(-2*time.Second).UTC().Format(time.RFC3339)
		for _, path := range []string{"status", "stats?since=" + since, "alerts", "cutovers", "sessions", "market", "instruments/AAPL/book"} {
			if response, body := r.send("GET /" + path); response.StatusCode != http.StatusOK { //nolint:bodyclose // send has
				b.Fatal(body)
			}
		}
		spent += cpu() - before
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*spent.Seconds()/float64(b.N), "%-of-a-core")
	alice.LogOut()
	bob.LogOut()
}
