package services

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/internal/child"
)

// Members is the processes of one cluster, numbered from zero.
type Members struct {
	commands []child.Command
	ready    func(ctx context.Context, i int) error
	ports    child.Ports
	// Detour carries the connections of the clients that are configured to take it.
	Detour Detour

	mu      sync.Mutex
	running map[int]*child.Process
}

const startTimeout = 2 * time.Minute

// All returns the number of every member.
func (m *Members) All() []int {
	all := make([]int, len(m.commands))
	for i := range all {
		all[i] = i
	}
	return all
}

// Kill ends members with SIGKILL, and returns once they are gone. Their data stays.
func (m *Members) Kill(which ...int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var killing sync.WaitGroup
	for _, i := range which {
		if p, ok := m.running[i]; ok {
			killing.Go(func() { _ = p.Kill() }) // it is gone either way
			delete(m.running, i)
		}
	}
	killing.Wait()
}

// Stop kills every member, for good.
func (m *Members) Stop() {
	m.Kill(m.All()...)
	m.Detour.close()
	_ = m.ports.Release()
}

// Revive starts the members that are not running, on their own ports and data, and returns once they serve clients.
// It gives up as soon as any of them exits, since the others may be waiting for it.
func (m *Members) Revive(ctx context.Context) error {
	started, err := m.launch()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	waiting, ctx := errgroup.WithContext(ctx)
	for i, p := range started {
		waiting.Go(func() error { return p.Await(ctx, func(ctx context.Context) error { return m.ready(ctx, i) }) })
	}
	return waiting.Wait()
}

func (m *Members) launch() (map[int]*child.Process, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.running == nil {
		m.running = map[int]*child.Process{}
	}
	started := map[int]*child.Process{}
	for i, command := range m.commands {
		if m.running[i] != nil {
			continue
		}
		p, err := command.Start()
		if err != nil {
			return nil, err
		}
		m.running[i], started[i] = p, p
	}
	return started, nil
}
