package sim

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Each case breaks one guard in a copy of its source, and runs the schedules on that.
func TestSabotageIsCaught(t *testing.T) {
	for name, c := range map[string]struct{ file, guard, broken string }{
		"the fence":                  {"sequencer/filter.go", "return epoch == 0 || *o == Owner{epoch, writer}", "return true"},
		"dropping repeated batches":  {"sequencer/filter.go", "counter <= f.Writers[i].Counter", "false"},
		"dropping repeated requests": {"sequencer/commands.go", "!cmd.Request.After(sender.Last)", "false"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			original, err := filepath.Abs(filepath.Join("../..", c.file))
			if err != nil {
				t.Fatal(err)
			}
			source, err := os.ReadFile(original)
			if err != nil || strings.Count(string(source), c.guard) != 1 {
				t.Fatalf("%s does not have the guard once: %v", c.file, err)
			}
			copied, overlay := filepath.Join(dir, "broken.go"), filepath.Join(dir, "overlay.json")
			replace, _ := json.Marshal(map[string]map[string]string{"Replace": {original: copied}})
			for path, content := range map[string]string{copied: strings.Replace(string(source), c.guard, c.broken, 1), overlay: string(replace)} {
				if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			out, err := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-overlay", overlay, "-run", "TestSchedules", ".", "-schedules", "500").CombinedOutput()
			if err == nil || !strings.Contains(string(out), "breach: ") {
				t.Errorf("no breach was found: %v\n%.2000s", err, out)
			}
		})
	}
}
