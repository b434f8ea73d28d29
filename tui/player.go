package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/model"
	"regpath/tui/internal/view"
)

const frameTime = 60 * time.Millisecond

// A player sweeps γ along the whole path, and then puts it back. Any key stops it where it is.
type player struct {
	// before is the settings to go back to, and nil when nothing is playing.
	before *model.Settings
	// run counts the plays, so that a frame that was due in an earlier one is ignored.
	run int
	due bool
}

type frameDue struct{ run int }

// stop ends the play, and reports whether there was one.
func (p *player) stop() bool {
	playing := p.before != nil
	*p = player{run: p.run + 1}
	return playing
}

// schedule returns the command that brings the next frame, if one is wanted.
func (p *player) schedule() tea.Cmd {
	if p.before == nil || p.due {
		return nil
	}
	p.due = true
	next := frameDue{p.run}
	return tea.Tick(frameTime, func(time.Time) tea.Msg { return next })
}

func (x *Explorer) play(view.State) {
	held := x.held()
	x.player.before = &held
	x.set(x.exploration.Aim(0, 0))
}

func (x *Explorer) advance(due frameDue) {
	if due.run != x.player.run || x.player.before == nil {
		return
	}
	x.player.due = false
	if x.exploration.State().Stale {
		return
	}
	next := x.exploration.StepGamma(true, false)
	if next.Gamma == x.exploration.Settings().Gamma {
		next = *x.player.before
		x.player.stop()
	}
	x.exploration.Set(next)
}
