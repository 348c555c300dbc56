package onboard_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/quickfixgo/quickfix"
	"github.com/quickfixgo/quickfix/datadictionary"

	"fixvenue/config"
	"fixvenue/internal/fixcheck"
	"fixvenue/internal/must"
	"fixvenue/internal/onboard"
	"fixvenue/internal/testcert"
	"fixvenue/spec/fix"
)

func contents(kit onboard.Kit) map[string]string {
	texts := map[string]string{}
	for _, file := range must.Get(kit.Files()) {
		texts[file.Name] = string(file.Content)
	}
	return texts
}

func short(version string) string { return strings.ReplaceAll(version, ".", "") }

func ours(d fix.Dialect) fixcheck.Standard {
	texts := contents(onboard.Kit{Venue: config.Demo()})
	parse := func(version string) *datadictionary.DataDictionary {
		return must.Get(datadictionary.ParseSrc(strings.NewReader(texts["fixvenue-"+short(version)+".xml"])))
	}
	return fixcheck.Standard{App: parse(d.String()), Transport: parse(d.BeginString())}
}

func message(std fixcheck.Standard, def fix.MessageDef) *datadictionary.MessageDef {
	if def.Admin {
		return std.Transport.Messages[def.MsgType]
	}
	return std.App.Messages[def.MsgType]
}

func TestWhatTheVenueMaySendIsInBothDictionaries(t *testing.T) {
	for _, d := range fix.Dialects {
		for name, std := range map[string]fixcheck.Standard{"ours": ours(d), "the standard": must.Get(fixcheck.Load(d))} {
			for _, def := range fix.Outbound {
				if !def.In.Has(d) {
					continue
				}
				theirs := message(std, def)
				for _, tag := range slices.Concat(def.Required, def.Optional) {
					if def.Has(tag, d) && theirs.Fields[tag] == nil {
						t.Errorf("%s: %s of %s lacks %d", d, def.Name, name, tag)
					}
				}
				for tag := range theirs.RequiredTags {
					if !slices.Contains(def.Required, tag) {
						t.Errorf("%s: %s of %s needs %d", d, def.Name, name, tag)
					}
				}
			}
		}
	}
}

func TestAMembersOwnMessagesPassOurDictionary(t *testing.T) {
	const (
		header = "|34=2|49=A|56=V|52=20260102-03:04:05|50=DESK|369=1|"
		terms  = "11=a|55=X|48=US0378331005|22=4|207=XNAS|54=5|114=N|38=1|60=20260102-03:04:05|58=note|"
	)
	for _, d := range fix.Dialects {
		bodies := []string{
			"35=D" + header + terms + "21=1|40=4|44=1|99=1|18=6 G|15=USD|100=XOFF|2964=2|78=1|79=A|80=1|",
			"35=F" + header + terms + "41=o|",
			"35=V" + header + "262=m|263=1|264=0|265=1|267=2|269=0|269=4|146=2|55=X|48=x|22=4|55=Y|",
			"35=3" + header + "45=1|371=9|373=2|",
		}
		if d != fix.FIX42 {
			bodies = append(bodies, "35=q"+header+"11=a|530=7|55=[N/A]|60=20260102-03:04:05|453=1|448=P|447=D|452=3|")
		}
		for _, body := range bodies {
			wire := fix.Build(d.BeginString(), []byte(strings.ReplaceAll(body, "|", "\x01")))
			var m fix.Message
			if err := ours(d).Validate(d, wire); err != nil || m.Decode(wire, d) != nil || m.Reject != nil {
				t.Errorf("%v %+v", err, m.Reject)
			}
		}
	}
}

