package drill

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"fixvenue/internal/control"
	"fixvenue/internal/sandbox"
)

// choice picks some of the disposable venue's nodes.
type choice func(context.Context, *run) ([]*sandbox.Node, error)

func everyNode(_ context.Context, r *run) ([]*sandbox.Node, error) { return r.cluster.Nodes, nil }

func named(names ...string) choice {
	return func(_ context.Context, r *run) (nodes []*sandbox.Node, _ error) {
		for _, name := range names {
			nodes = append(nodes, r.cluster.Node(name))
		}
		return nodes, nil
	}
}

func active(ctx context.Context, r *run) ([]*sandbox.Node, error) {
	if err := look(ctx, r); err != nil {
		return nil, err
	}
	engine, _ := control.ActiveOf(r.status.Engines) // a venue without one has a problem
	return named(engine.Node)(ctx, r)
}

// harm does something to each chosen node, after noting it as a fault.
func harm(which choice, how string, act func(context.Context, *sandbox.Node) error) step {
	return func(ctx context.Context, r *run) error {
		nodes, err := which(ctx, r)
		for _, n := range nodes {
			r.strike(n.FIX, "%s to %s", how, title(n))
			err = errors.Join(err, act(ctx, n))
		}
		return err
	}
}

func title(n *sandbox.Node) string {
	if n.Kind == sandbox.Up {
		return "the venue"
	}
	return fmt.Sprintf("%s %s", n.Kind, n.Name)
}

func kill(which choice) step {
	return harm(which, "SIGKILL", func(_ context.Context, n *sandbox.Node) error { return n.Kill() })
}

func terminate(which choice) step {
	return harm(which, "SIGTERM", func(ctx context.Context, n *sandbox.Node) error { return n.Terminate(ctx) })
}

func restartActive(ctx context.Context, r *run) error { return do(ctx, r, terminate(active), revive) }

func pauseWhile(which choice, meanwhile ...step) step {
	return func(ctx context.Context, r *run) error {
		var paused *sandbox.Node
		pause := harm(which, "SIGSTOP", func(_ context.Context, n *sandbox.Node) error {
			paused = n
			return n.Signal(syscall.SIGSTOP)
		})
		if err := do(ctx, r, append([]step{pause}, meanwhile...)...); err != nil {
			return err
		}
		r.note("SIGCONT to %s", title(paused))
		return paused.Signal(syscall.SIGCONT)
	}
}

// revive starts whichever nodes are down.
func revive(ctx context.Context, r *run) error {
	r.note("starting what was stopped")
	start := time.Now()
	if err := r.cluster.Revive(ctx); err != nil {
		return err
	}
	r.ready = time.Since(start)
	r.note("ready, after %s", r.ready.Round(time.Millisecond))
	return nil
}
