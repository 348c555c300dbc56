package drill

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"fixvenue/internal/sandbox"
)

// Scenario is a fault, what members may see of it, and how long it may take.
type Scenario struct {
	Name    string
	Event   string
	Members Promise
	Timed   Timed
	Target  time.Duration // zero if there is none

	nodes         func() []*sandbox.Node // by default two gateways and two engines
	shards        int
	snapshotEvery int
	long          bool // it lasts for Drill.For, and runs only if it is named
	heartbeat     time.Duration
	shared        bool // the log has more than the traders' orders
	steps         []step
}

// Promise is what members may see of a fault.
type Promise string

// The promises. Under each of them, every request is answered once.
const (
	Nothing   Promise = "no disconnect, reject, gap or duplicate"
	Moved     Promise = "a disconnect, then a logon elsewhere with the same sequence numbers"
	LoggedOut Promise = "a Logout with a reason, then the same sequence numbers elsewhere"
	Delay     Promise = "delay; nothing lost or doubled"
	Isolated  Promise = "delay on that shard alone; logons work"
)

// Timed is what a scenario measures.
type Timed string

// The measures.
const (
	Silence   Timed = "longest silence"
	Elsewhere Timed = "to log on elsewhere"
	Ready     Timed = "from start to ready"
	Unharmed  Timed = "longest silence on the other shard"
)

// Stage is what a drill runs on.
type Stage string

// The stages.
const (
	Cluster  Stage = "disposable cluster"
	Embedded Stage = "embedded"
	Live     Stage = "live venue"
)

const (
	rotationTarget = 50 * time.Millisecond
	failoverTarget = 250 * time.Millisecond
	logonTarget    = 5 * time.Second
	startTarget    = 5 * time.Second
)

var rotation = Scenario{
	Name: "rotation", Event: "Rotation, there and back", Members: Nothing, Timed: Silence, Target: rotationTarget,
	steps: []step{rotate, trade, rotate},
}

