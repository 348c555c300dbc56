package admin

import (
	"crypto/tls"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/config"
)

var (
	desk    = config.Token{Name: "desk", Access: config.Operator, Secret: "sesame"}
	auditor = config.Token{Name: "auditor", Access: config.Compliance, Secret: "barley"}
)

// client calls a port that has nothing behind its API, on a fake clock.
type client struct {
	*testing.T
	port        *Port
	from, token string
	prepare     func(*http.Request)
}

func withPort(t *testing.T, test func(*client)) {
	synctest.Test(t, func(t *testing.T) {
		page := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("the console")) })
		unresolved := config.Token{Name: "unresolved", Access: config.Operator}
		port := New(Options{Tokens: []config.Token{unresolved, desk, auditor}, Console: page, Logger: slog.New(slog.DiscardHandler)})
		port.SetGateway(&Gateway{})
		test(&client{t, port, "127.0.0.1:5000", desk.Secret, func(*http.Request) {}})
	})
}

func (c *client) expect(request string, status int, text string) *httptest.ResponseRecorder {
	c.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, w := httptest.NewRequestWithContext(c.Context(), method, path, http.NoBody), httptest.NewRecorder()
	r.RemoteAddr = c.from
	r.Header.Set("Authorization", "Bearer "+c.token)
	c.prepare(r)
	if c.port.Handler().ServeHTTP(w, r); w.Code != status || !strings.Contains(w.Body.String(), text) {
		c.Errorf("%s: %d %.300s\nwant %d %s", request, w.Code, w.Body, status, text)
	}
	return w
}

func TestHealthAndMetricsNeedNoTokenFromAnywhere(t *testing.T) {
	withPort(t, func(c *client) {
		c.token, c.from = "", "192.0.2.1:5000"
		c.expect("GET /healthz", 200, "ok")
		c.expect("GET /readyz", 503, "not ready: starting")
		c.port.SetHealth(func() ([]string, error) { return []string{"shard 1 is down"}, nil })
		c.expect("GET /readyz", 200, "ready\nshard 1 is down")
		c.port.SetHealth(func() ([]string, error) { return nil, errors.New("no engine") })
		c.expect("GET /readyz", 503, "no engine")
		c.expect("GET /metrics", 200, "go_goroutines")
	})
}

func TestEveryCallNeedsATokenAndEveryChangeAnOperators(t *testing.T) {
	withPort(t, func(c *client) {
		for _, route := range routes {
			request := strings.Replace(regexp.MustCompile(`{.*}`).ReplaceAllString(route.pattern, "x"), " ", " "+Prefix, 1)
			for _, c.token = range []string{"", "guess", desk.Secret + "x", pass{consolePass, time.Now().Add(time.Hour)}.signed(config.Token{})} {
				c.expect(request, 401, "Bearer TOKEN")
			}
			if c.token = auditor.Secret; !strings.HasPrefix(request, "GET") && route.pattern != signIn {
				c.expect(request, 403, "auditor may only read")
			}
			time.Sleep(time.Second)
		}
		c.expect("GET /api/v1/whoami", 200, `{"name":"auditor","role":"compliance"}`)
		c.expect("GET /api/v1/nothing", 404, `{"error":"there is no such call`)
		c.expect("GET /api/v1/rotate", 405, "use POST")
		c.port.SetGateway(nil)
		c.expect("GET /api/v1/status", 503, "no gateway")
		c.token = ""
		c.expect("GET /api/anything", 401, "")
	})
}

func TestOffLoopbackNeedsTLS(t *testing.T) {
	withPort(t, func(c *client) {
		c.expect("GET /", 200, "the console")
		c.from = "192.0.2.1:5000"
		c.expect("GET /api/v1/whoami", 403, "no TLS")
		c.expect("GET /", 403, "no TLS")
		c.prepare = func(r *http.Request) { r.TLS = &tls.ConnectionState{} }
		c.expect("GET /api/v1/whoami", 200, "desk")
		c.expect("GET /", 200, "the console")
	})
}

