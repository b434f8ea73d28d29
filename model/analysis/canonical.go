package analysis

import (
	"context"
	"errors"
	"math"
	"slices"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/component"
	"regpath/model/internal/jobs"
)

// drawnPairs is how many pairs of a CCA are followed.
const drawnPairs = 3

// Canonical is a CCA of the inputs with other columns, at the fit's γ and along its path.
type Canonical struct {
	component.Pairs
	// Names names each side's columns, and Rows counts those that are fitted.
	Names [2]string
	Rows  int
	// Paths has an entry for each pair, and Coordinates each side's functions at the rows fitted.
	Paths       [drawnPairs]PairPath
	Coordinates [2][][]float64
}

// A PairPath is one pair's value and its correlations, along γ.
type PairPath struct{ Value, Fitted, HeldOut Curve }

// Canonical returns the CCA with some columns, or else with the response and its namesakes, or why there is none.
// Both are nil until it is ready. Unless the data holds rows out, it holds out some of its own.
func (s *State) Canonical(with string) (*Canonical, error) {
	if err := fit.Lacks(s.Path, fit.FixedModes); err != nil {
		return nil, err
	}
	found := latest(s, pairing{s.Path, with})
	if found.value == nil {
		return nil, found.err
	}
	return latest(s, aligning{found.value, s.Gamma}), nil
}

// ownRows returns the data's spec for a selection of other columns, which rows added by hand have no values in.
func ownRows(d *data.Data) (data.Spec, error) {
	s := d.Spec
	if s.Matrix {
		return s, errors.New("a precomputed kernel has no columns to work on")
	}
	s.Add, s.Omit = nil, s.Omit.Within(d.Table.Rows())
	return s, nil
}

type pairing struct {
	path fit.Path
	with string
}

type paired struct {
	*component.CCA
	paths [drawnPairs]PairPath
	notes []datasets.Note
}

func (t pairing) Run(ctx context.Context, report jobs.Reporter) (outcome[paired], error) {
	p, err := t.pair(ctx, report.On("correlating"))
	return outcomeOf(ctx, p, err)
}

func (t pairing) sides() (component.Sides, error) {
	const heldOut = 0.25
	d := t.path.Problem().Data
	spec, err := ownRows(d)
	if err != nil {
		return component.Sides{}, err
	}
	with, err := component.OtherSide(d.Table, t.with)
	if err != nil {
		return component.Sides{}, err
	}
	if with == nil {
		with = data.Namesakes(d.Table, d.Response.Column)
	}
	var inputs []int
	for _, input := range d.Inputs {
		if input.Column != data.NoColumn && !slices.Contains(with, input.Column) {
			inputs = append(inputs, input.Column)
		}
	}
	if d.HeldOut == nil {
		spec.Holdout.Fraction = heldOut
	}
	return component.SelectSides(d.Table, spec, inputs, with)
}

func (t pairing) pair(ctx context.Context, progress func(float64)) (*paired, error) {
	const stops = 48
	sides, err := t.sides()
	if err != nil {
		return nil, err
	}
	limits := component.Limits{Rows: 1000, HeldOut: 1000, Modes: 120}
	cca, err := component.NewCCA(ctx, t.path.Request().Machine, t.path.Problem(), fit.SpectrumOf(t.path).Filter, sides, limits, func(done float64) { progress(done / 2) })
	if err != nil {
		return nil, err
	}
	p, grid := &paired{CCA: cca}, t.path.Gammas()
	if sides.Dropped > t.path.Problem().Data.Dropped {
		p.notes = data.Note("rows with missing values in %s are left out", sides.Names(1))
	}
	for i := 0; i <= stops && ctx.Err() == nil; i++ {
		gamma := grid[i*(len(grid)-1)/stops]
		pairs := cca.At(gamma, drawnPairs)
		for k := range p.paths {
			extend := func(c *Curve, values []float64) {
				c.X, c.Y = append(c.X, gamma), append(c.Y, math.NaN())
				if k < len(values) {
					c.Y[i] = values[k]
				}
			}
			extend(&p.paths[k].Value, pairs.Values)
			extend(&p.paths[k].Fitted, pairs.Fitted)
			extend(&p.paths[k].HeldOut, pairs.HeldOut)
		}
		progress(0.5 + float64(i)/stops/2)
	}
	return p, ctx.Err()
}

type aligning struct {
	paired *paired
	gamma  float64
}

func (t aligning) Run(ctx context.Context, _ jobs.Reporter) (c *Canonical, err error) {
	p := t.paired
	c = &Canonical{Pairs: p.At(t.gamma, drawnPairs), Names: [2]string{p.Names(0), p.Names(1)}, Rows: p.Rows(), Paths: p.paths}
	c.Notes = append(c.Notes, p.notes...)
	c.Coordinates, err = p.Coordinates(ctx, c.Pairs, drawnPairs)
	return c, err
}
