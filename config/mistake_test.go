package config

import (
	"fmt"
	"strings"
	"testing"
)

func session(keys string) string { return "sessions: [{comp_id: B1, version: FIX.4.4, " + keys + "}]" }

func instrument(keys string) string { return "instruments: [{" + keys + "}]" }

const public = "fix: {listen: ':9878'}\n"

// Each want is the start of a message after the file's name, then optionally " … " and something later in it.
// Wherever a password could be, it is hunter2.
var mistakeCases = []struct {
	name, text string
	want       []string
}{
	{"every mistake, in order of line", "sessions:\n  - comp_id: B1\n    version: 4.4\nshards: 0\nfix: {listen: 9878}", []string{
		`3: sessions[0].version: "4.4" is not known; use FIX.4.2, FIX.4.4 or FIX.5.0SP2`,
		`4: shards: "0" is not a whole number from 1 to 256`,
		`5: fix.listen: "9878" is not an address to listen on; write host:port`,
	}},
	{"a misspelt key is not also missing", instrument("symbl: A, tick_size: 1, Lot: 1"), []string{
		"1: instruments[0].symbl: unknown key; did you mean symbol?",
		"1: instruments[0].tick_size: unknown key; did you mean tick?",
		"1: instruments[0].Lot: unknown key; did you mean lot?",
	}},
	{"a key at the wrong depth", "fix:\nlisten: 127.0.0.1:1", []string{"2: listen: unknown key; check its indentation, or use comp_id, "}},
	{"missing keys", instrument(""), []string{"1: instruments[0].symbol: is missing", "1: instruments[0].tick: is missing", "1: instruments[0].lot: is missing"}},
	{"a key twice", "shards: 1\nshards: 2", []string{"2: shards: is given twice, first on line 1"}},
	{"no value", "comp_id:\ndata_dir: null", []string{"1: comp_id: has no value", "2: data_dir: has no value"}},
	{"empty lists", "instruments: []\nsessions:", []string{"1: instruments: is empty", "2: sessions: is empty"}},
	{"wrong shapes", "fix: hunter2\nshards: [1]\ninstruments: {symbol: A}\nsessions: [B1]", []string{
		"1: fix: is a single value where a set of keys belongs",
		"2: shards: is a list where a single value belongs",
		"3: instruments: is a set of keys where a list belongs; start each entry with `- `",
		"4: sessions[0]: is a single value where a set of keys belongs",
	}},
	{"an unfilled template", "fix: {{ listen }}", []string{"1: fix: has a key that is not a plain word"}},
	{"a tag", "comp_id: !env hunter2", []string{"1: comp_id: has a YAML tag"}},
	{"escapes in a value and a key", `comp_id: "\e[2J"` + "\n" + `"\e[2J": 1`, []string{`1: comp_id: "\x1b[2J" has a control`, `2: "\x1b[2J": unknown key`}},

	{"tabs", "fix:\n\tlisten: a:1\n\tlogon_timeout: 1s", []string{"2: the line is indented with a tab", "3: the line is indented with a tab"}},
	{"indentation, deep in a block", "#\nfix:\n  a: 1\n  b: 2\n  c: [3]\n   d: 4", []string{"6: not valid YAML: … check the indentation"}},
	{"an open bracket", "#\n#\nfix: {listen: a:1\nshards: 1", []string{"3: not valid YAML: … closing brackets"}},
	{"an open quote", "#\ncomp_id: 'A", []string{"2: not valid YAML: … close the quotes"}},
	{"a Windows path", `data_dir: "C:\data"`, []string{"1: not valid YAML: … single quotes"}},
	{"Latin-1", "shards: 1\n# caf\xe9 \n", []string{"2: not valid YAML: … UTF-8"}},
	{"a no-break space", "shards: 1\ncomp_id:\u00a0A", []string{"2: the line has a no-break space"}},
	{"a second document", complete("") + "---\nshards: 1", []string{"5: a second YAML document"}},

	{"an alias with no anchor", "#\ncomp_id: *hunter2", []string{"2: not valid YAML: an alias has no anchor"}},
	{"a merge of itself", "fix: &a\n  <<: *a", []string{"2: this alias contains itself"}},
	{"a billion laughs", laughs(), []string{"8: this alias … past 32 MiB"}},
	{"a merge of a scalar", "fix: {<<: 1}", []string{"1: fix.<<: is a single value"}},
	{"a mistake in an anchor is told once", "instruments:\n- &a {symbol: A, tick: x, lot: 1, y: 1}\n- {<<: *a, symbol: B}", []string{
		"2: instruments[0].y: unknown key", "2: instruments[0].tick: ",
	}},
	{"a repeated alias", "instruments:\n- &a {symbol: A, tick: 1, lot: 1}\n- *a", []string{`2: instruments[1].symbol: "A" is already used`}},

	{"decimals", "instruments:\n- {symbol: A, tick: 1e-2, lot: 0}\n- {symbol: B, tick: 0.000000001, lot: 90000000001}", []string{
		`2: instruments[0].tick: "1e-2": not a plain decimal`, `2: instruments[0].lot: "0" is not above zero`,
		"3: instruments[1].tick: … 8 decimal places", "3: instruments[1].lot: … larger than",
	}},
	{"a long symbol", instrument("tick: 1, lot: 1, symbol: " + strings.Repeat("S", 33)), []string{"1: instruments[0].symbol: … at most 32"}},
	{"a symbol that could not be halted", instrument("tick: 1, lot: 1, symbol: /"), []string{"1: instruments[0].symbol: is only a slash"}},
	{"a padded symbol", instrument("tick: 1, lot: 1, symbol: 'A '"), []string{"1: instruments[0].symbol: … ends with a space"}},
	{"a shard that is not there", instrument("symbol: A, tick: 1, lot: 1, shard: 1"), []string{"1: instruments[0].shard: … set `shards: 2`"}},
	{"a wrong shard count is not blamed on instruments", "shards: two\n" + instrument("symbol: A, tick: 1, lot: 1, shard: 1"), []string{"1: shards: "}},
	{"a long CompID", "comp_id: " + strings.Repeat("V", 65), []string{"1: comp_id: … at most 64"}},
	{"a CompID beyond ASCII", "comp_id: BÖRSE", []string{`1: comp_id: "BÖRSE" is not ASCII`}},
	{"a CompID twice", "sessions:\n- {comp_id: B, version: FIX.4.4}\n- {comp_id: B, version: FIX.4.2}", []string{`3: sessions[1].comp_id: "B" is already used on line 2`}},
	{"the venue's CompID", "comp_id: B1", []string{"3: sessions[0].comp_id: … venue's own"}},
	{"a home folder", "data_dir: ~/data", []string{"1: data_dir: … not expanded"}},
	{"durations", "fix:\n  logon_timeout: 5\n  write_timeout: -1s", []string{"2: fix.logon_timeout: … a unit", "3: fix.write_timeout: … above zero"}},
	{"a boolean", session("cancel_on_disconnect: maybe"), []string{"1: sessions[0].cancel_on_disconnect: … neither true nor false"}},
	{"budgets", session("throttle: {orders: {algorithm: gcra, rate: 0}, in_flight: 1e9}"), []string{
		"1: sessions[0].throttle.orders.rate: … 1 or more", "1: sessions[0].throttle.orders.algorithm: … fixed_window",
		"1: sessions[0].throttle.in_flight: … plain digits",
	}},
	{"listen addresses", "fix: {listen: '127.0.0.1:65536'}\nadmin: {listen: '127.0.0:1'}", []string{"1: fix.listen: ", "2: admin.listen: "}},
	{"one port for both", "admin: {listen: ':9878'}", []string{"1: admin.listen: … same port"}},
	{"allow-lists", session("allow: [host.example, 192.0.2.5/24]"), []string{
		"1: sessions[0].allow[0]: … not an IP address", "1: sessions[0].allow[1]: … write 192.0.2.5 or 192.0.2.0/24",
	}},
	{"an empty allow-list", session("allow: []"), []string{"1: sessions[0].allow: is empty"}},

	{"a plain password", public + session("password: hunter2"), []string{"2: sessions[0].password: a password must not … fixvenue passwd"}},
	{"a plain password with no space", session("password:hunter2"), []string{"1: sessions[0].password: a password must not"}},
	{"a password for a hash", session("password_hash: hunter2"), []string{"1: sessions[0].password_hash: is not a bcrypt hash"}},
	{"a cut hash", session("password_hash: " + someHash[:59]), []string{"1: sessions[0].password_hash: is not a bcrypt hash"}},
	{"a password for a variable", session("password_env: hunter2!"), []string{"1: sessions[0].password_env: is not the name"}},
	{"an empty variable", session("password_env: TEST_EMPTY"), []string{"1: sessions[0].password_env: the environment variable TEST_EMPTY is unset or empty"}},
	{"a variable with a line break", session("password_env: TEST_LINE"), []string{"1: sessions[0].password_env: … line break"}},
	{"two passwords", session("password_env: TEST_SECRET, password_hash: " + someHash), []string{"1: sessions[0].password_hash: … keep one"}},
	{"an allow-list is no credential", public + session("allow: 192.0.2.1"), []string{"2: sessions[0]: has no credential"}},
	{"a password in clear", public + session("password_hash: "+someHash), []string{"2: sessions[0].password_hash: … fix.private_network: true"}},
	{"a private network still needs credentials", "fix: {listen: 'venue.example:1', private_network: true}", []string{"4: sessions[0]: has no credential"}},
	{"a certificate with no CA", session("certificate_name: b1"), []string{"1: sessions[0].certificate_name: … client_ca_file"}},
	{"empty TLS is not plain TCP", "fix:\n  tls:", []string{"2: fix.tls.cert_file: is missing", "2: fix.tls.key_file: is missing"}},
	{"a key pasted in", "etcd: {endpoints: a:1, tls: {ca_file: '-----BEGIN hunter2'}}", []string{"1: etcd.tls.ca_file: is PEM text"}},

	{"empty Kafka is not the embedded log", "kafka:", []string{"1: kafka.brokers: is missing"}},
	{"brokers", "kafka:\n  brokers: [a, 'a:0', 'a:1,b:1', 'SSL://a:1', 'u:hunter2@a:1']", []string{
		"2: kafka.brokers[0]: … host:port", "2: kafka.brokers[1]: … host:port", "2: kafka.brokers[2]: … more than one",
		"2: kafka.brokers[3]: … is a URL", "2: kafka.brokers[4]: has a user or password",
	}},
	{"a topic prefix", "kafka: {brokers: a:1, topic_prefix: a/b}", []string{`1: kafka.topic_prefix: "a/b" cannot`}},
	{"SASL PLAIN in clear", "kafka: {brokers: [localhost:1, a:1], sasl: {mechanism: plain, username: u, password_env: TEST_SECRET}}", []string{
		`1: kafka.sasl.mechanism: the password would reach "a:1" in clear; add ` + "`kafka.tls: true`",
	}},
	{"an etcd password in clear", "etcd: {endpoints: a:1, username: u, password_env: TEST_SECRET}", []string{"1: etcd.password_env: … in clear"}},
	{"an etcd user with no password", "etcd: {endpoints: localhost:1, username: u}", []string{"1: etcd.password_env: is missing"}},
	{"an etcd scheme that would turn TLS off", "etcd: {endpoints: 'http://a:1', tls: true}", []string{"1: etcd.endpoints: … is a URL"}},
}

