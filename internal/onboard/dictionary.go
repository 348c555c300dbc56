package onboard

import (
	"encoding/xml"
	"maps"
	"regexp"
	"slices"
	"strings"

	"fixvenue/spec/fix"
)

// dictionary is a QuickFIX data dictionary.
type dictionary struct {
	XMLName     xml.Name `xml:"fix"`
	Type        string   `xml:"type,attr"`
	Major       int      `xml:"major,attr"`
	Minor       int      `xml:"minor,attr"`
	ServicePack int      `xml:"servicepack,attr"`

	Header     part       `xml:"header"`
	Messages   []part     `xml:"messages>message"`
	Trailer    part       `xml:"trailer"`
	Components struct{}   `xml:"components"`
	Fields     []fieldDef `xml:"fields>field"`

	version string
	dialect fix.Dialect
	used    map[int]bool // true of a tag that counts a group
}

// part is a message, a group or the use of a field.
type part struct {
	XMLName  xml.Name
	Name     string `xml:"name,attr,omitempty"`
	MsgType  string `xml:"msgtype,attr,omitempty"`
	Category string `xml:"msgcat,attr,omitempty"`
	Required string `xml:"required,attr,omitempty"`
	Parts    []part
}

type fieldDef struct {
	Number int        `xml:"number,attr"`
	Name   string     `xml:"name,attr"`
	Type   string     `xml:"type,attr"`
	Values []valueDef `xml:"value"`
}

type valueDef struct {
	Enum        string `xml:"enum,attr"`
	Description string `xml:"description,attr"`
}

const tagCheckSum = 10

// dictionaries gives FIX 5.0 SP2 two, since FIXT has the header and the session messages.
func dictionaries(d fix.Dialect) []*dictionary {
	app := &dictionary{Type: "FIX", Major: 4, Minor: 2, version: d.String(), dialect: d, used: map[int]bool{}}
	transport, all := app, []*dictionary{app}
	switch d {
	case fix.FIX44:
		app.Minor = 4
	case fix.FIX50SP2:
		app.Major, app.Minor, app.ServicePack = 5, 0, 2
		transport = &dictionary{Type: "FIXT", Major: 1, Minor: 1, version: d.BeginString(), dialect: d, used: map[int]bool{}}
		all = append(all, transport)
	}
	header := either(fix.Header, fix.OutboundHeader)
	header.Required = slices.DeleteFunc(header.Required, func(tag int) bool { return tag == tagCheckSum })
	header.Optional = append(header.Optional, fix.IgnoredInHeader...)
	transport.Header.Parts = transport.body(&header)
	transport.Trailer.Parts = append(transport.parts(&header, fix.IgnoredInTrailer, "N"), transport.parts(&header, []int{tagCheckSum}, "Y")...)
	maps.Copy(app.used, transport.used) // engines look a header field up in either
	for _, def := range messages(d) {
		into, category := app, "app"
		if def.Admin {
			into, category = transport, "admin"
		}
		into.Messages = append(into.Messages, part{Name: def.Name, MsgType: def.MsgType, Category: category, Parts: into.body(&def)})
	}
	for _, dict := range all {
		dict.defineFields()
	}
	return all
}

// messages has one definition for each type, which holds whichever way it travels.
func messages(d fix.Dialect) (defs []fix.MessageDef) {
	for _, def := range slices.Concat(fix.Inbound, fix.Outbound) {
		if i := slices.IndexFunc(defs, func(other fix.MessageDef) bool { return other.MsgType == def.MsgType }); i >= 0 {
			defs[i] = either(defs[i], def)
		} else if def.In.Has(d) {
			defs = append(defs, def)
		}
	}
	return defs
}

func either(in, out fix.MessageDef) fix.MessageDef {
	both := in
	both.Required, both.Optional, both.Ignored = nil, nil, nil
	for _, tag := range slices.Concat(in.Required, out.Required, in.Optional, out.Optional, in.Ignored) {
		switch {
		case slices.Contains(both.Required, tag) || slices.Contains(both.Optional, tag):
		case slices.Contains(in.Required, tag) && slices.Contains(out.Required, tag):
			both.Required = append(both.Required, tag)
		default:
			both.Optional = append(both.Optional, tag)
		}
	}
	return both
}

func (dict *dictionary) body(def *fix.MessageDef) []part {
	return append(dict.parts(def, def.Required, "Y"), dict.parts(def, slices.Concat(def.Optional, def.Ignored), "N")...)
}

func (dict *dictionary) parts(def *fix.MessageDef, tags []int, required string) (parts []part) {
	for _, tag := range tags {
		if !def.Has(tag, dict.dialect) {
			continue
		}
		p := part{XMLName: xml.Name{Local: "field"}, Name: fix.TagName(tag), Required: required, Parts: dict.parts(def, def.Entry(tag), "N")}
		if dict.used[tag] = p.Parts != nil; p.Parts != nil {
			p.XMLName.Local = "group"
		}
		parts = append(parts, p)
	}
	return parts
}

var typeNames = [...]string{
	fix.String: "STRING", fix.Data: "DATA", fix.Char: "CHAR", fix.Bool: "BOOLEAN", fix.Int: "INT", fix.Decimal: "FLOAT",
	fix.Timestamp: "UTCTIMESTAMP", fix.Date: "LOCALMKTDATE", fix.TimeOfDay: "UTCTIMEONLY",
}

// openTags may have values from a member that the venue never uses itself: ExecInst, MDEntryType, the reject
// reasons and OrderCapacity.
var openTags = []int{18, 269, 373, 380, 528}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

func (dict *dictionary) defineFields() {
	for _, tag := range slices.Sorted(maps.Keys(dict.used)) {
		f := fix.FieldOf(tag)
		def := fieldDef{Number: tag, Name: f.Name, Type: typeNames[f.Type]}
		if dict.used[tag] && dict.dialect != fix.FIX42 {
			def.Type = "NUMINGROUP"
		}
		for _, v := range f.Values {
			if v.In.Has(dict.dialect) && !slices.Contains(openTags, tag) {
				def.Values = append(def.Values, valueDef{v.Code, strings.ToUpper(wordStart.ReplaceAllString(v.Name, "${1}_$2"))})
			}
		}
		dict.Fields = append(dict.Fields, def)
	}
}

// emptyElement is closed in place, as in the dictionaries that members compare this one with.
var emptyElement = regexp.MustCompile(`"></\w+>`)

func (dict *dictionary) marshal() ([]byte, error) {
	text, err := xml.MarshalIndent(dict, "", "  ")
	return append(emptyElement.ReplaceAll(text, []byte(`"/>`)), '\n'), err
}
