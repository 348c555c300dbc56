//go:build cluster

package console

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"fixvenue/internal/fixtest"
)

// traffic is what a tab has asked for and complained of.
type traffic struct {
	sync.Mutex
	urls       []string
	complaints []string
	refusals   bool // the test makes calls fail, and the browser logs each
}

// watch fails the test if the page ever logs an error, calls another origin or puts a token in a request's address.
func (r *rig) watch() {
	t := &r.traffic
	r.must(chromedp.Listen(r.ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok {
			t.Lock()
			defer t.Unlock()
			t.urls = append(t.urls, sent.Request.URL)
		}
	}))
	messages := chromedp.Console(r.ctx)
	go func() {
		for m, err := range messages {
			t.Lock()
			if err == nil && m.Type != chromedp.ConsoleDebug && (m.Source != "network" || !t.refusals) {
				t.complaints = append(t.complaints, m.String()+" at "+m.URL)
			}
			t.Unlock()
		}
	}()
	r.Cleanup(func() {
		t.Lock()
		defer t.Unlock()
		for _, complaint := range slices.Compact(t.complaints) {
			r.Errorf("the browser logged %s", complaint)
		}
		for _, url := range t.urls {
			if !strings.HasPrefix(strings.TrimPrefix(url, "blob:"), r.home()) || strings.Contains(url, "token") {
				r.Errorf("the page asked for %s", url)
			}
		}
	})
}

func (r *rig) expectRefusals() {
	r.traffic.Lock()
	defer r.traffic.Unlock()
	r.traffic.refusals = true
}

func (r *rig) requests() []string {
	r.traffic.Lock()
	defer r.traffic.Unlock()
	return slices.Clone(r.traffic.urls)
}

func (r *rig) do(what string, steps ...chromedp.Action[chromedp.Void]) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.ctx, fixtest.Patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		r.Fatalf("%s: %v\nthe page shows:\n%s", what, err, r.text("body"))
	}
}

func evaluate[T any](r *rig, script string) T {
	r.Helper()
	value, err := chromedp.Run(r.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	r.must(err)
	return value
}

func (r *rig) open(url string) {
	r.Helper()
	r.do("opening "+url, chromedp.Navigate(url))
}

// text is what the elements that match a selector show, with single spaces between the words.
func (r *rig) text(selector string) string {
	r.Helper()
	script := fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.innerText).join(' ')", selector)
	return strings.Join(strings.Fields(evaluate[string](r, script)), " ")
}

// see waits until the text under a selector matches a pattern, and returns the match.
func (r *rig) see(selector, pattern string) string {
	r.Helper()
	wanted := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(fixtest.Patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if match := wanted.FindStringSubmatch(r.text(selector)); match != nil {
			return match[len(match)-1]
		}
	}
	r.Fatalf("%s never matched %s; the page shows:\n%s", selector, pattern, r.text("body"))
	return ""
}

// click clicks the first link or button with a label, as a mouse does.
func (r *rig) click(label string) {
	r.Helper()
	r.do("clicking "+label, chromedp.Click(chromedp.Search(fmt.Sprintf("(//*[self::a or self::button][.=%q])[1]", label))))
}

// submit types into a form's fields, given as name and value in turn, and presses Enter.
func (r *rig) submit(form string, fields ...string) {
	r.Helper()
	for pair := range slices.Chunk(fields, 2) {
		input := fmt.Sprintf("%s [name=%s]", form, pair[0])
		r.do("finding "+input, chromedp.Focus(chromedp.CSS(input)))
		r.overtype(pair[1])
	}
	r.do("pressing Enter", chromedp.KeyEvent(kb.Enter))
}

// filter reaches the page's filter by its key.
func (r *rig) filter(text string) {
	r.Helper()
	r.do("pressing /", chromedp.KeyEvent("/"))
	r.overtype(text)
}

func (r *rig) overtype(text string) {
	r.Helper()
	evaluate[chromedp.Void](r, "document.activeElement.select()")
	r.do("typing "+text, chromedp.KeyEvent(text))
}

// control uses a control, and waits until the venue has made the change.
func (r *rig) control(label string, fields ...string) {
	r.Helper()
	r.click(label)
	r.submit("dialog", append(fields, "reason", "a test")...)
	r.see("dialog", "^$")
}

func (r *rig) download(name string) [][]string {
	r.Helper()
	dir := r.TempDir()
	_, err := chromedp.CallBrowser(r.ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir})
	r.must(err)
	r.click("Download CSV")
	fixtest.Eventually(r, name+" is saved", func() bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err == nil && info.Size() > 0
	})
	rows, err := csv.NewReader(strings.NewReader(r.read(dir, name))).ReadAll()
	r.must(err)
	return rows
}
