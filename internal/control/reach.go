package control

import (
	"cmp"
	"context"
	"errors"

	"fixvenue/internal/coord"
)

var errNoGateway = errors.New("no gateway answers; check `fixvenue status`")

// Gateways returns the live ones.
func Gateways(ctx context.Context, cluster *coord.Cluster) ([]coord.Node, error) {
	nodes, err := cluster.Nodes(ctx)
	return only(nodes, func(n coord.Node) bool { return n.Kind == coord.Gateway }), err
}

// AnyGateway returns one that has just answered. Asking each in turn to act could have two of them do so.
func AnyGateway(ctx context.Context, cluster *coord.Cluster) (coord.Node, error) {
	nodes, err := Gateways(ctx, cluster)
	for _, node := range nodes {
		if answers, err := coord.Ask[gatewayAnswer](ctx, cluster, []coord.Node{node}, gatewayQuestion{}, engineWait); len(answers) > 0 || err != nil {
			return node, err
		}
	}
	return coord.Node{}, cmp.Or(err, errNoGateway)
}

// journal has a gateway journal a notice, and returns once it is durable.
func journal(ctx context.Context, cluster *coord.Cluster, notice string) error {
	node, err := AnyGateway(ctx, cluster)
	if err != nil {
		return err
	}
	answers, err := coord.Ask[gatewayAnswer](ctx, cluster, []coord.Node{node}, gatewayQuestion{Notice: notice}, answerWait)
	switch answer, ok := answers[node.ID]; {
	case answer.Error != "":
		return errors.New(answer.Error)
	case !ok:
		return cmp.Or(err, errNoGateway)
	}
	return nil
}
