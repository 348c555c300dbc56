package config

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// document returns the root of the file's one YAML document, or nil if there is nothing that can be checked.
func (r *reader) document(text []byte) *yaml.Node {
	if len(text) > maxFileSize {
		r.report(1, "", "the file is larger than 16 MiB; check that it is the configuration file")
		return nil
	}
	documents, err := decode(text)
	if err != nil {
		r.reportSyntax(text, err)
		return nil
	}
	if len(documents) == 0 {
		r.report(1, "", "the file is empty; `fixvenue init` writes one to start from")
		return nil
	}
	if len(documents) > 1 {
		r.report(documents[1].Line, "", "a second YAML document starts here; remove the --- and keep one venue in a file")
	}
	root := documents[0].Content[0]
	if alias := (expansion{}).firstExcess(root); alias != nil {
		r.report(alias.Line, "", "this alias contains itself or expands the file past 32 MiB; write the value out")
		return nil
	}
	return root
}

// decode returns the documents that have anything in them.
func decode(text []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		document := new(yaml.Node)
		switch err := decoder.Decode(document); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, err
		case !isNull(document.Content[0]):
			documents = append(documents, document)
		}
	}
}

var (
	syntaxError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	tabIndented = regexp.MustCompile(`^[ -]*\t\s*[^\s#]`)
)

func (r *reader) reportSyntax(text []byte, err error) {
	parts := syntaxError.FindStringSubmatch(err.Error())
	lines := slices.Collect(bytes.Lines(text))

	// The library gives the line where the enclosing block starts, or none. The fault is on the first line that
	// brings the same error about.
	at := sort.Search(len(lines), func(i int) bool {
		_, partial := decode(append(bytes.Join(lines[:i+1], nil), '\n'))
		return partial != nil && partial.Error() == err.Error()
	})
	if at == len(lines) {
		line, _ := strconv.Atoi(parts[1])
		r.report(max(line, 1), "", explainSyntax(parts[2]))
		return
	}
	// A no-break space after a colon makes its line part of the next one, so the error can come a line late.
	for i := max(at-1, 0); i <= at; i++ {
		if code, _, _ := bytes.Cut(lines[i], []byte("#")); bytes.ContainsRune(code, '\u00a0') {
			r.report(i+1, "", "the line has a no-break space, as text copied from a page does; type its spaces again")
			return
		}
	}
	if !bytes.HasPrefix(bytes.TrimLeft(lines[at], " -"), []byte("\t")) {
		r.report(at+1, "", explainSyntax(parts[2]))
		return
	}
	for i, line := range lines {
		if i == at || i > at && tabIndented.Match(line) {
			r.report(i+1, "", "the line is indented with a tab, which YAML forbids; indent with spaces")
		}
	}
}

func explainSyntax(problem string) string {
	fix := "check the indentation, and that each key is followed by a colon and a space"
	switch {
	case strings.Contains(problem, "unknown anchor"):
		// The library's words repeat the value, which may be a password that starts with a star.
		problem, fix = "an alias has no anchor", "define &name before *name, or quote a value that starts with *"
	case strings.Contains(problem, "UTF"), strings.Contains(problem, "Unicode"), strings.Contains(problem, "control characters"):
		fix = "save the file as UTF-8 text"
	case strings.Contains(problem, "expected ','"), strings.Contains(problem, "node content"):
		fix = "check the commas and closing brackets, and quote a value that has any of [ ] { } , in it"
	case strings.Contains(problem, "escape"), strings.Contains(problem, "hexdecimal"):
		fix = "put a value that has backslashes in single quotes"
	case strings.Contains(problem, "end of stream"):
		fix = "close the quotes"
	case strings.Contains(problem, "cannot start any token"), strings.Contains(problem, "alphabetic or numeric"):
		fix = "quote a value that starts with punctuation"
	}
	return "not valid YAML: " + problem + "; " + fix
}
