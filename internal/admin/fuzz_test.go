package admin

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"fixvenue/config"
	"fixvenue/internal/operate"
)

// A body that is taken says what the standard decoder finds in it, and one that is refused has no password quoted back.
func FuzzBody(f *testing.F) {
	for _, text := range []string{
		"", "null", "\ufeff{}", `{"reason": 1}`, `{"password": hunter2}`, `{"password": ["hunter2"]}`, `{"pasword": "hunter2"}`, "{\"password\": \"caf\xe9\"}",
		`{"reason": "a test", "password": "hunter2", "terms": {"firm": "ACME", "allow": null}}`,
	} {
		f.Add([]byte(text), "")
	}
	f.Add([]byte("{}"), "caf\xe9")
	f.Fuzz(func(t *testing.T, text []byte, query string) {
		var got operate.SessionChange
		reason, err := readBody(httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/?reason="+url.QueryEscape(query), bytes.NewReader(text)), &got)
		var keys map[string]json.RawMessage
		_ = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &keys) // without them, nothing but the query may have been read
		if err != nil {
			inKey := false
			for key := range keys {
				inKey = inKey || strings.Contains(key, "hunter2")
			}
			if _, refused := errors.AsType[operate.Refusal](err); !refused || strings.Contains(err.Error(), "hunter2") && !inKey {
				t.Fatalf("refused with %#v", err)
			}
			return
		}
		wantReason, wantPassword := query, got.Password
		_ = json.Unmarshal(keys["reason"], &wantReason)
		_ = json.Unmarshal(keys["password"], &wantPassword)
		if reason != wantReason || got.Password != wantPassword && wantPassword != "" {
			t.Errorf("got %q and %q, want %q and %q", reason, got.Password, wantReason, wantPassword)
		}
		if !utf8.Valid(text) || (operate.By{Reason: reason}).Check() == nil && !utf8.ValidString(reason) {
			t.Error("text that is not UTF-8 was taken, and would be kept as other text")
		}
	})
}

// Of all that can be made by changing a token or a pass, only the unchanged one is let in.
func FuzzPass(f *testing.F) {
	port := &Port{Options: Options{Tokens: []config.Token{{Name: "unresolved"}, desk, auditor}}}
	future, past := time.Unix(1<<33, 0), time.Unix(1<<30, 0)
	genuine := map[string]caller{
		desk.Secret:    {Token: desk},
		auditor.Secret: {Token: auditor},
		pass{consolePass, future}.signed(auditor): {Token: auditor},
		pass{linkPass, future}.signed(desk):       {Token: desk, byLink: true},
	}
	for offered := range genuine {
		f.Add(offered)
		f.Add(strings.Replace(offered, ".", ".+0", 1))
		f.Add(strings.Replace(offered, string(linkPass), string(consolePass), 1))
	}
	f.Add(pass{consolePass, past}.signed(desk))
	f.Add(pass{consolePass, future}.signed(config.Token{}))
	f.Fuzz(func(t *testing.T, offered string) {
		want, isGenuine := genuine[offered]
		if got, known := port.identify(offered); got != want || known != isGenuine {
			t.Errorf("%q is taken for %+v, not %+v", offered, got, want)
		}
	})
}

// Whatever a symbol or a CompID has in it, a call reaches that one and no other.
func FuzzSegment(f *testing.F) {
	for _, name := range []string{"EUR/USD", "..", "/", "a%2Fb", "?x#y", "BÖRSE "} {
		f.Add(name)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/instruments/{symbol}/state", func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write([]byte(r.PathValue("symbol"))) })
	f.Fuzz(func(t *testing.T, name string) {
		w := httptest.NewRecorder()
		mux.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/instruments/"+Segment(name)+"/state", http.NoBody))
		if reached := w.Code == http.StatusOK; reached && w.Body.String() != name || !reached && name != "" && name != "/" { // the configuration refuses those two
			t.Errorf("%q got %d %q", name, w.Code, w.Body)
		}
	})
}
