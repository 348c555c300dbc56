// Package acceptance plays the session-level acceptance scripts in QuickFIX/Go's module against the venue.
package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"fixvenue/internal/fixcheck"
	"fixvenue/internal/fixtest"
	"fixvenue/spec/fix"
)

var folders = map[fix.Dialect]string{fix.FIX42: "fix42", fix.FIX44: "fix44", fix.FIX50SP2: "fix50sp2"}

// TestScripts plays them all at once on one venue, since they spend their time waiting.
func TestScripts(t *testing.T) {
	var cast cast
	scripts := readScripts(t, &cast)
	v := fixtest.New(t, "instruments: [{symbol: UNUSED, tick: 1, lot: 1}]\nsessions:\n"+strings.Join(cast, ""))
	v.Config.CompID = "ISLD"
	v.Start()

	var playing sync.WaitGroup
	found := map[string]bool{}
	for _, s := range scripts {
		name := folders[s.dialect] + "/" + s.name
		key := s.name
		if _, alone := inapplicable[name]; alone {
			key = name
		}
		found[key] = true
		playing.Go(func() {
			t.Run(name, func(t *testing.T) { judge(t, key, s.play(v)) })
		})
	}
	playing.Wait()
	for name := range inapplicable {
		if !found[name] {
			t.Errorf("%s is listed, and there is no such script", name)
		}
	}
}

func judge(t *testing.T, key string, failure error) {
	switch listed, is := inapplicable[key]; {
	case !is && failure != nil:
		t.Error(failure)
	case is && failure == nil:
		t.Errorf("it passes, and is listed because %s", listed.because)
	case is && !strings.Contains(failure.Error(), listed.stopsAt):
		t.Errorf("it is listed as stopping at %q, but: %v", listed.stopsAt, failure)
	}
}

func readScripts(t *testing.T, cast *cast) (scripts []script) {
	module, err := fixcheck.ModuleDir()
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range fix.Dialects {
		files, _ := filepath.Glob(filepath.Join(module, "_test", "definitions", "server", folders[d], "*.def"))
		if len(files) == 0 {
			t.Fatalf("%s has no scripts for %s", module, d)
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			s := script{name: strings.TrimSuffix(filepath.Base(file), ".def"), dialect: d}
			if err := s.parse(string(text), cast); err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			scripts = append(scripts, s)
		}
	}
	return scripts
}

// cast is the venue's sessions, as lines of its configuration.
type cast []string

// add makes a session. Its CompID is as long as the scripts' own, so that a BodyLength they give keeps its meaning.
func (c *cast) add(d fix.Dialect) string {
	const letters = 26
	compID := fmt.Sprintf("%c%c", 'a'+len(*c)/letters, 'A'+len(*c)%letters)
	*c = append(*c, fmt.Sprintf("- {comp_id: %s, version: %s}\n", compID, d))
	return compID
}
