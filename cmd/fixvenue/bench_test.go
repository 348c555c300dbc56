package main

import (
	"strings"
	"testing"

	"fixvenue/internal/sandbox"
)

func TestBenchRefusesBeforeItSendsAnything(t *testing.T) {
	for args, want := range map[string]string{
		"--config venue.yaml":                   "are for --live",
		"--connect 127.0.0.1:1":                 "are for --live",
		"--live --session A --symbol X":         "--live needs --config",
		"--live --config venue.yaml --symbol X": "--live needs --config",
		"--sessions 0":                          "give from 1 to 1000",
		"--shards 5":                            "no more than --symbols",
		"--rate 0":                              "at least one request a second",
		"--rate 1000000 --for 1h":               "at most 50,000,000 requests",
		"--dir no-such-folder":                  "--dir no-such-folder: no such file",
	} {
		root := rootCommand()
		root.SetArgs(strings.Fields("bench " + args))
		if err := root.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("bench %s: got %v, want %q", args, err, want)
		}
	}
}

func TestALiveBenchConnectsAsTheNamedSession(t *testing.T) {
	stopped, err := sandbox.New(t.TempDir(), sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = stopped.Close() }()
	root := rootCommand()
	root.SetArgs([]string{"bench", "--live", "--config", stopped.ConfigFile, "--session", "BOB", "--symbol", "STOCK0"})
	if err := root.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), "connecting as BOB: dial tcp "+stopped.FIX) {
		t.Errorf("got %v", err)
	}
}
