package deploy

import (
	"encoding/json"
	"fmt"
	"net"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"fixvenue/internal/drill/trader"
	"fixvenue/internal/fixtest"
	"fixvenue/internal/sandbox"
)

// deadRedis returns the address of a server that hangs up on everyone.
func deadRedis(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

// scrape returns the metrics of a venue that has every part, and has traded and been rotated.
func scrape(t *testing.T) string {
	v := newVenue(t, sandbox.Options{Secure: true, YAML: fmt.Sprintf("redis: {address: %q}\n", deadRedis(t))})
	process, err := binary.Up(v)
	must(t, err)
	t.Cleanup(func() { _ = process.Kill() })
	must(t, process.Ready(t.Context()))
	crowd := trader.Gather(t.Context(), v.Traders(1, time.Hour)...)
	defer crowd.Stop(t.Context())
	must(t, crowd.Trade(t.Context(), 50))
	fixtest.Eventually(t, "a rotation, which is refused while the standby lags", func() bool {
		rotate, err := binary.Start(v, "rotate", "--config", v.ConfigFile)
		return err == nil && rotate.Expect(t.Context(), 0) == nil
	})
	var page string
	rotated := regexp.MustCompile(`(?m)^fixvenue_cutovers_total\{cause="rotation",replica="a",shard="0"\} 1$`)
	fixtest.Eventually(t, "the rotation to be counted", func() bool {
		_, page, err = process.Get(t.Context(), "/metrics")
		return err == nil && rotated.MatchString(page)
	})
	return page
}

func dashboardQueries(t *testing.T) (queries []string) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	must(t, json.Unmarshal([]byte(read(t, "deploy/grafana/dashboard.json")), &dashboard))
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, target.Expr)
		}
	}
	return queries
}

// selector finds a metric's name, and any labels straight after it.
var selector = regexp.MustCompile(`\b((?:fixvenue|process)_\w+)(\{[^}]*\})?`)

func TestEveryMetricThatIsNamedIsServedAndDocumented(t *testing.T) {
	page, manual := scrape(t), read(t, "docs/monitoring.md")
	lines, families := strings.Split(page, "\n"), matches(`# TYPE (\w+)`, page)
	for source, text := range map[string]string{"the rules": read(t, "deploy/prometheus/alerts.yaml"), "the dashboard": strings.Join(dashboardQueries(t), "\n"), "the manual": manual} {
		selectors := selector.FindAllStringSubmatch(text, -1)
		if len(selectors) < 20 {
			t.Errorf("only %d metrics were found in %s", len(selectors), source)
		}
		for _, found := range selectors {
			name, labels := found[1], matches(`(\w+="[^$"]+")`, found[2])
			served := slices.ContainsFunc(lines, func(line string) bool {
				return (strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"{")) &&
					!slices.ContainsFunc(labels, func(label string) bool { return !strings.Contains(line, label) })
			})
			if !served && (source != "the manual" || !slices.Contains(families, name)) {
				t.Errorf("%s: nothing serves %s", source, found[0])
			}
		}
	}
	for _, name := range families {
		if strings.HasPrefix(name, "fixvenue_") && !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("docs/monitoring.md lacks %s", name)
		}
	}
	for _, name := range []string{"requests_total", "fills_total", "engine_commands_total", "engine_events_total", "disk_free_bytes", "connections", "sessions_logged_on"} {
		if values := matches(`(?m)^fixvenue_`+name+`(?:\{.*\})? (.*)`, page); len(values) == 0 || slices.Contains(values, "0") {
			t.Errorf("fixvenue_%s is %q", name, values)
		}
	}
}

func TestEveryAlertIsTestedAndDocumented(t *testing.T) {
	manual, cases := read(t, "docs/monitoring.md"), read(t, "deploy/prometheus/alerts_test.yaml")
	alerts := matches(`alert: (\w+)`, read(t, "deploy/prometheus/alerts.yaml"))
	slices.Sort(alerts)
	for source, text := range map[string]string{"the manual": manual, "the rules' tests": cases} {
		if named := slices.Compact(slices.Sorted(slices.Values(matches(`\b(Fixvenue[A-Z]\w+)`, text)))); !slices.Equal(named, alerts) {
			t.Errorf("the rules have\n%s\nand %s\n%s", alerts, source, named)
		}
	}
}

func TestTheLogIsJSONOnRequestAndQuietWhenAllIsWell(t *testing.T) {
	v := newVenue(t, sandbox.Options{})
	process, err := binary.Start(v, "up", "--config", v.ConfigFile, "--log-format", "json")
	must(t, err)
	t.Cleanup(func() { _ = process.Kill() })
	must(t, process.Ready(t.Context()))
	crowd := trader.Gather(t.Context(), v.Traders(1, time.Hour)...)
	must(t, crowd.Trade(t.Context(), 200))
	must(t, crowd.Settle(t.Context()))
	crowd.Stop(t.Context())
	must(t, process.Terminate(t.Context()))

	counts := map[string]int{}
	for _, line := range matches(`(?m)^((?:\{|time=).*)`, process.Output()) {
		var entry struct{ Level, Msg string }
		must(t, json.Unmarshal([]byte(line), &entry))
		counts[entry.Level+" "+entry.Msg]++
	}
	delete(counts, "INFO ready")
	if got, want := fmt.Sprint(counts), "map[INFO disconnected:4 INFO logged on:4]"; got != want {
		t.Errorf("it logged %s", got)
	}
}

func TestVersion(t *testing.T) {
	var build struct{ Version, Go, Platform string }
	must(t, json.Unmarshal([]byte(run(t, string(binary), "version", "--json")), &build))
	if got, want := run(t, string(binary), "version"), fmt.Sprintln("fixvenue", build.Version, runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH); got != want || build.Version == "" {
		t.Errorf("got %q, want %q", got, want)
	}
}
