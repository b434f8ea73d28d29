package server

import (
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/wish"

	"regpath/internal/keys"
	"regpath/model"
	"regpath/tui"
)

// followerFPS is twice the usual rate. A class's frames are all due at once, so they have waited for a core already.
const followerFPS = 120

// explore runs the explorer, and then prints the command that brings its state back.
func (s *session) explore(r request) error {
	ctx, world := s.visit.ctx, s.server.world
	settings, lesson, err := s.opening(r)
	if err != nil {
		return err
	}
	data, err := model.Load(ctx, world, settings)
	if err != nil {
		return err
	}
	explorer := tui.New(model.Explore(ctx, world, data, settings), environment(s.Environ()).terminal())
	if lesson != nil {
		explorer.Teach(lesson, r.step)
	}
	class := &s.server.class
	switch {
	case s.mayPresent() && r.verb != followVerb:
		explorer.Present(class, r.bare)
	case s.server.config.PresenterKeys != "":
		explorer.Attend(class, r.verb == followVerb)
	}
	options := s.programOptions(explorer)
	if explorer.Following() {
		options = append(options, tea.WithFPS(followerFPS))
	}
	err = explorer.Run(ctx, options...)
	if err == nil || ctx.Err() != nil {
		wish.Println(s, s.command(explorer.Args()))
	}
	return err
}

// programOptions ties a program to the visitor's keyboard, screen and window.
func (s *session) programOptions(explorer *tui.Explorer) []tea.ProgramOption {
	var program *tea.Program
	// A program takes messages only once it runs, and the first sign of that is that it reads.
	typed := &keyboard{in: s, started: func() { go s.followWindow(program) }, flooded: s.visit.end}
	input := &keys.Reader{Source: keys.Stream(contained{s.visit, typed.Read})}
	output := &patcher{out: &pacer{ctx: s.visit.ctx, out: s, ping: s.ping}}
	var frames redrawer
	return append([]tea.ProgramOption{
		func(p *tea.Program) { program = p },
		tea.WithInput(contained{s.visit, input.Read}),
		tea.WithOutput(contained{s.visit, output.Write}),
		tea.WithEnvironment(s.Environ()),
		tea.WithFilter(func(m tea.Model, msg tea.Msg) tea.Msg {
			s.heard(explorer, msg)
			typed.heard(msg)
			return frames.filter(m, msg)
		}),
	}, s.server.options...)
}

// heard counts what a presenter does as their followers' input.
func (s *session) heard(explorer *tui.Explorer, msg tea.Msg) {
	if _, news := msg.(tui.ClassNews); news && explorer.Following() {
		s.putOffIdle()
	}
}

// ping returns when the client has taken in all that was sent before.
func (s *session) ping() {
	defer s.visit.contain()
	_, _ = s.SendRequest("keepalive@openssh.com", true, nil)
}

// followWindow tells a program the window's size, now and whenever it changes.
func (s *session) followWindow(program *tea.Program) {
	defer s.visit.contain()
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
