// Package view turns the state of an exploration into figures.
// A view is one file here, which registers it, and its name in [model.View].
package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// State is all that a view may read. The analyses that its page reads are the ones that get worked out.
type State struct {
	*model.State
	// Settings is a copy, which an action may change and hand back.
	Settings model.Settings
}

// Of returns a state as the views read it.
func Of(s *model.State) State { return State{s, s.Settings} }

// StateOf returns the state of an exploration, and whether it has a picture yet.
func StateOf(e *model.Exploration) (State, bool) {
	if e.State() == nil {
		return State{}, false
	}
	return Of(e.State()), true
}

// A View is one way of looking at a state.
type View struct {
	ID    model.View
	Title string
	// Hint is one line on how to read the view, and About a paragraph.
	Hint, About string
	// Needs is what it asks of a fit.
	Needs fit.Need
	Page  func(State) figure.Page
}

// Lacks says why the view cannot show a state, or returns nil if it can.
func (v View) Lacks(s State) error {
	if err := fit.Lacks(s.Path, fit.Regression); err != nil && v.ID.Pages() != nil { // which are all on regression
		return err
	}
	return fit.Lacks(s.Path, v.Needs)
}

// PageOf returns the page of the view that a state's settings name, with their panel enlarged and their series highlighted.
func PageOf(s State) figure.Page {
	whole := wholePage(s)
	if s.Settings.Panel > 0 {
		panels := len(whole.Panels())
		whole.Hint = fmt.Sprintf("Panel %d of %d. Z shows the next, and esc all of them.", min(s.Settings.Panel, panels), panels)
	}
	return whole.Enlarge(s.Settings.Panel).Highlight(s.Settings.Highlight)
}

// Parts returns how many panels can be enlarged, and the labels of the series on show that can be highlighted.
func Parts(s State) (panels int, series []string) {
	whole := wholePage(s)
	return len(whole.Panels()), whole.Enlarge(s.Settings.Panel).Series()
}

func wholePage(s State) figure.Page {
	v := Find(s.Settings.View)
	if err := v.Lacks(s); err != nil {
		return figure.Page{
			Main:    []figure.Panel{figure.Prose{Title: "No " + v.ID.String() + " view of this fit", Paragraphs: paragraphs(figure.Plain, sentence(err.Error()))}},
			Readout: readout(s), Hint: "Press 1 to go back to the fit.", Absent: err.Error(),
		}
	}
	return v.Page(s)
}

// awaited stands in for a panel that is on its way.
func awaited(what string) figure.Prose {
	return figure.Prose{Paragraphs: paragraphs(figure.Muted, "working out the "+what+"…")}
}

// ofResponse returns the state of the class that is studied, if there are several. It reports false until that is ready.
func (s State) ofResponse() (State, bool) {
	switch one := s.Response(); one {
	case nil:
		return s, false
	case s.State.State:
		return s, true
	default:
		return Of(&model.State{State: one, Settings: s.Settings}), true
	}
}

// perClass returns a page of one response. Of several classes, it shows the one that is studied.
func perClass(draw func(State) figure.Page) func(State) figure.Page {
	return func(s State) figure.Page {
		one, ok := s.ofResponse()
		if !ok {
			return figure.Page{Main: []figure.Panel{awaited("class")}, Readout: dials(s)}
		}
		page := draw(one)
		names := s.Data.Response.Levels
		if s.Data.Response.ManyClasses() {
			page.Readout = slices.Insert(page.Readout, 2,
				figure.Reading{Label: "class", Value: text.Abridge(names[s.Class()], 14), Role: figure.Pinned},
				figure.Reading{Remark: fmt.Sprintf("%d/%d, keys ( )", s.Class()+1, len(names))})
		}
		return page
	}
}

// views is in the order of the tabs. It is written only while the program starts.
var views []View

func register(v View) {
	views = append(views, v)
	slices.SortFunc(views, func(a, b View) int { return cmp.Compare(a.ID, b.ID) })
}

// All returns the views in the order of their tabs.
func All() []View { return slices.Clone(views) }

// Find returns a view by its ID, or else the first.
func Find(id model.View) View {
	return views[max(slices.IndexFunc(views, func(v View) bool { return v.ID == id }), 0)]
}

// Heading returns what is being fitted, as phrases of falling importance.
func Heading(s State) []string {
	inputs := strings.Join(s.Data.InputNames(), " + ")
	if n := len(s.Data.Inputs); n > 2 {
		inputs = text.Count(n) + " inputs"
	}
	rows := text.Count(s.Data.Rows()) + " rows"
	if held := s.Data.HeldOut; held != nil {
		rows += " + " + text.Count(held.Rows()) + " held out"
	}
	phrases := []string{text.Abridge(s.Data.Response.Name, 28) + " ~ " + text.Abridge(inputs, 36), rows}
	if s.Settings.Where != nil {
		phrases = slices.Insert(phrases, 1, SubsetLead+text.Abridge(Condition(s.Settings), 40))
	}
	if s.Data.Forward != nil {
		phrases = slices.Insert(phrases, len(phrases)-1, operatorPhrase(s))
	}
	if s.Method.Flag != fit.NoFlag {
		phrases = slices.Insert(phrases, len(phrases)-1, s.Method.String())
	}
	if s.Data.Weights != nil && s.Data.Exposure == 0 {
		phrases = slices.Insert(phrases, len(phrases)-1, "weighted")
	}
	if s.Data.Response.OnLogScale {
		phrases = slices.Insert(phrases, len(phrases)-1, "log scale")
	}
	kernel, name := s.Kernel, text.Abridge(s.Data.Source.Name, 32)
	switch {
	case kernel != solver.Formula{}:
		if s.Summary() != nil {
			return append(phrases, name, kernel.String())
		}
		return append(phrases, kernel.String(), name)
	case name == s.Data.Response.Name:
		return append(phrases, kernel.String())
	default:
		return append(phrases, name, kernel.String())
	}
}

// Remarks returns every note on the data and the fit, warnings first.
func Remarks(s State) []figure.Cell {
	var warnings, others []figure.Cell
	if s.Viewport.Frame.Zoom > 0 && s.Settings.View == model.FitView {
		others = append(others, remark(datasets.Note{Text: "zoomed in on 1/" + text.Count(1<<s.Viewport.Frame.Zoom) + " of the range; z shows all of it"}))
	}
	all := [][]datasets.Note{s.Summary(), s.Data.Notes, s.Notes()[len(s.Summary()):]}
	if s.Settings.Unlabelled() { // which does not show the fit
		all = all[1:2]
	}
	for _, notes := range all {
		for _, note := range notes {
			if s.Data.Guessed && note == data.GuessedResponse(s.Data.Table.Columns[s.Data.Response.Column].Name) {
				note.Text += " (press y)"
			}
			if note.Warning {
				warnings = append(warnings, remark(note))
			} else {
				others = append(others, remark(note))
			}
		}
	}
	return append(warnings, others...)
}

func remark(note datasets.Note) figure.Cell {
	if note.MissingCode() != "" {
		note.Text += " (press N)"
	}
	if note.Warning {
		return figure.Cell{Text: "! " + note.Text, Role: figure.Warning}
	}
	return figure.Cell{Text: note.Text, Role: figure.Muted}
}

// cursor returns the index of the selected one of so many items, or −1 if there are none.
func (s State) cursor(items int) int { return min(max(s.Settings.Cursor, 1), items) - 1 }
