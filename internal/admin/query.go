package admin

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"fixvenue/internal/operate"
)

// checkQuery keeps a misspelt filter from passing for a search of everything, and a made-up flag from passing for a safeguard.
func (r route) checkQuery(query string) error {
	given, err := url.ParseQuery(query)
	if err != nil {
		return fmt.Errorf("the query cannot be read: %w; percent-encode each value", err)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(strings.Fields(r.query), name) {
			return fmt.Errorf("%.40q is not a parameter of this call, which takes %s", name, cmp.Or(strings.ReplaceAll(r.query, " ", ", "), "none"))
		}
	}
	return nil
}

// choice returns a parameter, which is the first of options if absent.
func (c *call) choice(name string, options ...string) (string, error) {
	text := cmp.Or(c.r.FormValue(name), options[0])
	if !slices.Contains(options, text) {
		return "", operate.Refuse(operate.Invalid, "%s: %.40q is not known; use %s", name, text, strings.Join(options, " or "))
	}
	return text, nil
}

func (c *call) flag(name string) (bool, error) {
	text, err := c.choice(name, "false", "true")
	return text == "true", err
}

// time returns a parameter, which is zero if absent.
func (c *call) time(name string) (time.Time, error) {
	text := c.r.FormValue(name)
	t, err := time.Parse(time.RFC3339, strings.ReplaceAll(text, " ", "+")) // an offset that was not encoded
	if text != "" && (err != nil || t.Year() < 1970 || t.Year() > 2200) {
		return t, operate.Refuse(operate.Invalid, "%s: %.40q is not a time from 1970 to 2200; write one such as 2030-01-31T14:30:00Z", name, text)
	}
	return t, nil
}

// all returns a parameter's values, less the empty ones that a form sends.
func (c *call) all(name string) []string {
	return slices.DeleteFunc(c.r.URL.Query()[name], func(value string) bool { return value == "" })
}
