package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"fixvenue/config"
	"fixvenue/internal/admin"
	"fixvenue/spec/decimal"
)

// greeting says where to connect and what to try.
type greeting struct {
	cfg       *config.Venue
	members   []config.Session // without the simulated traders
	link      string           // signs in to the console; empty if it must not be shown
	simulated bool
	afterDemo bool // a demo was the last to use data_dir
	empty     bool // data_dir had no log, which after a restore means that it failed
}

func newGreeting(cfg *config.Venue, simulated bool) greeting {
	_, err := os.Stat(filepath.Join(cfg.DataDir, "log"))
	return greeting{cfg: cfg, members: cfg.Sessions, simulated: simulated, empty: errors.Is(err, fs.ErrNotExist)}
}

func (g greeting) print(out io.Writer, fixAddress, adminAddress string) {
	var text strings.Builder
	cfg := g.cfg
	row := func(name, format string, args ...any) {
		fmt.Fprintf(&text, "  %-12s %s\n", name, fmt.Sprintf(format, args...))
	}
	transport, source, log, flags := "", "the demo venue; `"+program()+" init` writes a file to edit", cfg.DataDir, ""
	if cfg.FIX.TLS != nil {
		transport = ", TLS"
	}
	if cfg.Source != "" {
		source, flags = cfg.Source, " --config "+shellWord(cfg.Source)
	}
	client := program() + " client" + flags
	if cfg.Kafka != nil {
		log = "Kafka at " + strings.Join(cfg.Kafka.Brokers, ", ")
	} else if g.empty {
		log += " (new, with no history)"
	}
	if g.afterDemo {
		log += " (it holds a demo's orders and trades; a real venue needs a data_dir of its own)"
	}
	text.WriteString("fixvenue is ready.\n\n")
	url := admin.URL(cfg.Admin, adminAddress)
	if url != admin.URL(cfg.Admin, cfg.Admin.Listen) { // the port was picked
		flags += " --url " + shellWord(url)
	}
	row("Console", "%s", cmp.Or(g.link, url+" (`"+program()+" console"+flags+"` prints a link that signs in)"))
	row("FIX", "%s (TargetCompID %s%s)", fixAddress, cfg.CompID, transport)
	row("Health", "%s/readyz", url)
	row("Sessions", "%s", some(g.members, func(s config.Session) string { return s.CompID + " (" + s.Version.String() + ")" }))
	if g.simulated {
		row("Simulated", "%s", some(cfg.Sessions[len(g.members):], func(s config.Session) string { return s.CompID }))
	}
	row("Instruments", "%s", some(cfg.Instruments, func(i config.Instrument) string { return i.Symbol }))
	row("Data", "%s", log)
	row("Config", "%s", source)
	if len(cfg.Instruments) > 0 && len(g.members) > 0 {
		first := cfg.Instruments[0]
		order := times(100, int64(first.Lot)) + " " + shellWord(first.Symbol)
		text.WriteString("\nMake a trade from a second terminal:\n\n")
		if !g.simulated {
			order += " @ " + times(1050, int64(first.Tick))
			fmt.Fprintf(&text, "  %s sell %s\n", client, order)
		}
		fmt.Fprintf(&text, "  %s buy %s\n", client, order)
	}
	_, _ = fmt.Fprintln(out, text.String())
}

// some names the first few of a list.
func some[T any](list []T, name func(T) string) string {
	const shown = 6
	var names []string
	for _, item := range list[:min(len(list), shown)] {
		names = append(names, name(item))
	}
	if len(list) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(list)-shown))
	}
	return strings.Join(names, ", ")
}

func times(n, step int64) string { return decimal.Format(step * min(n, decimal.Max/step)) }

// program is how the user can run this binary again. The one that `go run` builds is in Go's cache.
func program() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go run ./cmd/fixvenue"
	}
	return shellWord(os.Args[0])
}

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
