package fix_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fixvenue/internal/fixcheck"
	"fixvenue/spec/fix"
)

func withLength(body string, change int) string {
	return swap(framed(body), fmt.Sprintf("|9=%d|", len(body)), fmt.Sprintf("|9=%03d|", len(body)+change))
}

func wrapping(inner string) string { return fmt.Sprintf("%s212=%d|213=%s|", order, len(inner), inner) }

// readStream frames a stream that arrives step bytes at a time.
func readStream(stream []byte, step int) (messages, garbled []string, errs []error) {
	for start, end := 0, 0; end < len(stream); {
		end = min(end+step, len(stream))
		for n, err := fix.Frame(stream[start:end]); n > 0; n, err = fix.Frame(stream[start:end]) {
			if piece := readable(stream[start : start+n]); err == nil {
				messages = append(messages, piece)
			} else {
				garbled, errs = append(garbled, piece), append(errs, err)
			}
			start += n
		}
	}
	return messages, garbled, errs
}

func TestFrameFindsTheMessageBehindGarbage(t *testing.T) {
	good, inner := framed(order), framed(logon)
	for _, c := range []struct {
		name, garbage string
		want          error
	}{
		{"another protocol", "GET / HTTP/1.1\r\n\r\n", fix.ErrEnvelope},
		{"a false start", "8=FI", fix.ErrEnvelope},
		{"no BodyLength", "8=FIX.4.4|35=0|10=000|", fix.ErrEnvelope},
		{"an empty BodyLength", "8=FIX.4.4|9=|35=0|10=000|", fix.ErrEnvelope},
		{"a negative BodyLength", "8=FIX.4.4|9=-5|35=0|10=000|", fix.ErrEnvelope},
		{"an endless BodyLength", "8=FIX.4.4|9=" + strings.Repeat("0", 40), fix.ErrEnvelope},
		{"an endless BeginString", "8=FIX" + strings.Repeat("X", 40), fix.ErrEnvelope},
		{"a wrong checksum", swap(good, "55=X", "55=Y"), fix.ErrCheckSum},
		{"a checksum that is no number", good[:len(good)-4] + "abc|", fix.ErrCheckSum},
		{"a checksum of one digit", good[:len(good)-4] + "5|", fix.ErrBodyLength},
		{"a length one short", withLength(order, -1), fix.ErrBodyLength},
		{"a length far too short", withLength(order, -100), fix.ErrBodyLength},
		{"a length one long", withLength(order, 1), fix.ErrBodyLength},
		{"a length that reaches the next trailer", withLength(order, len(good)), fix.ErrBodyLength},
		{"a length beyond all that is sent", withLength(order, 5000), fix.ErrBodyLength},
		{"a message cut between fields", strings.Split(good, "55=")[0], fix.ErrBodyLength},
		{"a message cut inside a value", strings.Split(good, "LICE")[0], fix.ErrBodyLength},
		{"a message cut inside its checksum", good[:len(good)-2], fix.ErrBodyLength},
		{"text like a BeginString", swap(framed(order+"58=FIX.4.4|"), "55=X", "55=Y"), fix.ErrCheckSum},
		{"a message inside a garbled one", swap(framed(wrapping(inner)), "55=X", "55=Y"), fix.ErrCheckSum},
	} {
		t.Run(c.name, func(t *testing.T) {
			stream := wire(c.garbage + good)
			for _, step := range []int{len(stream), 1, 7} {
				messages, garbled, errs := readStream(stream, step)
				if !slices.Equal(messages, []string{good}) || strings.Join(garbled, "") != c.garbage {
					t.Fatalf("%d bytes at a time: got messages %q and garbage %q", step, messages, garbled)
				}
				if step == len(stream) && (len(errs) != 1 || !errors.Is(errs[0], c.want)) {
					t.Errorf("got %v, want %v", errs, c.want)
				}
			}
		})
	}
}

func TestFrameWaitsForAWholeMessage(t *testing.T) {
	want := []string{framed(order), framed(wrapping(framed(logon))), framed(order + "58=FIX.4.4|"), framed("35=0|")}
	messages, garbled, _ := readStream(wire(strings.Join(want, "")), 1)
	if !slices.Equal(messages, want) || garbled != nil {
		t.Errorf("got messages %q and garbage %q", messages, garbled)
	}
}

func TestFrameSizeLimit(t *testing.T) {
	padded := func(size int) string {
		overhead := len(framed(order+"58="+strings.Repeat("x", 20000)+"|")) - 20000
		return framed(order + "58=" + strings.Repeat("x", size-overhead) + "|")
	}
	for _, c := range []struct {
		name, input string
		want        error
	}{
		{"the largest message", padded(fix.MaxMessage), nil},
		{"one byte more", padded(fix.MaxMessage + 1), fix.ErrTooLarge},
		{"a length that is still arriving", "8=FIX.4.4|9=99999", fix.ErrTooLarge},
		{"a length that would overflow", "8=FIX.4.4|9=" + strings.Repeat("9", 30) + "|", fix.ErrTooLarge},
		{"a body that never ends", "8=FIX.4.4|9=5|" + strings.Repeat("x", fix.MaxMessage), fix.ErrTooLarge},
	} {
		if n, err := fix.Frame(wire(c.input)); !errors.Is(err, c.want) || n != min(len(c.input), fix.MaxMessage) {
			t.Errorf("%s: got %d, %v, want %v", c.name, n, err, c.want)
		}
	}
}

func TestBuildAndSplitAtEveryWidthOfBodyLength(t *testing.T) {
	var all [][]byte
	for _, n := range []int{1, 46, 47, 48, 49, 946, 947, 948, 949, 9999} {
		message := build(fix.FIX44, "35=5|"+header+"58="+strings.Repeat("\xff", n)+"|")
		if err := fixcheck.Validate(fix.FIX44, message); err != nil {
			t.Error(err)
		}
		all = append(all, message)
	}
	all = append(all, wire("8=FIX.4.4|9=50|35=5|"))
	rest := slices.Concat(all...)
	for _, want := range all {
		var first []byte
		if first, rest = fix.Split(rest); !slices.Equal(first, want) || string(fix.MsgType(first)) != "5" {
			t.Fatalf("got %s, want %s", readable(first), readable(want))
		}
	}
	if rest != nil {
		t.Errorf("left over: %s", readable(rest))
	}
}

func TestFields(t *testing.T) {
	for input, want := range map[string]string{
		"1=a|58=b=c|":         "1:a 58:b=c",
		"354=3|355=a|b|1=c|":  "354:3 355:a|b 1:c",
		"93=1|89=||":          "93:1 89:|",
		"354=9|355=a|1=c|":    "354:9 355:a 1:c",
		"354=8|355=a|10=000|": "354:8 355:a 10:000",
		"junk||=1|07=x|1=|2":  "0:junk 0: 0:=1 0:07=x 1: 0:2",
		"12345678901=x|1=a":   "0:12345678901=x 1:a",
	} {
		var got []string
		for tag, value := range fix.Fields(wire(input)) {
			got = append(got, fmt.Sprintf("%d:%s", tag, readable(value)))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", input, got, want)
		}
	}
}
