package analysis

import (
	"context"

	"gonum.org/v1/gonum/stat"

	"regpath/model/internal/theory"
	"regpath/solver"
)

// Picard holds the partial sums of coefficient²/λ for the truth, the data and the fit.
// Rank is the kernel's if it is degenerate, and otherwise 0.
type Picard struct {
	Truth, Data, Fit []float64
	Rank             int
}

// Picard returns the page of that name.
func (s *State) Picard() (Picard, Section) { return read[Picard](s) }

func (Picard) prepare(ctx context.Context, l *line) (reader[Picard], error) {
	part, judged := Picard{}, l.spectrum
	part.Data = theory.PicardSums(l.spectrum, nil)
	operator, missing := l.operator(ctx)
	if missing == nil {
		judged = operator
		part.Truth = theory.PicardSums(judged, nil)[:theory.Trusted(judged)]
	}
	rank, err := l.degenerateRank(judged)
	if err != nil {
		return nil, err
	}
	part.Rank = rank
	return func(now moment) Picard {
		part := part
		part.Fit = theory.PicardSums(l.spectrum, now.fit.Factors())
		return part
	}, missing
}

// degenerateRank returns the rank of a spectrum of the kernel if that is degenerate, and otherwise 0.
func (l *line) degenerateRank(s *solver.Spectrum) (int, error) {
	diagonal, err := l.diagonal()
	if err != nil || !theory.Degenerate(s, stat.Mean(diagonal, nil), l.intercept()) {
		return 0, err
	}
	return s.Rank(), nil
}
