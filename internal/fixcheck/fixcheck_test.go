package fixcheck

import (
	"strings"
	"testing"

	"fixvenue/spec/fix"
)

func TestValidate(t *testing.T) {
	const (
		header = "|34=1|49=V|56=A|52=20260102-03:04:05|"
		fill   = "35=8" + header + "37=1|17=1|150=F|39=2|55=X|54=1|151=0|14=1|6=1|"
	)
	build := func(d fix.Dialect, body string) string {
		return string(fix.Build(d.BeginString(), []byte(strings.ReplaceAll(body, "|", "\x01"))))
	}
	good := build(fix.FIX44, fill)
	for _, c := range []struct {
		name    string
		dialect fix.Dialect
		message string
		want    string
	}{
		{"a report", fix.FIX44, good, ""},
		{"a report over FIXT", fix.FIX50SP2, build(fix.FIX50SP2, fill), ""},
		{"an admin message over FIXT", fix.FIX50SP2, build(fix.FIX50SP2, "35=0"+header), ""},
		{"an admin message that lacks a field", fix.FIX50SP2, build(fix.FIX50SP2, "35=1"+header), "tag 112"},
		{"a value from another dialect", fix.FIX42, build(fix.FIX42, fill+"20=0|"), "tag 150"},
		{"a field from another dialect", fix.FIX44, build(fix.FIX44, fill+"20=0|"), "tag 20"},
		{"a wrong group count", fix.FIX44, build(fix.FIX44, fill+"453=2|448=P|"), "tag 453"},
		{"another BeginString", fix.FIX42, good, "want BeginString"},
		{"a wrong length", fix.FIX44, strings.Replace(good, "55=X", "55=XY", 1), "want BodyLength"},
		{"a wrong checksum", fix.FIX44, strings.Replace(good, "55=X", "55=Y", 1), "want CheckSum"},
		{"half a message", fix.FIX44, good[:30], "no BeginString"},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := Validate(c.dialect, []byte(c.message))
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
