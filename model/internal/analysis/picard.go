package analysis

import (
	"context"

	"gonum.org/v1/gonum/stat"

	"regpath/model/internal/theory"
)

// Picard holds the partial sums of coefficient²/λ for the truth, the data and the fit.
// Settled is whether the truth's level off. Rank is the kernel's if it is degenerate, and otherwise 0.
type Picard struct {
	Truth, Data, Fit []float64
	Settled          bool
	Rank             int
}

// Picard returns the page of that name.
func (s *State) Picard() (Picard, Section) { return read[Picard](s) }

func (Picard) prepare(ctx context.Context, l *line) (reader[Picard], error) {
	diagonal, err := l.diagonal()
	if err != nil {
		return nil, err
	}
	part, judged := Picard{}, l.spectrum
	part.Data = theory.PicardSums(l.spectrum, nil)
	_, operator, missing := l.operator(ctx)
	if missing == nil {
		judged = operator
		part.Truth = theory.PicardSums(judged, nil)[:theory.Trusted(judged)]
		part.Settled = theory.Settled(part.Truth)
	}
	if theory.Degenerate(judged, stat.Mean(diagonal, nil), l.intercept()) {
		part.Rank, part.Settled = judged.Rank(), true
	}
	return func(now moment) Picard {
		part := part
		part.Fit = theory.PicardSums(l.spectrum, now.fit.Factors())
		return part
	}, missing
}
