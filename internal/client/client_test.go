package client

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/spec/fix"
)

// A script is a conversation, on a fake clock. In it, # stands for the run's ClOrdID prefix and _ for a space.
//
//	type LINE    the input gives a line; "end" is the end of the input
//	> FIELDS     the client must send exactly this, apart from its envelope and times
//	< FIELDS     the venue sends this
//	wait 1s, close, interrupt, garbage
const (
	logon  = "> 35=A 98=0 108=30 141=Y\n< 35=A\n"
	logout = "\nend\n> 35=5\n< 35=5"
	placed = logon + `type buy 100 AAPL @ 10.5
		> 35=D 21=1 38=100 40=2 44=10.5 11=#1 55=AAPL 54=1
		< 35=8 37=7 11=#1 150=0 39=0 55=AAPL 54=1
		`
)

var conversations = []struct {
	name    string
	client  Client
	script  string
	output  string // must be among the reports and notes
	failure string // must be in the error; empty for none
}{
	{name: "a fill after the end of the input is shown", script: placed + `end
		wait 100ms
		< 35=8 37=7 11=#1 17=9 150=F 39=2 55=AAPL 54=1 32=100 31=10.4 9001=x
		> 35=5
		< 35=5`,
		output: "ExecutionReport ExecType=Trade OrdStatus=Filled Side=Buy Symbol=AAPL LastQty=100 LastPx=10.4 ClOrdID=#1 OrderID=7 ExecID=9 9001=x\nLogged out."},
	{name: "a command waits for its own answer", script: logon + `type short 5 AAPL ioc
		type cancel
		> 35=D 21=1 38=5 40=1 59=3 11=#1 55=AAPL 54=5
		< 35=8 37=3 11=OLD 150=F 39=2 55=MSFT 54=1
		wait 5s
		< 35=8 37=7 11=#1 150=0 39=0 55=AAPL 54=5
		> 35=F 11=#2 41=#1 37=7 55=AAPL 54=5
		< 35=9 11=#2` + logout, output: "OrderCancelReject ClOrdID=#2"},
	{name: "any ID of a replace chain names the order, and a refused replace is no link", script: placed + `type replace 80 @ 10.6
		> 35=G 11=#2 41=#1 37=7 21=1 38=80 40=2 44=10.6 55=AAPL 54=1
		< 35=8 37=7 11=#2 41=#1 150=5 39=0 55=AAPL 54=1
		type replace 7 70 @ 10.601
		> 35=G 11=#3 41=#2 37=7 21=1 38=70 40=2 44=10.601 55=AAPL 54=1
		< 35=9 37=7 11=#3 41=#2 39=0
		type status #1
		> 35=H 11=#2 37=7 55=AAPL 54=1
		< 35=8 37=7 11=#2 150=I 39=0 55=AAPL 54=1` + logout, output: "ExecType=OrderStatus"},
	{name: "an order from an earlier run is looked up", client: Client{Dialect: fix.FIX42}, script: logon + `type cancel 42 MSFT
		> 35=H 11=42 37=42 55=MSFT 54=1
		< 35=8 37=42 11=OLD-2 20=3 150=0 39=0 55=MSFT 54=2
		> 35=F 11=#1 41=OLD-2 37=42 55=MSFT 54=2
		< 35=8 37=42 11=#1 150=4 39=4 55=MSFT 54=2` + logout, output: "ExecType=Canceled"},
	{name: "an unknown order is not canceled", script: logon + `type cancel X MSFT
		> 35=H 11=X 55=MSFT 54=1
		< 35=8 37=NONE 11=X 150=I 39=8` + logout, output: `line 1: the venue knows no order "X"`, failure: "1 of the commands failed"},
	{name: "an order in another symbol is not canceled", script: placed + "type cancel 7 MSFT" + logout,
		output: `line 2: the order "7" is in "AAPL", not MSFT`, failure: "1 of the commands failed"},
	{name: "bad lines are numbered and the rest go on", script: logon + "type \ntype cancel\ntype status X\ntype buy 1" + logout,
		output: "line 4: the symbol is missing; usage: buy", failure: "3 of the commands failed"},
	{name: "a typo at the terminal does not fail the run", client: Client{Interactive: true},
		script: logon + "type by\ntype help\ntype quit\n> 35=5\n< 35=5", output: "for the rest\n" + Help},
	{name: "a Reject is an answer, and its text is escaped", script: logon + "type sell 1 A\n> 35=D 21=1 38=1 40=1 11=#1 55=A 54=2\n< 35=3 45=2 58=no\x1b[2J" + logout,
		output: `Reject Text="no\x1b[2J" RefSeqNum=2`},
	{name: "no answer", script: logon + "type sell 1 A\n> 35=D 21=1 38=1 40=1 11=#1 55=A 54=2" + logout,
		output: "line 1: no answer from the venue within 10s", failure: "1 of the commands failed"},

	{name: "a replace of a stop order repeats its type", script: logon + `type buy 5 A @ 3 stop 2 stp oldest
		> 35=D 21=1 38=5 40=4 44=3 99=2 2964=2 11=#1 55=A 54=1
		< 35=8 37=7 11=#1 150=0 39=0 55=A 54=1 99=2
		type replace 4 @ 3
		> 35=G 11=#2 41=#1 37=7 21=1 38=4 40=4 44=3 55=A 54=1
		< 35=9 11=#2` + logout},
	{name: "a mass status is over at its last report", script: logon + `type status all
		type cancel all A sell
		> 35=AF 584=#1 585=7
		< 35=8 584=#1 150=I
		wait 5s
		< 35=8 584=#1 150=I 912=Y
		> 35=q 55=A 54=2 11=#2 530=1
		< 35=r 11=#2 533=0` + logout, output: "TotalAffectedOrders=0"},
	{name: "FIX 4.2 lists instruments one at a time", client: Client{Dialect: fix.FIX42}, script: logon + `type instruments
		type cancel all
		> 35=c 320=#1 321=3
		< 35=d 320=#1 393=2 55=A 58=a
		wait 5s
		< 35=d 320=#1 393=2 55=B 58=b` + logout, output: "b\nline 2: FIX.4.2 has no mass requests", failure: "1 of the commands failed"},
	{name: "a subscription is ended by its ID", script: logon + `type subscribe A 5
		> 35=V 262=#1 263=1 264=5 265=1 267=3 269=0 269=1 269=2 146=1 55=A
		< 35=W 262=#1 55=A 268=0
		type unsubscribe A
		> 35=V 262=#1 263=2 264=0 265=1 267=3 269=0 269=1 269=2 146=1 55=A` + logout, output: "Book A is empty"},
	{name: "an interrupt is how a wait ends", script: logon + "type wait\nwait 20s\n< 35=8 150=F\nwait 1s\ninterrupt\n> 35=5\n< 35=5",
		output: "ExecType=Trade\nLogged out."},

	{name: "FIX 4.2 has its password in RawData", client: Client{Dialect: fix.FIX42, Password: "pw"},
		script: "> 35=A 98=0 108=30 141=Y 95=2 96=pw\n< 35=A" + logout},
	{name: "FIXT names its application version", client: Client{Dialect: fix.FIX50SP2, Password: "pw"},
		script: "> 35=A 98=0 108=30 141=Y 553=B1 554=pw 1137=9\n< 35=A" + logout},
	{name: "upkeep while the input is idle", script: logon + `< 35=1 112=x
		> 35=0 112=x
		< 35=2 7=1 16=0
		> 35=4 43=Y 123=Y 36=3
		> 35=0
		> 35=1 112=silence`, failure: "sent nothing for 1m0s"},
	{name: "an interrupt logs out", script: logon + "wait 1s\ninterrupt\n> 35=5\n< 35=5", output: "Logged out.", failure: "canceled"},
	{name: "a refused logon", script: "> 35=A 98=0 108=30 141=Y\n< 35=5 58=wrong_password", failure: `refused the logon of B1: "wrong password"`},
	{name: "a logon met with a close", script: "> 35=A 98=0 108=30 141=Y\nclose", failure: "closed the connection; check the CompIDs"},
	{name: "a logon met with silence", script: "> 35=A 98=0 108=30 141=Y", failure: "did not answer the logon within 10s"},
	{name: "a server that is not FIX", script: "> 35=A 98=0 108=30 141=Y\ngarbage", failure: "not FIX"},
	{name: "a logout by the venue", script: logon + "< 35=5 58=closing\n> 35=5", failure: `the venue logged B1 out: "closing"`},
	{name: "a logout while waiting for fills", script: placed + "end\nwait 1ms\n< 35=5\n> 35=5", failure: "logged B1 out: it gave no reason"},
	{name: "a lost connection", script: placed + "close", failure: "ended without a logout"},
}

