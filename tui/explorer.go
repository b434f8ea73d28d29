// Package tui is the explorer: a Bubble Tea model that maps keys to changes in
// a [model.Exploration] and draws its state. [Frame] and [Export] draw the same
// state once, as text or as a picture.
package tui

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"regpath/model"
	"regpath/tui/internal/figure"
)

// A Terminal describes where frames will be shown.
type Terminal struct {
	Renderer *lipgloss.Renderer
	// Dark and ASCII apply unless the settings say otherwise.
	Dark, ASCII bool
	// Suspend is whether Ctrl-Z may stop the process.
	Suspend bool
	// Writer writes exports and models. Without one, there are no keys for that.
	Writer Writer
}

// An Explorer is the interactive program. It shares nothing with any other.
type Explorer struct {
	exploration *model.Exploration
	painter     *painter
	actions     actions

	width, height int
	// overlay takes the keys while it is open.
	overlay overlay
	// typedAhead holds the keys that came while the data or the kernel was on its way.
	typedAhead []tea.KeyMsg
	// message stays until the next key.
	message figure.Cell
	// pressed is whether any key has been.
	pressed bool
	// announce is whether a learning has ended and has yet to be told of.
	announce bool
	// ticks counts beats since the work in hand began, and ticking is whether the next is due.
	ticks   int
	ticking bool

	history history
	// home is the settings that the explorer opened with.
	home model.Settings
	// beforeZero is the settings before γ was set to 0.
	beforeZero model.Settings
	player     player
	// tour is nil unless one is under way. drag is the point that the mouse holds.
	tour *tour
	drag drag
	// lesson is the one that a key starts, or nil for the built-in tour. member is nil outside a class.
	lesson *Lesson
	member *member
	// writing holds the files that are on their way, and leaving is whether a quit waits for them.
	writing []*writing
	leaving bool
	// command is what the keys have asked for, and failure what ended the program.
	command tea.Cmd
	failure error
}

// New returns an explorer of e.
func New(e *model.Exploration, t Terminal) *Explorer {
	x := &Explorer{exploration: e, painter: newPainter(t), actions: newActions(e.Files() != nil, t.Writer != nil), home: e.Settings()}
	e.Watch(x.painter.look)
	return x
}

// Run shows the explorer full screen until the user quits or ctx ends.
// The terminal is restored however that comes about. If a file is left unwritten, the error is [ErrUnwritten].
func (x *Explorer) Run(ctx context.Context, options ...tea.ProgramOption) error {
	defer x.member.leave()
	x.exploration.LookAhead()
	options = append(options, tea.WithContext(ctx), tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler())
	if _, err := tea.NewProgram(x, options...).Run(); err != nil {
		x.failure = err
		if ctx.Err() != nil {
			return cmp.Or(x.abandonWriting(), ctx.Err())
		}
	}
	return joined(x.failure, x.abandonWriting())
}

// A Ground is a message that tells an explorer of its terminal's ground, in place of [Terminal.Dark].
type Ground struct{ Dark bool }

type (
	jobFinished struct{ job *model.Job }
	jobPanicked struct{ err error }
	ticked      struct{}
)

// beat is the time between redraws of the progress bar.
const beat = 100 * time.Millisecond

// Init implements [tea.Model].
func (x *Explorer) Init() tea.Cmd { return tea.Batch(x.startJobs(), x.member.listen()) }

// Update implements [tea.Model]. It never waits for anything.
func (x *Explorer) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	x.command = nil
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		x.width, x.height = msg.Width, msg.Height
	case tea.KeyMsg:
		x.pressed = true
		for _, key := range splitBurst(msg) {
			x.press(key)
		}
	case tea.MouseMsg:
		x.point(tea.MouseEvent(msg))
	case tea.ResumeMsg:
		x.command = tea.EnableMouseCellMotion // which Bubble Tea turns off to suspend, and not on again
	case frameDue:
		x.advance(msg)
	case jobFinished:
		x.finish(msg.job)
	case written:
		x.finishWriting(msg)
	case Ground:
		x.painter.terminal.Dark = msg.Dark
	case ClassNews:
		x.heedClass()
		x.order(x.member.listen())
	case jobPanicked:
		x.failure, x.command = msg.err, tea.Quit
	case ticked:
		x.ticks, x.ticking = x.ticks+1, false
	}
	x.trimFocus()
	x.tellClass()
	return x, tea.Batch(x.command, x.startJobs(), x.player.schedule())
}

func (x *Explorer) finish(job *model.Job) {
	before := x.exploration.Settings()
	if err := x.exploration.Finish(job); err != nil {
		x.fail(err)
	} else {
		x.noteLearning(before)
	}
	x.announceLearning()
	x.catchUp()
}

// fail shows an error, or ends the program with it if there is no picture to fall back on.
func (x *Explorer) fail(err error) {
	x.warn(err.Error())
	x.typedAhead = nil
	if x.exploration.State() == nil {
		x.failure, x.command = err, tea.Quit
	}
}

// order adds a command to those of the message in hand, which may be many keys.
func (x *Explorer) order(command tea.Cmd) { x.command = tea.Batch(x.command, command) }

func (x *Explorer) say(text string) { x.message = figure.Cell{Text: text} }

func (x *Explorer) warn(text string) {
	x.message = figure.Cell{Text: "! " + text, Role: figure.Warning}
}

// startJobs returns the commands that run the jobs that are due, and keep the progress bar moving.
func (x *Explorer) startJobs() tea.Cmd {
	var commands []tea.Cmd
	for _, job := range x.exploration.Jobs() {
		commands = append(commands, guarded(func() tea.Msg {
			if job.Run() {
				return jobFinished{job}
			}
			return nil
		}))
	}
	switch {
	case !x.exploration.Busy():
		x.ticks = 0
	case !x.ticking:
		x.ticking = true
		commands = append(commands, tea.Tick(beat, func(time.Time) tea.Msg { return ticked{} }))
	}
	return tea.Batch(commands...)
}

// guarded catches a command's panic, which Bubble Tea would print on the screen that it is about to leave.
func guarded(command tea.Cmd) tea.Cmd {
	return func() (msg tea.Msg) {
		defer func() {
			if cause := recover(); cause != nil {
				msg = jobPanicked{&PanicError{fmt.Sprint(cause), string(debug.Stack())}}
			}
		}()
		return command()
	}
}

// A PanicError reports a fault in the program that ended an explorer.
type PanicError struct{ Cause, Stack string }

func (e *PanicError) Error() string { return "internal error: " + e.Cause }

// View implements [tea.Model].
func (x *Explorer) View() string {
	return x.painter.frame(x.exploration, x.width, x.height, live{
		message: x.message, overlay: x.overlay, actions: x.suited(), waited: x.ticks, tour: x.tour, steered: x.steered(), role: x.member.role(),
		opening: !x.pressed,
	})
}
