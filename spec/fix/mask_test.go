package fix_test

import (
	"strings"
	"testing"

	"fixvenue/spec/fix"
)

func TestMaskKeepsAMessageValid(t *testing.T) {
	for body, want := range map[string]string{
		logon + "553=u|554=hunter2|925=x|":         logon + "553=u|554=***|925=***|",
		logon + "95=11|96=hun|58=ter2|141=Y|":      logon + "95=3|96=***|141=Y|",
		logon + "1401=2|1402=|||1403=1|1404=x|":    logon + "1401=3|1402=***|1403=3|1404=***|",
		logon + "554=p|354=7|355=|554=x||":         logon + "554=***|354=7|355=|554=x||",
		"35=BE|" + header + "554=hunter2|":         "35=BE|" + header + "554=***|",
		logon + "554=hun|ter2|141=Y|":              logon + "554=***|141=Y|",
		logon + "95=2|96=hun|ter2|141=Y|":          logon + "95=***|96=***|141=Y|",
		logon + "95=99|96=hunter2|141=Y|":          logon + "95=***|96=***|",
		logon + "0554=hunter2|":                    logon + "0554=***|",
		order + "95=1|96=x|1554=y|58=554=z|":       order + "95=1|96=x|1554=y|58=554=z|",
		order + "junk|":                            order + "junk|",
		swap(logon, "34=7|", "") + "554=hunter2|":  swap(logon, "34=7|", "") + "554=***|",
		swap(logon, "35=A|", "") + "554=hunter2|":  swap(logon, "35=A|", "") + "554=***|",
		swap(logon, "35=A|", "") + "35=A|96=pass|": swap(logon, "35=A|", "") + "35=A|96=***|",
	} {
		var m fix.Message
		_ = m.Decode(build(fix.FIX44, body), fix.FIX44) // a garbled message is journalled too
		for _, got := range [][]byte{m.AppendMasked([]byte("kept")), fix.Mask([]byte("kept"), m.Raw)} {
			if readable(got) != "kept"+framed(want) {
				t.Errorf("\n got %s\nwant kept%s", readable(got), framed(want))
			}
		}
	}
}

func TestMaskGarbledBytes(t *testing.T) {
	for raw, want := range map[string]string{
		"8=FIX.4.4|9=12|35=A|554=hunter2|10=123|":  "8=FIX.4.4|9=***|35=A|554=***|10=***|",
		"8=FIX.4.2|9=12|95=9|96=a|1=bcdef|10=123|": "8=FIX.4.2|9=***|95=***|96=***|10=***|",
		"8=FIX.4.4^A9=12^A35=A^A554=hunter2^A10=1": "8=FIX.4.4^A9=***^A35=A^A554=***",
		"554=hunt":                    "554=***",
		"554=":                        "554=***",
		"8=FIX.4.4|9=12|35=0|10=123|": "8=FIX.4.4|9=12|35=0|10=123|",
		framed(order) + framed(logon+"554=hunter|"): framed(order) + framed(logon+"554=***|"),
	} {
		if got := readable(fix.Mask(nil, wire(raw))); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestAGarbledLogonThatTricklesInIsMaskedWhole(t *testing.T) {
	for _, change := range []int{-60, -1, 1, 500} {
		_, garbled, _ := readStream(wire(withLength(logon+"554=hunter2|", change)+framed(order)), 1)
		if len(garbled) != 1 || strings.Contains(string(fix.Mask(nil, wire(garbled[0]))), "hunter2") {
			t.Errorf("length off by %d: got %q", change, garbled)
		}
	}
}
