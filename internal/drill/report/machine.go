package report

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"fixvenue/internal/version"
)

// Machine is where the drill ran, and its own build. On a live venue the nodes may differ in both.
type Machine struct {
	Host     string            `json:"host"`
	System   string            `json:"system"`
	CPU      string            `json:"cpu"`
	Cores    int               `json:"cores"`
	Memory   string            `json:"memory"`
	Versions map[string]string `json:"versions"`
}

var libraries = map[string]string{
	"github.com/quickfixgo/quickfix": "QuickFIX/Go",
	"github.com/segmentio/kafka-go":  "kafka-go",
	"go.etcd.io/etcd/server/v3":      "etcd",
}

// ThisMachine describes where the caller runs.
func ThisMachine() Machine {
	host, _ := os.Hostname()
	own := version.Read()
	m := Machine{
		Host: host, Cores: runtime.NumCPU(), Memory: "unknown",
		Versions: map[string]string{"Go": strings.TrimPrefix(own.Go, "go"), "fixvenue": strings.TrimSpace(fmt.Sprintf("%s %.12s", own.Version, own.Commit))},
		System:   own.Platform + " " + find("/proc/sys/kernel/osrelease", `(.+)`),
		CPU:      cmp.Or(find("/proc/cpuinfo", `model name\s*: (.+)`), "unknown"),
	}
	if kib, err := strconv.ParseFloat(find("/proc/meminfo", `MemTotal:\s*(\d+)`), 64); err == nil {
		m.Memory = fmt.Sprintf("%.0f GiB", kib/(1<<20))
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if name, listed := libraries[module.Path]; listed {
				m.Versions[name] = module.Version
			}
		}
	}
	return m
}

// find returns the first group of a pattern in a file, or nothing on a system that has no such file.
func find(file, pattern string) string {
	text, _ := os.ReadFile(file)
	if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}
