//go:build cluster

package engines

import (
	"os"
	"strings"
	"time"

	"github.com/quickfixgo/quickfix"
	filelog "github.com/quickfixgo/quickfix/log/file"
	filestore "github.com/quickfixgo/quickfix/store/file"

	"fixvenue/config"
	"fixvenue/internal/fixtest"
	"fixvenue/spec/fix"
)

// goMember tells of its engine as the other clients do.
type goMember struct {
	password string
	lines    chan line
}

func (*goMember) OnCreate(quickfix.SessionID)                       {}
func (m *goMember) OnLogon(quickfix.SessionID)                      { m.lines <- line{word: "on"} }
func (*goMember) OnLogout(quickfix.SessionID)                       {}
func (*goMember) ToApp(*quickfix.Message, quickfix.SessionID) error { return nil }

func (m *goMember) ToAdmin(message *quickfix.Message, _ quickfix.SessionID) {
	if message.IsMsgTypeOf("A") {
		message.Body.SetString(554, m.password)
	}
	m.lines <- line{"sent", message.Bytes()}
}

func (m *goMember) FromAdmin(message *quickfix.Message, id quickfix.SessionID) quickfix.MessageRejectError {
	return m.FromApp(message, id)
}

func (m *goMember) FromApp(message *quickfix.Message, _ quickfix.SessionID) quickfix.MessageRejectError {
	m.lines <- line{"accepted", fixtest.Message(message.String())}
	return nil
}

// tradeFromQuickFIXGo runs each member's settings just as they were written. The last member is not in the file.
func (f *floor) tradeFromQuickFIXGo() {
	added := config.Session{CompID: "ADDED", Version: fix.FIX44}
	f.operate("sessions", "add", added.CompID, "--version", added.Version.String(), "--orders", "77")
	if rules, err := os.ReadFile(f.kit(added.CompID) + "/rules-FIX44.md"); !strings.Contains(string(rules), "| Orders and replaces | 77/s") {
		f.Fatalf("the rules lack the session's limit: %v\n%.1000s", err, rules)
	}
	for _, s := range append(f.sessions(config.Trading), added) {
		f.Chdir(f.kit(s.CompID))
		c := &client{compID: s.CompID, dialect: s.Version, seen: map[string]bool{}, t: f.T, lines: make(chan line, maxLines)}
		initiator := f.startQuickFIXGo(&goMember{f.venue.Password, c.lines})
		c.await("on", "")
		send := func(msgType string, body map[quickfix.Tag]string) {
			message := quickfix.NewMessage()
			message.Header.SetString(35, msgType)
			for tag, value := range body {
				message.Body.SetString(tag, value)
			}
			id := quickfix.SessionID{BeginString: s.Version.BeginString(), SenderCompID: s.CompID, TargetCompID: f.venue.CompID}
			must(f.T, quickfix.SendToTarget(message, id))
		}
		for _, side := range []string{"1", "2"} {
			send("D", map[quickfix.Tag]string{11: side, 54: side, 55: symbol, 38: "1", 40: "2", 44: "10", 60: fixtest.Timestamp(time.Now())})
			c.expect("35=8 150=0 11=" + side)
		}
		c.expect(c.filled())
		c.expect(c.filled())
		send("c", map[quickfix.Tag]string{320: "q", 321: "0", 55: symbol})
		c.expect("35=d 55=" + symbol)
		initiator.Stop()
		c.expect("35=5")
	}
}

func (f *floor) startQuickFIXGo(member *goMember) *quickfix.Initiator {
	file, err := os.Open("quickfixgo.cfg")
	must(f.T, err)
	defer func() { _ = file.Close() }()
	settings, err := quickfix.ParseSettings(file)
	must(f.T, err)
	logs, err := filelog.NewLogFactory(settings)
	must(f.T, err)
	initiator, err := quickfix.NewInitiator(member, filestore.NewStoreFactory(settings), settings, logs)
	must(f.T, err)
	must(f.T, initiator.Start())
	f.Cleanup(initiator.Stop)
	return initiator
}
