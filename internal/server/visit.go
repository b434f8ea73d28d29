package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/ssh"
)

// grace is how long a client has to take its last lines and hang up, once its visit has ended.
const grace = 3 * time.Second

var (
	errDone    = errors.New("done")
	errDropped = errors.New("the client hung up")
)

// A visit is one connection, which may hold one session.
type visit struct {
	net.Conn
	log *slog.Logger
	// hideCode takes the join code out of text for the log.
	hideCode func(string) string
	// ctx carries all the visit's work, and end cancels that with a reason.
	ctx context.Context
	end context.CancelCauseFunc
	// handshake ends the visit unless its session starts in time.
	handshake *time.Timer
	// resized holds the latest change of the window that has not been acted on.
	resized chan ssh.Window

	// refusal is why the latest login failed, and told whether the client has heard why. Both belong to the handshake's goroutine.
	refusal error
	told    bool
	// opened and started say how far the session has come.
	opened, started atomic.Bool
	// deniedPty is whether the visitor asked for a terminal that their key may not have.
	deniedPty atomic.Bool
	// hosting is held while the session runs.
	hosting sync.Mutex
}

type visitKey struct{}

func visitOf(ctx ssh.Context) *visit { return ctx.Value(visitKey{}).(*visit) }

func (s *Server) newVisit(ctx context.Context, conn net.Conn, log *slog.Logger) *visit {
	handshake := s.config.Limits.Handshake
	v := &visit{Conn: conn, log: log, hideCode: s.hideCode, resized: make(chan ssh.Window, 1)}
	v.ctx, v.end = context.WithCancelCause(ctx)
	v.handshake = v.endAfter(handshake, fmt.Errorf("no session was started within %v", handshake))
	context.AfterFunc(v.ctx, v.hangUp)
	return v
}

func (v *visit) endAfter(d time.Duration, why error) *time.Timer {
	return time.AfterFunc(d, func() { v.end(why) })
}

// hangUp closes the connection, which also frees whatever is blocked on a client that has stopped reading.
func (v *visit) hangUp() {
	conn, wait := v.Conn, time.Duration(0)
	if v.started.Load() {
		wait = grace
	}
	time.AfterFunc(wait, func() { _ = conn.Close() })
}

// finish cancels the work of a connection that has closed, waits for its session, and returns why it ended.
func (v *visit) finish() error {
	v.handshake.Stop()
	if v.refusal != nil && !v.opened.Load() {
		v.end(v.refusal)
	}
	v.end(errDropped)
	v.hosting.Lock()
	defer v.hosting.Unlock()
	return context.Cause(v.ctx)
}
