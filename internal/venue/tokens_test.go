package venue

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fixvenue/config"
)

func TestATokenFileThatSomebodyHasWritten(t *testing.T) {
	const secret = "sixteen-bytes-or-more"
	for text, refusal := range map[string]string{
		secret: "", "\ufeff" + secret + " \r\n": "", "admin\n": "shorter than 16", "# ours\n" + secret: "keep the token alone",
		"\xff\xfe" + strings.Repeat("a\x00", 16): "UTF-8",
	} {
		cfg := &config.Venue{DataDir: t.TempDir()}
		if err := os.WriteFile(filepath.Join(cfg.DataDir, "admin.token"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		switch tokens, err := keepTokens(cfg); {
		case refusal == "" && (err != nil || tokens[0].Secret != secret), refusal != "" && (err == nil || !strings.Contains(err.Error(), refusal)):
			t.Errorf("%q: got %v, %v", text, tokens, err)
		}
	}
}
