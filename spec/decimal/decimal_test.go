package decimal

import (
	"errors"
	"math/big"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text string
		want int64
		err  error
	}{
		{"1.66251", 166251000, nil},
		{"0.5", One / 2, nil},
		{".5", One / 2, nil},
		{"23.", 23 * One, nil},
		{"-0.00000001", -1, nil},
		{"00000000000000000000023.230000000000000", 2323000000, nil},
		{"90000000000", Max, nil},
		{"90000000000.00000001", 0, ErrRange},
		{"18446744073709551617", 0, ErrRange},
		{"0.000000001", 0, ErrPrecision},
		{"1e-5", 0, ErrSyntax},
		{"0.000000001x", 0, ErrSyntax},
		{"+1", 0, ErrSyntax},
		{"1,000", 0, ErrSyntax},
		{"1.2.3", 0, ErrSyntax},
		{"-", 0, ErrSyntax},
		{".", 0, ErrSyntax},
		{"", 0, ErrSyntax},
	} {
		if got, err := Parse([]byte(c.text)); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("Parse(%q) = %d, %v; want %d, %v", c.text, got, err, c.want, c.err)
		}
	}
}

func TestFormatIsShortest(t *testing.T) {
	for value, want := range map[int64]string{0: "0", 1: "0.00000001", -One / 2: "-0.5", 1050 * One / 100: "10.5", Max: "90000000000"} {
		if got := Format(value); got != want {
			t.Errorf("Format(%d) = %q, want %q", value, got, want)
		}
	}
}

func FuzzParseIsExact(f *testing.F) {
	for _, seed := range []string{"1.66251", "-.5", "89999999999.99999999", "1e3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, err := Parse([]byte(text))
		if err != nil {
			return
		}
		for _, form := range []string{text, Format(value)} {
			if exact, ok := new(big.Rat).SetString(form); !ok || exact.Cmp(big.NewRat(value, One)) != 0 {
				t.Fatalf("%q is not %d", form, value)
			}
		}
	})
}
