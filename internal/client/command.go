package client

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"fixvenue/book"
)

// command is one line of input. The zero value is a line with nothing to do.
type command struct {
	verb        verb
	id          string // a ClOrdID or OrderID; empty for the last order
	all         bool   // every order, or those of symbol and side
	side        book.Side
	symbol      string
	qty         string
	price       string // empty for a market order
	timeInForce string // as on the wire; empty if not given
	handling
	depth string
	pause time.Duration // zero for ever
}

// handling is an order's rarer terms, as on the wire.
type handling struct {
	stopPx, maxFloor, minQty, execInst, selfTrade string
	expireTime, expireDate                        string
}

type verb string

const (
	buyVerb         verb = "buy"
	sellVerb        verb = "sell"
	shortVerb       verb = "short"
	cancelVerb      verb = "cancel"
	replaceVerb     verb = "replace"
	statusVerb      verb = "status"
	bookVerb        verb = "book"
	subscribeVerb   verb = "subscribe"
	unsubscribeVerb verb = "unsubscribe"
	instrumentsVerb verb = "instruments"
	stateVerb       verb = "state"
	waitVerb        verb = "wait"
	helpVerb        verb = "help"
	quitVerb        verb = "quit"
)

const (
	orderUsage       = "buy|sell|short QTY SYMBOL [@ PRICE] [day|gtc|ioc|fok] [TERMS]"
	cancelUsage      = "cancel [ID [SYMBOL]] | cancel all [SYMBOL] [buy|sell]"
	replaceUsage     = "replace [ID [SYMBOL]] QTY @ PRICE [day|gtc] [TERMS]"
	statusUsage      = "status [ID [SYMBOL]] | status all [SYMBOL] [buy|sell]"
	bookUsage        = "book|subscribe SYMBOL [DEPTH]"
	unsubscribeUsage = "unsubscribe [SYMBOL]"
	instrumentsUsage = "instruments [SYMBOL]"
	stateUsage       = "state [SYMBOL]"
	waitUsage        = "wait [DURATION]"
)

// Help describes the commands.
const Help = `Commands:
  ` + orderUsage + `
  ` + cancelUsage + `
  ` + replaceUsage + `
  ` + statusUsage + `
  ` + bookUsage + `
  ` + unsubscribeUsage + `
  ` + instrumentsUsage + `
  ` + stateUsage + `
  ` + waitUsage + `
  help
  quit

TERMS, in any order:
  stop PRICE               wait for a trade at this price; with no @, then trade at market
  show QTY                 an iceberg
  min QTY                  cancel unless this much trades at once
  until WHEN               good till 2030-12-31, 2030-12-31T16:00:00Z, or 90s from now
  post                     refuse rather than take liquidity
  stp newest|oldest|both   which to cancel if it would trade with an order of the same firm

An order with no price is a market order. The QTY of a replace is the new total, fills included.
ID is a ClOrdID or an OrderID; without one, a command means the last order.
For an order from an earlier run, give its SYMBOL too.
DEPTH is 10 levels unless given, and 0 is the most. state says whether an instrument, or the venue, is open.
wait shows what arrives, until interrupted if it has no DURATION. # starts a comment.`

// grammar has, for each verb that takes words, its usage and what reads them.
var grammar = map[verb]struct {
	usage string
	read  func(*parser)
}{
	buyVerb:         {orderUsage, (*parser).newOrder},
	sellVerb:        {orderUsage, (*parser).newOrder},
	shortVerb:       {orderUsage, (*parser).newOrder},
	replaceVerb:     {replaceUsage, (*parser).replace},
	cancelVerb:      {cancelUsage, (*parser).selection},
	statusVerb:      {statusUsage, (*parser).selection},
	bookVerb:        {bookUsage, (*parser).book},
	subscribeVerb:   {bookUsage, (*parser).book},
	unsubscribeVerb: {unsubscribeUsage, (*parser).takeSymbol},
	instrumentsVerb: {instrumentsUsage, (*parser).takeSymbol},
	stateVerb:       {stateUsage, (*parser).takeSymbol},
	waitVerb:        {waitUsage, (*parser).wait},
}

func parseCommand(line string, symbols []string) (command, error) {
	words := strings.Fields(strings.ReplaceAll(strings.TrimPrefix(line, "\ufeff"), "@", " @ "))
	if comment := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); comment >= 0 {
		words = words[:comment]
	}
	if len(words) == 0 {
		return command{}, nil
	}
	p := parser{command: command{verb: verb(strings.ToLower(words[0]))}, words: words[1:], symbols: symbols}
	switch p.verb {
	case helpVerb, "?":
		return command{verb: helpVerb}, nil
	case quitVerb, "exit":
		return command{verb: quitVerb}, nil
	}
	rule, known := grammar[p.verb]
	if !known {
		return command{}, fmt.Errorf("%q is not a command; use buy, sell, cancel, replace, status, book or quit, or help for the rest", words[0])
	}
	rule.read(&p)
	if strings.ContainsFunc(strings.Join(words, ""), unicode.IsControl) {
		p.err = errors.New("the line has a control character in it")
	}
	if p.err != nil {
		return command{}, fmt.Errorf("%w; usage: %s", p.err, rule.usage)
	}
	return p.command, nil
}
