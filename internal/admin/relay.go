package admin

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"fixvenue/config"
	"fixvenue/internal/control"
	"fixvenue/internal/coord"
)

// relayed is a call of the API that comes through etcd. Whoever can write there can already rotate engines and fence
// sessions, so it counts as an operator's, under the name that it gives.
type relayed struct {
	Method, Path string
	Body         []byte
	Operator     string
}

// answer is a response, whichever way the call went.
type answer struct {
	Status int
	Body   []byte
}

const relayInbox = "api"

// Relay answers the calls that tools make through etcd, until ctx ends.
func (p *Port) Relay(ctx context.Context, cluster *coord.Cluster, node coord.Node) {
	coord.Answer(ctx, cluster, node.Inbox(relayInbox), func(ctx context.Context, call relayed) answer {
		w := &recorder{answer: answer{Status: http.StatusOK}}
		r, err := http.NewRequestWithContext(ctx, call.Method, Prefix+call.Path, bytes.NewReader(call.Body))
		if err != nil || r.URL.Query().Has("format") {
			fail(w, http.StatusBadRequest, errors.New("the call cannot go through etcd; make it over HTTP"))
			return w.answer
		}
		p.api.ServeHTTP(w, caller{Token: config.Token{Name: call.Operator, Access: config.Operator}, relayed: true}.making(r))
		return w.answer
	})
}

type recorder struct{ answer }

func (*recorder) Header() http.Header      { return http.Header{} }
func (r *recorder) WriteHeader(status int) { r.Status = status }

func (r *recorder) Write(text []byte) (int, error) {
	r.Body = append(r.Body, text...)
	return len(text), nil
}

// ThroughEtcd returns a client that needs no token and no address.
func ThroughEtcd(cluster *coord.Cluster, operator string) Client {
	return func(ctx context.Context, method, path string, body []byte) (answer, error) {
		node, err := control.AnyGateway(ctx, cluster)
		if err != nil {
			return answer{}, err
		}
		node = node.Inbox(relayInbox)
		answers, err := coord.Ask[answer](ctx, cluster, []coord.Node{node}, relayed{method, path, body, operator}, callWait+control.GlanceWait)
		if err == nil && len(answers) == 0 {
			err = errors.New("gateway " + node.Name + " did not answer, so a change may or may not have been made; check, and try again")
		}
		return answers[node.ID], err
	}
}
