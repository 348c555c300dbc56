package client

import (
	"strings"
	"testing"
	"time"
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
		"buy 1 aapl stop 9 ioc":                {verb: buyVerb, qty: "1", symbol: "AAPL", timeInForce: "3", handling: handling{stopPx: "9"}},
		"buy 9 post @ 2 show 3 POST stp both": {
			verb: buyVerb, qty: "9", symbol: "post", price: "2", handling: handling{maxFloor: "3", execInst: "6", selfTrade: "3"},
		},
		"buy 9 AAPL until 2030-12-31 min 2": {
			verb: buyVerb, qty: "9", symbol: "AAPL", timeInForce: "6", handling: handling{minQty: "2", expireDate: "20301231"},
		},
		"replace 9 stop 2 until 2030-12-31T16:00:00+01:00": {
			verb: replaceVerb, qty: "9", timeInForce: "6", handling: handling{stopPx: "2", expireTime: "20301231-15:00:00.000"},
		},
		"cancel all":            {verb: cancelVerb, all: true},
		"status ALL brk b sell": {verb: statusVerb, all: true, symbol: "BRK B", side: '2'},
		"book 700":              {verb: bookVerb, symbol: "700", depth: "10"},
		"subscribe aapl 0":      {verb: subscribeVerb, symbol: "AAPL", depth: "0"},
		"wait 2s":               {verb: waitVerb, pause: 2 * time.Second},
		"Exit":                  {verb: quitVerb},
		"  # nothing":           {},
	} {
		if got, err := parseCommand(line, listed); got != want || err != nil {
			t.Errorf("%q gave %+v, %v; want %+v", line, got, err, want)
		}
	}
}

func TestBadCommands(t *testing.T) {
	for line, want := range map[string]string{
		"by\x1b 1 AAPL":               `"by\x1b" is not a command; use buy`,
		"buy":                         "the quantity is missing; usage: " + orderUsage,
		"buy 1":                       "the symbol is missing",
		"buy AAPL 100":                `the quantity "AAPL"`,
		"buy 1,000 AAPL":              `the quantity "1,000"`,
		"buy 0 AAPL":                  "not above zero",
		"buy 1 AAPL 10.5":             `"10.5" is not expected after the symbol`,
		"buy 1 AAPL @":                "the price is missing",
		"buy 1 AAPL @ gtc":            "the price is missing",
		"buy 1 AAPL @ 1e3":            `the price "1e3"`,
		"buy 1 AAPL @ 1 gtd":          `"gtd" is not a time in force`,
		"buy 1 AAPL\x0144=1":          "control character",
		"buy 1 AAPL @ 1 stop":         `"stop" needs a value`,
		"buy 1 AAPL @ 1 stp mine":     `"mine" is not newest, oldest or both`,
		"buy 1 AAPL @ 1 until soon":   `"soon" is not a date`,
		"buy 1 AAPL @ 1 until 1h gtc": "the time in force is given twice",
		"buy 1 AAPL @ 1 min 1 min 2":  "the minimum is given twice",
		"book":                        "the symbol is missing; usage: " + bookUsage,
		"wait 5":                      `"5" is not a duration`,
		"replace 80":                  "the price is missing; usage: " + replaceUsage,
		"replace @ 1":                 "the quantity is missing",
		"cancel 17 AAPL tomorrow":     "usage: " + cancelUsage,
	} {
		if got, err := parseCommand(line, listed); got != (command{}) || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %+v, %v; want %s", line, got, err, want)
		}
	}
}
