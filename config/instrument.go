package config

import (
	"strings"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
)

func readInstruments(v value, shards int) []Instrument {
	var instruments []Instrument
	symbols := unique{}
	for _, entry := range v.required("instruments: [{symbol: AAPL, tick: 0.01, lot: 1}]").list("add something to trade") {
		instruments = append(instruments, readInstrument(entry, shards, symbols))
	}
	return instruments
}

func readInstrument(v value, shards int, symbols unique) Instrument {
	m := v.mapping("symbol", "tick", "lot", "shard", "collar", "reference_price", "max_quantity", "max_value", "auto_halt")
	const step = "the smallest step, such as 0.01 or 1"
	instrument := Instrument{
		Symbol: m.get("symbol").required("symbol: AAPL").label(book.MaxSymbolLength),
		Tick:   book.Price(m.get("tick").required("tick: 0.01").amount(step)),
		Lot:    book.Qty(m.get("lot").required("lot: 1").amount(step)),
		Shard:  m.get("shard").integer(0, 0, maxShards-1),
		Rules:  readRules(m),
	}
	symbols.claim(m.get("symbol"), instrument.Symbol)
	if instrument.Shard >= shards {
		m.get("shard").fail("there is no shard %d, as they count from 0; lower it, or set `shards: %d`",
			instrument.Shard, instrument.Shard+1)
	}
	if instrument.MaxQty > 0 && instrument.MaxQty < instrument.Lot {
		m.get("max_quantity").fail("is less than one lot, so that no order could pass; raise it")
	}
	return instrument
}

func readRules(m mapping) book.Rules {
	const optional = "an amount, or leave the key out"
	rules := book.Rules{
		Collar:      m.get("collar").percentage(),
		ReferencePx: book.Price(m.get("reference_price").amount(optional)),
		MaxQty:      book.Qty(m.get("max_quantity").amount(optional)),
		MaxValue:    book.Price(m.get("max_value").amount(optional)),
	}
	if halt := m.get("auto_halt").mapping("move", "within", "for"); halt.given() {
		rules.HaltMove = halt.get("move").required("move: 10%").percentage()
		rules.HaltWindow = halt.get("within").duration(5 * time.Minute)
		rules.HaltFor = halt.get("for").duration(0)
	}
	return rules
}

const basisPoint = decimal.One / 100 // of a percentage

// percentage needs its sign, since 5 and 0.05 could each mean either.
func (v value) percentage() book.BasisPoints {
	text := v.text()
	number, signed := strings.CutSuffix(text, "%")
	n, err := decimal.Parse([]byte(number))
	if text != "" && (!signed || err != nil || n <= 0 || n > 100*decimal.One || n%basisPoint != 0) {
		v.fail("%s is not a percentage from 0.01%% to 100%%; write up to two decimals and the sign, such as 5%%", quote(text))
		return 0
	}
	return book.BasisPoints(n / basisPoint)
}
