package tui

import (
	"fmt"
	"reflect"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/model"
	"regpath/tui/internal/figure"
)

// A Class carries one explorer's state to any number of others. It is safe for concurrent use, and its
// zero value is empty. Only the latest state is kept, so a slow follower skips some, and holds no one up.
type Class struct {
	// Lesson, unless it is nil, takes the place of the built-in tour for whoever presents.
	Lesson *Lesson

	mu      sync.Mutex
	members map[*member]struct{}
	classState
}

// A slide is all that a presenter shows. It is immutable.
type slide struct {
	settings model.Settings
	// place has no lesson outside one.
	place place
}

// ClassNews is the message that tells an explorer of a change in its class. It should be drawn at once, as a key is.
type ClassNews struct{}

// Settings returns what was presented last, and reports whether anything has been.
func (c *Class) Settings() (model.Settings, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.slide == nil {
		return model.Settings{}, false
	}
	return c.slide.settings, true
}

// A member is an explorer in a class. The methods that every explorer calls take a nil member.
type member struct {
	class      *Class
	mayPresent bool
	// news holds at most one word that the class has changed, and is closed when the member leaves.
	news chan struct{}
	// following is written only by the member's own explorer, under the class's lock.
	following bool
	// known is the class as the explorer last saw it, and shown the slide that it last took or gave.
	known classState
	shown *slide
}

type classState struct {
	// presenter is nil while there is none. slide outlasts them, and is nil until the first.
	presenter *member
	slide     *slide
	followers int
}

func (c *Class) admit(mayPresent bool) *member {
	m := &member{class: c, mayPresent: mayPresent, news: make(chan struct{}, 1)}
	m.change(func() {
		if c.members == nil {
			c.members = map[*member]struct{}{}
		}
		c.members[m] = struct{}{}
	})
	return m
}

// change makes a change under the lock, and wakes the other members that it matters to.
func (m *member) change(do func()) {
	c := m.class
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.classState
	do()
	now := c.classState
	m.known = now
	if now == before {
		return
	}
	for other := range c.members {
		if other != m && (now.presenter != before.presenter || other.following && now.slide != before.slide || other == now.presenter) {
			select {
			case other.news <- struct{}{}:
			default:
			}
		}
	}
}

// refresh brings known up to date.
func (m *member) refresh() { m.change(func() {}) }

// join follows the presenter or, given the right, takes their place. With on false it ends either.
func (m *member) join(on bool) {
	m.change(func() {
		switch c := m.class; {
		case m.mayPresent && on:
			c.presenter = m
		case c.presenter == m:
			c.presenter = nil
		case !m.mayPresent && on && !m.following:
			m.following, c.followers = true, c.followers+1
		case !on && m.following:
			m.following, c.followers = false, c.followers-1
		}
	})
	m.shown = nil
}

// present shows a slide, unless another has taken over meanwhile.
func (m *member) present(next slide) {
	if m.shown != nil && m.shown.place == next.place && reflect.DeepEqual(m.shown.settings, next.settings) {
		return
	}
	m.shown = &next
	m.change(func() {
		if m.class.presenter == m {
			m.class.slide = m.shown
		}
	})
}

func (m *member) presenting() bool { return m != nil && m.known.presenter == m }

func (m *member) leave() {
	if m == nil {
		return
	}
	m.join(false)
	m.change(func() {
		if _, present := m.class.members[m]; present {
			delete(m.class.members, m)
			close(m.news)
		}
	})
}

// listen returns the command that waits for the next news.
func (m *member) listen() tea.Cmd {
	if m == nil {
		return nil
	}
	return func() tea.Msg {
		if _, open := <-m.news; open {
			return ClassNews{}
		}
		return nil
	}
}

// role says what the member is doing, for the status line.
func (m *member) role() figure.Cell {
	switch {
	case m == nil:
		return figure.Cell{}
	case m.presenting():
		return figure.Cell{Text: fmt.Sprint("presenting to ", m.known.followers), Role: figure.Score}
	case m.mayPresent:
		return figure.Cell{Text: "not presenting", Role: figure.Warning}
	case m.following && m.known.presenter == nil:
		return figure.Cell{Text: "waiting for the presenter", Role: figure.Warning}
	case m.following:
		return figure.Cell{Text: "following", Role: figure.Score}
	case m.known.presenter != nil:
		return figure.Cell{Text: "on your own", Role: figure.Muted}
	default:
		return figure.Cell{}
	}
}
