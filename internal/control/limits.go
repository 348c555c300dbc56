package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"fixvenue/internal/admission"
	"fixvenue/internal/coord"
)

// GatewayLimits is one gateway's limits, and what they have done there.
type GatewayLimits struct {
	Node   string            `json:"node"`
	Limits []admission.State `json:"limits"`
}

// limitsPage keeps an answer well within what etcd takes.
const limitsPage = 2000

var errNoGateway = errors.New("no gateway answers; check `fixvenue status`")

// Gateways returns the live ones.
func Gateways(ctx context.Context, cluster *coord.Cluster) ([]coord.Node, error) {
	nodes, err := cluster.Nodes(ctx)
	return only(nodes, func(n coord.Node) bool { return n.Kind == coord.Gateway }), err
}

// Limits asks every gateway for its limits.
func Limits(ctx context.Context, cluster *coord.Cluster) ([]GatewayLimits, error) {
	nodes, err := Gateways(ctx, cluster)
	if err != nil {
		return nil, err
	}
	var all []GatewayLimits
	for _, node := range nodes {
		limits := GatewayLimits{Node: node.Name}
		for page := 1; len(limits.Limits) == (page-1)*limitsPage; page++ {
			answers, err := coord.Ask[gatewayAnswer](ctx, cluster, []coord.Node{node}, gatewayQuestion{Limits: page}, engineWait)
			answer, ok := answers[node.ID]
			if !ok {
				return nil, cmp.Or(err, fmt.Errorf("gateway %s does not answer; check `fixvenue status`", node.Name))
			}
			limits.Limits = append(limits.Limits, answer.Limits...)
		}
		all = append(all, limits)
	}
	if all == nil {
		return nil, errNoGateway
	}
	return all, nil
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
