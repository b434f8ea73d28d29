package server

import (
	"strings"
	"testing"

	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// A faultySession panics on a goroutine of the upload or of Bubble Tea: in reading, or in writing a frame.
type faultySession struct {
	ssh.Session
	reads bool
}

func (s faultySession) Read(p []byte) (int, error) {
	if s.reads {
		panic("a fault in reading")
	}
	return s.Session.Read(p)
}

func (s faultySession) Write(p []byte) (int, error) {
	if strings.Contains(string(p), "exact") {
		panic("a fault in drawing")
	}
	return s.Session.Write(p)
}

func TestAPanicInReadingOrDrawingEndsOnlyItsVisit(t *testing.T) {
	f := serve(t, nil, func(s *Server) {
		s.ssh.Handler = func(session ssh.Session) {
			if user := loginOf(session.Context()).User(); user != "visitor" {
				session = faultySession{session, user == "reads"}
			}
			s.host(session)
		}
	})
	other := f.join("demo")
	other.sees("exact")
	f.as("reads").join("demo").ends(exitFailure, "internal error")
	f.as("draws").join("demo").ends(exitFailure, "internal error")
	if _, errs, code := f.as("reads").run("", table); code != exitFailure || !strings.Contains(errs, "internal error") {
		t.Errorf("an upload gives code %d and %q", code, errs)
	}
	wantWords(t, f.log.all(), "a fault in reading", "a fault in drawing")
	other.press("2")
	other.sees("[2 Spectrum]")
}

func TestAPanicBeforeTheSessionEndsOnlyItsConnection(t *testing.T) {
	f := serve(t, nil, func(s *Server) {
		s.ssh.ServerConfigCallback = func(ctx ssh.Context) *gossh.ServerConfig {
			config := s.logins(ctx)
			config.AuthLogCallback = func(conn gossh.ConnMetadata, _ string, _ error) {
				if conn.User() == "faulty" {
					panic("a fault in a login")
				}
			}
			return config
		}
		s.ssh.PtyCallback = func(ssh.Context, ssh.Pty) bool { panic("a fault in a request") }
	})
	if _, err := f.as("faulty").dial(); err == nil {
		t.Error("the login went on")
	}
	if _, session := f.connect(); session.RequestPty("xterm", 30, 100, nil) == nil {
		t.Error("the request went on")
	}
	f.log.await(t, "a fault in a login")
	f.log.await(t, "a fault in a request")
	out, _, _ := f.run("help", "")
	wantWords(t, out, "DATA is one of")
}
