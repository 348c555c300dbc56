// Package admin is a process's HTTP port. Only the health checks, the metrics and the console's files, which hold no
// data, are served without a token. openapi.yaml describes the API.
package admin

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"

	"fixvenue/config"
	"fixvenue/internal/audit"
	"fixvenue/internal/operate"
)

// Port serves health checks, metrics, the API and the console.
type Port struct {
	Metrics *prometheus.Registry

	Options
	limits   limits
	api      http.Handler
	searches chan struct{} // a slot for each that is under way
	health   atomic.Pointer[Health]
	gateway  atomic.Pointer[Gateway]
}

// Options is what a port needs.
type Options struct {
	Tokens  []config.Token
	TLS     *tls.Config  // nil for plain HTTP
	Console http.Handler // nil for none
	Logger  *slog.Logger
}

// Gateway is what stands behind the API.
type Gateway struct {
	*operate.Panel
	Records audit.Records
}

// Health returns an error if the process cannot do its work, and warnings of what is amiss.
type Health func() (warnings []string, err error)

const writeWait = 10 * time.Second

// New returns a port that says that the process is starting.
func New(options Options) *Port {
	p := &Port{Metrics: prometheus.NewRegistry(), Options: options, limits: newLimits(), searches: make(chan struct{}, maxSearches)}
	p.api = p.router()
	p.Metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	p.SetHealth(func() ([]string, error) { return nil, errors.New("starting") })
	return p
}

// SetHealth says what /readyz is to ask.
func (p *Port) SetHealth(health Health) { p.health.Store(&health) }

// SetGateway opens the API, or with nil closes it.
func (p *Port) SetGateway(gateway *Gateway) { p.gateway.Store(gateway) }

// Serve answers on listener until it is closed.
func (p *Port) Serve(listener net.Listener) error {
	server := &http.Server{
		Handler: p.Handler(), ReadTimeout: 5 * time.Second, WriteTimeout: writeWait, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(p.Logger.Handler(), slog.LevelDebug), // mostly strangers' failed handshakes
	}
	listener = netutil.LimitListener(listener, 256)
	if p.TLS != nil {
		listener = tls.NewListener(listener, p.TLS)
	}
	err := server.Serve(listener)
	if errors.Is(err, net.ErrClosed) {
		err = nil
	}
	return errors.Join(err, server.Close())
}

// Handler is all that the port serves.
func (p *Port) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", p.ready)
	metrics := promhttp.HandlerFor(p.Metrics, promhttp.HandlerOpts{})
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if p.limits.scrapes.admit(w, r) {
			metrics.ServeHTTP(w, r)
		}
	})
	mux.HandleFunc("/api/", p.authenticate)
	if p.Console != nil {
		mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
			if private(r) { // or it would invite somebody to send a token in clear
				p.Console.ServeHTTP(w, r)
			} else {
				http.Error(w, errNoTLS.Error(), http.StatusForbidden)
			}
		})
	}
	return mux
}

func (p *Port) ready(w http.ResponseWriter, _ *http.Request) {
	warnings, err := (*p.health.Load())()
	verdict := "ready"
	if err != nil {
		w.WriteHeader(http.StatusServiceUnavailable)
		verdict = "not ready: " + err.Error()
	}
	_, _ = fmt.Fprintln(w, strings.Join(append([]string{verdict}, warnings...), "\n"))
}
