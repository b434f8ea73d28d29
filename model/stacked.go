package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/internal/jobs"
)

// This file forecasts the series of a stack one by one, each with a kernel of its own.

// Forecasts are those of a table's series, in order.
type Forecasts struct {
	List []Forecast
	// Notes name their series, unless they hold for all.
	Notes []datasets.Note
}

// Extrapolate forecasts each series of data that [Load] returned for settings with a horizon, or the one that those name.
// A series that cannot be forecast is left out with a warning, unless all are.
func Extrapolate(ctx context.Context, w World, d *data.Data, s Settings, report Reporter) (all Forecasts, err error) {
	const mostWork = 40_000 // rows that kernels are learned on, which is about a minute
	if d.Stack.Names == nil || s.Series != "" {
		f, err := forecast(ctx, w, d, s, report)
		return Forecasts{[]Forecast{f}, f.Notes}, err
	}
	work := 0
	for _, rows := range d.Stack.Rows {
		work += min(rows, 1000)
	}
	if work > mostWork && s.By == "" && s.learns(d) {
		return all, fmt.Errorf("the table stacks %s series by %s, and to learn each would take minutes; --by %s forecasts them all the same, and --series or --where picks some",
			humanize.Comma(int64(len(d.Stack.Names))), d.Stack.Title(), d.Stack.Keys[0].Name)
	}
	outcomes, err := stacking{&w, d.Source, s, d.Stack.Names}.Run(ctx, report)
	if err != nil {
		return all, err
	}
	notes := make([][]datasets.Note, len(outcomes))
	for i, o := range outcomes {
		if notes[i] = o.Notes; o.Err != nil {
			notes[i] = data.Warning("left out: %v", o.Err)
		} else {
			all.List = append(all.List, o.Forecast)
		}
	}
	if all.List == nil {
		return all, fmt.Errorf("the table stacks series by %s, and none can be forecast: %w", d.Stack.Title(), outcomes[0].Err)
	}
	all.Notes = slices.Concat(data.Note("the table stacks %s series, told apart by %s", humanize.Comma(int64(len(outcomes))), d.Stack.Title()), named(d.Stack.Names, notes))
	return all, nil
}

// named joins the notes of some series. One that they all have comes once, and any other under its series' name.
func named(names []string, notes [][]datasets.Note) (joined []datasets.Note) {
	counts := map[datasets.Note]int{}
	for _, note := range slices.Concat(notes...) {
		counts[note]++
	}
	var own []datasets.Note
	for i, list := range notes {
		for _, note := range list {
			if counts[note] < len(names) {
				own = append(own, datasets.Note{Warning: note.Warning, Text: names[i] + ": " + note.Text})
			} else if i == 0 {
				joined = append(joined, note)
			}
		}
	}
	return append(joined, own...)
}

// An Outcome is a series' forecast, or why it has none.
type Outcome struct {
	Forecast
	Err error
}

// A stacking asks for the forecasts of the series of some names, from settings that no learning has completed.
type stacking struct {
	world    *World
	source   *data.Source
	settings Settings
	names    []string
}

// Run fails only if ctx ends.
func (t stacking) Run(ctx context.Context, report jobs.Reporter) ([]Outcome, error) {
	progress, outcomes := report.On("forecasting each series"), make([]Outcome, len(t.names))
	progress(0)
	for i, name := range t.names {
		s := t.settings
		s.Series = name
		d, err := s.selecting(t.source).Run(ctx, nil)
		if err == nil {
			outcomes[i].Forecast, err = forecast(ctx, *t.world, d, s, nil)
		}
		if outcomes[i].Err = err; ctx.Err() != nil {
			return nil, ctx.Err()
		}
		progress(float64(i+1) / float64(len(t.names)))
	}
	return outcomes, nil
}

// mostDrawn is the most series that are drawn side by side.
const mostDrawn = 12

// Neighbours are the series that are drawn with the one on show, which is among them.
type Neighbours struct {
	// First is the index of the first in the stack. List is nil while they are on their way.
	First int
	List  []Outcome
}

// needNeighbours returns those of the data on show, each as the command would forecast it.
func (e *Exploration) needNeighbours() Neighbours {
	stack, s := e.shown.Stack, e.settings
	if stack.Names == nil || !s.forecasts() {
		return Neighbours{}
	}
	if s.learned != nil {
		s = s.learned.before
	}
	s.Series, s.Display = "", Display{Ahead: e.settings.Ahead}
	first := stack.Shown / mostDrawn * mostDrawn
	list, _ := e.neighbours.Need(e.queue, stacking{&e.world, e.shown.Source, s, stack.Names[first:min(first+mostDrawn, len(stack.Names))]})
	return Neighbours{first, list}
}

// WithSeries returns the settings for another of a stack's series, which is learned afresh if this one was.
func (s Settings) WithSeries(name string) Settings {
	if l := s.learned; l != nil {
		s = s.Unlearned()
		s.Width, s.Gamma = l.before.Width, l.before.Gamma
	}
	s.Series = name
	return s.Unpinned()
}