func laughs() string {
	text := "a0: &a0 [lol, lol, lol]\n"
	for i := range 12 {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	return text
}

func TestMistakes(t *testing.T) {
	t.Setenv("TEST_SECRET", "hunter2")
	t.Setenv("TEST_LINE", "hunter2\n")
	t.Setenv("TEST_EMPTY", "")
	for _, c := range mistakeCases {
		t.Run(c.name, func(t *testing.T) { expectMistakes(t, "v.yaml", complete(c.text), c.want...) })
	}
}

func TestFilesThatAreNoConfiguration(t *testing.T) {
	expectMistakes(t, "v.yaml", "", "1: the file is empty")
	expectMistakes(t, "v.yaml", "# only a comment\n---\n", "1: the file is empty")
	expectMistakes(t, "v.yaml", "[SESSION]\n", "1: the file is a list where a set of keys belongs")
	expectMistakes(t, "v.yaml", "{}", "1: comp_id: is missing", "1: instruments: is missing", "1: sessions: is missing")
}

func expectMistakes(t *testing.T, file, text string, want ...string) {
	t.Helper()
	venue, err := Parse(file, []byte(text))
	if venue != nil {
		t.Fatalf("accepted:\n%s", text)
	}
	got := strings.Split(err.Error(), "\n")
	if len(got) != len(want) || strings.Contains(err.Error(), "hunter2") {
		t.Fatalf("want %q and no password, got:\n%v", want, err)
	}
	for i := range got {
		start, later, _ := strings.Cut(want[i], " … ")
		if !strings.HasPrefix(got[i], file+":"+start) || !strings.Contains(got[i], later) {
			t.Errorf("\n got %s\nwant %s", got[i], want[i])
		}
	}
}
