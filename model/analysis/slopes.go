package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// This file follows each input's coefficient along γ. Under a curved kernel that is its mean slope.

// A Term is a number, or the indicator of a level of text or of a number's gaps.
type Term struct {
	data.Feature
	// Name is the input's, and for a level COL=LEVEL.
	Name string
	// Spread is its deviation, in the units that its slope is per. Their product compares across terms.
	Spread float64

	// column is its place in the design. A coefficient there, times gain, is its slope.
	column int
	gain   float64
}

// TermsOf returns one for each column of the design.
func TermsOf(d *data.Data) []Term {
	terms, unit := make([]Term, len(d.Design.Features)), SlopeUnit(d)
	for j, f := range d.Design.Features {
		input := d.Inputs[f.Input]
		t := Term{Feature: f, Name: input.Name, column: j, gain: unit / f.Unit}
		switch {
		case f.Gaps:
			t.Name = data.MissingName(input.Name)
		case f.Indicator():
			t.Name += "=" + input.Levels[int(f.Level)]
		default:
			t.Spread = stat.PopStdDev(input.Values, nil) / slopeSpan(input)
			t.gain *= slopeSpan(input) * meanStretch(f.Warp, input.Values)
		}
		if f.Indicator() {
			share := d.Share(func(i int) bool { return input.Values[i] == f.Level })
			t.Spread = math.Sqrt(share * (1 - share))
		}
		terms[j] = t
	}
	return terms
}

// slopeSpan returns how much of an input a slope is per: a day of a date, and otherwise 1.
func slopeSpan(input data.Variable) float64 {
	const day = 86400
	if input.Kind == datasets.Time {
		return day
	}
	return 1
}

// meanStretch returns the mean of a warp's derivative at some values.
func meanStretch(w data.Warp, values []float64) (mean float64) {
	if w.Knee == 0 {
		return 1
	}
	for _, x := range values {
		mean += 1 / math.Hypot(w.Knee, x-w.Origin) / float64(len(values))
	}
	return mean
}

// On returns the term's slope on a plane.
func (t Term) On(p fit.Plane) float64 { return p.Coefficients[t.column] * t.gain }

// A SlopePath is a term's slope at each of some values of γ, in the data's units.
type SlopePath struct {
	Term
	Values []float64
}

// SlopePaths returns the path of each of some terms, for a path of one response. The values of γ must rise.
func SlopePaths(ctx context.Context, p fit.Path, terms []Term, gammas []float64, report jobs.Reporter) ([]SlopePath, error) {
	paths := make([]SlopePath, len(terms))
	for k, term := range terms {
		paths[k] = SlopePath{term, make([]float64, len(gammas))}
	}
	_, linear := p.(fit.Linear)
	var read probe
	for i, gamma := range slices.Backward(gammas) {
		report.On("tracing the coefficients")(1 - float64(i+1)/float64(len(gammas)))
		f, err := p.Fit(ctx, gamma)
		if err != nil {
			return nil, err
		}
		if p.Problem().Kernel.Traits().Linear {
			plane, err := fit.PlaneOf(ctx, p, f)
			if err != nil {
				return nil, err
			}
			for _, path := range paths {
				path.Values[i] = path.On(plane)
			}
			continue
		}
		if read == nil || !linear {
			if read, err = averagerOf(p, f).slopes(ctx, terms); err != nil {
				return nil, err
			}
		}
		slopes, _ := read(f)
		for k, path := range paths {
			path.Values[i] = slopes[k]
		}
	}
	return paths, ctx.Err()
}

// slopes prepares the mean slope of each number, and for an indicator how far the effect at it lies above the mean of the fit.
func (a averager) slopes(ctx context.Context, terms []Term) (probe, error) {
	read, err := a.probe(ctx, len(terms)+1, func(k int) solver.Functional {
		switch {
		case k == len(terms):
			return a.mean()
		case terms[k].Indicator():
			return a.mean(setting{terms[k].Input, terms[k].Level})
		default:
			return a.slope(terms[k].Input)
		}
	})
	unit := SlopeUnit(a.path.Request().Data)
	return func(f fit.Fit) (slopes, _ []float64) {
		slopes, _ = read(f)
		for k, term := range terms {
			if term.Indicator() {
				slopes[k] -= slopes[len(terms)]
			}
			slopes[k] *= unit
		}
		return slopes, nil
	}, err
}
