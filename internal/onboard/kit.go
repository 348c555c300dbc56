// Package onboard writes what a member needs to connect: QuickFIX data dictionaries, the rules of engagement and
// initiator settings. All of it comes from the tables that the codec follows, and none of it holds a secret.
package onboard

import (
	"bytes"
	"embed"
	"fmt"
	"strings"
	"text/template"

	"fixvenue/config"
	"fixvenue/spec/fix"
)

// Kit is the files for every dialect, or for one session.
type Kit struct {
	Venue    *config.Venue
	Session  *config.Session // nil for none
	Gateways []Gateway       // of a session, in the order in which to try them
	Trust    *Trust          // nil for plain TCP
}

// Gateway is an address that a member can reach.
type Gateway struct{ Host, Port string }

// File is one of a kit's.
type File struct {
	Name, Purpose string
	Content       []byte
}

// Files makes the kit.
func (k Kit) Files() ([]File, error) {
	dialects := fix.Dialects
	if k.Session != nil {
		dialects = []fix.Dialect{k.Session.Version}
	}
	var files []File
	for _, d := range dialects {
		rules, err := render("rules.md.tmpl", newRules(k, d))
		if err != nil {
			return nil, err
		}
		files = append(files, File{"rules-" + shortName(d.String()) + ".md", "rules of engagement for " + d.String(), rules})
		for _, dictionary := range dictionaries(d) {
			text, err := dictionary.marshal()
			if err != nil {
				return nil, err
			}
			files = append(files, File{dictionaryFile(dictionary.version), "QuickFIX data dictionary for " + dictionary.version, text})
		}
	}
	if k.Session == nil {
		return files, nil
	}
	for _, e := range engines {
		text, err := render("settings.cfg.tmpl", newSettings(k, e))
		if err != nil {
			return nil, err
		}
		files = append(files, File{e.File, "initiator settings for " + e.Name, text})
	}
	if k.Trust != nil {
		files = append(files, File{trustFile, "the certificate to trust", k.Trust.pem()})
	}
	return files, nil
}

func shortName(version string) string { return strings.ReplaceAll(version, ".", "") }

// dictionaryFile is not the standard dictionary's name, which QuickFIX/J would find in its own jar.
func dictionaryFile(version string) string { return "fixvenue-" + shortName(version) + ".xml" }

//go:embed *.tmpl
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"dictionary": dictionaryFile,
	"text":       markdownText,
}).ParseFS(templateFiles, "*.tmpl"))

func render[T rules | settings](name string, data T) ([]byte, error) {
	var text bytes.Buffer
	if err := templates.ExecuteTemplate(&text, name, data); err != nil {
		return nil, fmt.Errorf("writing %s: %w", name, err)
	}
	return text.Bytes(), nil
}
