package control

import (
	"cmp"
	"context"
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
