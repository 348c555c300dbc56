package fix

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

func TestFramerCostIsLinearWhenBytesComeOneAtATime(t *testing.T) {
	fields := strings.Repeat("5001=x\x01", 9000)
	good := Build("FIX.4.4", []byte("35=0\x01"+fields))
	for name, c := range map[string]struct {
		stream []byte
		size   int
		want   error
	}{
		"a good message":         {good, len(good), nil},
		"a length far too short": {[]byte("8=FIX.4.4\x019=5\x01" + fields + fields), MaxMessage, ErrTooLarge},
		"no envelope":            {[]byte(fields + fields), MaxMessage, ErrEnvelope},
	} {
		f, searched := Framer{Patient: true}, 0
		for end := 1; end <= c.size; end++ {
			if end >= f.due {
				searched += end
			}
			if n, err := f.Frame(c.stream[:end]); end < c.size && n != 0 || end == c.size && (n != end || !errors.Is(err, c.want)) {
				t.Fatalf("%s: after %d of %d bytes, got %d, %v", name, end, c.size, n, err)
			}
		}
		if searched > 2*searchShare*c.size {
			t.Errorf("%s: searched %d bytes to frame %d", name, searched, c.size)
		}
	}
}

func TestPatientFramerKeepsGarbageWholeForMask(t *testing.T) {
	garbage := []byte("8=FIX.4.4\x0135=A\x01554=a8b8c\x0110=000\x01")
	f := Framer{Patient: true}
	for end := 1; end < len(garbage); end++ {
		if n, _ := f.Frame(garbage[:end]); n != 0 {
			t.Fatalf("cut after %q", garbage[:n])
		}
	}
	if n, err := f.Frame(garbage); n != len(garbage) || !errors.Is(err, ErrEnvelope) {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestFramerFindsAMessageBehindALongOneWithTheWrongLength(t *testing.T) {
	garbage := bytes.Replace(Build("FIX.4.4", []byte("35=0\x0158="+strings.Repeat("x", 9991)+"\x01")), []byte("9=10000"), []byte("9=60000"), 1)
	good := Build("FIX.4.4", []byte("35=0\x01"))
	var f Framer
	if n, err := f.Frame(append(garbage, good...)); n != len(garbage) || !errors.Is(err, ErrBodyLength) {
		t.Fatalf("got %d, %v", n, err)
	}
	if n, err := f.Frame(good); n != len(good) || err != nil {
		t.Errorf("then got %d, %v", n, err)
	}
}
