package analysis

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
)

// This file deals out the part of a fit that several inputs could each explain. Left to what each adds to the rest, none would get it.

// fairShares returns, for each input of a shuffle that the others predict and each γ, its share of the fit's variance.
//
// Regress the fit on those inputs' own effects, one after another, and credit each with what it newly explains. The share is the
// mean of that over many orders, which is a Shapley value. An input comes early as its own effect is large, so one that the fit
// does not use comes last, and copies share as the fit uses them.
func (a averager) fairShares(ctx context.Context, s shuffle, gammas []float64, own int) (map[int][]float64, error) {
	shares := map[int][]float64{}
	if len(s.predicted) < 2 {
		return shares, nil
	}
	rows := make([][]float64, len(s.base))
	for k, column := range s.base {
		rows[k] = column[:s.distinct]
	}
	values, err := a.values(ctx, gammas, rows)
	if err != nil {
		return nil, err
	}
	fits := centredColumns(values, len(gammas))
	var players []player
	for _, input := range s.predicted {
		effects, err := a.ownEffects(ctx, rows, input, gammas)
		if err != nil {
			return nil, err
		}
		p := player{input: input, effect: effects[own]}
		for _, effect := range effects {
			p.sizes = append(p.sizes, floats.Norm(effect, 2))
		}
		if p.size = p.sizes[own]; p.size > 1e-9*floats.Norm(fits[own], 2) {
			floats.Scale(1/p.size, p.effect)
			players = append(players, p)
		}
	}
	for k, credit := range credits(players, fits) {
		for g, f := range fits { // an effect can have no more than this in common with the fit, so at another γ it fades as the effect does
			credit[g] = min(credit[g], players[k].sizes[g]*floats.Norm(f, 2)) / float64(s.distinct)
		}
		shares[players[k].input] = credit
	}
	return shares, ctx.Err()
}

// A player is an input with its own effect at the rows, centred and of length 1. That had the length size, and sizes at each γ.
type player struct {
	input         int
	effect, sizes []float64
	size          float64
}

// ownEffects returns, for each γ, the mean fit at a few of some rows when an input takes its value from each row in turn.
func (a averager) ownEffects(ctx context.Context, rows [][]float64, input int, gammas []float64) ([][]float64, error) {
	const few = 3
	n, mean := len(rows[0]), make([]float64, len(rows[0])*len(gammas))
	for _, anchor := range data.Spread(n, few) {
		set := make([][]float64, len(rows))
		for k, column := range rows {
			set[k] = slices.Repeat(column[anchor:anchor+1], n)
		}
		set[input] = rows[input]
		values, err := a.values(ctx, gammas, set)
		if err != nil {
			return nil, err
		}
		floats.AddScaled(mean, 1/float64(min(few, n)), values)
	}
	return centredColumns(mean, len(gammas)), nil
}

// centredColumns returns the columns of a matrix that is given row by row, each less its mean.
func centredColumns(values []float64, width int) [][]float64 {
	columns := make([][]float64, width)
	for i, v := range values {
		columns[i%width] = append(columns[i%width], v-values[i%width])
	}
	for _, column := range columns {
		floats.AddConst(-stat.Mean(column, nil), column)
	}
	return columns
}

// credits returns, for each player and each fit, the mean over many orders of the sum of squares that the player newly explains.
func credits(players []player, fits [][]float64) [][]float64 {
	const work, leastOrders, mostOrders = 2e8, 64, 4000
	n := len(players)
	products, sums := make([][]float64, n), make([][]float64, n)
	for k, p := range players {
		for _, other := range players {
			products[k] = append(products[k], floats.Dot(p.effect, other.effect))
		}
		for _, f := range fits {
			products[k] = append(products[k], floats.Dot(p.effect, f))
		}
		sums[k] = make([]float64, len(fits))
	}
	orders := min(max(work/(1+n*n*(n+len(fits))), leastOrders), mostOrders)
	random, waits, order := rand.New(rand.NewPCG(1, 2)), make([]float64, n), make([]int, n)
	for range orders {
		for k, p := range players {
			waits[k] = random.ExpFloat64() / p.size
		}
		floats.Argsort(waits, order)
		explainInTurn(products, order, func(k int, along []float64) {
			for g, length := range along {
				sums[k][g] += length * length / float64(orders)
			}
		})
	}
	return sums
}

// explainInTurn orthogonalizes some vectors in an order, and visits each that is new with the lengths of some others along it.
// A row of products holds a vector's with each of the vectors, and then with each of the others.
func explainInTurn(products [][]float64, order []int, visit func(k int, along []float64)) {
	const spanned = 1e-9
	var basis [][]float64
	for _, k := range order {
		row := slices.Clone(products[k])
		for _, earlier := range basis {
			floats.AddScaled(row, -earlier[k], earlier)
		}
		if row[k] > spanned {
			floats.Scale(1/math.Sqrt(row[k]), row)
			basis = append(basis, row)
			visit(k, row[len(order):])
		}
	}
}
