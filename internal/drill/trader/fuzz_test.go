package trader

import (
	"strconv"
	"strings"
	"testing"

	"fixvenue/spec/fix"
)

// The checker rests on two things: an ID stands for one text, and a digest is the same in a resend and only there.
func FuzzDecode(f *testing.F) {
	f.Add("run-7", "12", "0", "THROTTLED: slow down")
	f.Add("run-07", "18446744073709551616", "F", "")
	f.Add("run-4294967297", "012", "8", "x")
	f.Fuzz(func(t *testing.T, clOrdID, execID, execType, text string) {
		for _, value := range []string{clOrdID, execID, execType, text} {
			if strings.Contains(value, "\x01") {
				return // no field can carry it
			}
		}
		read := func(header fields, text string) inbound {
			body := append(fields{}.char(35, msgExecutionReport).number(34, 5), header...).text(11, clOrdID).text(17, execID).text(150, execType).text(58, text)
			return decode(fix.Build("FIX.4.4", body), "run-")
		}
		first := read(fields{}.text(52, "early"), text)
		if id := first.ClOrdID; id != 0 && clOrdID != "run-"+strconv.FormatUint(uint64(id), 10) {
			t.Errorf("ClOrdID %q is read as %d", clOrdID, id)
		}
		if id := first.ExecID; id != 0 && execID != strconv.FormatUint(uint64(id), 10) {
			t.Errorf("ExecID %q is read as %d", execID, id)
		}
		if n, err := strconv.ParseUint(execID, 10, 64); err == nil && strconv.FormatUint(n, 10) == execID && uint64(first.ExecID) != n {
			t.Errorf("ExecID %q is read as %d", execID, first.ExecID)
		}
		resent := fields{}.text(52, "late").char(43, 'Y').text(122, "early")
		if again := read(resent, text); again.Digest != first.Digest || again.Execution != first.Execution || !again.PossDup {
			t.Errorf("a resend is read as %+v, and the first as %+v", again, first)
		}
		if read(resent, text+".").Digest == first.Digest || read(fields{}.text(52, "late"), text).Digest == first.Digest {
			t.Error("another message has the same digest")
		}
	})
}
