package fix_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"fixvenue/spec/fix"
)

var rejectCases = []struct {
	name        string
	dialect     fix.Dialect
	body        string
	reason, tag int
}{
	{"no ClOrdID", fix.FIX44, swap(order, "11=a|", ""), 1, 11},
	{"no Symbol", fix.FIX44, swap(order, "55=X|", ""), 1, 55},
	{"no Side", fix.FIX44, swap(order, "54=1|", ""), 1, 54},
	{"no OrdType", fix.FIX44, swap(order, "40=2|", ""), 1, 40},
	{"no TransactTime", fix.FIX44, swap(order, "60="+stamp+"|", ""), 1, 60},
	{"no SendingTime", fix.FIX44, swap(order, "52="+stamp+"|", ""), 1, 52},
	{"a cancel of nothing", fix.FIX44, "35=F|" + header + terms, 1, 41},
	{"a replace of nothing", fix.FIX44, "35=G|" + header + terms, 1, 41},
	{"the status of nothing", fix.FIX44, "35=H|" + header + "55=X|54=1|", 1, 11},
	{"an empty value", fix.FIX44, swap(order, "44=99.5", "44="), 4, 44},
	{"an empty value that is not read", fix.FIX44, order + "9001=|", 4, 9001},
	{"an exponent", fix.FIX44, swap(order, "44=99.5", "44=1e-5"), 6, 44},
	{"a plus sign", fix.FIX44, swap(order, "38=10", "38=+10"), 6, 38},
	{"a date for a timestamp", fix.FIX44, swap(order, "60="+stamp, "60=20260102"), 6, 60},
	{"a side from no dialect", fix.FIX44, swap(order, "54=1", "54=Z"), 5, 54},
	{"a side of two bytes", fix.FIX44, swap(order, "54=1", "54=11"), 5, 54},
	{"a side from a later dialect", fix.FIX42, swap(order, "54=1", "54=A"), 5, 54},
	{"an order type from a later dialect", fix.FIX44, swap(order, "40=2", "40=Q"), 5, 40},
	{"a time in force from a later dialect", fix.FIX42, order + "59=7|", 5, 59},
	{"two prices", fix.FIX44, order + "44=1|", 13, 44},
	{"two sequence numbers", fix.FIX44, order + "34=8|", 13, 34},
	{"two message types", fix.FIX44, order + "35=F|", 13, 35},
	{"a checksum in the body", fix.FIX44, order + "10=000|1=a|", 13, 10},
	{"tag zero", fix.FIX44, order + "0=x|", 0, 0},
	{"a negative tag", fix.FIX44, order + "-1=x|", 0, 0},
	{"no equals sign", fix.FIX44, order + "58|", 0, 0},
	{"a long ClOrdID", fix.FIX44, swap(order, "11=a", "11="+strings.Repeat("a", 65)), 5, 11},
	{"a long Symbol", fix.FIX44, swap(order, "55=X", "55="+strings.Repeat("a", 33)), 5, 55},
	{"the first of two faults", fix.FIX44, "35=D|44=x|38=y|" + header + terms, 6, 44},

	{"data shorter than its length", fix.FIX44, "35=D|212=9999|213=x|" + header + terms, 5, 212},
	{"data longer than its length", fix.FIX44, order + "354=1|355=abc|", 5, 354},
	{"data that takes in the trailer", fix.FIX44, order + "354=8|355=a|", 5, 354},
	{"a negative length", fix.FIX44, order + "354=-1|355=a|", 5, 354},
	{"a length that would overflow", fix.FIX44, order + "354=18446744073709551617|355=a|", 5, 354},

	{"too few parties", fix.FIX44, order + "453=2|448=P|", 16, 453},
	{"too many parties", fix.FIX44, order + "453=1|448=P|448=Q|", 16, 453},
	{"a count with no parties", fix.FIX44, order + "453=1|", 16, 453},
	{"parties with no count", fix.FIX44, order + "448=P|", 1, 453},
	{"too few sub-IDs", fix.FIX44, order + "453=1|448=P|802=2|523=s|", 16, 802},
	{"a role before its party", fix.FIX44, order + "453=1|452=1|448=P|", 15, 452},
	{"a type before its sub-ID", fix.FIX44, order + "453=1|448=P|802=1|803=1|523=s|", 15, 803},
	{"a party with two roles", fix.FIX44, order + "453=1|448=P|452=1|452=3|", 13, 452},
	{"a role that is no number", fix.FIX44, order + "453=1|448=P|452=x|", 6, 452},
	{"too few trading sessions", fix.FIX42, order + "386=3|336=A|336=B|", 16, 386},

	{"a MsgType from no dialect", fix.FIX44, "35=*|" + header, 11, 35},
	{"a MsgType from a later dialect", fix.FIX42, "35=q|" + header, 11, 35},
	{"a long MsgType", fix.FIX44, "35=" + strings.Repeat("D", 999) + "|" + header, 11, 35},
	{"another application version", fix.FIX50SP2, order + "1128=6|", 5, 1128},
	{"a duplicate with no original time", fix.FIX44, order + "43=Y|", 1, 122},
	{"a duplicate from the future", fix.FIX44, order + "43=Y|122=20260102-03:04:05.679|", 10, 122},
	{"a bad PossDupFlag", fix.FIX44, order + "43=y|", 6, 43},

	{"a test request with no ID", fix.FIX44, "35=1|" + header, 1, 112},
	{"a long test request", fix.FIX44, "35=1|" + header + "112=" + strings.Repeat("x", 999) + "|", 5, 112},
	{"a resend with no start", fix.FIX44, "35=2|" + header + "16=0|", 1, 7},
	{"a resend with no end", fix.FIX44, "35=2|" + header + "7=1|", 1, 16},
	{"a resend from a word", fix.FIX44, "35=2|" + header + "7=x|16=0|", 6, 7},
	{"a resend from zero", fix.FIX44, "35=2|" + header + "7=0|16=0|", 5, 7},
	{"a resend to below zero", fix.FIX44, "35=2|" + header + "7=1|16=-1|", 5, 16},
	{"a resend backwards", fix.FIX44, "35=2|" + header + "7=5|16=4|", 5, 16},
	{"a reset to nothing", fix.FIX44, "35=4|" + header, 1, 36},
	{"a reset to zero", fix.FIX44, "35=4|" + header + "36=0|", 5, 36},
	{"a reset that would overflow", fix.FIX44, "35=4|" + header + "36=9223372036854775808|", 5, 36},
	{"a gap fill of nothing", fix.FIX44, "35=4|" + header + "123=Y|36=7|", 5, 36},
	{"a bad GapFillFlag", fix.FIX44, "35=4|" + header + "123=1|36=9|", 6, 123},
	{"a logon with no EncryptMethod", fix.FIX44, swap(logon, "98=0|", ""), 1, 98},
	{"an encrypted logon", fix.FIX44, swap(logon, "98=0", "98=1"), 5, 98},
	{"a logon with no interval", fix.FIX44, swap(logon, "108=30|", ""), 1, 108},
	{"an interval over a day", fix.FIX44, swap(logon, "108=30", "108=86401"), 5, 108},
	{"a bad ResetSeqNumFlag", fix.FIX44, logon + "141=T|", 6, 141},
	{"a FIXT logon with no version", fix.FIX50SP2, logon, 1, 1137},
}