var scenarios = map[Stage][]Scenario{
	Cluster: {
		rotation,
		{
			Name: "engine-restart", Event: "Each engine restarted in turn by SIGTERM", Members: Nothing, Timed: Silence, Target: rotationTarget,
			steps: []step{restartActive, trade, restartActive},
		}, {
			Name: "gateway-restart", Event: "Each gateway restarted in turn by SIGTERM", Members: LoggedOut, Timed: Elsewhere, Target: logonTarget,
			steps: []step{terminate(named("gw1")), trade, revive, trade, terminate(named("gw2")), trade, revive},
		}, {
			Name: "engine-kill", Event: "Active engine killed", Members: Nothing, Timed: Silence, Target: failoverTarget,
			steps: []step{kill(active), trade, revive},
		}, {
			Name: "engine-pause", Event: "Active engine paused, and later resumed", Members: Nothing, Timed: Silence, Target: failoverTarget,
			steps: []step{pauseWhile(active, trade, outlastLease)},
		}, {
			Name: "cut-kafka", Event: "Network cut between the active engine and Kafka", Members: Nothing, Timed: Silence, Target: failoverTarget,
			nodes: detouredPairs, steps: []step{activate(detoured), cutWhile(kafka, trade, outlastLease)},
		}, {
			Name: "cut-etcd", Event: "Network cut between the active engine and etcd", Members: Nothing, Timed: Silence, Target: failoverTarget,
			nodes: detouredPairs, steps: []step{activate(detoured), cutWhile(etcd, trade, outlastLease)},
		}, {
			Name: "gateway-kill", Event: "Gateway killed", Members: Moved, Timed: Elsewhere, Target: logonTarget,
			shards: 2, steps: []step{kill(named("gw2")), trade, revive},
		}, {
			Name: "gateway-pause", Event: "Gateway paused, and later resumed", Members: Moved, Timed: Elsewhere, Target: logonTarget,
			heartbeat: time.Second, steps: []step{pauseWhile(named("gw2"), trade)},
		}, {
			Name: "broker-kill", Event: "One Kafka broker of three killed, the leader of the commands", Members: Delay, Timed: Silence,
			steps: []step{killLeader(kafka), trade, restore(kafka)},
		}, {
			Name: "etcd-kill", Event: "One etcd member of three killed, the leader", Members: Delay, Timed: Silence,
			steps: []step{killLeader(etcd), trade, rotateWhenAble, restore(etcd)},
		}, {
			Name: "kafka-outage", Event: "All of Kafka down, then back", Members: Delay, Timed: Silence,
			steps: []step{killAll(kafka), outlastLease, restore(kafka)},
		}, {
			Name: "etcd-outage", Event: "All of etcd down, then back", Members: Delay, Timed: Silence,
			steps: []step{killAll(etcd), trade, outlastLease, restore(etcd)},
		}, {
			Name: "engine-outage", Event: "Every engine down, then back", Members: Delay, Timed: Silence,
			steps: []step{kill(named("a", "b")), outlastLease, revive},
		}, {
			Name: "dead-shard", Event: "Both engines of one shard of two down, then back", Members: Isolated, Timed: Unharmed,
			nodes: pairPerShard, shards: 2, steps: []step{kill(named("c", "d")), tradeAroundDeadShard, revive},
		}, {
			Name: "cold-start", Event: "Cold start of every node, with a deep book and a long history", Members: Delay, Timed: Ready, Target: startTarget,
			shared: true, steps: []step{writeHistory, kill(everyNode), revive},
		}, {
			Name: Soak, Event: "Random faults in turn, for a long time; runs only if named", Members: Delay, Timed: Silence,
			nodes: detouredPairs, shards: 2, snapshotEvery: 20_000, heartbeat: 3 * time.Second, long: true, steps: []step{soak},
		},
	},
	Embedded: {
		rotation,
		{
			Name: "kill", Event: "`up` killed, then started again", Members: Delay, Timed: Ready, Target: startTarget,
			shards: 2, steps: []step{kill(everyNode), revive},
		}, {
			Name: "restart", Event: "`up` stopped by SIGTERM, then started again", Members: Delay, Timed: Ready, Target: startTarget,
			steps: []step{terminate(everyNode), revive},
		},
	},
	Live: {
		rotation,
		{Name: "watch", Event: "Whatever the operator does meanwhile", Members: Delay, Timed: Silence, steps: []step{watch}},
	},
}

// Scenarios returns the named scenarios of a stage. With no names it returns all but the soak, or for a live venue the rotation.
func (s Stage) Scenarios(names ...string) ([]Scenario, error) {
	all := s.All()
	if len(names) == 0 && s == Live {
		return all[:1], nil
	}
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(all), func(sc Scenario) bool { return sc.long }), nil
	}
	var chosen []Scenario
	for _, name := range names {
		i := slices.IndexFunc(all, func(sc Scenario) bool { return sc.Name == name })
		if i < 0 {
			var known []string
			for _, sc := range all {
				known = append(known, sc.Name)
			}
			return nil, fmt.Errorf("there is no scenario %q (%s); use %s", name, s, strings.Join(known, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

// All returns every scenario of a stage.
func (s Stage) All() []Scenario { return scenarios[s] }

// detoured is the engine whose network can be cut.
const detoured = "b"

func detouredPairs() []*sandbox.Node {
	nodes := sandbox.Pairs()
	for _, n := range nodes {
		n.Detoured = n.Name == detoured
	}
	return nodes
}

func pairPerShard() []*sandbox.Node {
	nodes := append(sandbox.Pairs(), &sandbox.Node{Name: "c", Kind: sandbox.Engine}, &sandbox.Node{Name: "d", Kind: sandbox.Engine})
	for i, n := range nodes[2:] {
		n.Flags = []string{"--shard", fmt.Sprint(i / 2)}
	}
	return nodes
}