func TestCrossSiteRequestsAreRefused(t *testing.T) {
	withPort(t, func(c *client) {
		for header, status := range map[string]int{
			"Sec-Fetch-Site: cross-site": 403, "Sec-Fetch-Site: same-site": 403, "Origin: https://other.example": 403, "Origin: null": 403,
			"Sec-Fetch-Site: same-origin": 200, "Origin: http://example.com": 200,
		} {
			name, value, _ := strings.Cut(header, ": ")
			c.prepare = func(r *http.Request) { r.Header.Set(name, value) }
			c.expect("GET /api/v1/whoami", status, "")
			c.expect("POST /api/v1/signin", status, "")
		}
	})
}

func TestALinkSignsInForAWhileWithItsTokensRole(t *testing.T) {
	withPort(t, func(c *client) {
		_, link, _ := strings.Cut(Link("http://venue/", auditor), "http://venue/#token=")
		c.token = link
		c.expect("GET /api/v1/whoami", 401, "only for signing in")
		kept := strings.Split(c.expect("POST /api/v1/signin", 200, "").Body.String(), `"`)[3]
		for _, c.token = range []string{strings.Replace(link, "link.", "pass.", 1), strings.Replace(kept, "pass.", "pass.1", 1)} {
			c.expect("GET /api/v1/whoami", 401, "")
		}

		time.Sleep(LinkLasts)
		c.token = link
		c.expect("POST /api/v1/signin", 401, "expired")
		c.token = kept
		c.expect("GET /api/v1/whoami", 200, "auditor")
		c.expect("POST /api/v1/rotate", 403, "may only read")
		c.port.Tokens[2].Secret = "replaced"
		c.expect("GET /api/v1/whoami", 401, "")
		c.port.Tokens[2] = auditor
		time.Sleep(passLasts)
		c.expect("GET /api/v1/whoami", 401, "expired")
	})
}

func TestTooManyCallsGet429AndWhenToRetry(t *testing.T) {
	withPort(t, func(c *client) {
		for range callLimit.Burst {
			c.expect("GET /api/v1/openapi.yaml", 200, "")
		}
		if wait := c.expect("GET /api/v1/openapi.yaml", 429, "20/s").Header().Get("Retry-After"); wait != "1" {
			t.Errorf("Retry-After is %q", wait)
		}
		c.expect("GET /healthz", 200, "")
		c.from = "127.0.0.2:5000"
		c.expect("GET /api/v1/openapi.yaml", 200, "")
		time.Sleep(time.Second)
		c.from = "127.0.0.1:5001"
		c.expect("GET /api/v1/openapi.yaml", 200, "")
	})
}

func TestPollingLeavesRoomToAct(t *testing.T) {
	withPort(t, func(c *client) {
		for range pollLimit.Burst {
			c.expect("GET /api/v1/whoami", 200, "")
		}
		c.expect("GET /api/v1/whoami", 429, "200/s")
		c.expect("POST /api/v1/signin", 200, "")
	})
}

func TestGuessingTellsNothingPastTheLimit(t *testing.T) {
	withPort(t, func(c *client) {
		c.token = "guess"
		for range callLimit.Burst {
			c.expect("GET /api/v1/whoami", 401, "")
		}
		c.expect("GET /api/v1/whoami", 429, "")
		c.token = desk.Secret
		c.expect("GET /api/v1/whoami", 429, "")
		time.Sleep(time.Second)
		c.expect("GET /api/v1/whoami", 200, "")
	})
}

func TestAClientSendsNoTokenInClear(t *testing.T) {
	for address, want := range map[string]string{"http://192.0.2.1:9879": "in clear", "venue:9879": "not an admin port's URL"} {
		if _, err := OverHTTP(address, desk.Secret, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}
