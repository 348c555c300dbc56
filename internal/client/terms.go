package client

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"fixvenue/book"
)

var (
	timesInForce = map[string]book.TimeInForce{"day": book.Day, "gtc": book.GTC, "ioc": book.IOC, "fok": book.FOK}
	selfTrades   = map[string]book.SelfTrade{"newest": book.CancelNewest, "oldest": book.CancelOldest, "both": book.CancelBoth}

	// valuedTerms are followed by a word of their own.
	valuedTerms = map[string]func(p *parser, word string){
		"stop":  func(p *parser, word string) { p.setAmount("stop price", &p.stopPx, word) },
		"show":  func(p *parser, word string) { p.setAmount("quantity to show", &p.maxFloor, word) },
		"min":   func(p *parser, word string) { p.setAmount("minimum", &p.minQty, word) },
		"until": (*parser).until,
		"stp":   (*parser).preventSelfTrade,
	}
)

// terms takes what follows the symbol.
func (p *parser) terms() {
	for p.term() {
	}
	at := slices.Index(p.words, "@")
	if at < 0 {
		return
	}
	p.price = p.amount("price", p.take(at+1))
	if extra := p.take(at + 1); valuedTerms[strings.ToLower(extra)] != nil {
		p.fail("%q needs a value", extra)
	} else if extra != "" {
		p.fail("%q is not a time in force, stop, show, min, until, post or stp", extra)
	}
	p.words = p.words[:at]
}

// term takes one off the end, and reports whether there was one. The first word is left, since DAY may be a symbol.
func (p *parser) term() bool {
	last := len(p.words) - 1
	if last < 1 {
		return false
	}
	word := strings.ToLower(p.words[last])
	switch read := valuedTerms[strings.ToLower(p.words[last-1])]; {
	case read != nil && last > 1:
		read(p, p.take(last))
		last--
	case timesInForce[word] != 0:
		p.set("time in force", &p.timeInForce, string(timesInForce[word]))
	case word == "post":
		p.execInst = "6"
	default:
		return false
	}
	p.words = p.words[:last]
	return true
}

func (p *parser) set(name string, term *string, value string) {
	if *term != "" {
		p.fail("the %s is given twice", name)
	}
	*term = value
}

func (p *parser) setAmount(name string, term *string, word string) {
	p.set(name, term, p.amount(name, word))
}

func (p *parser) until(word string) {
	p.set("time in force", &p.timeInForce, string(book.GTD))
	if date, err := time.Parse(time.DateOnly, word); err == nil {
		p.expireDate = date.Format("20060102")
	} else if at, err := time.Parse(time.RFC3339, word); err == nil {
		p.expireTime = timestamp(at)
	} else if span, err := time.ParseDuration(word); err == nil {
		p.expireTime = timestamp(time.Now().Add(span))
	} else {
		p.fail("%q is not a date, a time or a duration, such as 2030-12-31, 2030-12-31T16:00:00Z or 90s", word)
	}
}

func (p *parser) preventSelfTrade(word string) {
	choice := selfTrades[strings.ToLower(word)]
	if choice == 0 {
		p.fail("%q is not newest, oldest or both", word)
	}
	p.set("self-trade instruction", &p.selfTrade, strconv.Itoa(int(choice)))
}

// fields gives an order's terms. A replace of a stop order repeats its type, whether or not it moves the stop.
func (cmd command) fields(stop bool) message {
	const automated = "1" // FIX 4.2 requires a HandlInst
	ordType := book.LimitOrder
	switch {
	case stop && cmd.price == "":
		ordType = book.StopOrder
	case stop:
		ordType = book.StopLimitOrder
	case cmd.price == "":
		ordType = book.MarketOrder
	}
	return message{
		{tagHandlInst, automated}, {tagOrderQty, cmd.qty}, {tagOrdType, string(ordType)}, {tagPrice, cmd.price},
		{tagTimeInForce, cmd.timeInForce}, {tagStopPx, cmd.stopPx}, {tagMaxFloor, cmd.maxFloor}, {tagMinQty, cmd.minQty},
		{tagExpireTime, cmd.expireTime}, {tagExpireDate, cmd.expireDate}, {tagExecInst, cmd.execInst},
		{tagSelfMatchInstruction, cmd.selfTrade},
	}
}
