package analysis

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"regpath/model/internal/theory"
	"regpath/solver"
)

// Losses holds four losses, and the Margins v·f of a sample of the rows, with the two classes taken as −1 and 1.
type Losses struct {
	Square, Hinge, Logistic, Mistake Loss
	Margins                          []float64
}

// A Loss has a Shape over the margin. Mean is its mean over those rows, and Means that along the path.
type Loss struct {
	Shape, Means Curve
	Mean         float64
}

// Losses returns the page of that name.
func (s *State) Losses() (Losses, Section) { return read[Losses](s) }

func (p *Losses) each(visit func(*Loss, func(margin float64) float64)) {
	visit(&p.Square, theory.Square)
	visit(&p.Hinge, theory.Hinge)
	visit(&p.Logistic, theory.Logistic)
	visit(&p.Mistake, theory.Mistake)
}

func (Losses) prepare(ctx context.Context, l *line) (reader[Losses], error) {
	part, drawn := Losses{}, floats.Span(make([]float64, 401), -1.5, 2.5)
	part.each(func(loss *Loss, of func(float64) float64) {
		loss.Shape.X = drawn
		for _, margin := range drawn {
			loss.Shape.Y = append(loss.Shape.Y, of(margin))
		}
	})
	response := l.data.Response
	if !response.TwoValued {
		return func(moment) Losses { return part }, errors.New("only a response of two classes has margins")
	}
	rows, sample := l.data.Sample()
	middle, half := response.Threshold(), response.Max/2-response.Min/2
	at := func(fit *solver.Fit) Losses {
		part := part
		part.Margins = fit.RowsAt(rows).Fitted
		for i, v := range sample.Response.Values {
			part.Margins[i] = (v - middle) / half * (part.Margins[i] - middle) / half
		}
		part.each(func(loss *Loss, of func(float64) float64) {
			loss.Mean = 0
			for _, margin := range part.Margins {
				loss.Mean += of(margin) / float64(len(rows))
			}
		})
		return part
	}
	for _, gamma := range l.path.Gammas() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		part = at(fitAt(l.spectrum, gamma))
		part.each(func(loss *Loss, _ func(float64) float64) {
			loss.Means = Curve{append(loss.Means.X, gamma), append(loss.Means.Y, loss.Mean)}
		})
	}
	return func(now moment) Losses { return at(now.fit) }, nil
}
