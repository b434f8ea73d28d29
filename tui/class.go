package tui

import (
	"slices"

	"regpath/model"
	"regpath/tui/internal/action"
	"regpath/tui/internal/view"
)

// This file holds what an explorer does in a [Class].

const (
	wanderAction action.Name = "wander"
	followAction action.Name = "follow"

	steeredHint = "you are following the presenter; G goes off on your own, and J comes back"
)

func classActions() actions {
	return actions{
		single(wanderAction, "go off on your own", (*Explorer).wander, "G").Hinted("on your own").Promptly(),
		single(followAction, "join the class again", (*Explorer).rejoin, "J").Hinted("join").Promptly(),
	}
}

// ownAction reports whether an action stays with a follower.
func ownAction(a action.Action[*Explorer]) bool {
	return slices.Contains([]action.Name{wanderAction, followAction, "theme", "charset", "help", "quit"}, a.Name)
}

// Present makes the explorer the presenter of a class, in place of any other, until [Explorer.Run] returns.
// With resume, it goes on from what was presented last.
func (x *Explorer) Present(c *Class, resume bool) {
	x.sit(c.admit(true))
	if x.lesson == nil {
		x.lesson = c.Lesson
	}
	if last := x.member.known.slide; resume && last != nil {
		x.take(last)
	}
	x.member.join(true)
}

// Attend seats the explorer in a class until [Explorer.Run] returns. It starts out following, or on its own.
func (x *Explorer) Attend(c *Class, follow bool) {
	x.sit(c.admit(false))
	x.member.join(follow)
	x.heedClass()
}

func (x *Explorer) sit(m *member) { x.member, x.actions = m, append(classActions(), x.actions...) }

// Following reports whether the explorer follows its class.
func (x *Explorer) Following() bool { return x.member != nil && x.member.following }

// steered reports whether the presenter has the explorer's settings. While there is none, a follower's keys work.
func (x *Explorer) steered() bool {
	return x.Following() && x.member.known.presenter != nil
}

// offered returns the actions that are worth a hint now.
func (x *Explorer) offered() actions {
	m := x.member
	if m == nil {
		return x.actions
	}
	return slices.DeleteFunc(slices.Clone(x.actions), func(a action.Action[*Explorer]) bool {
		switch a.Name {
		case wanderAction:
			return !x.steered()
		case followAction:
			return m.following || m.presenting() || !m.mayPresent && m.known.presenter == nil
		default:
			return x.steered() && !ownAction(a)
		}
	})
}

func (x *Explorer) wander(view.State) { x.member.join(false) }

func (x *Explorer) rejoin(view.State) {
	x.member.join(true)
	x.heedClass()
}

// heedClass takes in the class as it is now.
func (x *Explorer) heedClass() {
	m := x.member
	if m == nil {
		return
	}
	m.refresh()
	switch {
	case !x.steered() && !m.presenting():
		m.shown = nil // the keys may lead away from it
	case x.steered() && m.known.slide != nil && m.known.slide != m.shown:
		if m.shown == nil { // so that undo leads back to one's own work
			x.history.begin("")
			x.history.begin(followAction)
			x.history.record(x.exploration.Settings())
		}
		m.shown = m.known.slide
		x.take(m.shown)
	}
}

// take shows a slide, in the explorer's own colours.
func (x *Explorer) take(next *slide) {
	if _, reading := x.overlay.(*help); !reading {
		x.overlay = nil
	}
	x.say("")
	x.player.stop()
	x.tour, x.typedAhead, x.drag = nil, nil, drag{}
	if next.place.lesson != nil {
		x.tour = &tour{place: next.place}
	}
	x.exploration.Set(withLook(next.settings, x.exploration.Settings()))
}

// tellClass presents what is on show. The width is held, so that no follower searches or learns for itself.
func (x *Explorer) tellClass() {
	if !x.member.presenting() {
		return
	}
	held, current := x.exploration.Held()
	if !current {
		return
	}
	next := slide{settings: withLook(held, model.Settings{})}
	if x.tour != nil {
		next.place = x.tour.place
	}
	x.member.present(next)
}
