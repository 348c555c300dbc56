package client

import (
	"strings"
	"testing"
)

var listed = []string{"AAPL", "DAY", "BRK B", "abc", "ABC"}

func TestCommands(t *testing.T) {
	limit := command{verb: buyVerb, qty: "100", symbol: "AAPL", price: "10.5"}
	for line, want := range map[string]command{
		"buy 100 AAPL @ 10.5":                  limit,
		"\ufeff BUY\t100.0 aapl @10.50 # go\r": limit,
		"buy 100 AAPL@10.5":                    limit,
		"sell .5 Other":                        {verb: sellVerb, qty: "0.5", symbol: "Other"},
		"sell 1 ABC":                           {verb: sellVerb, qty: "1", symbol: "ABC"},
		"short 1 AAPL @ 2 GTC":                 {verb: shortVerb, qty: "1", symbol: "AAPL", price: "2", timeInForce: "1"},
		"buy 1 day":                            {verb: buyVerb, qty: "1", symbol: "DAY"},
		"buy 1 day ioc":                        {verb: buyVerb, qty: "1", symbol: "DAY", timeInForce: "3"},
		"buy 1 brk b fok":                      {verb: buyVerb, qty: "1", symbol: "BRK B", timeInForce: "4"},
		"cancel":                               {verb: cancelVerb},
		"status 17 aapl":                       {verb: statusVerb, id: "17", symbol: "AAPL"},
		"replace 80 @ 10.6":                    {verb: replaceVerb, qty: "80", price: "10.6"},
		"replace 17 80 @ 10.6":                 {verb: replaceVerb, id: "17", qty: "80", price: "10.6"},
		"replace X-1 AAPL 80 @ 10.6 day":       {verb: replaceVerb, id: "X-1", symbol: "AAPL", qty: "80", price: "10.6", timeInForce: "0"},
		"Exit":                                 {verb: quitVerb},
		"  # nothing":                          {},
	} {
		if got, err := parseCommand(line, listed); got != want || err != nil {
			t.Errorf("%q gave %+v, %v; want %+v", line, got, err, want)
		}
	}
}

func TestBadCommands(t *testing.T) {
	for line, want := range map[string]string{
		"by\x1b 1 AAPL":           `"by\x1b" is not a command; use buy`,
		"buy":                     "the quantity is missing; usage: " + orderUsage,
		"buy 1":                   "the symbol is missing",
		"buy AAPL 100":            `the quantity "AAPL"`,
		"buy 1,000 AAPL":          `the quantity "1,000"`,
		"buy 0 AAPL":              "not above zero",
		"buy 1 AAPL 10.5":         `"10.5" is not expected after the symbol`,
		"buy 1 AAPL @":            "the price is missing",
		"buy 1 AAPL @ gtc":        "the price is missing",
		"buy 1 AAPL @ 1e3":        `the price "1e3"`,
		"buy 1 AAPL @ 1 gtd":      `"gtd" is not a time in force`,
		"buy 1 AAPL\x0144=1":      "control character",
		"replace 80":              "the price is missing; usage: " + replaceUsage,
		"replace @ 1":             "the quantity is missing",
		"cancel 17 AAPL tomorrow": "usage: " + cancelUsage,
	} {
		if got, err := parseCommand(line, listed); got != (command{}) || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %+v, %v; want %s", line, got, err, want)
		}
	}
}