func TestSessionRejects(t *testing.T) {
	for _, c := range rejectCases {
		t.Run(c.name, func(t *testing.T) {
			m := decode(t, c.dialect, c.body)
			if r := m.Reject; r == nil || r.Business || r.Reason != c.reason || r.Tag != c.tag || r.Text == "" {
				t.Errorf("got %+v, want reason %d and tag %d", r, c.reason, c.tag)
			}
			if m.Command.Kind != 0 || m.MsgSeqNum != 7 || string(m.SenderCompID)+string(m.TargetCompID) != "ALICEVENUE" {
				t.Errorf("got kind %d, number %d, from %s to %s", m.Command.Kind, m.MsgSeqNum, m.SenderCompID, m.TargetCompID)
			}
		})
	}
}

func TestRejectTextNamesTheField(t *testing.T) {
	got := decode(t, fix.FIX44, swap(order, "44=99.5", "44=1e-5")).Reject.Text
	if want := "Price (44) is not a plain decimal number"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnsupportedMessagesGetABusinessReject(t *testing.T) {
	for body, refID := range map[string]string{
		"35=R|" + header + "131=md|146=2|55=X|55=Y|": "md",
		"35=E|" + header + "66=l|73=2|11=a|11=b|":    "l",
		"35=AE|" + header:                            "",
		"35=U1|" + header:                            "",
	} {
		if r := decode(t, fix.FIX44, body).Reject; r == nil || !r.Business || r.Reason != 3 || r.RefID != refID {
			t.Errorf("%s: got %+v", body, r)
		}
	}
}

func TestMessagesThatAreNotRequests(t *testing.T) {
	for _, body := range []string{
		"35=0|", "35=1|112=x|", "35=2|7=1|16=0|", "35=2|7=3|16=3|", "35=3|45=1|", "35=4|36=1|", "35=4|43=Y|123=Y|36=8|",
		"35=5|58=bye|", "35=A|98=0|108=0|", "35=j|372=8|380=0|", "35=0|43=Y|122=20260102-03:04:05.678999|",
	} {
		m := decode(t, fix.FIX42, body+header)
		if m.Reject != nil || m.Command.Kind != 0 || m.Admin != (body[3] != 'j') {
			t.Errorf("%s: got reject %+v, kind %d, admin %v", body, m.Reject, m.Command.Kind, m.Admin)
		}
	}
}

func TestGarbledMessages(t *testing.T) {
	for frame, want := range map[string]error{
		framed(header + "35=0|"):                              fix.ErrNoMsgType,
		framed("35=|" + header):                               fix.ErrNoMsgType,
		framed(swap(order, "34=7|", "")):                      fix.ErrNoSeqNum,
		framed(swap(order, "34=7", "34=")):                    fix.ErrNoSeqNum,
		framed(swap(order, "34=7", "34=-7")):                  fix.ErrNoSeqNum,
		framed(swap(order, "34=7", "34=9223372036854775808")): fix.ErrNoSeqNum,
		framed(order)[:40]:                                    fix.ErrBodyLength,
	} {
		if err := new(fix.Message).Decode(wire(frame), fix.FIX44); !errors.Is(err, want) {
			t.Errorf("%.200s: got %v, want %v", frame, err, want)
		}
	}
}

func TestLogon(t *testing.T) {
	for fields, want := range map[string]fix.Logon{
		"141=N|50=DESK1|":  {HeartBtInt: 30},
		"95=3|96=a|b|":     {HeartBtInt: 30, Password: wire("a|b")},
		"96=uncounted|":    {HeartBtInt: 30, Password: wire("uncounted")},
		"554=p|95=1|96=r|": {HeartBtInt: 30, Password: wire("p")},
		"141=Y|789=3|1137=9|384=2|372=D|372=F|": {
			HeartBtInt: 30, Reset: true, NextExpected: 3, DefaultApplVerID: wire("9"),
		},
	} {
		if m := decode(t, fix.FIX42, logon+fields); m.Reject != nil || !reflect.DeepEqual(m.Logon, want) {
			t.Errorf("%s: got %+v, reject %+v", fields, m.Logon, m.Reject)
		}
	}
}

func TestBeginStringDecidesWhenThereIsNoDialect(t *testing.T) {
	for _, d := range fix.Dialects {
		var m fix.Message
		if err := m.Decode(build(d, logon), 0); err != nil || (m.Reject != nil) != (d == fix.FIX50SP2) {
			t.Errorf("%s logon without 1137: got %v, reject %+v", d, err, m.Reject)
		}
	}
}

func TestTimestampsAgreeWithTheStandardLibrary(t *testing.T) {
	for _, base := range []string{
		"20240229-23:59:59", "21001130-10:00:10.000", "20260131-00:00:00.123456", "20001201-19:09:09.123456789",
		"20260102-03:04:05.12", "20260102-03:04:05.",
	} {
		for i := range base {
			for _, c := range "0123456789-:./ ?z" {
				text := base[:i] + string(c) + base[i+1:]
				layout := "20060102-15:04:05.000000000"[:len(text)]
				_, err := time.Parse(layout, text)
				want := err == nil && (len(text) == 17 || len(text)%3 == 0 && len(text) > 18) && !strings.Contains(text, ".-")
				if text[15:17] == "60" {
					continue
				}
				if got := decode(t, fix.FIX44, swap(order, "60="+stamp, "60="+text)).Reject == nil; got != want {
					t.Errorf("%s: taken is %v", text, got)
				}
			}
		}
	}
	if m := decode(t, fix.FIX44, swap(order, "60="+stamp, "60=20161231-23:59:60")); m.Reject != nil {
		t.Errorf("a leap second: got %+v", m.Reject)
	}
}

func TestDigest(t *testing.T) {
	const duplicate = "43=Y|122=" + stamp + "|"
	for body, want := range map[string]string{
		order + "50=DESK|112=x|354=3|355=a|b|":           "35=D|" + header,
		order + duplicate:                                "35=D|" + header + duplicate,
		logon + "554=p|95=1|96=r|141=Y|789=4|1137=9|":    "35=A|" + header + "108=30|141=Y|1137=9|",
		"35=1|112=ping|" + header:                        "35=1|" + header + "112=ping|",
		"35=2|" + header + "7=1|16=0|":                   "35=2|" + header + "7=1|16=0|",
		"35=2|" + header + "7=99999999999999999999|16=|": "35=2|" + header,
		"35=4|" + header + "123=Y|36=9|":                 "35=4|" + header + "36=9|123=Y|",
		"35=0|34=1|49=|52=noon|":                         "35=0|34=1|52=noon|",
		"35=0|34=1|49=" + strings.Repeat("x", 999) + "|": "35=0|34=1|49=" + strings.Repeat("x", 257) + "|",
	} {
		digest := decode(t, fix.FIX44, body).AppendDigest([]byte("kept"))
		if got := bodyOf(digest); got != want || !strings.HasPrefix(string(digest), "kept8=FIX.4.4\x01") {
			t.Errorf("got %s, want %s", readable(digest), want)
		}
	}
}
