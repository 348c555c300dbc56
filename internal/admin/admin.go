// Package admin is a process's HTTP port. Only the health checks and the metrics answer without a token.
package admin

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"

	"fixvenue/internal/admission"
	"fixvenue/throttle"
)

// Port serves health checks, metrics and the API.
type Port struct {
	Metrics *prometheus.Registry

	token   string // empty refuses every API call
	callers *throttle.Keyed[netip.Addr]
	health  atomic.Pointer[Health]
	guard   atomic.Pointer[admission.Guard]
}

// Health returns an error if the process cannot do its work, and warnings of what is amiss.
type Health func() (warnings []string, err error)

// callLimit is for each address, and spares the health checks, which must never fail for being frequent.
var callLimit = throttle.Limit{Rate: 20, Burst: 50}.WithDefaults()

// New returns a port that says that the process is starting.
func New(token string) *Port {
	p := &Port{Metrics: prometheus.NewRegistry(), token: token, callers: throttle.NewKeyed[netip.Addr](callLimit)}
	p.Metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	p.SetHealth(func() ([]string, error) { return nil, errors.New("starting") })
	return p
}

// SetHealth says what /readyz is to ask.
func (p *Port) SetHealth(health Health) { p.health.Store(&health) }

// SetGuard adds a gateway's limits to the metrics and the API.
func (p *Port) SetGuard(guard *admission.Guard) {
	p.guard.Store(guard)
	p.Metrics.MustRegister(guard)
}

// Serve answers on listener until it is closed.
func (p *Port) Serve(listener net.Listener) error {
	server := &http.Server{Handler: p.routes(), ReadTimeout: 5 * time.Second, WriteTimeout: 10 * time.Second, MaxHeaderBytes: 16 << 10}
	err := server.Serve(netutil.LimitListener(listener, 256))
	if errors.Is(err, net.ErrClosed) {
		err = nil
	}
	return errors.Join(err, server.Close())
}

func (p *Port) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", p.ready)
	mux.Handle("GET /metrics", p.limited(promhttp.HandlerFor(p.Metrics, promhttp.HandlerOpts{})))
	mux.Handle("/api/", p.limited(p.authorized(p.api())))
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

func caller(r *http.Request) netip.Addr {
	address, _ := netip.ParseAddrPort(r.RemoteAddr)
	return address.Addr().Unmap()
}

func (p *Port) limited(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if decision := p.callers.Take(caller(r), throttle.Time(time.Now().UnixNano())); !decision.OK {
			w.Header().Set("Retry-After", strconv.Itoa(int(decision.Wait/time.Second)+1))
			fail(w, http.StatusTooManyRequests, fmt.Errorf("over the limit on calls from one address, %s", callLimit))
			return
		}
		next.ServeHTTP(w, r)
	})
}
