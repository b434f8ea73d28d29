package solver

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/quadrature"
	"regpath/solver/internal/simd"
)

// condensed vectors are held at the nodes of a rule, which spreads them to the rows.
// The work for a row then does not grow with the rank.
type condensed struct {
	rule    *quadrature.Rule
	atNodes dense.Matrix
	team    parallel.Team
}

func (v *condensed) of(c *quadrature.Cell) dense.Matrix { return rowRange(v.atNodes, c.Lo, c.Hi) }

func (v *condensed) bytes() int64 { return v.rule.Bytes() + 8*int64(len(v.atNodes.Data)) }

func (v *condensed) row(buf []float64, i int) []float64 {
	q, _ := v.inTurn(buf, v.rule.TurnOf(i))
	return q
}

func (v *condensed) inTurn(buf []float64, turn int) ([]float64, int) {
	var shares [quadrature.Order]float64
	c, at := v.rule.Find(turn)
	clear(buf)
	simd.Combine(buf, v.of(c).Data, len(buf), columnOf(shares[:c.Spread.Rows], c.Spread, at))
	return buf, int(c.Rows[at])
}

func (v *condensed) entry(_ []float64, i, j int) (sum float64) {
	c, at := v.rule.Find(v.rule.TurnOf(i))
	for a := range c.Spread.Rows {
		sum += c.Spread.Data[a*c.Spread.Stride+at] * v.atNodes.Data[(c.Lo+a)*v.atNodes.Stride+j]
	}
	return sum
}

func (v *condensed) block(w *dense.Workspace, q dense.Matrix, rows []int, first int) {
	for lo := 0; lo < q.Rows; {
		c, at := v.rule.Find(first + lo)
		n := min(len(c.Rows)-at, q.Rows-lo)
		w.Mul(rowRange(q, lo, lo+n), 1, c.Spread.Slice(0, c.Spread.Rows, at, at+n).T(), v.atNodes.Slice(c.Lo, c.Hi, 0, q.Cols).View(), 0)
		for _, i := range c.Rows[at : at+n] {
			rows[lo] = int(i)
			lo++
		}
	}
}

// addAlong adds to sums the cell's part of Qᵀu, for u's entries there.
func (v *condensed) addAlong(sums []float64, c *quadrature.Cell, own []float64) {
	var room [quadrature.Order]float64
	atNodes := room[:c.Spread.Rows]
	simd.Dots(atNodes, c.Spread.Data, c.Spread.Stride, own)
	simd.Combine(sums, v.of(c).Data, len(sums), atNodes)
}

func (v *condensed) along(ctx context.Context, u []float64) ([]float64, error) {
	sums, rooms := groupSums(v.rule.Groups(), v.atNodes.Cols), dense.New(v.team.Workers(), quadrature.Height)
	err := v.rule.Sweep(ctx, v.team, func(worker, group int, c *quadrature.Cell) {
		v.addAlong(sums.Row(group), c, c.Gather(rooms.Row(worker), u))
	})
	return slices.Clone(addRows(sums)), err
}

func (v *condensed) through(ctx context.Context, u, coordinates, curves []float64) ([]float64, error) {
	sums, rooms := groupSums(v.rule.Groups(), v.atNodes.Cols), dense.New(v.team.Workers(), quadrature.Height)
	err := v.rule.Sweep(ctx, v.team, func(worker, group int, c *quadrature.Cell) {
		var room [quadrature.Order]float64
		atNodes, own := room[:c.Spread.Rows], c.Gather(rooms.Row(worker), u)
		simd.Dots(atNodes, v.of(c).Data, len(coordinates), coordinates)
		simd.Combine(own, c.Spread.Data, c.Spread.Stride, atNodes)
		c.Scatter(u, own)
		if curves != nil {
			for at, i := range c.Rows {
				own[at] *= curves[i]
			}
			v.addAlong(sums.Row(group), c, own)
		}
	})
	return slices.Clone(addRows(sums)), err
}

