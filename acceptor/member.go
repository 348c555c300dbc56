package acceptor

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quickfixgo/quickfix"
	qfconfig "github.com/quickfixgo/quickfix/config"

	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/roster"
	"fixvenue/session"
	"fixvenue/spec/fix"
)

// member is one session, with a QuickFIX/Go acceptor of its own behind the venue's one port. When anything but its
// password changes, another takes its place.
type member struct {
	config.Session
	standing *roster.Member
	acceptor *Acceptor
	limits   *admission.Member // from its first logon on
	id       quickfix.SessionID
	engine   *quickfix.Acceptor // nil if it may not log on
	door     door
	turn     chan struct{} // held by the one connection that the session may have, and passed on to its successor
	links    int           // made so far; under turn

	// QuickFIX/Go goes on calling back about a connection after it has closed it. So the hooks stay with the
	// current link until they see the first message of the next.
	current, next atomic.Pointer[link]

	checking sync.Mutex
	given    config.Password                 // as the roster has it
	password atomic.Pointer[config.Password] // the same, or what has been found to match it

	tenure  context.Context //nolint:containedctx // it ends, with the reason, when the member is replaced
	retire  context.CancelCauseFunc
	serving sync.Mutex // held from a Logon's acceptance until its connection has ended
}

// Members are told these.
var (
	errStopping  = errors.New("the venue is shutting down")
	errDisabled  = errors.New("the venue's operator has disabled this session")
	errRemoved   = errors.New("the venue's operator has removed this session")
	errChanged   = errors.New("the venue's operator has changed this session's terms; log on again")
	errLoggedOut = errors.New("the venue's operator has logged this session out")
)

// qualifiers keeps gateways in one process apart, since QuickFIX/Go's registry of sessions is global.
var qualifiers atomic.Int64

func newMember(a *Acceptor, standing *roster.Member, turn chan struct{}) (*member, error) {
	terms := standing.Session
	m := &member{Session: terms, standing: standing, acceptor: a, door: door{conns: make(chan net.Conn), closed: make(chan struct{})}, turn: turn}
	m.given = terms.Password
	m.password.Store(&terms.Password)
	m.tenure, m.retire = context.WithCancelCause(context.Background())
	if standing.Disabled || standing.Problem != "" {
		return m, nil
	}
	own := quickfix.NewSessionSettings()
	for key, value := range map[string]string{
		qfconfig.BeginString:        terms.Version.BeginString(),
		qfconfig.DefaultApplVerID:   fix.FIX50SP2.String(),
		qfconfig.SenderCompID:       a.compID,
		qfconfig.TargetCompID:       terms.CompID,
		qfconfig.SessionQualifier:   strconv.FormatInt(qualifiers.Add(1), 10),
		qfconfig.SocketAcceptPort:   strconv.Itoa(doorAddress.Port),
		qfconfig.InChanCapacity:     strconv.Itoa(queueLength),
		qfconfig.MaxLatency:         strconv.Itoa(int(maxClockSkew.Seconds())),
		qfconfig.TimeStampPrecision: map[fix.Precision]string{fix.Seconds: "SECONDS", fix.Millis: "MILLIS", fix.Micros: "MICROS", fix.Nanos: "NANOS"}[terms.Timestamps],
		// The decoder has checked the whole message, and QuickFIX/Go sees only a digest of it.
		qfconfig.ValidateFieldsOutOfOrder: "N",
		qfconfig.ValidateFieldsHaveValues: "N",
	} {
		own.Set(key, value)
	}
	settings := quickfix.NewSettings()
	var err error
	if m.id, err = settings.AddSession(own); err != nil {
		return nil, err
	}
	if m.engine, err = quickfix.NewAcceptor(application{m}, store{m}, settings, eventLog{m}); err != nil {
		return nil, err
	}
	m.engine.SetNewListenerCallback(func(string, *tls.Config) (net.Listener, error) { return m.door, nil })
	return m, m.engine.Start()
}

// connect checks a Logon, and gives the session to its connection.
func (m *member) connect(ctx, stop context.Context, sock *socket, logon *input) (*link, error) {
	if err := m.checkLogon(stop, sock, &logon.msg); err != nil {
		return nil, err
	}
	select {
	case m.turn <- struct{}{}:
	case <-time.After(handOver):
		return nil, session.ErrLoggedOn
	}
	m.serving.Lock()
	if m.limits == nil {
		m.limits = m.acceptor.guard.Member(m.CompID)
	}
	var line *session.Line
	err := errChanged
	if m.tenure.Err() == nil && m.limits != nil {
		line, err = m.line(stop, sock, logon)
	}
	if err != nil {
		m.serving.Unlock()
		<-m.turn
		return nil, err
	}
	m.links++
	l := newLink(ctx, m, sock, line, logon)
	m.next.Store(l)
	return l, nil
}

// serve runs a link that connect has made, until it ends, stop does or the member is replaced.
func (m *member) serve(stop context.Context, l *link) {
	defer m.serving.Unlock()
	stay, leave := context.WithCancelCause(m.tenure)
	defer leave(nil)
	defer context.AfterFunc(stop, func() { leave(errStopping) })()
	l.run(stay)
}

// door is the listener through which checked connections reach QuickFIX/Go. It fails only when closed, because
// QuickFIX/Go stops listening for good at the first error.
type door struct {
	conns  chan net.Conn
	closed chan struct{}
}

// doorAddress has to be a *net.TCPAddr with the session's port.
var doorAddress = &net.TCPAddr{Port: 1}

func (d door) Accept() (net.Conn, error) {
	select {
	case conn := <-d.conns:
		return conn, nil
	case <-d.closed:
		return nil, net.ErrClosed
	}
}

func (d door) Close() error {
	close(d.closed)
	return nil
}

func (door) Addr() net.Addr { return doorAddress }