func TestConversations(t *testing.T) {
	for _, c := range conversations {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				output, err := play(t, c.client, c.script)
				if !strings.Contains(output, c.output) {
					t.Errorf("the output lacks %q:\n%s", c.output, output)
				}
				if (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
					t.Errorf("got the error %v, want %q", err, c.failure)
				}
			})
		})
	}
}

func TestRunsDoNotShareClOrdIDs(t *testing.T) {
	if a, b := newOrders().nextClOrdID(), newOrders().nextClOrdID(); a == b {
		t.Errorf("both runs start with %s", a)
	}
}

var runPrefix = regexp.MustCompile(`[A-Z2-7]{8}-`)

func play(t *testing.T, c Client, script string) (string, error) {
	t.Helper()
	var output strings.Builder
	c.SenderCompID, c.TargetCompID, c.Dialect = "B1", "VENUE", cmp.Or(c.Dialect, fix.FIX44)
	c.HeartBtInt, c.Timeout, c.Reports, c.Notes = 30*time.Second, 10*time.Second, &output, &output
	near, far := net.Pipe()
	venue := newLink(&Client{SenderCompID: "VENUE", TargetCompID: "B1", Dialect: c.Dialect, Timeout: time.Second}, far)
	defer venue.close()

	lines, over := make(chan string, 10), make(chan struct{})
	defer close(over)
	input := func() (string, error) {
		select {
		case line, open := <-lines:
			if open {
				return line, nil
			}
		case <-over:
		}
		return "", io.EOF
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	result := make(chan error, 1)
	go func() {
		link := newLink(&c, near)
		defer link.close()
		result <- c.converse(ctx, link, input)
	}()

	prefix := "#"
	for step := range strings.Lines(script) {
		action, rest, _ := strings.Cut(strings.TrimSpace(step), " ")
		switch filled := strings.ReplaceAll(rest, "#", prefix); action {
		case "type":
			lines <- filled
		case "end":
			close(lines)
		case ">":
			got := body(<-venue.incoming)
			prefix = cmp.Or(runPrefix.FindString(got), prefix)
			if got = runPrefix.ReplaceAllString(got, "#"); got != rest {
				t.Errorf("the client sent %s\nand not %s", got, rest)
			}
		case "<":
			m := fieldsOf(filled)
			venue.send(m.msgType(), m[1:]...)
		case "wait":
			pause, _ := time.ParseDuration(rest)
			time.Sleep(pause)
		case "garbage":
			_, _ = io.WriteString(far, "HTTP/1.1 400 Bad Request\r\n\r\n")
		case "close":
			venue.close()
		case "interrupt":
			interrupt()
		default:
			t.Errorf("unknown step %q", step)
		}
	}
	for m := range venue.incoming {
		t.Errorf("the client also sent %s", body(m))
	}
	err := <-result
	return runPrefix.ReplaceAllString(output.String(), "#"), err
}

func body(m message) string {
	var words []string
	for _, f := range m {
		if f.tag == tagMsgType || !slices.Contains(envelopeTags, f.tag) && f.tag != tagTransactTime && f.tag != tagOrigSendingTime {
			words = append(words, fmt.Sprintf("%d=%s", f.tag, f.value))
		}
	}
	return strings.Join(words, " ")
}

func fieldsOf(text string) message {
	var m message
	for word := range strings.FieldsSeq(text) {
		tag, value, _ := strings.Cut(word, "=")
		number, _ := strconv.Atoi(tag)
		m = append(m, field{number, strings.ReplaceAll(value, "_", " ")})
	}
	return m
}
