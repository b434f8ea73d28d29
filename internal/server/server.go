// Package server gives each visitor over SSH an explorer of their own.
//
// Visitors share one [model.World], which has no file system, and the only
// thing that they can open is a session that draws the explorer or prints a
// result. Nothing here starts a process or a connection.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/ssh"
	"github.com/charmbracelet/wish"
	gossh "golang.org/x/crypto/ssh"

	"regpath/model"
	"regpath/model/data"
	"regpath/tui"
)

// A Config describes a server.
type Config struct {
	HostKey gossh.Signer
	// AuthorizedKeys names the file of the keys that may join. If it is empty, anyone may.
	AuthorizedKeys string
	// JoinCode, unless it is empty, is needed for every login. See [NewJoinCode] and [Config.Addresses].
	JoinCode string
	// PresenterKeys names the file of the keys that may log in as [Presenter]. If it is empty, there is no class.
	PresenterKeys string
	// Lesson names a lesson's file, or is empty.
	Lesson string
	// Commands are offered beside the explorer.
	Commands []Command
	// Address is where visitors find the server, for the commands that it prints.
	Address Address
	// Tables are offered beside the built-in data, and visitors open on the first.
	Tables []*data.Source
	Limits Limits
	Log    *slog.Logger
}

// A Server serves explorers.
type Server struct {
	config Config
	ssh    *ssh.Server
	world  model.World
	door   door
	class  tui.Class
	// reading lets one upload at a time be taken apart, which the budget does not cover.
	reading sync.Mutex
	// uploaded is the bytes of the uploads that are on their way in, or waiting to be taken apart.
	uploaded atomic.Int64
	// options are added to those of every visitor's program. Tests plant faults with them.
	options []tea.ProgramOption
}

// New returns a server that is ready to serve.
func New(c Config) (*Server, error) {
	s := &Server{config: c, door: door{limits: c.Limits}}
	s.world = model.World{
		Tables: named(c.Tables, c.Commands...), MaxRows: c.Limits.Rows,
		Cache: model.NewCache(c.Limits.cacheBytes()), Budget: model.NewBudget(c.Limits.Cores, int64(c.Limits.Memory)),
	}
	for _, keys := range []string{c.AuthorizedKeys, c.PresenterKeys} {
		if keys == "" {
			continue
		}
		if _, err := readAuthorizedKeys(keys, c.Log); err != nil {
			return nil, err
		}
	}
	if c.Lesson != "" {
		if err := s.readLesson(); err != nil {
			return nil, err
		}
	}
	var err error
	s.ssh, err = wish.NewServer(wish.WithVersion(software), s.onlySessions)
	return s, err
}

// onlySessions names all that the server answers to: no forwarding, and no subsystem.
func (s *Server) onlySessions(srv *ssh.Server) error {
	hostKey, err := signingWithoutSHA1(s.config.HostKey)
	if err != nil {
		return err
	}
	srv.AddHostKey(hostKey)
	srv.ServerConfigCallback = s.logins
	srv.PtyCallback = grantsPty
	srv.ChannelHandlers = map[string]ssh.ChannelHandler{"session": openSession}
	srv.RequestHandlers = map[string]ssh.RequestHandler{}
	srv.SubsystemHandlers = map[string]ssh.SubsystemHandler{}
	srv.Handler = s.host
	srv.ConnCallback = func(ctx ssh.Context, conn net.Conn) net.Conn {
		ctx.SetValue(visitKey{}, conn)
		return conn
	}
	return nil
}

var errShutdown = errors.New("the server is shutting down")

// Serve takes visitors until ctx ends or the listener is closed. Then it
// restores their terminals, tells them why, and returns when the last has gone.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	var visits sync.WaitGroup
	defer visits.Wait()
	open, shut := context.WithCancelCause(context.WithoutCancel(ctx))
	defer shut(errShutdown)
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	for {
		conn, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			s.config.Log.Info("shutting down")
			return
		case err != nil:
			// As a rule the process is out of descriptors, which passes.
			s.config.Log.Error("cannot accept", "error", err)
			time.Sleep(100 * time.Millisecond)
		default:
			visits.Go(func() { s.receive(open, conn) })
		}
	}
}

// receive sees one connection through.
func (s *Server) receive(ctx context.Context, conn net.Conn) {
	log := s.config.Log.With("from", conn.RemoteAddr().String())
	leave, err := s.door.enter(conn.RemoteAddr())
	if err != nil {
		log.Warn("refused", "why", err)
		turnAway(conn, err)
		return
	}
	log.Info("connected")
	start := time.Now()
	v := s.newVisit(ctx, conn, log)
	func() {
		defer v.contain()
		s.ssh.HandleConn(v)
	}()
	why := v.finish()
	leave()
	log.Info("left", "why", s.forLog(why.Error()), "after", time.Since(start).Round(time.Millisecond))
}
