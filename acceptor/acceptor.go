// Package acceptor is the venue's FIX port. QuickFIX/Go runs the session protocol; around it, the edge frames and
// checks what comes in, and the session package journals and gates what goes out. Its promise: nothing that one
// connection sends or fails to read can harm another session.
package acceptor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"runtime"
	"sync"
	"time"

	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/marketdata"
	"fixvenue/internal/roster"
	"fixvenue/internal/wake"
	"fixvenue/session"
)

// Acceptor serves every session on one port.
type Acceptor struct {
	compID   string
	port     config.FIX
	schedule *config.Schedule
	keeper   *session.Keeper
	guard    *admission.Guard
	desk     *marketdata.Desk
	logger   *slog.Logger
	roll     roll

	hashing chan struct{} // a slot for each password being hashed
	running sync.WaitGroup

	mu       sync.Mutex
	address  string
	listener net.Listener // nil while the port is closed
}

const (
	// maxStall is how long the journal may not answer before the port closes.
	maxStall  = 2 * time.Second
	lookEvery = 200 * time.Millisecond
)

// New prepares a QuickFIX/Go session for each member in the file. Each takes up to a second to start, so New should come early,
// and Close must follow it.
func New(cfg *config.Venue, logger *slog.Logger) (*Acceptor, error) {
	a := &Acceptor{
		compID:   cfg.CompID,
		port:     cfg.FIX,
		schedule: cfg.Schedule,
		address:  cfg.FIX.Listen,
		logger:   logger,
		roll:     roll{members: map[string]*member{}, leaving: map[string]chan struct{}{}},
		hashing:  make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2)),
	}
	if err := a.Enrol(roster.New(cfg).Members()); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// Serve opens the port, and calls listening with its address. When stop ends it logs every member out and returns.
// When ctx ends it drops them.
func (a *Acceptor) Serve(ctx, stop context.Context, keeper *session.Keeper, guard *admission.Guard, listening func(address string)) error {
	a.keeper, a.guard, a.desk = keeper, guard, marketdata.New(keeper)
	go a.desk.Run(ctx)
	if err := a.open(ctx, stop); err != nil {
		return fmt.Errorf("fix.listen: %w", err)
	}
	defer a.running.Wait()
	defer a.shut()
	listening(a.address)
	for wake.AtNext(stop, lookEvery) == nil {
		// A gateway that cannot journal a logon refuses TCP, so that a member's engine tries its next host.
		switch stalled := keeper.Stall() > maxStall; {
		case stalled && a.Listening():
			a.logger.Warn("the journal is not answering; the FIX port is closed until it does")
			a.shut()
		case !stalled && !a.Listening():
			if err := a.open(ctx, stop); err != nil {
				return fmt.Errorf("opening the FIX port again: %w", err)
			}
		}
	}
	return nil
}

// Listening reports whether the port is open.
func (a *Acceptor) Listening() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.listener != nil
}

// Address returns where the port is.
func (a *Acceptor) Address() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.address
}

func (a *Acceptor) open(ctx, stop context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", a.address)
	if err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.listener, a.address = listener, listener.Addr().String()
	a.running.Go(func() { a.accept(ctx, stop, listener) })
	return nil
}

func (a *Acceptor) shut() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.listener != nil {
		_ = a.listener.Close()
		a.listener = nil
	}
}

func (a *Acceptor) accept(ctx, stop context.Context, listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err == nil {
			a.running.Go(func() { a.serve(ctx, stop, conn) })
			continue
		}
		if errors.Is(err, net.ErrClosed) {
			return
		}
		a.logger.Warn("cannot accept a connection", "error", err)
		time.Sleep(lookEvery)
	}
}

// serve sees one connection through, from its first byte to its close.
func (a *Acceptor) serve(ctx, stop context.Context, conn net.Conn) {
	sock := newSocket(conn, a.port)
	from := sock.address().Addr()
	if !a.guard.Enter(from) {
		sock.abort()
		return
	}
	defer a.guard.Leave(from)
	defer sock.close()
	if l := a.admit(ctx, stop, sock); l != nil {
		l.member.serve(stop, l)
	}
}
