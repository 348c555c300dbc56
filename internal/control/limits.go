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

// ChangeLimit has a gateway journal a change, and returns once it is durable. Making it twice does no harm.
func ChangeLimit(ctx context.Context, cluster *coord.Cluster, change admission.Change) error {
	nodes, err := Gateways(ctx, cluster)
	if err != nil {
		return err
	}
	for _, node := range nodes {
		answers, err := coord.Ask[gatewayAnswer](ctx, cluster, []coord.Node{node}, gatewayQuestion{Change: &change}, answerWait)
		switch answer, ok := answers[node.ID]; {
		case answer.Error != "":
			return errors.New(answer.Error)
		case ok || err != nil:
			return err
		}
	}
	return errNoGateway
}

func answerForLimits(ctx context.Context, guard *admission.Guard, q gatewayQuestion, answer *gatewayAnswer) {
	if q.Limits > 0 {
		states := guard.States()
		answer.Limits = states[min(len(states), (q.Limits-1)*limitsPage):min(len(states), q.Limits*limitsPage)]
	}
	if q.Change != nil {
		ctx, cancel := context.WithTimeout(ctx, engineWait)
		defer cancel()
		if err := guard.Change(ctx, *q.Change); err != nil {
			answer.Error = err.Error()
		}
	}
}
