// Package testcluster starts real Apache Kafka and real etcd for tests and drills, and fetches both by itself.
// Every listener is on 127.0.0.1. It signals only the processes that it started, and on Linux they die with it.
// It must run inside this repository, whose .cache directory keeps what it fetches and builds.
package testcluster

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// members is the processes of one cluster, numbered from zero.
type members struct {
	commands []command
	ready    func(ctx context.Context, i int) error

	mu      sync.Mutex
	running map[int]*process
}

const (
	startTimeout = 2 * time.Minute
	probeTimeout = 2 * time.Second
	probePause   = 50 * time.Millisecond
)

// Kill ends a member with SIGKILL, and returns once it is gone. Its data stays.
func (m *members) Kill(i int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p, ok := m.running[i]; ok {
		p.kill()
		delete(m.running, i)
	}
}

// Stop kills every member.
func (m *members) Stop() {
	for i := range m.commands {
		m.Kill(i)
	}
}

// Restart starts members again on the same ports and data, killing any that still run, and returns once they
// serve clients. That takes a quorum, so name together all those that it needs.
func (m *members) Restart(ctx context.Context, which ...int) error {
	started := map[int]*process{}
	for _, i := range which {
		p, err := m.launch(i)
		if err != nil {
			return err
		}
		started[i] = p
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for _, i := range which {
		if err := m.await(ctx, i, started); err != nil {
			return err
		}
	}
	return nil
}

func (m *members) startAll(ctx context.Context) error {
	m.running = map[int]*process{}
	all := make([]int, len(m.commands))
	for i := range all {
		all[i] = i
	}
	err := m.Restart(ctx, all...)
	if err != nil {
		m.Stop()
	}
	return err
}

func (m *members) launch(i int) (*process, error) {
	m.Kill(i)
	m.mu.Lock()
	defer m.mu.Unlock()
	p, err := m.commands[i].start()
	if err == nil {
		m.running[i] = p
	}
	return p, err
}

// await gives up as soon as any member exits, since the others may be waiting for it.
func (m *members) await(ctx context.Context, i int, started map[int]*process) error {
	for {
		probe, cancel := context.WithTimeout(ctx, probeTimeout)
		err := m.ready(probe, i)
		cancel()
		if err == nil {
			return nil
		}
		for _, p := range started {
			select {
			case <-p.exited:
				return p.failure(fmt.Errorf("exited while starting (%s)", p.state))
			default:
			}
		}
		select {
		case <-ctx.Done():
			return started[i].failure(fmt.Errorf("is not ready (%w): %w", ctx.Err(), err))
		case <-time.After(probePause):
		}
	}
}
