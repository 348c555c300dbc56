//go:build cluster

package deploy

import (
	"debug/buildinfo"
	"debug/elf"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func TestAlertRules(t *testing.T) {
	run(t, "promtool", "check", "config", root+"deploy/prometheus/prometheus.yaml")
	run(t, "promtool", "test", "rules", root+"deploy/prometheus/alerts_test.yaml")
}

func TestDashboardQueriesParse(t *testing.T) {
	rules, variables := "groups:\n- name: dashboard\n  rules:\n", strings.NewReplacer("$__rate_interval", "1m", "$job", "fixvenue")
	for i, query := range dashboardQueries(t) {
		quoted, err := json.Marshal(variables.Replace(query))
		must(t, err)
		rules += fmt.Sprintf("  - {record: query%d, expr: %s}\n", i, quoted)
	}
	file := filepath.Join(t.TempDir(), "rules.yaml")
	must(t, os.WriteFile(file, []byte(rules), 0o600))
	run(t, "promtool", "check", "rules", file)
}

func TestSystemdTakesTheUnits(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "units")
	must(t, os.CopyFS(dir, os.DirFS(root+"deploy/systemd")))
	for _, command := range []string{"up", "gateway", "engine"} {
		name := "fixvenue-" + command + ".service"
		unit := strings.ReplaceAll(read(t, "deploy/systemd/"+name), "/usr/local/bin/fixvenue", string(binary))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(unit), 0o600))
		// An unknown key is only a warning.
		if output := run(t, "systemd-analyze", "verify", filepath.Join(dir, name)); strings.Contains(output, "fixvenue") {
			t.Error(output)
		}
		// Without the drop-in, the exposure is over 9.
		run(t, "systemd-analyze", "security", "--offline=true", "--threshold=20", filepath.Join(dir, name))
	}
}

func TestPrepareMakesWhatComposeNeeds(t *testing.T) {
	dir := dockerFolder(t)
	run(t, filepath.Join(dir, "prepare.sh"))
	checkCompose(t, dir)
}

func TestAnArchiveHasAStaticBinaryAndANoticeOfEachModule(t *testing.T) {
	dir := t.TempDir()
	run(t, root+"deploy/dist.sh", dir, runtime.GOOS+"/"+runtime.GOARCH)
	t.Chdir(dir)
	archive, _, _ := strings.Cut(run(t, "sha256sum", "--check", "SHA256SUMS"), ":")
	run(t, "tar", "-xzf", archive)
	t.Chdir(strings.TrimSuffix(archive, ".tar.gz"))
	run(t, "./fixvenue", "init")
	run(t, "./fixvenue", "config", "check")

	program, err := elf.Open("fixvenue")
	must(t, err)
	defer func() { must(t, program.Close()) }()
	if program.Section(".interp") != nil || program.Section(".dynamic") != nil {
		t.Error("the binary is not static")
	}
	info, err := buildinfo.ReadFile("fixvenue")
	must(t, err)
	notices, err := os.ReadFile("THIRD-PARTY-NOTICES.txt")
	must(t, err)
	noticed := map[string]bool{}
	for _, module := range matches(`(?m)^======== (\S+@\S+):`, string(notices)) {
		noticed[module] = true
	}
	for _, module := range info.Deps {
		if !noticed[module.Path+"@"+module.Version] {
			t.Errorf("there is no notice of %s", module.Path)
		}
	}
	if len(noticed) != len(info.Deps) || !regexp.MustCompile(`(?m)^======== Go go`).Match(notices) {
		t.Errorf("%d modules have notices and %d are linked, or Go has none", len(noticed), len(info.Deps))
	}
}
