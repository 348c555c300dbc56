package client

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"fixvenue/spec/decimal"
)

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
	p.needSymbol()
}

func (p *parser) replace() {
	if p.terms(); p.price == "" && p.stopPx == "" {
		p.fail("the price is missing")
	}
	p.qty = p.amount("quantity", p.take(len(p.words)-1))
	p.reference()
}

func (p *parser) reference() {
	p.id = p.take(0)
	p.takeSymbol()
}

// selection takes one order or all of them.
func (p *parser) selection() {
	if len(p.words) == 0 || !strings.EqualFold(p.words[0], "all") {
		p.reference()
		return
	}
	p.all, p.words = true, p.words[1:]
	if last := len(p.words) - 1; last >= 0 {
		if side := verb(strings.ToLower(p.words[last])); side == buyVerb || side == sellVerb {
			p.side, p.words = sides[side], p.words[:last]
		}
	}
	p.takeSymbol()
}

func (p *parser) book() {
	p.depth = "10"
	if last := len(p.words) - 1; last > 0 {
		if _, err := strconv.ParseUint(p.words[last], 10, 31); err == nil {
			p.depth = p.take(last)
		}
	}
	p.needSymbol()
}

func (p *parser) wait() {
	if len(p.words) == 0 {
		return
	}
	text := strings.Join(p.words, " ")
	if p.pause, _ = time.ParseDuration(text); p.pause <= 0 {
		p.fail("%q is not a duration such as 30s", text)
	}
}

func (p *parser) needSymbol() {
	if p.takeSymbol(); p.symbol == "" {
		p.fail("the symbol is missing")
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
