package onboard

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

// rules is what rules.md.tmpl is told: the codec's tables, as they stand in one dialect.
type rules struct {
	Kit
	Dialect           fix.Dialect
	Reset             string // when the venue resets sequence numbers; empty for never
	Instruments       []instrumentRow
	Inbound, Outbound []messageTable // each begins with the header
	Reasons           []reasonRow
	QueryFaults       []fix.QueryFaultDef
	States            []fix.StateDef
	SessionRejects    []fix.Value
}

type instrumentRow struct{ Symbol, Tick, Lot string }

type messageTable struct {
	Title   string
	Rows    []fieldRow
	Ignored string
}

type fieldRow struct {
	Tag                          int
	Name, Use, Type, Description string
}

type reasonRow struct {
	Code, Text                 string
	OrdRejReason, CxlRejReason int
}

const tagSessionRejectReason = 373

func newRules(k Kit, d fix.Dialect) rules {
	r := rules{
		Kit: k, Dialect: d, QueryFaults: fix.QueryFaults[1:], States: fix.States[:],
		SessionRejects: valuesIn(tagSessionRejectReason, d),
		Inbound:        tables(d, fix.Header, fix.Inbound, inboundNotes, "required"),
		Outbound:       tables(d, fix.OutboundHeader, fix.Outbound, outboundNotes, "always"),
	}
	if reset := k.Venue.Schedule.ResetTime(); reset != nil {
		layout := "each day at 15:04:05 "
		if reset.Weekly {
			layout = "each Monday at 15:04:05 "
		}
		r.Reset = resetMoment(reset).Format(layout) + reset.Zone.String()
	}
	for _, in := range k.Venue.Instruments {
		r.Instruments = append(r.Instruments, instrumentRow{in.Symbol, decimal.Format(int64(in.Tick)), decimal.Format(int64(in.Lot))})
	}
	for _, reason := range fix.Reasons {
		if reason.ForMembers() {
			r.Reasons = append(r.Reasons, reasonRow{reason.Code, reason.Text, reason.OrdRejReason.In(d), reason.CxlRejReason.In(d)})
		}
	}
	return r
}

// Is42 and Is44 let the template choose its words.
func (r rules) Is42() bool { return r.Dialect == fix.FIX42 }
func (r rules) Is44() bool { return r.Dialect == fix.FIX44 }

func tables(d fix.Dialect, header fix.MessageDef, defs []fix.MessageDef, notes map[int]string, mandatory string) (all []messageTable) {
	for i, def := range append([]fix.MessageDef{header}, defs...) {
		t := messageTable{Title: "Header and trailer"}
		if i > 0 {
			if t.Title = fmt.Sprintf("%s (%s)", def.Name, def.MsgType); !def.In.Has(d) {
				continue
			}
		}
		t.Rows = append(fieldRows(&def, d, def.Required, notes, mandatory, ""), fieldRows(&def, d, def.Optional, notes, "optional", "")...)
		var ignored []string
		for _, tag := range slices.Sorted(slices.Values(def.Ignored)) {
			if def.Has(tag, d) {
				ignored = append(ignored, fmt.Sprintf("%s (%d)", fix.TagName(tag), tag))
			}
		}
		t.Ignored = strings.Join(ignored, ", ")
		all = append(all, t)
	}
	return all
}

func fieldRows(def *fix.MessageDef, d fix.Dialect, tags []int, notes map[int]string, use, indent string) (rows []fieldRow) {
	for _, tag := range tags {
		if !def.Has(tag, d) {
			continue
		}
		f := fix.FieldOf(tag)
		rows = append(rows, fieldRow{tag, indent + f.Name, use, strings.ToLower(typeNames[f.Type]), describe(f, d, notes[tag])})
		rows = append(rows, fieldRows(def, d, def.Entry(tag), notes, "in an entry", indent+"→ ")...)
	}
	return rows
}

// describe lets a note that begins with a value stand for the field's values, of which the venue may trade only some.
func describe(f *fix.Field, d fix.Dialect, note string) string {
	var values, sentences []string
	if note == "" || note[0] != '`' {
		for _, v := range valuesIn(f.Tag, d) {
			values = append(values, fmt.Sprintf("`%s` %s", v.Code, v.Name))
		}
	}
	sentences = append(sentences, strings.Join(values, ", "), note)
	if f.Max != 0 && f.Type == fix.String && values == nil {
		sentences = append(sentences, fmt.Sprintf("Up to %d bytes", f.Max))
	}
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), ". ")
}

func valuesIn(tag int, d fix.Dialect) []fix.Value {
	return slices.DeleteFunc(slices.Clone(fix.FieldOf(tag).Values), func(v fix.Value) bool { return !v.In.Has(d) })
}

var markdownSign = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~!$]")

// markdownText keeps a name from the configuration from being read as markup.
func markdownText(text string) string { return markdownSign.ReplaceAllString(text, `\$0`) }
