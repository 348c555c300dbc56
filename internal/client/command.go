package client

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

// command is one line of input. The zero value is a line with nothing to do.
type command struct {
	verb        verb
	id          string // a ClOrdID or OrderID; empty for the last order
	symbol      string
	qty         string
	price       string // empty for a market order
	timeInForce string // as on the wire; empty if not given
}

type verb string

const (
	buyVerb     verb = "buy"
	sellVerb    verb = "sell"
	shortVerb   verb = "short"
	cancelVerb  verb = "cancel"
	replaceVerb verb = "replace"
	statusVerb  verb = "status"
	helpVerb    verb = "help"
	quitVerb    verb = "quit"
)

const (
	orderUsage   = "buy|sell|short QTY SYMBOL [@ PRICE] [day|gtc|ioc|fok]"
	cancelUsage  = "cancel [ID [SYMBOL]]"
	replaceUsage = "replace [ID [SYMBOL]] QTY @ PRICE [day|gtc]"
	statusUsage  = "status [ID [SYMBOL]]"
)

// Help describes the commands.
const Help = `Commands:
  ` + orderUsage + `
  ` + cancelUsage + `
  ` + replaceUsage + `
  ` + statusUsage + `
  help
  quit

An order with no price is a market order. The QTY of a replace is the new total, fills included.
ID is a ClOrdID or an OrderID; without one, a command means the last order.
For an order from an earlier run, give its SYMBOL too. # starts a comment.`

var timesInForce = map[string]book.TimeInForce{"day": book.Day, "gtc": book.GTC, "ioc": book.IOC, "fok": book.FOK}

func parseCommand(line string, symbols []string) (command, error) {
	words := strings.Fields(strings.ReplaceAll(strings.TrimPrefix(line, "\ufeff"), "@", " @ "))
	if comment := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); comment >= 0 {
		words = words[:comment]
	}
	if len(words) == 0 {
		return command{}, nil
	}
	p := parser{command: command{verb: verb(strings.ToLower(words[0]))}, words: words[1:], symbols: symbols}
	var usage string
	switch p.verb {
	case buyVerb, sellVerb, shortVerb:
		usage = orderUsage
		p.newOrder()
	case replaceVerb:
		usage = replaceUsage
		p.replace()
	case cancelVerb:
		usage = cancelUsage
		p.reference()
	case statusVerb:
		usage = statusUsage
		p.reference()
	case helpVerb, "?":
		return command{verb: helpVerb}, nil
	case quitVerb, "exit":
		return command{verb: quitVerb}, nil
	default:
		return command{}, fmt.Errorf("%q is not a command; use buy, sell, short, cancel, replace, status, help or quit", words[0])
	}
	if strings.ContainsFunc(strings.Join(words, ""), unicode.IsControl) {
		p.err = errors.New("the line has a control character in it")
	}
	if p.err != nil {
		return command{}, fmt.Errorf("%w; usage: %s", p.err, usage)
	}
	return p.command, nil
}

// parser takes words off either end of a line, and keeps the first thing that was wrong.
type parser struct {
	command
	words   []string
	symbols []string
	err     error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *parser) newOrder() {
	p.qty = p.amount("quantity", p.take(0))
	p.terms()
	if p.takeSymbol(); p.symbol == "" {
		p.fail("the symbol is missing")
	}
}

func (p *parser) replace() {
	if p.terms(); p.price == "" {
		p.fail("the price is missing")
	}
	p.qty = p.amount("quantity", p.take(len(p.words)-1))
	p.reference()
}

func (p *parser) reference() {
	p.id = p.take(0)
	p.takeSymbol()
}

// terms takes the time in force and the price. A lone word is left, since DAY may be a symbol.
func (p *parser) terms() {
	if last := len(p.words) - 1; last > 0 {
		if timeInForce, ok := timesInForce[strings.ToLower(p.words[last])]; ok {
			p.timeInForce, p.words = string(timeInForce), p.words[:last]
		}
	}
	if at := slices.Index(p.words, "@"); at >= 0 {
		p.price = p.amount("price", p.take(at+1))
		if extra := p.take(at + 1); extra != "" {
			p.fail("%q is not a time in force", extra)
		}
		p.words = p.words[:at]
	}
}

// takeSymbol takes all that is left. A symbol that the file does not have is left for the venue to judge.
func (p *parser) takeSymbol() {
	p.symbol = strings.Join(p.words, " ")
	switch listed := slices.IndexFunc(p.symbols, func(s string) bool { return strings.EqualFold(s, p.symbol) }); {
	case slices.Contains(p.symbols, p.symbol):
	case listed >= 0:
		p.symbol = p.symbols[listed]
	case len(p.words) > 1:
		p.fail("%q is not expected after the symbol %q", p.words[1], p.words[0])
	}
}

// take removes and returns a word, or "" if there is none at i.
func (p *parser) take(i int) string {
	if i < 0 || i >= len(p.words) {
		return ""
	}
	word := p.words[i]
	p.words = slices.Concat(p.words[:i], p.words[i+1:])
	return word
}

func (p *parser) amount(name, word string) string {
	switch n, err := decimal.Parse([]byte(word)); {
	case word == "":
		p.fail("the %s is missing", name)
	case err != nil:
		p.fail("the %s %q: %w", name, word, err)
	case n <= 0:
		p.fail("the %s %q is not above zero", name, word)
	default:
		return decimal.Format(n)
	}
	return ""
}
