// Package version says what the running binary was built from.
package version

import (
	"runtime"
	"runtime/debug"
)

// Build is what the Go toolchain recorded. Its JSON is a contract with scripts.
type Build struct {
	Version  string `json:"version"`  // the tag, or a pseudo-version; (devel) if built outside a Git clone
	Commit   string `json:"commit"`   // empty likewise
	Date     string `json:"date"`     // of the commit
	Modified bool   `json:"modified"` // the clone had uncommitted changes
	Go       string `json:"go"`
	Platform string `json:"platform"`
	Cgo      bool   `json:"cgo"` // on Linux, the binary is static without it
}

// Read returns this binary's.
func Read() Build {
	b := Build{Version: "(devel)", Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return b
	}
	if info.Main.Version != "" {
		b.Version = info.Main.Version
	}
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	b.Commit, b.Date = settings["vcs.revision"], settings["vcs.time"]
	b.Modified, b.Cgo = settings["vcs.modified"] == "true", settings["CGO_ENABLED"] == "1"
	return b
}
