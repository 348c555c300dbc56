package main

import (
	"os"
	"strings"
	"testing"
)

// outcome is what a user sees of one run.
type outcome struct {
	stdout, stderr string
	failed         bool
}

func invoke(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	err := root.ExecuteContext(t.Context())
	if err != nil {
		stderr.WriteString(describeFailure(err))
	}
	return outcome{stdout.String(), stderr.String(), err != nil}
}

func (o outcome) prints(t *testing.T, want string) {
	t.Helper()
	if o.failed || !strings.Contains(o.stdout, want) {
		t.Errorf("want success with %q, got %+v", want, o)
	}
}

func (o outcome) failsWith(t *testing.T, want string) {
	t.Helper()
	if !o.failed || !strings.Contains(o.stderr, want) {
		t.Errorf("want failure with %q, got %+v", want, o)
	}
}

// inFolderWith moves the test to a new folder that has text as its fixvenue.yaml.
func inFolderWith(t *testing.T, text string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(defaultConfigFile, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	for commands := rootCommand().Commands(); len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		if commands[0].Example == "" {
			t.Errorf("%s has no example", commands[0].CommandPath())
		}
	}
}
