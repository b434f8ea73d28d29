package server

import (
	"context"
	"errors"
	"io"
	"slices"

	"regpath/model"
	"regpath/model/data"
)

// A Command prints a result for a visitor to take home.
type Command struct {
	Name string
	// Run is given the words after the name. It must reach nothing but through the visitor.
	Run func(ctx context.Context, v Visitor, args []string) error
}

// A Visitor is all that a [Command] may use.
type Visitor struct {
	Out, Err io.Writer
	Getenv   func(string) string
	// Open returns the world to work in, and gives the settings' data the name that it has there.
	Open func(*model.Settings) (model.World, error)
}

func (s *Server) commandNamed(name string) *Command {
	if at := slices.IndexFunc(s.config.Commands, func(c Command) bool { return c.Name == name }); at >= 0 {
		return &s.config.Commands[at]
	}
	return nil
}

func (s *session) runCommand(r request) error {
	return r.command.Run(model.AsOneJob(s.visit.ctx), Visitor{s, s.Stderr(), environment(s.Environ()).get, s.open}, r.args)
}

// open takes in what is piped, if the settings ask for that.
func (s *session) open(settings *model.Settings) (model.World, error) {
	world := s.server.world
	switch _, _, hasTerminal := s.Pty(); {
	case settings.Data == "": // the input may be a keyboard, and never end
		return world, UsageError{errors.New("name the DATA, such as " + s.server.opening() + ", or give - and pipe your own in")}
	case settings.Data != "-":
		settings.Data = s.server.resolve(settings.Data)
		return world, nil
	case hasTerminal:
		return world, UsageError{errors.New("data cannot be piped through a terminal; leave out ssh's -t")}
	}
	pending := upload{all: &s.server.uploaded, limits: s.server.config.Limits}
	defer pending.drop()
	if err := s.receive(&pending); err != nil {
		return world, err
	}
	piped := world
	piped.Stdin = &pending
	s.server.reading.Lock()
	defer s.server.reading.Unlock()
	source, err := model.Open(s.visit.ctx, piped, *settings)
	if err != nil {
		return world, err
	}
	settings.Data, world.Tables, world.Cache = source.Name, []*data.Source{source}, s.server.ownCache()
	return world, nil
}

// ownCache is for piped data, so that nothing of it outlives the session.
func (s *Server) ownCache() *model.Cache { return model.NewCache(s.config.Limits.cacheBytes() / 8) }
