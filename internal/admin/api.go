package admin

import (
	"context"
	_ "embed"
	"time"

	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/control"
	"fixvenue/internal/operate"
)

// OpenAPI describes the routes.
//
//go:embed openapi.yaml
var OpenAPI []byte

const (
	// Prefix starts every path of the API.
	Prefix = "/api/v1"
	signIn = "POST /signin"

	rotateWait = 5 * time.Minute // for many shards in turn
)

// route is one call of the API. Any that is not a GET needs an operator, but for signing in.
type route struct {
	pattern string
	handle  handler
	query   string // the parameters that it takes, with spaces between
	polled  bool
	wait    time.Duration // by default callWait
}

// NewState is the body of a call that halts or resumes.
type NewState struct {
	State operate.State `json:"state"`
}

// Terms is the body of a call that adds or changes an instrument.
type Terms struct {
	Terms config.Keys `json:"terms"`
}

var routes = []route{
	{pattern: "GET /status", query: "verify", polled: true, handle: view(func(c *call) (*control.Status, error) {
		verify, err := c.flag("verify")
		if err != nil {
			return nil, err
		}
		return c.Status(c.ctx, verify)
	})},
	{pattern: "POST /rotate", wait: rotateWait, handle: change(func(c *call, r operate.Rotation) (operate.Done, error) { return c.Rotate(c.ctx, r, c.by) })},
	{pattern: "GET /cutovers", polled: true, handle: view(func(c *call) ([]operate.Cutover, error) { return c.Cutovers(c.ctx) })},
	{pattern: "GET /alerts", polled: true, handle: view(func(c *call) ([]operate.Alert, error) { return c.Alerts(c.ctx), nil })},
	{pattern: "GET /stats", query: "since", polled: true, handle: view(func(c *call) ([]operate.Second, error) {
		since, err := c.time("since")
		if err != nil {
			return nil, err
		}
		return c.Stats(c.ctx, since)
	})},

	{pattern: "GET /sessions", polled: true, handle: view(func(c *call) ([]operate.Session, error) { return c.Sessions(c.ctx) })},
	{pattern: "POST /sessions", handle: change(func(c *call, s operate.SessionChange) (operate.Done, error) { return c.AddSession(c.ctx, s, c.by) })},
	{pattern: "PATCH /sessions/{comp_id}", handle: changeTo("comp_id", (*operate.Panel).ChangeSession)},
	{pattern: "DELETE /sessions/{comp_id}", query: "reason", handle: act("comp_id", (*operate.Panel).RemoveSession)},
	{pattern: "POST /sessions/{comp_id}/disable", handle: act("comp_id", (*operate.Panel).Disable)},
	{pattern: "POST /sessions/{comp_id}/enable", handle: act("comp_id", (*operate.Panel).Enable)},
	{pattern: "POST /sessions/{comp_id}/logout", handle: act("comp_id", (*operate.Panel).LogOut)},
	{pattern: "POST /sessions/{comp_id}/numbers", handle: changeTo("comp_id", (*operate.Panel).SetNumbers)},
	{pattern: "POST /sessions/{comp_id}/kill", handle: onTarget((*operate.Panel).Kill)},
	{pattern: "POST /sessions/{comp_id}/release", handle: onTarget((*operate.Panel).Release)},
	{pattern: "POST /firms/{firm}/kill", handle: onTarget((*operate.Panel).Kill)},
	{pattern: "POST /firms/{firm}/release", handle: onTarget((*operate.Panel).Release)},

	{pattern: "GET /limits", handle: view(func(c *call) ([]admission.State, error) { return c.Guard.States(), nil })},
	{pattern: "PUT /limits/{name...}", query: "reason", handle: change(func(c *call, v admission.Value) ([]admission.State, error) { return c.setLimit(&v) })},
	{pattern: "DELETE /limits/{name...}", query: "reason", handle: change(func(c *call, _ struct{}) ([]admission.State, error) { return c.setLimit(nil) })},

	{pattern: "GET /market", polled: true, handle: view(func(c *call) (operate.Market, error) { return c.Market(), nil })},
	{pattern: "POST /market/state", handle: change((*call).setState)},
	{pattern: "GET /instruments", polled: true, handle: view(func(c *call) ([]operate.Instrument, error) { return c.Market().Instruments, nil })},
	{pattern: "POST /instruments", handle: change(func(c *call, t Terms) (operate.Done, error) { return c.AddInstrument(c.ctx, t.Terms, c.by) })},
	{pattern: "PATCH /instruments/{symbol}", handle: change(func(c *call, t Terms) (operate.Done, error) {
		return c.ChangeInstrument(c.ctx, c.r.PathValue("symbol"), t.Terms, c.by)
	})},
	{pattern: "POST /instruments/{symbol}/state", handle: change((*call).setState)},
	{pattern: "GET /instruments/{symbol}/book", polled: true, handle: view(func(c *call) (operate.Book, error) { return c.Book(c.ctx, c.r.PathValue("symbol")) })},
	{pattern: "POST /trades/{trade_id}/bust", handle: act("trade_id", (*operate.Panel).Bust)},

	{pattern: "GET /messages", query: "session from to type id symbol text limit format partial", wait: searchWait, handle: searching((*call).messages)},
	{pattern: "GET /orders/{id}/timeline", query: "session format partial", wait: searchWait, handle: searching((*call).timeline)},

	{pattern: "GET /whoami", polled: true, handle: view((*call).whoAmI)},
	{pattern: signIn, handle: view((*call).signIn)},
	{pattern: "GET /openapi.yaml", handle: func(c *call) error {
		c.w.Header().Set("Content-Type", "application/yaml")
		_, _ = c.w.Write(OpenAPI) // the caller has gone
		return nil
	}},
}

// changeTo is a control of the thing that the path names.
func changeTo[Body any](name string, control func(*operate.Panel, context.Context, string, Body, operate.By) (operate.Done, error)) handler {
	return change(func(c *call, body Body) (operate.Done, error) {
		return control(c.Panel, c.ctx, c.r.PathValue(name), body, c.by)
	})
}

// act is changeTo for a control that takes only a reason.
func act(name string, control func(*operate.Panel, context.Context, string, operate.By) (operate.Done, error)) handler {
	return change(func(c *call, _ struct{}) (operate.Done, error) {
		return control(c.Panel, c.ctx, c.r.PathValue(name), c.by)
	})
}

func onTarget(control func(*operate.Panel, context.Context, operate.Target, operate.By) (operate.Done, error)) handler {
	return change(func(c *call, _ struct{}) (operate.Done, error) {
		return control(c.Panel, c.ctx, operate.Target{Session: c.r.PathValue("comp_id"), Firm: c.r.PathValue("firm")}, c.by)
	})
}

func (c *call) setState(body NewState) (operate.Done, error) {
	return c.SetState(c.ctx, c.r.PathValue("symbol"), body.State, c.by)
}

func (c *call) setLimit(value *admission.Value) ([]admission.State, error) {
	err := c.ChangeLimit(c.ctx, c.r.PathValue("name"), value, c.by)
	return c.Guard.States(), err
}
