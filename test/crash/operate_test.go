package crash

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fixvenue/config"
	"fixvenue/internal/fixtest"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/testcert"
)

// operate runs an operator's command, which must end with a status and say some things.
func (r *rig) operate(want int, args string, phrases ...string) string {
	r.Helper()
	process := r.run(append(strings.Fields(args), "--config", r.venue.ConfigFile)...)
	r.expectExit(process, want, phrases...)
	return process.Output()
}

// members returns the venue as scripted members see it.
func (r *rig) members() *fixtest.Venue {
	v := fixtest.New(r.T, "instruments: [{symbol: NVDA, tick: 1, lot: 1}]\nsessions: [{comp_id: BOB, version: FIX.4.4}]")
	v.Address = r.venue.FIX
	return v
}

func (r *rig) editFile(old, changed string) {
	r.Helper()
	text, err := os.ReadFile(r.venue.ConfigFile)
	r.must(err)
	if !strings.Contains(string(text), old) {
		r.Fatalf("no %s in:\n%s", old, text)
	}
	r.must(os.WriteFile(r.venue.ConfigFile, []byte(strings.Replace(string(text), old, changed, 1)), 0o600))
}

func TestOperatorsChangesOutliveAKill(t *testing.T) {
	r := newRig(t, sandbox.Options{Shards: 2})
	r.up()
	hash, err := config.HashPassword([]byte("open-sesame"))
	r.must(err)
	r.operate(0, "instruments add NVDA --tick 0.5 --lot 1 --shard 1")
	r.operate(0, "sessions add ERIN --version FIX.4.4 --firm ACME --orders 9 --password-hash "+hash, "can log on")
	members := r.members()
	erin, bob := members.Member("ERIN"), members.Member("BOB")
	for i, m := range []*fixtest.Member{erin, bob} {
		m.LogOn("554=open-sesame")
		m.Send(fmt.Sprint("35=D 11=a 54=1 38=10 59=1 44=", 10+i))
		m.Expect("150=0")
		m.LogOut()
	}
	r.operate(0, "instruments change NVDA --collar 5% --halt-move 10%")
	r.operate(0, "sessions limits ERIN --in-flight 3")
	r.operate(0, "sessions disable DAVE")
	r.operate(0, "sessions numbers DAVE --in 70 --out 80")
	r.operate(0, "kill CAROL --reason runaway", "Orders canceled: 0")
	r.operate(0, "halt NVDA --json --reason news", `"message": "NVDA is halted."`)
	r.must(r.process.Kill())

	r.operate(1, "resume NVDA", "no venue is running")
	r.editFile("comp_id: BOB", "comp_id: ROB")
	r.up()
	for command, rows := range map[string][]string{
		"instruments":           {"NVDA halted 1 0.5 1 5% - - - 10% within 5m0s"},
		"sessions":              {"ERIN ACME trading FIX.4.4 logged_out - - 4 4 added", "DAVE DAVE trading FIX.4.4 disabled - - 70 80", "1 1 killed"},
		"sessions limits ERIN":  {"orders 9/s", "in_flight 3 operator"},
		"instruments book NVDA": {"ORDERS bid 10 10 1 TRADE"}, // ERIN's order stays, and BOB's has gone with its session
		"audit sessions":        {"asked to kill session CAROL: runaway"},
	} {
		table := strings.Join(strings.Fields(r.operate(0, command)), " ")
		for _, row := range rows {
			if !strings.Contains(table, row) {
				t.Errorf("%s: no %q in %s", command, row, table)
			}
		}
	}
	r.expectExit(r.run("__complete", "kill", "--config", r.venue.ConfigFile, "E"), 0, "ERIN\n")
	r.expectExit(r.run("__complete", "resume", "--config", r.venue.ConfigFile, "N"), 0, "NVDA\n")
	r.expectExit(r.run("__complete", "rotate", "--config", r.venue.ConfigFile, "--to", ""), 0, "b\n:4")

	stranger := members.Member("ERIN")
	stranger.Send("35=A 554=guess")
	stranger.Expect(`35=5 58~"wrong password"`)
	erin.LogOn("554=open-sesame")
	erin.Send("35=D 11=b 54=1 38=1 44=10")
	erin.Expect("150=8 58~MARKET_HALTED")
	r.operate(0, "resume NVDA", "NVDA is open")
	erin.Send("35=F 11=c 41=a 54=1")
	erin.Expect("150=4")
	erin.LogOut()
}

func TestTheCLIFindsItsTokenAndTrustsTheVenuesCertificate(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	authority, err := testcert.New(t.TempDir())
	r.must(err)
	server, err := authority.Server()
	r.must(err)
	r.editFile("admin: {", fmt.Sprintf("admin: {tls: {cert_file: %q, key_file: %q}, ", server.CertFile, server.KeyFile))
	r.process = r.start()
	fixtest.Eventually(t, "the greeting", func() bool { return strings.Contains(r.process.Output(), "fixvenue is ready") })

	if greeting := r.process.Output(); strings.Contains(greeting, "#token") || !strings.Contains(greeting, " console --config ") {
		t.Errorf("a pipe was given the link, or no way to get one:\n%s", greeting)
	}

	url := " --url https://" + r.venue.Admin
	r.operate(0, "cancel-only --all"+url, "takes only cancels")
	r.operate(0, "status --ca-file "+authority.CertFile+url, "standby")
	r.operate(1, "status --url http://"+r.venue.Admin, "needs https")
	r.operate(0, "console", "https://"+r.venue.Admin+"/#token=link.")

	for _, name := range []string{"admin.token", "compliance.token"} {
		path := filepath.Join(r.venue.DataDir, name)
		info, err := os.Stat(path)
		r.must(err)
		token, err := os.ReadFile(path)
		r.must(err)
		secret := strings.TrimSpace(string(token))
		if info.Mode().Perm() != 0o600 || strings.Contains(r.process.Output(), secret) {
			t.Errorf("%s has mode %v, or has been printed", name, info.Mode())
		}
		r.venue.Env = []string{"FIXVENUE_TOKEN=" + secret}
	}
	r.operate(0, "instruments list", "cancel_only")
	r.operate(1, "resume --all", "compliance may only read")
	r.operate(1, "rotate", "compliance may only read")
}
