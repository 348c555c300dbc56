package acceptor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fixvenue/spec/fix"
)

// TestTranscripts plays the conversations in testdata, whose README describes their lines.
func TestTranscripts(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no transcripts")
	}
	for _, file := range files {
		for _, s := range readScripts(t, file) {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".txt")+"/"+s.name, func(t *testing.T) {
				t.Parallel()
				s.play(t)
			})
		}
	}
}

type script struct {
	name    string
	dialect fix.Dialect
	lines   []line
}

type line struct{ place, subject, verb, rest string }

func readScripts(t *testing.T, file string) []script {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var scripts []script
	for i, l := range strings.Split(string(text), "\n") {
		subject, rest := cutWord(l)
		switch verb, object := cutWord(rest); {
		case subject == "===":
			scripts = append(scripts, script{name: rest, dialect: fix.FIX44})
		case subject != "" && subject[0] != '#':
			last := &scripts[len(scripts)-1]
			last.lines = append(last.lines, line{fmt.Sprintf("%s:%d: %s", file, i+1, l), subject, verb, object})
		}
	}
	var all []script
	for _, s := range scripts {
		name, every := strings.CutSuffix(s.name, ", in every dialect")
		for _, d := range fix.Dialects {
			if every {
				all = append(all, script{name + " in " + d.String(), d, s.lines})
			} else if d == s.dialect {
				all = append(all, s)
			}
		}
	}
	return all
}

func cutWord(text string) (word, rest string) {
	word, rest, _ = strings.Cut(strings.TrimSpace(text), " ")
	return word, strings.TrimSpace(rest)
}

var sessions = []string{"ALICE", "BOB", "CAROL"}

// configuration reads the lines that set the venue up, and returns the others.
func (s script) configuration() (yaml string, rest []line) {
	settings := map[string][]string{"instruments": {"{symbol: X, tick: 0.01, lot: 1}"}}
	for rest = s.lines; rest[0].verb == "has" || rest[0].verb == "lists"; rest = rest[1:] {
		l := rest[0]
		if l.verb == "lists" {
			l.subject = "instruments"
		}
		settings[l.subject] = append(settings[l.subject], l.rest)
	}
	yaml = fmt.Sprintf("%s\ninstruments: [%s]\nsessions:\n", strings.Join(settings["venue"], "\n"), strings.Join(settings["instruments"], ", "))
	for _, name := range sessions {
		if slices.ContainsFunc(s.lines, func(l line) bool { return strings.Contains(l.place, name) }) {
			yaml += fmt.Sprintf("- {<<: {version: %s}, %s}\n", s.dialect, strings.Join(append(settings[name], "comp_id: "+name), ", "))
		}
	}
	return yaml, rest
}
