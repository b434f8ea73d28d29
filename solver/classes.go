package solver

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// A Tally is how a fit to each class's indicator does at one γ, when a row is given to the class whose fit is largest.
type Tally struct {
	// TrainErrorRate and LOOErrorRate are the shares of the rows that are then wrong, by weight.
	TrainErrorRate, LOOErrorRate float64
	// LOOMSE is summed over the classes.
	LOOMSE float64
}

// Classify returns a tally for each γ. The spectra are one basis's projections of each class's indicator, under
// one filter, and labels holds each row's class as an index of those. It takes as long as a [Spectrum.Path] for each.
func Classify(ctx context.Context, classes []*Spectrum, labels []int, gammas []float64) ([]Tally, error) {
	if len(classes) == 0 || slices.ContainsFunc(classes, func(s *Spectrum) bool { return s.modes != classes[0].modes || s.Rows() != len(labels) }) ||
		slices.Min(labels) < 0 || slices.Max(labels) >= len(classes) {
		return nil, errors.New("the classes must be spectra of one basis, and each row's label the index of one")
	}
	var tallies []Tally
	for batch := range slices.Chunk(gammas, max(4*pathBatch/len(classes), 1)) {
		var fits []*Fit
		for _, gamma := range batch {
			for _, s := range classes {
				f, err := s.Fit(gamma)
				if err != nil {
					return nil, err
				}
				fits = append(fits, f)
			}
		}
		found, err := tally(ctx, fits, len(classes), labels)
		if err != nil {
			return nil, err
		}
		tallies = append(tallies, found...)
	}
	return tallies, nil
}

// tally takes the fits of each γ in turn, a class at a time.
func tally(ctx context.Context, fits []*Fit, classes int, labels []int) ([]Tally, error) {
	o := fits[0].spectrum.modes
	r, tallies := len(o.values), make([]Tally, len(fits)/classes)
	toResidual, toSlack := dense.New(len(fits), r+1), dense.New(len(tallies), r+1)
	for n, f := range fits {
		copy(toResidual.Row(n), f.stop.filtered)
		copy(toSlack.Row(n/classes), f.stop.factors)
	}
	fitted, without := make([]float64, classes), make([]float64, classes)
	return tallies, o.eachBlock(ctx, r, func(rows []int, q dense.Matrix) error {
		residuals, slacks, squares := dense.New(q.Rows, len(fits)), dense.New(q.Rows, len(tallies)), q.Clone()
		simd.Square(squares.Data)
		err := errors.Join(dense.Mul(ctx, o.team, residuals, 1, q.View(), toResidual.T(), 0), dense.Mul(ctx, o.team, slacks, 1, squares.View(), toSlack.T(), 0))
		for at, i := range rows {
			share := o.weights.at(i) / float64(len(labels))
			for n, f := range fits {
				s, class, t := f.spectrum, n%classes, &tallies[n/classes]
				residual := residuals.At(at, n) + s.nullResidual[i]
				loo := residual / (slacks.At(at, n/classes) + s.nullLeverage[i])
				if f.limit != nil {
					residual, loo = f.residuals(i, q.Row(at)[:r])
				}
				unit := s.units.scale / o.weights.root(i)
				fitted[class], without[class] = -residual*unit, -loo*unit
				t.LOOMSE += share * without[class] * without[class]
				if class == classes-1 {
					fitted[labels[i]]++
					without[labels[i]]++
					t.TrainErrorRate += share * missed(fitted, labels[i])
					t.LOOErrorRate += share * missed(without, labels[i])
				}
			}
		}
		return err
	})
}

func missed(scores []float64, label int) float64 {
	if floats.MaxIdx(scores) == label {
		return 0
	}
	return 1
}