// outside returns what the modes and the intercept leave of each row's leverage.
func (v *condensed) outside(ctx context.Context, j job) ([]float64, error) {
	const order = quadrature.Order
	outside, err := panel.Allocate(ctx, j.x.Rows)
	if err != nil {
		return nil, err
	}
	base := interceptLeverage(j.intercept, j.x.Rows)
	spaces, rooms := make([]dense.Workspace, v.team.Workers()), dense.New(v.team.Workers(), order*(order+quadrature.Height))
	return outside, v.rule.Sweep(ctx, v.team, func(worker, _ int, c *quadrature.Cell) {
		u, q, room := c.Spread, v.of(c), rooms.Row(worker)
		overlaps, terms := dense.Over(u.Rows, u.Rows, room), dense.Over(u.Rows, u.Cols, room[order*order:])
		spaces[worker].Mul(overlaps, 1, q.View(), q.T(), 0)
		spaces[worker].Mul(terms, 1, overlaps.View(), u.View(), 0)
		floats.Mul(terms.Data, u.Data)
		for at, inside := range addRows(terms) {
			i := int(c.Rows[at])
			outside[i] = max(1-j.weights.at(i)*base-inside, 0)
		}
	})
}

// looSquares works out the residuals' smooth part and the leverages at the nodes, and spreads both.
func (v *condensed) looSquares(ctx context.Context, fits []*Fit) ([]float64, error) {
	toResidual := packFilters(fits, func(f *Fit) []float64 { return f.stop.filtered })
	toLeverage := packFilters(fits, func(f *Fit) []float64 { return f.pass.factors })
	rooms, sums := make([]*cellRoom, v.team.Workers()), groupSums(v.rule.Groups(), len(fits))
	err := v.rule.Sweep(ctx, v.team, func(worker, group int, c *quadrature.Cell) {
		if rooms[worker] == nil {
			rooms[worker] = newCellRoom(len(fits), v.atNodes.Cols)
		}
		r, q := rooms[worker], v.of(c)
		squares, residual, slack := rowRange(r.q, 0, q.Rows), rowRange(r.atNodes[0], 0, q.Rows), rowRange(r.atNodes[1], 0, q.Rows)
		r.MulPacked(ctx, residual, q.View(), toResidual)
		floats.MulTo(squares.Data, q.Data, q.Data)
		r.MulPacked(ctx, slack, squares.View(), toLeverage)
		for a, root := range v.rule.Roots[c.Lo:c.Hi] {
			simd.Scale(-1/root, slack.Row(a))
		}
		v.addSquares(sums.Row(group), r, c, fits)
	})
	return addRows(sums), err
}

// cellRoom is one worker's room for a cell. The pairs hold residuals and negated leverages, with a column for each fit.
type cellRoom struct {
	dense.Workspace
	q               dense.Matrix
	atNodes, atRows [2]dense.Matrix
	nulls           dense.Matrix
}

func newCellRoom(fits, rank int) *cellRoom {
	r := &cellRoom{q: dense.New(quadrature.Order, rank), nulls: dense.New(2, quadrature.Height)}
	for k := range 2 {
		r.atNodes[k], r.atRows[k] = dense.New(quadrature.Order, fits), dense.New(pathHeight, fits)
	}
	return r
}

// addSquares adds a cell's squared leave-one-out residuals to sums, from what r holds at its nodes.
func (v *condensed) addSquares(sums []float64, r *cellRoom, c *quadrature.Cell, fits []*Fit) {
	// A row with less slack than this in the null modes may be nearly interpolated, and 1 − h would cancel.
	const leastSlack = 0.5

	s, u := fits[0].spectrum, c.Spread
	base := interceptLeverage(s.intercept, s.Rows())
	nullResidual, nullLeverage := c.Gather(r.nulls.Row(0), s.nullResidual), c.Gather(r.nulls.Row(1), s.nullLeverage)
	for lo := 0; lo < u.Cols; lo += pathHeight {
		hi := min(lo+pathHeight, u.Cols)
		for k, atRows := range r.atRows {
			r.Mul(rowRange(atRows, 0, hi-lo), 1, u.Slice(0, u.Rows, lo, hi).T(), rowRange(r.atNodes[k], 0, u.Rows).View(), 0)
		}
		for at := lo; at < hi; at++ {
			i, slack := int(c.Rows[at]), r.atRows[1].Row(at-lo)
			if nullLeverage[at] < leastSlack {
				q := v.row(r.q.Row(0), i)
				for g, f := range fits {
					_, loo := f.residuals(i, q)
					sums[g] += loo * loo
				}
				continue
			}
			if s.weights.roots != nil {
				simd.Scale(s.weights.roots[i], slack)
			}
			simd.AddSquaredRatios(sums, r.atRows[0].Row(at-lo), slack, nullResidual[at], 1-s.weights.at(i)*base)
		}
	}
}
