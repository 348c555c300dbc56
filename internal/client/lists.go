package client

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
)

// The values of MDEntryType (269).
const (
	bidEntry   = "0"
	offerEntry = "1"
	tradeEntry = "2"
)

// entries cuts the message's one repeating group before each first tag.
func (m message) entries(first int) (entries []message) {
	for _, f := range m {
		if f.tag == first {
			entries = append(entries, nil)
		}
		if last := len(entries) - 1; last >= 0 {
			entries[last] = append(entries[last], f)
		}
	}
	return entries
}

func (m message) shown(tag int) string { return field{tag, m.get(tag)}.shown() }

// ladder shows a snapshot with the best bid and the best offer side by side.
func (m message) ladder() string {
	var bids, offers, trades []string
	for _, e := range m.entries(tagMDEntryType) {
		orders, size, price := e.shown(tagNumberOfOrders), e.shown(tagMDEntrySize), e.shown(tagMDEntryPx)
		switch e.get(tagMDEntryType) {
		case bidEntry:
			bids = append(bids, orders+"\t"+size+"\t"+price+"\t")
		case offerEntry:
			offers = append(offers, price+"\t"+size+"\t"+orders+"\t")
		default:
			trades = append(trades, "Last "+e.trade())
		}
	}
	var text strings.Builder
	if text.WriteString("Book " + m.shown(tagSymbol)); bids == nil && offers == nil {
		return strings.Join(append([]string{text.String() + " is empty"}, trades...), "\n")
	}
	text.WriteString("\n")
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintln(table, "Orders\tSize\tBid\tOffer\tSize\tOrders\t")
	for i := range max(len(bids), len(offers)) {
		_, _ = fmt.Fprintln(table, cellsAt(bids, i)+cellsAt(offers, i))
	}
	_ = table.Flush()
	return strings.TrimRight(text.String()+strings.Join(trades, "\n"), " \n")
}

func cellsAt(side []string, i int) string {
	if i < len(side) {
		return side[i]
	}
	return "\t\t\t"
}

// updates shows an increment, an entry to a line.
func (m message) updates() string {
	const deleted = "2"
	var lines []string
	for _, e := range m.entries(tagMDUpdateAction) {
		var what string
		switch gone := e.get(tagMDUpdateAction) == deleted; {
		case e.get(tagMDEntryType) == tradeEntry && gone:
			what = "BUSTED " + e.trade()
		case e.get(tagMDEntryType) == tradeEntry:
			what = e.trade()
		case gone:
			what = fmt.Sprintf("%s @ %s is gone", e.shown(tagMDEntryType), e.shown(tagMDEntryPx))
		default:
			what = fmt.Sprintf("%s %s @ %s Orders=%s", e.shown(tagMDEntryType), e.shown(tagMDEntrySize), e.shown(tagMDEntryPx), e.shown(tagNumberOfOrders))
		}
		lines = append(lines, e.shown(tagSymbol)+" "+what)
	}
	return strings.Join(lines, "\n")
}

func (m message) trade() string {
	text := fmt.Sprintf("Trade %s @ %s", m.shown(tagMDEntrySize), m.shown(tagMDEntryPx))
	for _, f := range m {
		switch f.tag {
		case tagMDEntryID:
			text += " ID=" + f.shown()
		case tagMDEntryTime:
			text += " Time=" + f.shown()
		case tagMDEntryBuyer:
			text += " Taker=Buyer"
		case tagMDEntrySeller:
			text += " Taker=Seller"
		}
	}
	return text
}

// instruments shows a SecurityList or a SecurityDefinition, an instrument to a line.
func (m message) instruments() string {
	var lines []string
	for _, e := range m.entries(tagSymbol) {
		terms := "tick " + e.shown(tagMinPriceIncrement) + ", lot " + e.shown(tagRoundLot)
		if text := e.get(tagText); text != "" {
			terms = strings.Trim(strconv.Quote(text), `"`)
		}
		lines = append(lines, fmt.Sprintf("%-12s %s", e.shown(tagSymbol), terms))
	}
	return strings.Join(lines, "\n")
}
