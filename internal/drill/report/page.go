package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"strconv"
	"strings"
	"time"
)

//go:embed page.html
var pageText string

// page goes through html/template, since the reasons and breaches quote what was on the wire.
func (r *Report) page() ([]byte, error) {
	page, err := template.New("page").Funcs(template.FuncMap{
		"plot":  newPlot,
		"join":  func(list []string) string { return strings.Join(list, ", ") },
		"utc":   func(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" },
		"count": Count,
	}).Parse(pageText)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, r)
	return out.Bytes(), err
}

// Count writes a number with commas.
func Count(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
