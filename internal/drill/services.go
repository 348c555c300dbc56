package drill

import (
	"context"

	"fixvenue/internal/services"
	"fixvenue/sequencer"
)

// service is Kafka or etcd, under a disposable cluster.
type service struct {
	name string
	*services.Members
	leader func(context.Context) (int, error)
}

func kafka(r *run) service {
	k := r.services.Kafka
	return service{"Kafka", &k.Members, func(ctx context.Context) (int, error) {
		return k.Leader(ctx, r.venue.Kafka.TopicPrefix+"."+string(sequencer.Commands))
	}}
}

func etcd(r *run) service { return service{"etcd", &r.services.Etcd.Members, r.services.Etcd.Leader} }

func killLeader(of func(*run) service) step {
	return func(ctx context.Context, r *run) error {
		s := of(r)
		leader, err := s.leader(ctx)
		if err != nil {
			return err
		}
		r.strike("", "SIGKILL to member %d of %s, the leader", leader, s.name)
		s.Kill(leader)
		return nil
	}
}

func killAll(of func(*run) service) step {
	return func(_ context.Context, r *run) error {
		s := of(r)
		r.strike("", "SIGKILL to every member of %s", s.name)
		s.Kill(s.All()...)
		return nil
	}
}

func restore(of func(*run) service) step {
	return func(ctx context.Context, r *run) error {
		s := of(r)
		r.note("starting what was killed of %s", s.name)
		if err := s.Revive(ctx); err != nil {
			return err
		}
		r.note("%s is whole again", s.name)
		return nil
	}
}

func cutWhile(of func(*run) service, meanwhile ...step) step {
	return func(ctx context.Context, r *run) error {
		s := of(r)
		r.strike("", "cutting the active engine off from %s", s.name)
		s.Detour.Cut()
		defer s.Detour.Mend()
		if err := do(ctx, r, meanwhile...); err != nil {
			return err
		}
		r.note("mending the cut; what was sent meanwhile now arrives")
		return nil
	}
}
