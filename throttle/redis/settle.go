package redis

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	goredis "github.com/redis/go-redis/v9"
)

// claim is what a gateway tells Redis about a firm.
type claim struct {
	terms
	owed, lease float64 // requests passed on credit, and asked for
	passed      float64 // since the last claim, on credit or lease
	atMost      float64 // the most room that the firm can have, as far as this gateway knows
}

// balance is what Redis answers.
type balance struct {
	room float64 // below zero while leases wait their turn, or credit is being repaid
	pace float64 // across all gateways, as a part of the rate
}

//go:embed settle.lua
var settleSource string

var settleScript = goredis.NewScript(settleSource)

// settle makes each budget's claim. Once a batch has failed, the rest are not kept waiting for time-outs of their own.
func (c *Client) settle(ctx context.Context, due []*Budget) (err error) {
	if len(due) == 0 {
		// Unlike PING, this fails where a real claim would: on a replica, or for a user who may not run scripts.
		probe := claim{terms: terms{rate: 1, size: 1, paceSeconds: 1}}
		_, err = c.exchange(ctx, []string{c.options.KeyPrefix + "probe"}, []claim{probe})
	}
	for batch := range slices.Chunk(due, maxBatch) {
		keys, claims := make([]string, len(batch)), make([]claim, len(batch))
		for i, b := range batch {
			keys[i], claims[i] = b.key, b.claim()
		}
		var balances []balance
		if err == nil {
			balances, err = c.exchange(ctx, keys, claims)
		}
		for i, b := range batch {
			if err == nil {
				b.settled(claims[i], balances[i])
			} else {
				b.unsettled()
			}
		}
	}
	return err
}

func (c *Client) exchange(ctx context.Context, keys []string, claims []claim) ([]balance, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var args []any
	for _, k := range claims {
		args = append(args, k.rate, k.size, k.paceSeconds, k.atMost, k.owed+k.lease, k.passed)
	}
	numbers, err := settleScript.Run(ctx, c.redis, keys, args...).Float64Slice()
	if err != nil {
		return nil, err
	}
	if len(numbers) != 2*len(keys) {
		return nil, fmt.Errorf("the script gave %d numbers for %d firms", len(numbers), len(keys))
	}
	balances := make([]balance, len(keys))
	for i := range balances {
		balances[i] = balance{room: numbers[2*i], pace: numbers[2*i+1]}
	}
	return balances, nil
}
