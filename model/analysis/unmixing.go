package analysis

import (
	"context"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/component"
	"regpath/model/internal/jobs"
)

// Unmixed is an ICA at the fit's γ.
type Unmixed struct {
	component.Unmixing
	Names []string
	// Numbers are those of the first rows. Before and After hold each signal at them.
	Numbers       []float64
	Before, After [][]float64
}

// Unmixed returns the ICA of the inputs that were named, or else of all the measurements, or why there is none.
// Both are nil until it is ready. A lone input is joined by the response.
func (s *State) Unmixed() (*Unmixed, error) {
	found := latestOn(s, s.cache.Current, rotating{s.Machine, s.Problem}) // which need not wait for a large fit
	if found.value == nil {
		return nil, found.err
	}
	return latestOn(s, s.cache.Current, unmixing{found.value, s.Gamma}), nil
}

type rotating struct {
	machine fit.Machine
	problem fit.Problem
}

func (t rotating) Run(ctx context.Context, report jobs.Reporter) (outcome[component.ICA], error) {
	ica, err := t.rotate(ctx, report.On("unmixing"))
	return outcomeOf(ctx, ica, err)
}

func (t rotating) rotate(ctx context.Context, progress func(float64)) (*component.ICA, error) {
	const rows = 1000
	d := t.problem.Data
	spec, err := ownRows(d)
	if err != nil {
		return nil, err
	}
	columns, err := data.OwnColumns(d.Table, spec, nil)
	if err != nil {
		return nil, err
	}
	if len(columns) == 1 && columns[0] != d.Response.Column {
		columns = append(columns, d.Response.Column)
	}
	signals, err := component.SelectSignals(d.Table, spec, columns)
	if err != nil {
		return nil, err
	}
	p := t.problem
	p.Rank = 0 // which is the fit's, and may be far more than a frame has time for
	return component.NewICA(ctx, t.machine, p, signals, component.UsualGamma, rows, progress)
}

type unmixing struct {
	ica   *component.ICA
	gamma float64
}

func (t unmixing) Run(context.Context, jobs.Reporter) (*Unmixed, error) {
	const drawn = 600
	c, rows := t.ica, min(t.ica.Rows(), drawn)
	u := &Unmixed{Unmixing: c.At(t.gamma), Names: c.InputNames(), Numbers: c.RowNumbers().Values[:rows]}
	for _, signal := range component.RowsOf(c.Mixed) {
		u.Before = append(u.Before, signal[:rows])
	}
	u.After = u.Sources(c.White.Slice(0, len(c.Inputs), 0, rows))
	return u, nil
}
