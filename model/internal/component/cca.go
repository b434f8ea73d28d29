package component

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// Sides is data whose first so many inputs are one side of a CCA, and whose others are the second.
type Sides struct {
	*data.Data
	First int
}

// OtherSide returns the columns in a list, or nil if it is empty.
func OtherSide(t *datasets.Table, list string) ([]int, error) {
	if list == "" {
		return nil, nil
	}
	return data.FindColumns(t, "--with", []string{list})
}

// SelectSides takes the rows that are complete in both lists of columns.
func SelectSides(t *datasets.Table, s data.Spec, inputs, with []int) (Sides, error) {
	if i := slices.IndexFunc(inputs, func(c int) bool { return slices.Contains(with, c) }); i >= 0 {
		return Sides{}, fmt.Errorf("column %q is on both sides of the CCA: take it out of -x or --with", t.Columns[inputs[i]].Name)
	}
	if len(inputs) == 0 {
		return Sides{}, errors.New("CCA needs an input that is not among the columns of --with")
	}
	d, err := data.Unlabelled(t, s, slices.Concat(inputs, with))
	return Sides{d, len(inputs)}, err
}

// side returns the inputs of one side, from the data or from its held-out rows.
func (s Sides) side(d *data.Data, side int) *data.Data {
	all := data.Spread(len(d.Inputs), len(d.Inputs))
	return d.Only([][]int{all[:s.First], all[s.First:]}[side])
}

// Names returns the names of one side's columns, joined.
func (s Sides) Names(side int) string {
	all := s.InputNames()
	return strings.Join([][]string{all[:s.First], all[s.First:]}[side], ", ")
}

// Limits bound the work of a CCA.
type Limits struct {
	// Rows are fitted, HeldOut are tested on, and Modes are kept of each side.
	Rows, HeldOut, Modes int
}

// A CCA is the modes of two sides, and how they overlap.
type CCA struct {
	// Sides holds the rows that were used.
	Sides
	modes [2]modes
	// overlap is QᵀQ′, and held the eigenfunctions at the held-out rows, if there are any.
	overlap *mat.Dense
	held    [2]*mat.Dense
	notes   []datasets.Note
}

// NewCCA decomposes both sides under a problem's kernel and width.
func NewCCA(ctx context.Context, m fit.Machine, p fit.Problem, filter solver.Filter, sides Sides, most Limits, progress func(float64)) (*CCA, error) {
	c := &CCA{Sides: Sides{sides.Subset(data.Spread(sides.Rows(), most.Rows)), sides.First}}
	var spectra [2]*fit.Spectrum
	for side := range spectra {
		s, err := m.Spectrum(ctx, p.On(c.side(c.Data, side)), func(done float64) { progress((float64(side) + done) / 3) })
		if err == nil {
			spectra[side] = s.Through(filter)
			c.modes[side], err = modesOf(spectra[side].Spectrum, most.Modes)
		}
		if err == nil && sides.HeldOut != nil {
			c.held[side], err = c.modes[side].atPoints(ctx, c.side(sides.HeldOut.Thinned(most.HeldOut), side).Design.X)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Names(side), err)
		}
	}
	c.notes = slices.Concat(sampleNote(c.Rows(), sides.Rows()), CapNote(spectra[:]...))
	if held := sides.HeldOut; held != nil && held.Rows() > most.HeldOut {
		c.notes = append(c.notes, data.Note("tested on %s of the %s rows held out", count(most.HeldOut), count(held.Rows()))...)
	}
	c.overlap = mat.NewDense(len(c.modes[0].values), len(c.modes[1].values), nil)
	var part mat.Dense
	err := c.modes[0].eachBatch(ctx, func(rows []int) {
		part.Mul(c.modes[0].at(rows), c.modes[1].at(rows).T())
		c.overlap.Add(c.overlap, &part)
		progress((2 + float64(rows[0])/float64(c.Rows())) / 3)
	})
	c.overlap.Scale(1/float64(c.Rows()), c.overlap)
	return c, err
}

// Pairs is a CCA at one γ: pairs of functions, one of each side.
type Pairs struct {
	// Values are the singular values of √Φ·QᵀQ′·√Φ′, falling.
	Values []float64
	// Fitted is each pair's correlation on the rows fitted, and HeldOut on the rest, or NaN.
	Fitted, HeldOut []float64
	// Held holds, for each side, each pair's function at the held-out rows.
	Held  [2][][]float64
	Notes []datasets.Note

	// weights give each side's functions, which have mean square 1, as sums of its eigenfunctions.
	weights [2][][]float64
}

// At solves for up to so many pairs.
func (c *CCA) At(gamma float64, most int) (p Pairs) {
	left, df, next := c.modes[0].filter(gamma)
	right, otherDF, otherNext := c.modes[1].filter(gamma)
	var filtered mat.Dense
	filtered.Apply(func(i, j int, v float64) float64 { return left[i] * v * right[j] }, c.overlap)
	p.Values, p.weights[0] = singular(&filtered, min(most, len(right)))
	p.weights[1] = sums(p.weights[0], &filtered)
	for k, a := range p.weights[0] {
		b := p.weights[1][k]
		floats.Scale(1/p.Values[k], b)
		floats.Mul(a, left)
		floats.Mul(b, right)
		sign, sizeA, sizeB := c.modes[0].sign(a), floats.Norm(a, 2), floats.Norm(b, 2)
		floats.Scale(sign/sizeA, a)
		floats.Scale(sign/sizeB, b)
		p.Fitted, p.HeldOut = append(p.Fitted, min(p.Values[k]/sizeA/sizeB, 1)), append(p.HeldOut, math.NaN())
	}
	if c.held[0] != nil {
		p.Held = [2][][]float64{sums(p.weights[0], c.held[0]), sums(p.weights[1], c.held[1])}
		for k := range p.HeldOut {
			p.HeldOut[k] = stat.Correlation(p.Held[0][k], p.Held[1][k], nil)
		}
	}

	const telling, byChance = 1e-3, 0.9
	if math.Sqrt(df)+math.Sqrt(otherDF) > byChance*math.Sqrt(float64(c.Rows())) {
		p.Notes = data.Warning("at so small a gamma, unrelated columns would correlate too")
	}
	p.Notes = append(p.Notes, c.notes...)
	if max(next, otherNext) > telling {
		p.Notes = append(p.Notes, data.Note("only the first %s modes of a side are used", count(max(len(left), len(right))))...)
	}
	return p
}

// Coordinates returns, for each side, the functions of the first so many pairs at every row.
func (c *CCA) Coordinates(ctx context.Context, p Pairs, most int) (sides [2][][]float64, err error) {
	for side, m := range c.modes {
		if sides[side], err = m.everywhere(ctx, p.weights[side][:min(most, len(p.Values))]); err != nil {
			break
		}
	}
	return sides, err
}
