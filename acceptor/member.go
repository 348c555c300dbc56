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
	"fixvenue/session"
	"fixvenue/spec/fix"
)

// member is one configured session, with a QuickFIX/Go acceptor of its own behind the venue's one port.
type member struct {
	config.Session
	acceptor *Acceptor
	limits   *admission.Member
	id       quickfix.SessionID
	engine   *quickfix.Acceptor
	door     door
	turn     chan struct{} // held by the one connection that the session may have
	links    int           // made so far; under turn

	// QuickFIX/Go goes on calling back about a connection after it has closed it. So the hooks stay with the
	// current link until they see the first message of the next.
	current, next atomic.Pointer[link]

	checking sync.Mutex
	password config.Password
}

var errStopping = errors.New("the venue is shutting down")

// qualifiers keeps gateways in one process apart, since QuickFIX/Go's registry of sessions is global.
var qualifiers atomic.Int64

func newMember(a *Acceptor, terms config.Session) (*member, error) {
	m := &member{
		Session:  terms,
		acceptor: a,
		door:     door{conns: make(chan net.Conn), closed: make(chan struct{})},
		turn:     make(chan struct{}, 1),
		password: terms.Password,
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
	line, err := m.line(stop, sock, logon.msg.Logon.Reset)
	if err != nil {
		<-m.turn
		return nil, err
	}
	m.links++
	l := newLink(ctx, m, sock, line, logon)
	m.next.Store(l)
	return l, nil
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
