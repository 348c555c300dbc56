package admin

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/simlog"
	"fixvenue/session"
)

type client struct {
	*testing.T
	port        *Port
	from, token string
}

func withPort(t *testing.T, test func(*client)) {
	synctest.Test(t, func(t *testing.T) {
		log := simlog.New()
		keeper, err := session.Open(t.Context(), session.Options{Shards: 1, Log: log, Epochs: log, CheckpointEvery: 1000, Logger: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		go func() { _ = keeper.Run(t.Context()) }()
		c := &client{t, New("sesame"), "127.0.0.1:5000", "sesame"}
		c.port.SetGuard(admission.New(config.Demo(), keeper, nil))
		test(c)
	})
}

func (c *client) expect(request, body string, status int, text string) http.Header {
	c.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, w := httptest.NewRequestWithContext(c.Context(), method, path, strings.NewReader(body)), httptest.NewRecorder()
	r.RemoteAddr = c.from
	r.Header.Set("Authorization", "Bearer "+c.token)
	if c.port.routes().ServeHTTP(w, r); w.Code != status || !strings.Contains(w.Body.String(), text) {
		c.Errorf("%s: %d %.300s\nwant %d %s", request, w.Code, w.Body, status, text)
	}
	return w.Header()
}

func TestOnlyHealthAndMetricsAreOpen(t *testing.T) {
	withPort(t, func(c *client) {
		c.token = "guess"
		c.expect("GET /healthz", "", 200, "ok")
		c.expect("GET /readyz", "", 503, "not ready: starting")
		c.port.SetHealth(func() ([]string, error) { return []string{"shard 1 is down"}, nil })
		c.expect("GET /readyz", "", 200, "ready\nshard 1 is down")
		c.port.SetHealth(func() ([]string, error) { return nil, errors.New("no engine") })
		c.expect("GET /readyz", "", 503, "no engine")
		c.expect("GET /metrics", "", 200, `fixvenue_throttled_total{limit="orders",owner="BROKER1",scope="session"} 0`)
		c.expect("GET /api/v1/limits", "", 401, "Bearer TOKEN")
		c.expect("GET /api/anything", "", 401, "")
		c.expect("GET /", "", 404, "")

		c.token, c.from = "sesame", "192.0.2.1:5000"
		c.expect("GET /api/v1/limits", "", 403, "no TLS")
		c.token, c.from, c.port = "", "127.0.0.1:5000", New("")
		c.expect("GET /api/v1/limits", "", 401, "")
	})
}

func TestLimitsCanBeChanged(t *testing.T) {
	withPort(t, func(c *client) {
		const orders = "/api/v1/limits/session/BROKER1/orders"
		c.expect("PUT "+orders, `{"rate": {"rate": 7}}`, 200, `"rate":{"algorithm":"token_bucket","rate":7,"burst":7},"changed":true`)
		c.expect("DELETE "+orders, "", 200, `"owner":"BROKER1","limit":"orders","rate":{"algorithm":"token_bucket","rate":500,"burst":500},"changed":false`)
		c.expect("PUT /api/v1/limits/firm/BROKER1/orders", `{"rate": {"rate": 9}}`, 200, `"rate":9`)
		c.expect("PUT /api/v1/limits/session/BROKER1/in_flight", `{"max": 3}`, 200, `"max":3`)
		c.expect("PUT /api/v1/limits/shard/0/breaker", `{"mode": "open"}`, 200, `"breaker":"open"`)
		c.expect("GET /metrics", "", 200, `fixvenue_breaker_trips_total{limit="breaker",owner="0",scope="shard"} 1`)
		c.expect("PUT /api/v1/limits/shard/0/breaker", `{"mode": "auto"}`, 200, "")
		c.expect("GET /metrics", "", 200, `fixvenue_breaker_recoveries_total{limit="breaker",owner="0",scope="shard"} 1`)

		for body, reason := range map[string]string{`{"rate": {"rate": 0}}`: "rate is 0", `{"max": 3}`: "give it a rate", `{"speed": 3}`: "speed", ``: "EOF"} {
			c.expect("PUT "+orders, body, 400, reason)
		}
		c.expect("PUT /api/v1/limits/session/NOBODY/orders", `{"max": 3}`, 400, "no such limit")
		c.expect("PUT /api/v1/limits/gateway/requests", `{"rate": {"rate": 5, "queue": 5}}`, 400, "only a rate and a burst")
	})
}

func TestTooManyCallsGet429AndWhenToRetry(t *testing.T) {
	withPort(t, func(c *client) {
		for range callLimit.Burst {
			c.expect("GET /api/v1/limits", "", 200, "")
		}
		if wait := c.expect("GET /api/v1/limits", "", 429, "20/s").Get("Retry-After"); wait != "1" {
			t.Errorf("Retry-After is %q", wait)
		}
		c.expect("GET /healthz", "", 200, "")
		c.from = "127.0.0.2:5000"
		c.expect("GET /api/v1/limits", "", 200, "")
		time.Sleep(time.Second)
		c.from = "127.0.0.1:5001"
		c.expect("GET /api/v1/limits", "", 200, "")
	})
}