func TestTheRulesHaveEveryMessageTagAndCode(t *testing.T) {
	texts := contents(onboard.Kit{Venue: config.Demo()})
	for _, d := range fix.Dialects {
		rules := texts["rules-"+short(d.String())+".md"]
		var wanted []string
		for _, def := range slices.Concat(fix.Inbound, fix.Outbound) {
			if title := fmt.Sprintf("### %s (%s)\n", def.Name, def.MsgType); strings.Contains(rules, title) != def.In.Has(d) {
				t.Errorf("%s: wrong about %s", d, def.Name)
			}
			for _, tag := range slices.Concat(def.Required, def.Optional) {
				if def.In.Has(d) && def.Has(tag, d) {
					wanted = append(wanted, fmt.Sprintf("| %d | %s |", tag, fix.TagName(tag)))
				}
			}
		}
		for _, r := range fix.Reasons {
			if r.ForMembers() {
				wanted = append(wanted, fmt.Sprintf("| `%s` | %s | %d |", r.Code, r.Text, r.OrdRejReason.In(d)))
			}
		}
		for _, fault := range fix.QueryFaults[1:] {
			wanted = append(wanted, "| `"+fault.Code+"` | "+fault.Text)
		}
		for _, want := range wanted {
			if !strings.Contains(rules, want) {
				t.Errorf("%s: the rules lack %s", d, want)
			}
		}
	}
}

func TestASessionsKit(t *testing.T) {
	dir := t.TempDir()
	authority := must.Get(testcert.New(dir))
	server := must.Get(authority.Server())
	keyAndChain := slices.Concat(must.Get(os.ReadFile(server.KeyFile)), must.Get(os.ReadFile(server.CertFile)), must.Get(os.ReadFile(authority.CertFile)))
	hash := must.Get(config.HashPassword([]byte("hunter2")))
	for name, text := range map[string][]byte{"all.pem": keyAndChain, "venue.yaml": fmt.Appendf(nil, `
comp_id: VENUE
fix: {tls: {cert_file: all.pem, key_file: all.pem, client_ca_file: ca.pem}}
schedule: {time_zone: Europe/London, sequence_reset: weekly, reset_day: sun, reset_time: "00:00"}
instruments: [{symbol: "<b>|x", tick: 1, lot: 1}]
sessions:
  - {comp_id: ONE, version: FIX.5.0SP2, timestamps: micros, password_hash: %q, certificate_name: one}
  - {comp_id: OTHER, version: FIX.4.4}
`, hash)} {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	venue := must.Get(config.Load(filepath.Join(dir, "venue.yaml")))
	texts := contents(onboard.Kit{
		Venue: venue, Session: &venue.Sessions[0], Trust: must.Get(onboard.LoadTrust(venue.FIX.CertFile, "")),
		Gateways: []onboard.Gateway{{Host: "one.example", Port: "1"}, {Host: "two.example", Port: "2"}},
	})
	for name, text := range texts {
		for _, secret := range []string{hash, "PRIVATE KEY", "comp_id", "=OTHER", "<b>"} {
			if strings.Contains(text, secret) {
				t.Errorf("%s has %q", name, secret)
			}
		}
	}
	if !bytes.Equal([]byte(texts["venue-ca.pem"]), must.Get(os.ReadFile(authority.CertFile))) {
		t.Errorf("the certificate to trust is not the root:\n%s", texts["venue-ca.pem"])
	}
	const shared = "SenderCompID=ONE SocketConnectHost1=two.example AppDataDictionary=fixvenue-FIX50SP2.xml " +
		"StartDay=Sunday StartTime=00:00:05 EndDay=Saturday EndTime=23:59:55 "
	for name, lines := range map[string]string{
		"quickfixj.cfg":    "TimeStampPrecision=MICROS TimeZone=Europe/London SocketTrustStore=venue-ca.jks SocketKeyStore=client.p12",
		"quickfix-cpp.cfg": "TimestampPrecision=6 UseLocalTime=Y CertificationAuthoritiesFile=venue-ca.pem ClientCertificateFile=client.crt",
		"quickfixgo.cfg":   "TimeStampPrecision=MICROS SocketCAFile=venue-ca.pem SocketServerName=localhost SocketCertificateFile=client.crt",
		"quickfixn.cfg":    "TimeStampPrecision=Microsecond SSLEnable=Y SSLServerName=localhost SSLCertificate=client.pfx",
	} {
		must.Get(quickfix.ParseSettings(strings.NewReader(texts[name])))
		for line := range strings.FieldsSeq(shared + lines) {
			if !strings.Contains(texts[name], "\n"+line+"\n") {
				t.Errorf("%s lacks %s:\n%s", name, line, texts[name])
			}
		}
	}
}
