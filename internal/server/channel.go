package server

import (
	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// mostSetup bounds the bytes of a session's terminal, environment and command together.
const mostSetup = 64 << 10

// openSession serves a connection's one session, until its channel closes.
func openSession(srv *ssh.Server, conn *gossh.ServerConn, channel gossh.NewChannel, ctx ssh.Context) {
	v := visitOf(ctx)
	defer v.contain()
	if v.opened.Swap(true) {
		_ = channel.Reject(gossh.ResourceShortage, "a connection has one session; open another connection")
		return
	}
	ssh.DefaultSessionHandler(srv, conn, screened{channel, v}, ctx)
	v.end(errDropped)
}

// A screened channel passes on only the requests that set up a session.
type screened struct {
	gossh.NewChannel
	visit *visit
}

func (s screened) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	channel, requests, err := s.NewChannel.Accept()
	if err != nil {
		return nil, nil, err
	}
	passed := make(chan *gossh.Request)
	go s.screen(requests, passed)
	return channel, passed, nil
}

func (s screened) screen(requests <-chan *gossh.Request, passed chan<- *gossh.Request) {
	defer close(passed)
	defer s.visit.contain()
	const overhead = 64
	setup := 0
	for request := range requests {
		switch request.Type {
		case "pty-req", "env", "shell", "exec":
			if setup += overhead + len(request.Payload); setup <= mostSetup {
				select {
				case passed <- request:
					continue
				case <-s.visit.ctx.Done():
				}
			}
		case "window-change": // kept from the library, which would block until the size is taken
			_ = request.Reply(s.resize(request.Payload), nil)
			continue
		}
		_ = request.Reply(false, nil)
	}
}

// resize replaces any change of size that is still waiting.
func (s screened) resize(payload []byte) (ok bool) {
	var size struct{ Columns, Rows, PixelsAcross, PixelsDown uint32 }
	if gossh.Unmarshal(payload, &size) != nil {
		return false
	}
	select {
	case <-s.visit.resized:
	default:
	}
	s.visit.resized <- ssh.Window{Width: int(size.Columns), Height: int(size.Rows)}
	return true
}
