// Package admin is the venue's HTTP port. Only the health checks answer without a token.
package admin

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"
)

// Health returns an error if the process cannot do its work, and warnings of what is amiss.
type Health func() (warnings []string, err error)

// Serve answers on listener until it is closed.
func Serve(listener net.Listener, health Health) error {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintln(w, "ok")
	})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		warnings, err := health()
		verdict := "ready"
		if err != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
			verdict = "not ready: " + err.Error()
		}
		_, _ = fmt.Fprintln(w, strings.Join(append([]string{verdict}, warnings...), "\n"))
	})
	server := &http.Server{Handler: mux, ReadTimeout: 5 * time.Second, WriteTimeout: 5 * time.Second, MaxHeaderBytes: 16 << 10}
	err := server.Serve(listener)
	if errors.Is(err, net.ErrClosed) {
		err = nil
	}
	return errors.Join(err, server.Close())
}
