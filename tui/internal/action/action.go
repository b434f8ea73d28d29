// Package action is what a user can do, by name. One table of actions serves the keys, the palette, the help, the hints, undo and the lessons.
package action

import (
	"slices"
	"strings"

	"regpath/model"
)

// A Name identifies an action, whatever its keys and its wording.
type Name string

// An Action is one thing that a user can do to an X, perhaps in several ways.
type Action[X any] struct {
	Name Name
	// Label spells the keys, and Help says what they do. An action with no Label is only in the palette:
	// its one key is a colon and its name, as one types it there.
	// Where its ways differ, Help has their words in braces, as in "zoom {out|in}".
	Label, Help string
	Keys        []string
	// Ways, if the first keys do different things, has a word for each.
	Ways []string
	// Do is told which of the keys was pressed, by its index.
	Do func(x X, key int)
	// Hint is the action's word in the status line, if it has one there.
	Hint string
	// Prompt actions act on the last picture while other data is on its way. The others wait for it.
	Prompt bool
	// Suits, unless it is nil, reports whether the action is worth a hint or a line of help just now.
	Suits func(X) bool

	// views limits the action to some views, and hintViews its hint, unless they are nil.
	views, hintViews []model.View
	disabled         bool
}

// Summary returns the help for all the ways of an action.
func (a Action[X]) Summary() string {
	return strings.NewReplacer("{", "", "|", "/", "}", "").Replace(a.Help)
}

// HelpFor returns the help for one way, by its index.
func (a Action[X]) HelpFor(way int) string {
	before, rest, differs := strings.Cut(a.Help, "{")
	if !differs {
		return a.Help
	}
	words, after, _ := strings.Cut(rest, "}")
	return before + strings.Split(words, "|")[way] + after
}

// In limits an action to some views.
func (a Action[X]) In(views ...model.View) Action[X] { a.views = views; return a }

// Local reports whether the action is limited to some views.
func (a Action[X]) Local() bool { return a.views != nil }

// Hinted gives an action a word in the status line: of the views named, or else of all that it works in.
func (a Action[X]) Hinted(hint string, views ...model.View) Action[X] {
	a.Hint, a.hintViews = hint, views
	return a
}

// Going names the ways of an action.
func (a Action[X]) Going(ways ...string) Action[X] { a.Ways = ways; return a }

// Only offers an action only if a condition holds.
func (a Action[X]) Only(when bool) Action[X] { a.disabled = !when; return a }

// If sets [Action.Suits].
func (a Action[X]) If(suits func(X) bool) Action[X] { a.Suits = suits; return a }

// Promptly makes an action [Action.Prompt].
func (a Action[X]) Promptly() Action[X] { a.Prompt = true; return a }

// A Table lists actions in the order of the palette. Where two claim a key, the first wins.
type Table[X any] []Action[X]

// In returns the actions that work in a view, less those whose keys another has taken.
func (t Table[X]) In(view model.View) (active Table[X]) {
	within := func(views []model.View) bool { return views == nil || slices.Contains(views, view) }
	for _, a := range t {
		if _, _, taken := active.ForKey(a.Keys[0]); a.disabled || taken || !within(a.views) {
			continue
		}
		if !within(a.hintViews) {
			a.Hint = ""
		}
		active = append(active, a)
	}
	return active
}

// ForKey returns the action that has a key, and the key's index among its own.
func (t Table[X]) ForKey(key string) (a Action[X], index int, ok bool) {
	for _, a := range t {
		if index := slices.Index(a.Keys, key); index >= 0 {
			return a, index, true
		}
	}
	return a, 0, false
}

// Named returns the action of a name.
func (t Table[X]) Named(name Name) (a Action[X], ok bool) {
	if i := slices.IndexFunc(t, func(a Action[X]) bool { return a.Name == name }); i >= 0 {
		return t[i], true
	}
	return a, false
}
