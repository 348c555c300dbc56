//go:build cluster

// Package console uses the console of a real `fixvenue up` as an operator does, in headless Chromium.
package console

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"fixvenue/internal/sandbox"

	// Go's test cache cannot see what a built binary depends on.
	_ "fixvenue/internal/demo"
	_ "fixvenue/internal/venue"
)

var (
	binary   sandbox.Binary
	chromium context.Context
)

func TestMain(m *testing.M) { sandbox.Main(withChromium{m}, &binary) }

type withChromium struct{ tests *testing.M }

func (w withChromium) Run() int {
	path, err := exec.LookPath("chromium")
	if err != nil {
		panic(fmt.Errorf("%w; install Chromium, on Debian with `apt-get install chromium`", err))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.UserDataDir(filepath.Join(filepath.Dir(string(binary)), "chromium")),
		chromedp.DisableGPU, chromedp.WindowSize(1440, 900), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))...)
	defer stop()
	chromium, stop = chromedp.NewContext(allocator)
	defer stop()
	if err := chromedp.Do(chromium); err != nil {
		panic(err)
	}
	return w.tests.Run()
}

// rig is a venue, and a tab that is open on its console.
type rig struct {
	*testing.T
	ctx     context.Context //nolint:containedctx // the tab's own, with a limit that turns a hang into a message
	venue   *sandbox.Venue
	process *sandbox.Process
	traffic traffic
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{T: t}
	var err error
	r.venue, err = sandbox.New(t.TempDir(), sandbox.Options{Demo: true})
	r.must(err)
	t.Cleanup(func() { r.must(r.venue.Close()) })
	tab, closeTab := chromedp.NewContext(chromium)
	t.Cleanup(closeTab)
	r.must(chromedp.Do(tab))
	ctx, cancel := context.WithTimeout(tab, 5*time.Minute)
	t.Cleanup(cancel)
	r.ctx = ctx
	r.watch()
	return r
}

// signedIn returns a rig that has followed the link that `up` printed.
func signedIn(t *testing.T, flags ...string) *rig {
	t.Helper()
	r := newRig(t)
	r.up(flags...)
	r.open(r.link())
	r.see(".pulse", "Live")
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) run(args ...string) *sandbox.Process {
	r.Helper()
	process, err := binary.Start(r.venue, append(args, "--config", r.venue.ConfigFile)...)
	r.must(err)
	r.Cleanup(func() { _ = process.Kill() })
	return process
}

func (r *rig) up(flags ...string) {
	r.Helper()
	r.process = r.run(append([]string{"up"}, flags...)...)
	r.must(r.process.Ready(r.ctx))
}

func (r *rig) home() string { return "http://" + r.venue.Admin + "/" }

func (r *rig) link() string {
	r.Helper()
	printer := r.process
	if strings.Contains(printer.Output(), "prints a link that signs in") { // only a demo prints one to a pipe
		printer = r.run("console")
		r.must(printer.Expect(r.ctx, 0))
	}
	link := regexp.MustCompile(`http://\S+#token=\S+`).FindString(printer.Output())
	if link == "" {
		r.Fatalf("there is no link in:\n%s", printer.Output())
	}
	return link
}

func (r *rig) read(path ...string) string {
	r.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	r.must(err)
	return string(text)
}
