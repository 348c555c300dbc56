package admin_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"fixvenue/config"
	"fixvenue/internal/admin"
	"fixvenue/internal/fixtest"
	"fixvenue/internal/venue"
)

var contract = sync.OnceValues(func() (*openapi3.T, error) { return openapi3.NewLoader().LoadFromData(admin.OpenAPI) })

// rig is a whole venue. It holds each answer of the API to openapi.yaml.
type rig struct {
	testing.TB
	*fixtest.Venue
	url       string
	router    *http.ServeMux  // of the contract's calls
	succeeded map[string]bool // the calls that have been answered with 200
}

const (
	token = "the desk's own token"
	file  = `
shards: 2
instruments: [{symbol: AAPL, tick: 0.01, lot: 1}, {symbol: EUR/USD, tick: 0.0001, lot: 1, shard: 1}]
sessions:
  - {comp_id: ALICE, version: FIX.4.4, firm: ACME}
  - {comp_id: BOB, version: FIX.4.4}
`
)

func start(t testing.TB) *rig {
	t.Helper()
	r := &rig{TB: t, Venue: fixtest.New(t, file), router: http.NewServeMux(), succeeded: map[string]bool{}}
	r.Config.Admin.Tokens = []config.Token{{Name: "desk", Access: config.Operator, Secret: token}}
	r.Run = func(stop context.Context, cfg *config.Venue, logger *slog.Logger, ready func(string)) error {
		return (&venue.Venue{Config: cfg, Logger: logger, Name: "gw", Ready: func(fixAddress, adminAddress string) {
			r.url = admin.URL(cfg.Admin, adminAddress)
			ready(fixAddress)
		}}).Run(stop)
	}
	for pattern := range documented(t) {
		r.router.Handle(strings.Replace(pattern, "{name}", "{name...}", 1), http.NotFoundHandler())
	}
	r.Start()
	return r
}

// Log settles which of the two is meant.
func (r *rig) Log(args ...any) { r.TB.Log(args...) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func documented(t testing.TB) map[string]*routers.Route {
	t.Helper()
	doc, err := contract()
	check(t, err)
	calls := map[string]*routers.Route{}
	for path, item := range doc.Paths.Map() {
		for method, operation := range item.Operations() {
			calls[method+" "+path] = &routers.Route{Spec: doc, Path: path, PathItem: item, Method: method, Operation: operation}
		}
	}
	return calls
}

// send makes a call such as `POST /rotate {"shard": 1}`, and waits out a 429.
func (r *rig) send(call string) (*http.Response, string) {
	r.Helper()
	parts := append(strings.SplitN(call, " ", 3), "")
	request, err := http.NewRequestWithContext(r.Context(), parts[0], r.url+admin.Prefix+parts[1], strings.NewReader(parts[2]))
	check(r, err)
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	check(r, err)
	defer func() { check(r, response.Body.Close()) }()
	body, err := io.ReadAll(response.Body)
	check(r, err)
	if response.StatusCode == http.StatusTooManyRequests {
		time.Sleep(50 * time.Millisecond)
		return r.send(call)
	}
	return response, string(body)
}

// call makes a call, and checks against the contract its answer and, if that is 200, its body.
func (r *rig) call(call string) (int, string) {
	r.Helper()
	response, body := r.send(call) //nolint:bodyclose // send has
	request := response.Request
	_, pattern := r.router.Handler(&http.Request{Method: request.Method, URL: &url.URL{
		Path: strings.TrimPrefix(request.URL.Path, admin.Prefix), RawPath: strings.TrimPrefix(request.URL.RawPath, admin.Prefix),
	}})
	pattern = strings.Replace(pattern, "...", "", 1)
	input := &openapi3filter.RequestValidationInput{Request: request, Route: documented(r)[pattern], Options: &openapi3filter.Options{}}
	err := openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: response.StatusCode, Header: response.Header, Body: io.NopCloser(strings.NewReader(body)),
	})
	if takes := input.Route.Operation.RequestBody; err == nil && response.StatusCode == http.StatusOK && takes != nil && request.ContentLength > 0 {
		request.Body, _ = request.GetBody()
		err = openapi3filter.ValidateRequestBody(r.Context(), input, takes.Value)
	}
	if err != nil {
		r.Errorf("%s departs from openapi.yaml: %v", call, err)
	}
	r.succeeded[pattern] = r.succeeded[pattern] || response.StatusCode == http.StatusOK
	return response.StatusCode, body
}

func (r *rig) expect(call string, status int, phrases ...string) string {
	r.Helper()
	got, body := r.call(call)
	for _, phrase := range append(phrases, "") {
		if got != status || !strings.Contains(body, phrase) {
			r.Fatalf("%.200s: %d %.2000s\nwant %d %s", call, got, body, status, phrase)
		}
	}
	return body
}

// await is expect for what may be a second old.
func (r *rig) await(call, phrase string) {
	r.Helper()
	fixtest.Eventually(r, call+" to have "+phrase, func() bool {
		_, body := r.call(call)
		return strings.Contains(body, phrase)
	})
}

func (r *rig) logOn(compID, fields string) *fixtest.Member {
	r.Helper()
	m := r.Member(compID)
	m.LogOn("141=Y " + fields)
	return m
}

func (r *rig) expectRefused(compID, fields, why string) {
	r.Helper()
	m := r.Member(compID)
	m.Send("35=A 141=Y " + fields)
	m.Expect(`35=5 58~"` + why + `"`)
	m.ExpectClose()
}

// expectDismissed makes a call, which must answer only once it has logged a member out.
func (r *rig) expectDismissed(m *fixtest.Member, call, why string) {
	r.Helper()
	var leaving sync.WaitGroup
	defer leaving.Wait()
	leaving.Go(func() {
		m.Expect(`35=5 58~"` + why + `"`)
		m.Send("35=5")
		m.ExpectClose()
	})
	r.expect(call, 200)
	if _, body := r.call("GET /status"); strings.Contains(body, `"`+m.CompID+`"`) {
		r.Errorf("%s is still logged on after %s", m.CompID, call)
	}
}
