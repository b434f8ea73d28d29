package server

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/wish"

	"regpath/internal/keys"
	"regpath/model"
	"regpath/tui"
)

// explore runs the explorer, and then prints the command that brings its state back.
func (s *session) explore(r request) error {
	ctx, world := s.visit.ctx, s.server.world
	if r.verb != tourVerb {
		r.settings.Data = cmp.Or(r.settings.Data, s.server.opening())
	}
	data, err := model.Load(ctx, world, r.settings)
	if err != nil {
		return err
	}
	e := model.Explore(ctx, world, data, r.settings)
	explorer := tui.New(e, environment(s.Environ()).terminal())
	if r.verb == tourVerb {
		explorer.StartTour()
	}
	err = explorer.Run(ctx, s.programOptions()...)
	if err == nil || ctx.Err() != nil {
		settings, _ := e.Held()
		settings.Data = cmp.Or(settings.Data, "demo") // ssh would take a leading flag for its own
		wish.Println(s, s.command(settings.Args()))
	}
	return err
}

// programOptions ties a program to the visitor's keyboard, screen and window.
func (s *session) programOptions() []tea.ProgramOption {
	var program *tea.Program
	// A program takes messages only once it runs, and the first sign of that is that it reads.
	typed := &keyboard{in: s, started: func() { go s.followWindow(program) }, flooded: s.visit.end}
	var frames redrawer
	return append([]tea.ProgramOption{
		func(p *tea.Program) { program = p },
		tea.WithInput(&keys.Reader{Source: keys.Stream(typed)}),
		tea.WithOutput(&patcher{out: &pacer{ctx: s.visit.ctx, out: s, ping: s.ping}}),
		tea.WithEnvironment(s.Environ()),
		tea.WithFilter(func(m tea.Model, msg tea.Msg) tea.Msg {
			typed.heard(msg)
			return frames.filter(m, msg)
		}),
	}, s.server.options...)
}

// ping returns when the client has taken in all that was sent before.
func (s *session) ping() { _, _ = s.SendRequest("keepalive@openssh.com", true, nil) }

// followWindow tells a program the window's size, now and whenever it changes.
func (s *session) followWindow(program *tea.Program) {
	pty, _, _ := s.Pty()
	for window := pty.Window; ; {
		window = s.server.config.Limits.fit(window)
		program.Send(tea.WindowSizeMsg{Width: window.Width, Height: window.Height})
		select {
		case window = <-s.visit.resized:
		case <-s.visit.ctx.Done():
			return
		}
	}
}
