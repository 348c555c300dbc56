package admin

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"fixvenue/internal/admission"
)

// changeWait is how long a change may take to become durable.
const changeWait = 5 * time.Second

// authorized admits callers on this machine who have the token. The port has no TLS, so a token from anywhere else
// has crossed the network in clear.
func (p *Port) authorized(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case p.token == "" || subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+p.token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			fail(w, http.StatusUnauthorized, errors.New("send `Authorization: Bearer TOKEN`, with the token in admin.token_env, or else in data_dir/admin.token"))
		case !caller(r).IsLoopback():
			fail(w, http.StatusForbidden, errors.New("the API has no TLS, so it answers only on loopback"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (p *Port) api() http.Handler {
	mux := http.NewServeMux()
	route := func(pattern string, handle func(*admission.Guard, *http.Request) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			guard := p.guard.Load()
			if guard == nil {
				fail(w, http.StatusServiceUnavailable, errors.New("this process has no gateway, or it is still starting"))
				return
			}
			switch err := handle(guard, r); {
			case errors.Is(err, admission.ErrBadChange):
				fail(w, http.StatusBadRequest, err)
			case err != nil:
				fail(w, http.StatusServiceUnavailable, err)
			default:
				reply(w, http.StatusOK, guard.States())
			}
		})
	}
	route("GET /api/v1/limits", func(*admission.Guard, *http.Request) error { return nil })
	route("DELETE /api/v1/limits/{name...}", func(guard *admission.Guard, r *http.Request) error { return change(guard, r, nil) })
	route("PUT /api/v1/limits/{name...}", func(guard *admission.Guard, r *http.Request) error {
		var value admission.Value
		body := json.NewDecoder(http.MaxBytesReader(nil, r.Body, 4<<10))
		body.DisallowUnknownFields()
		if err := body.Decode(&value); err != nil {
			return fmt.Errorf("%w %s: %w", admission.ErrBadChange, r.PathValue("name"), err)
		}
		return change(guard, r, &value)
	})
	return mux
}

func change(guard *admission.Guard, r *http.Request, value *admission.Value) error {
	ctx, cancel := context.WithTimeout(r.Context(), changeWait)
	defer cancel()
	return guard.Change(ctx, admission.Change{Name: r.PathValue("name"), Value: value, Operator: "the API's token"})
}

func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller has gone
}

func fail(w http.ResponseWriter, status int, err error) {
	reply(w, status, map[string]string{"error": err.Error()})
}
