package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/audit"
	"fixvenue/internal/operate"
)

// call is one request to the API, from a caller who may make it.
type call struct {
	*Gateway
	port *Port
	ctx  context.Context //nolint:containedctx // a call is its request
	w    http.ResponseWriter
	r    *http.Request
	who  caller
	by   operate.By // of a change
}

type handler func(*call) error

// callWait is how long a change may take to become durable, and to hold on every gateway.
const callWait = 20 * time.Second

func (p *Port) router() http.Handler {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, route := range routes {
		method, path, _ := strings.Cut(route.pattern, " ")
		mux.HandleFunc(method+" "+Prefix+path, func(w http.ResponseWriter, r *http.Request) { p.serve(route, w, r) })
		methods[path] = append(methods[path], method)
	}
	for path, allowed := range methods {
		mux.HandleFunc(Prefix+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			fail(w, http.StatusMethodNotAllowed, fmt.Errorf("this path takes another method; use %s", strings.Join(allowed, " or ")))
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		fail(w, http.StatusNotFound, errors.New("there is no such call; "+Prefix+"/openapi.yaml lists them, and a slash in a name is written %2F"))
	})
	return mux
}

func (p *Port) serve(route route, w http.ResponseWriter, r *http.Request) {
	c := &call{Gateway: p.gateway.Load(), port: p, w: w, r: r, who: r.Context().Value(callerKey{}).(caller)}
	reads := strings.HasPrefix(route.pattern, http.MethodGet) || route.pattern == signIn
	allowance := p.limits.calls
	if route.polled {
		allowance = p.limits.polls
	}
	switch {
	case !c.who.relayed && !allowance.admit(w, r):
		return
	case c.who.byLink && route.pattern != signIn:
		fail(w, http.StatusUnauthorized, errors.New("a link's token is only for signing in; exchange it at POST "+Prefix+"/signin"))
		return
	case !reads && c.who.Access != config.Operator:
		fail(w, http.StatusForbidden, fmt.Errorf("the token %s may only read; use an operator's", c.who.Name))
		return
	case c.Gateway == nil:
		fail(w, http.StatusServiceUnavailable, errors.New("this process has no gateway, or it is starting or stopping; ask one that is ready"))
		return
	}
	if err := route.checkQuery(r.URL.RawQuery); err != nil {
		fail(w, http.StatusBadRequest, err)
		return
	}
	ctx, wait := r.Context(), cmp.Or(route.wait, callWait)
	if !reads {
		ctx = context.WithoutCancel(ctx) // a caller that hangs up must not leave a change half made
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	c.ctx = ctx
	c.allowWriting(wait)
	if err := route.handle(c); err != nil {
		fail(w, statusOf(err), err)
	}
}

func (c *call) allowWriting(after time.Duration) {
	_ = http.NewResponseController(c.w).SetWriteDeadline(time.Now().Add(after + writeWait)) // a relayed call has none
}

func statusOf(err error) int {
	_, mistaken := errors.AsType[audit.Mistake](err)
	switch refusal, refused := errors.AsType[operate.Refusal](err); {
	case refused:
		return []int{operate.Invalid: http.StatusBadRequest, operate.Unknown: http.StatusNotFound, operate.Conflict: http.StatusConflict}[refusal.Kind]
	case mistaken || errors.Is(err, admission.ErrBadChange):
		return http.StatusBadRequest
	}
	return http.StatusServiceUnavailable
}

func view[Result any](look func(*call) (Result, error)) handler {
	return func(c *call) error {
		result, err := look(c)
		if err == nil {
			reply(c.w, http.StatusOK, result)
		}
		return err
	}
}

func change[Body, Result any](apply func(*call, Body) (Result, error)) handler {
	return view(func(c *call) (result Result, err error) {
		var body Body
		c.by.Operator = c.who.Name
		if c.by.Reason, err = readBody(c.r, &body); err != nil {
			return result, err
		}
		if err := c.by.Check(); err != nil {
			return result, err
		}
		if result, err = apply(c, body); err == nil {
			c.port.Logger.Info("an operator has made a change", "operator", c.by.Operator, "method", c.r.Method, "path", c.r.URL.Path, "reason", c.by.Reason)
		}
		return result, err
	})
}

func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller has gone
}

type failure struct {
	Error string `json:"error"`
}

func fail(w http.ResponseWriter, status int, err error) { reply(w, status, failure{err.Error()}) }
