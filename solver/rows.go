package solver

import (
	"context"
	"math"

	"regpath/solver/internal/panel"
)

// Rows holds a fit's values row by row. The slices have the same length.
type Rows struct {
	Fitted []float64
	// SD is the posterior deviation of the fitted value: NoiseSD·√(Leverage/weight).
	SD []float64
	// Residual is the response less the fitted value.
	Residual []float64
	// LOOResidual is the response less what a fit to the other rows predicts,
	// with mγ held.
	LOOResidual []float64
	// Leverage is the weight of a row's own response in its fitted value.
	Leverage []float64
}

const rowsFields = 5

// rowsOver divides data among the fields.
func rowsOver(data []float64) Rows {
	n := len(data) / rowsFields
	field := func(k int) []float64 { return data[k*n : (k+1)*n : (k+1)*n] }
	return Rows{field(0), field(1), field(2), field(3), field(4)}
}

// Rows returns the values at every row.
func (f *Fit) Rows(ctx context.Context) (Rows, error) {
	s := f.spectrum
	data, err := panel.Allocate(ctx, rowsFields*s.Rows())
	if err != nil {
		return Rows{}, err
	}
	out := rowsOver(data)
	if err := s.eachRow(ctx, func(_, i int, q []float64) { f.fill(out, i, i, q) }); err != nil {
		return Rows{}, err
	}
	return out, nil
}

// RowsAt returns the values at some rows, counted from 0, in time proportional to
// their number and the rank. They are NaN for an index that is not a row.
func (f *Fit) RowsAt(rows []int) Rows {
	s := f.spectrum
	out, buf := rowsOver(make([]float64, rowsFields*len(rows))), make([]float64, s.Rank())
	for at, i := range rows {
		if 0 <= i && i < s.Rows() {
			f.fill(out, at, i, s.q.row(buf, i))
			continue
		}
		for _, field := range [][]float64{out.Fitted, out.SD, out.Residual, out.LOOResidual, out.Leverage} {
			field[at] = math.NaN()
		}
	}
	return out
}

// eachRow visits every row i with its entries q of the eigenvectors. The rows of
// one group are visited one at a time, and always in the same order.
func (o *modes) eachRow(ctx context.Context, visit func(group, i int, q []float64)) error {
	bufs := groupSums(o.team.Workers(), len(o.values))
	return panel.Layout(len(o.outside)).Sweep(ctx, o.team, func(worker int, p panel.Panel) {
		for turn := p.Lo; turn < p.Hi; turn++ {
			q, i := o.q.inTurn(bufs.Row(worker), turn)
			visit(p.Group, i, q)
		}
	})
}

// fill sets entry at of out to the values of row i.
func (f *Fit) fill(out Rows, at, i int, q []float64) {
	s := f.spectrum
	fitted, leverage := f.pass.apply(q)
	leverage = min(1, leverage+f.unseenPass*s.nullLeverage[i]+s.weights.at(i)*interceptLeverage(s.intercept, s.Rows()))
	residual, loo := f.residuals(i, q)
	root := s.weights.root(i)
	out.Fitted[at] = s.units.level(fitted / root)
	out.SD[at] = f.working.NoiseSD * math.Sqrt(leverage) / root * s.units.scale
	out.Residual[at] = residual / root * s.units.scale
	out.LOOResidual[at] = loo / root * s.units.scale
	out.Leverage[at] = leverage
}

// residuals returns row i's plain and leave-one-out residuals in working units.
// The residual and 1 − h come from the complements of the filter factors, since
// subtraction would lose them near interpolation.
func (f *Fit) residuals(i int, q []float64) (residual, loo float64) {
	const (
		interpolated = 1e-10 // 1 − h of a row that no null mode touches
		mostUnseen   = 0.9   // nearer to interpolation, a draft knows too little of 1 − h
	)

	s := f.spectrum
	residual, slack := f.stop.apply(q)
	residual += s.nullResidual[i]
	slack += (1 - f.unseenPass) * s.nullLeverage[i]
	if f.unseenPass > mostUnseen {
		return residual, math.NaN()
	}
	if f.limit != nil && slack < interpolated {
		value, weight := f.limit.apply(q)
		return residual, value / weight
	}
	return residual, residual / slack
}
