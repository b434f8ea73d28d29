package model

import (
	"context"
	"math"
	"slices"

	"regpath/datasets"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A State is the picture of an [Exploration] at one moment, for its [Watcher] to read. It costs
// nothing in the number of rows, and belongs to the exploration's goroutine.
//
// What it embeds is the explorer's own working material, and may change between releases.
type State struct {
	*analysis.State
	// Settings were the latest when the state was made. Data is what it is of, which is other data while it is stale.
	Settings Settings
	Data     *Data
	// Pinned is the fit to compare with. Baseline is the best usual fit, if this one is not spectral.
	// Either may be nil, and neither has any analyses.
	Pinned, Baseline *State

	// substituted is whether the usual objective is shown in place of the settings'.
	substituted bool
}

// A Step holds the scores at one γ.
type Step = fit.Step

// Drawn is a fit's values at some points.
type Drawn = analysis.Drawn

// A Section is the line through the inputs that a page of the kernel or the theory view draws along.
type Section = analysis.Section

// A Task is slow work that a [Watcher] wants done, and the whole of its input. Tasks whose fields are equal have the same answer.
type Task[V any] interface {
	Run(context.Context, Reporter) (V, error)
}

// Ask returns the answer to a task if it is ready. During [Watcher.Look] it also has the task
// worked out in the background, once the fit on show is the final one. One answer is kept for each type of task.
func Ask[V any, T Task[V]](s *State, task T) (V, bool) {
	return analysis.Ask(s.State, watcherTask[V, T]{task})
}

type watcherTask[V any, T Task[V]] struct{ task T }

func (t watcherTask[V, T]) Run(ctx context.Context, report jobs.Reporter) (V, error) {
	return t.task.Run(ctx, func(p Progress) { report.On(p.Task)(p.Done) })
}

// Notes say what was learned, and warn of an approximation, a doubtful γ or a weak fit.
func (s *State) Notes() []datasets.Note {
	if s.substituted { // whose doubts are not those of the fit that was asked for
		return slices.Concat(s.Settings.learnedNotes(), data.Warning("this view shows the square loss; the objective that is set has no spectrum"), s.Warnings)
	}
	return slices.Concat(s.Settings.learnedNotes(), s.State.Notes())
}

// Summary returns the first of the notes if that says what was learned, or else nothing.
func (s *State) Summary() []datasets.Note { return s.Settings.summary() }

// Width returns the kernel's width, or NaN if it has none.
func (s *State) Width() float64 { return widthOf(s.Path) }

// A Range is the values from Min to Max.
type Range struct{ Min, Max float64 }

// An Extent is the part of one input that is in the frame.
type Extent struct {
	Range
	Input Variable
}

func extentOf(e analysis.Extent) Extent { return Extent{e.Range, Variable(e.Input)} }

// A Picture is the fit at evenly spaced points: along one input, or over two,
// row by row from the least of both. Other inputs stay at their medians.
type Picture struct {
	Extents []Extent
	// Response is the range of the response at the rows in the frame.
	Response Range
	// Columns is the number of points along the first input, and Along its value at each point.
	Columns int
	Along   []float64
	// SD is nil unless the fit has a band, and Truth unless the regression function is known.
	Mean, SD, Truth []float64
}

// Picture returns the fit as it is drawn.
func (s *State) Picture() Picture {
	v := s.Viewport
	return Picture{each(v.Extents, extentOf), v.Response, v.Columns, v.Along, s.Drawn.Mean, s.Drawn.SD, v.Truth}
}

// Details is a fit row by row.
type Details struct {
	// Data holds the rows that are listed. Whole is whether the rest is worked out from
	// all of them; while γ moves in an [Exploration], it is from a fixed sample.
	// Even then an exploration lists at most 100,000 rows, and the worst.
	Data  *Data
	Whole bool
	solver.Rows
	// Predicted is what the fit would give for each row, had it not seen it.
	Predicted []float64
	// Worst lists the rows with the largest LOO residuals, the largest first.
	Worst []int
	// Sorted holds the finite LOO residuals, rising. Of very many it holds a sample.
	Sorted []float64
	// ErrorRate is the share of rows predicted on the wrong side, if the response is classes.
	ErrorRate float64
	// Correlation is that of each residual with its neighbour's: along the input
	// if there is one, and otherwise in the file. It is NaN for a sample.
	Correlation float64
}

// Correlated reports whether neighbouring residuals are alike enough to mislead leave-one-out.
func (d *Details) Correlated() bool {
	return d.Correlation > max(0.25, 3/math.Sqrt(float64(d.Data.Rows())))
}

// Details returns the fit row by row: at every row once the keys have rested, and until then
// at a sample. It is nil meanwhile if the fit makes do with some units.
func (s *State) Details() *Details {
	d := s.State.Details()
	if d == nil {
		return nil
	}
	return &Details{s.Data.part(d.Data), d.Whole, d.Rows, d.Predicted, d.Worst, d.Sorted, d.Step.LOOErrorRate, d.Correlation}
}

// Linked returns the name of the scale that the fit is a sum on, such as "log odds". It is empty if that is the response's own.
func (s *State) Linked() string { return s.Link().String() }

// Discounted returns the rows that Huber's loss gives less than their square, or nil.
func (s *State) Discounted() *Data {
	if s.Smooth == nil {
		return nil
	}
	if rows := s.Smooth.Discounted(); len(rows) > 0 {
		return s.Data.part(s.Path.Data.Subset(rows))
	}
	return nil
}

// Support returns the rows that carry a weight, in the order of the weights, or nil unless the fit makes do with some.
func (s *State) Support() *Data {
	if s.Network == nil || len(s.Network.Active) == 0 {
		return nil
	}
	return s.Data.part(s.Path.Data.Subset(s.Network.Active))
}
