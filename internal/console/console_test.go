package console

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"
)

func get(method, target string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	Handler().ServeHTTP(w, httptest.NewRequest(method, target, nil))
	return w
}

func TestItServesThePageAndNothingElse(t *testing.T) {
	for _, c := range []struct {
		method, target string
		status         int
		contentType    string
	}{
		{"GET", "/", http.StatusOK, "text/html"},
		{"GET", "/main.js", http.StatusOK, "text/javascript"},
		{"GET", "/style/base.css", http.StatusOK, "text/css"},
		{"GET", "/lib/", http.StatusNotFound, "text/plain"},
		{"GET", "/debug/vars", http.StatusNotFound, "text/plain"},
		{"POST", "/", http.StatusMethodNotAllowed, "text/plain"},
	} {
		w := get(c.method, c.target)
		if w.Code != c.status || !strings.HasPrefix(w.Header().Get("Content-Type"), c.contentType) {
			t.Errorf("%s %s gave %d with %v", c.method, c.target, w.Code, w.Header())
		}
	}
}

func TestThePageIsConfinedToItsOrigin(t *testing.T) {
	header := get("GET", "/").Header()
	policy := header.Get("Content-Security-Policy")
	for _, want := range []string{"default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for 'script'"} {
		if !strings.Contains(policy, want) {
			t.Errorf("the policy lacks %s: %s", want, policy)
		}
	}
	if strings.Contains(policy, "unsafe") || header.Get("Referrer-Policy") != "no-referrer" {
		t.Errorf("the headers are lax: %v", header)
	}
}

// With no build step, nothing else short of a browser would notice a file that has gone missing.
func TestEveryFileIsUsedAndEveryUsedFileIsThere(t *testing.T) {
	reference := regexp.MustCompile(`(?m)^import .* from '(.+)';$|(?:href|src)="(.+?)"`)
	used := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if used[name] {
			return
		}
		used[name] = true
		text, err := page.ReadFile(name)
		if err != nil {
			t.Error(err)
		}
		for _, match := range reference.FindAllStringSubmatch(string(text), -1) {
			visit(path.Join(path.Dir(name), match[1]+match[2]))
		}
	}
	visit("page/index.html")
	err := fs.WalkDir(page, "page", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !used[name] {
			t.Errorf("nothing loads %s", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
