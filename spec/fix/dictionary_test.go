package fix_test

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/quickfixgo/quickfix/datadictionary"

	"fixvenue/internal/fixcheck"
	"fixvenue/spec/fix"
)

func eachStandard(t *testing.T, check func(t *testing.T, d fix.Dialect, std fixcheck.Standard)) {
	for _, d := range fix.Dialects {
		std, err := fixcheck.Load(d)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(d.String(), func(t *testing.T) { check(t, d, std) })
	}
}

func TestDictionaryAgreesWithTheStandard(t *testing.T) {
	eachStandard(t, func(t *testing.T, d fix.Dialect, std fixcheck.Standard) {
		for _, f := range fix.Dictionary {
			if !f.In.Has(d) {
				continue
			}
			theirs := cmp.Or(std.App.FieldTypeByTag[f.Tag], std.Transport.FieldTypeByTag[f.Tag])
			if theirs == nil || d == fix.FIX50SP2 && theirs.Name() != fix.TagName(f.Tag) {
				t.Errorf("%s (%d) is %+v in the standard", f.Name, f.Tag, theirs)
				continue
			}
			for _, v := range f.Values {
				// FIXT splits the message types between two dictionaries.
				if _, ok := theirs.Enums[v.Code]; !ok && v.In.Has(d) && len(theirs.Enums) > 0 && f.Tag != 35 {
					t.Errorf("%d=%s is not standard", f.Tag, v.Code)
				}
			}
		}
	})
}

func TestExactlyTheStandardValuesAreTaken(t *testing.T) {
	eachStandard(t, func(t *testing.T, d fix.Dialect, std fixcheck.Standard) {
		for tag, old := range map[int]string{54: "54=1", 40: "40=2", 59: "59=0"} {
			for c := '!'; c <= 'z'; c++ {
				_, want := std.App.FieldTypeByTag[tag].Enums[string(c)]
				if m := decode(t, d, swap(order+"59=0|", old, old[:3]+string(c))); (m.Reject == nil) != want {
					t.Errorf("%d=%c: got %+v", tag, c, m.Reject)
				}
			}
		}
	})
}

func TestEveryStandardMsgTypeIsKnown(t *testing.T) {
	eachStandard(t, func(t *testing.T, d fix.Dialect, std fixcheck.Standard) {
		for msgType := range std.App.Messages {
			if r := decode(t, d, "35="+msgType+"|"+header).Reject; r != nil && r.Reason == fix.InvalidMsgType {
				t.Errorf("35=%s: got %+v", msgType, r)
			}
		}
	})
}

func TestEveryStandardDataFieldMayHoldTheDelimiter(t *testing.T) {
	eachStandard(t, func(t *testing.T, d fix.Dialect, std fixcheck.Standard) {
		for name, data := range std.App.FieldTypeByName {
			if data.Type != "DATA" && data.Type != "XMLDATA" {
				continue
			}
			length := cmp.Or[*datadictionary.FieldType](std.App.FieldTypeByName[name+"Len"], std.App.FieldTypeByName[name+"Length"])
			if m := decode(t, d, fmt.Sprintf("%s%d=6|%d=x|44=1|", order, length.Tag(), data.Tag())); m.Reject != nil {
				t.Errorf("%s: got %+v", name, m.Reject)
			}
		}
	})
}

func TestNames(t *testing.T) {
	got := []string{
		fix.TagName(44), fix.TagName(-1), fix.TagName(9001), fix.ValueName(54, wire("5")), fix.ValueName(35, wire("8")),
		fix.ValueName(54, wire("Z")), fix.ValueName(9001, wire("1")),
	}
	if want := []string{"Price", "", "", "SellShort", "ExecutionReport", "", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryReasonHasARow(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "../../book/reason.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var want, got []string
	ast.Inspect(file, func(n ast.Node) bool {
		if spec, ok := n.(*ast.ValueSpec); ok && fmt.Sprint(spec.Type) == "Reason" {
			want = append(want, strings.ToUpper(spec.Names[0].Name))
		}
		return true
	})
	for _, r := range fix.Reasons {
		got = append(got, strings.ReplaceAll(r.Code, "_", ""))
	}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

func TestDocsListEveryReason(t *testing.T) {
	doc, err := os.ReadFile("../../docs/fix.md")
	if err != nil {
		t.Fatal(err)
	}
	codes := func(v fix.ByDialect) string {
		if v[0] == v[1] && v[1] == v[2] {
			return fmt.Sprint(v[0])
		}
		return fmt.Sprintf("%d / %d / %d", v[0], v[1], v[2])
	}
	want := "| Code | Reason | 103 | 102 |\n|---|---|---|---|\n"
	for _, r := range fix.Reasons {
		if r.ForMembers() {
			want += fmt.Sprintf("| `%s` | %s | %s | %s |\n", r.Code, r.Text, codes(r.OrdRejReason), codes(r.CxlRejReason))
		}
	}
	if !strings.Contains(string(doc), want+"\n") {
		t.Errorf("docs/fix.md should hold this table:\n%s", want)
	}
}
