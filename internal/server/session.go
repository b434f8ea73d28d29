package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/ssh"
	"github.com/charmbracelet/wish"

	"regpath/internal/shell"
	"regpath/tui"
)

// The exit codes of a session.
const (
	exitFailure = 1
	exitUsage   = 2
)

// A session is a visitor's command being carried out.
type session struct {
	ssh.Session
	server *Server
	visit  *visit
	// idle ends the visit, unless input puts it off.
	idle *time.Timer
}

// host runs a session, and tells the visitor if it ends badly.
func (s *Server) host(channel ssh.Session) {
	v := visitOf(channel.Context())
	defer v.contain()
	v.hosting.Lock()
	defer v.hosting.Unlock()
	v.started.Store(true)
	v.handshake.Stop()

	limit := s.config.Limits.Idle
	session := &session{channel, s, v, v.endAfter(limit, fmt.Errorf("closed after %v without input", limit))}
	defer session.idle.Stop()
	session.logStart()

	err := session.guarded()
	v.end(cmp.Or(err, errDone))
	if err == nil {
		return
	}
	wish.Errorln(channel, "regpath:", shell.Inert(context.Cause(v.ctx).Error()))
	code := exitFailure
	if errors.As(err, new(UsageError)) {
		code = exitUsage
	}
	_ = channel.Exit(code)
}

func (s *session) logStart() {
	pty, _, _ := s.Pty()
	login := loginOf(s.Context())
	log := s.visit.log.With("term", s.server.forLog(pty.Term), "command", s.server.forLog(s.RawCommand()))
	if s.server.config.JoinCode == "" { // or the name is the code, or a near miss
		log = log.With("user", s.server.forLog(login.User()))
	}
	if key, proved := login.Permissions.Extensions[provedKey]; proved {
		log = log.With("key", key)
	}
	log.Info("joined")
}

// guarded runs the session, and turns a panic anywhere in it into an error.
func (s *session) guarded() (err error) {
	err = errInternal //nolint:wastedassign // It is what a contained panic returns.
	defer s.visit.contain()
	err = s.run()
	if crash, ok := errors.AsType[*tui.PanicError](err); ok {
		s.visit.crash(crash.Cause, crash.Stack)
	} else if errors.Is(err, tea.ErrProgramPanic) {
		s.visit.crash(err, "printed by Bubble Tea")
	}
	return err
}

func (s *session) run() error {
	r, err := s.server.parse(s.RawCommand(), s.address())
	if err != nil {
		return UsageError{err}
	}
	pty, _, ok := s.Pty()
	switch interactive := ok && pty.Term != "dumb"; {
	case r.verb == helpVerb:
		wish.Print(s, s.server.help(s.address()))
		return nil
	case r.command != nil:
		return s.runCommand(r)
	case (r.verb == tourVerb || r.verb == followVerb) && !interactive:
		return UsageError{fmt.Errorf("%s needs a terminal: %s", r.verb, s.address().Command(string(r.verb)))}
	case r.verb == showVerb || !interactive:
		return s.show(r)
	default:
		return s.explore(r)
	}
}

// Read puts off the idle limit. The protocol's own keepalives do not.
func (s *session) Read(p []byte) (int, error) {
	n, err := s.Session.Read(p)
	if n > 0 {
		s.putOffIdle()
	}
	return n, err
}

func (s *session) putOffIdle() {
	if s.visit.ctx.Err() == nil {
		s.idle.Reset(s.server.config.Limits.Idle)
	}
}
