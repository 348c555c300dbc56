package main

import (
	"os"
	"strings"
	"testing"

	"fixvenue/config"
)

func TestInitThenCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	invoke(t, "", "config", "check").failsWith(t, "write one with `fixvenue init`")
	invoke(t, "", "init").prints(t, "Wrote fixvenue.yaml")
	invoke(t, "", "config", "check").prints(t,
		"fixvenue.yaml is valid: VENUE, FIX on 127.0.0.1:9878, 4 instruments, 5 sessions, 1 shard, embedded log, embedded etcd\n")

	invoke(t, "", "init", "a.yaml").prints(t, "Wrote a.yaml")
	invoke(t, "", "config", "check", "--config", "a.yaml").prints(t, "a.yaml is valid")
	invoke(t, "", "init", "--config", "b.yaml").prints(t, "Wrote b.yaml")
	invoke(t, "", "config", "check", "b.yaml").prints(t, "b.yaml is valid")
	invoke(t, "", "config", "check", "a.yaml", "--config", "b.yaml").failsWith(t, "give one of them")
	invoke(t, "", "config", "chek").failsWith(t, "unknown command")
}

func TestInitNeverOverwrites(t *testing.T) {
	inFolderWith(t, "mine")
	invoke(t, "", "init").failsWith(t, "already exists")
	if text, err := os.ReadFile(defaultConfigFile); string(text) != "mine" {
		t.Errorf("the file now holds %q, %v", text, err)
	}
}

func TestCheckPrintsEveryMistake(t *testing.T) {
	inFolderWith(t, "shard: 1\nsnapshot_every: 0\n"+config.DemoFile)
	want := `fixvenue.yaml:1: shard: unknown key; did you mean shards?
fixvenue.yaml:2: snapshot_every: "0" is not a whole number of 1 or more; write one in plain digits
fixvenue: 2 mistakes in fixvenue.yaml`
	if got := invoke(t, "", "config", "check"); got != (outcome{stderr: want, failed: true}) {
		t.Errorf("got %+v", got)
	}
}

func TestWhichConfigurationIsLoaded(t *testing.T) {
	compID := func(args ...string) string {
		root := rootCommand()
		if err := root.ParseFlags(args); err != nil {
			t.Fatal(err)
		}
		venue, err := loadConfig(root)
		if err != nil {
			return "an error"
		}
		return venue.CompID
	}
	inFolderWith(t, strings.Replace(config.DemoFile, "comp_id: VENUE", "comp_id: LOCAL", 1))
	got := []string{compID(), compID("--config", "none.yaml"), compID("--config", "")}
	if err := os.Rename(defaultConfigFile, "moved.yaml"); err != nil {
		t.Fatal(err)
	}
	got = append(got, compID(), compID("--config", "moved.yaml"), compID("--config", defaultConfigFile))
	if got, want := strings.Join(got, ", "), "LOCAL, an error, an error, VENUE, LOCAL, an error"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
