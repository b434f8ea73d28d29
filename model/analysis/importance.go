package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
)

// mostWeighed is the most inputs whose importance is worked out.
const mostWeighed = 100

// ranked returns the inputs whose importance is worked out: all, or of very many those most correlated with the response.
func ranked(d *data.Data) []int {
	inputs := data.Spread(len(d.Inputs), len(d.Inputs))
	if len(inputs) <= mostWeighed {
		return inputs
	}
	strengths := correlations(d)
	slices.SortStableFunc(inputs, func(a, b int) int { return cmp.Compare(strengths[b], strengths[a]) })
	return inputs[:mostWeighed]
}

// correlations returns the size of each input's correlation with the response, on a sample. It is 0 where there is none.
func correlations(d *data.Data) []float64 {
	rows := data.Spread(d.Rows(), 2000)
	response, strengths := data.Pick(d.Response.Values, rows), make([]float64, len(d.Inputs))
	for i, input := range d.Inputs {
		if r := stat.Correlation(data.Pick(input.Values, rows), response, nil); !math.IsNaN(r) {
			strengths[i] = math.Abs(r)
		}
	}
	return strengths
}

// pairs returns the columns of some rows to swap values between. Of few rows it has each several times.
func pairs(d *data.Data, inputs int) [][]float64 {
	count := min(max(8000/inputs, 144), 610)
	rows := data.Spread(d.Rows(), count)
	rows = slices.Repeat(rows, count/len(rows))
	columns := d.Columns()
	for k := range columns {
		columns[k] = data.Pick(columns[k], rows)
	}
	return columns
}

// swapped returns the columns with one input's values dealt out anew. Old and new ranks pair up as a
// lattice does, which covers all pairs far more evenly than a shuffle.
func swapped(columns [][]float64, input int) [][]float64 {
	n := len(columns[input])
	sorted, order := slices.Clone(columns[input]), make([]int, n)
	floats.ArgsortStable(sorted, order)
	columns = slices.Clone(columns)
	columns[input] = make([]float64, n)
	for rank, row := range order {
		_, place := math.Modf((float64(rank) + 0.5) * math.Phi)
		columns[input][row] = sorted[int(place*float64(n))]
	}
	return columns
}

// importance returns, for each of some inputs and each γ, half the mean squared change in the fit when a row takes
// that input from another, as a share of the response's variance.
func (a averager) importance(ctx context.Context, inputs []int, gammas []float64, variance float64) ([][]float64, error) {
	d := a.path.Request().Data
	base := pairs(d, len(inputs))
	sets := [][][]float64{base}
	for _, input := range inputs {
		sets = append(sets, swapped(base, input))
	}
	shares, n := make([][]float64, len(inputs)), len(base[0])
	together := max(1<<22/(n*len(d.Design.Features)), 1) // sets, which bounds the memory
	var before []float64
	for first := 0; first < len(sets); first += together {
		batch := sets[first:min(first+together, len(sets))]
		values, err := a.values(ctx, gammas, batch...)
		if err != nil {
			return nil, err
		}
		for k, after := range slices.Collect(slices.Chunk(values, n*len(gammas))) {
			if first+k == 0 {
				before = after
				continue
			}
			share := make([]float64, len(gammas))
			for i, v := range after {
				share[i%len(gammas)] += (v - before[i]) * (v - before[i]) / (2 * float64(n) * variance)
			}
			shares[first+k-1] = share
		}
	}
	return shares, nil
}

// partner returns which of some other inputs interacts most with one, at one γ, and by what share of the response's variance.
func (a averager) partner(ctx context.Context, input int, others []int, gamma, variance float64) (partner int, share float64, err error) {
	d := a.path.Request().Data
	base := pairs(d, 4*len(others))
	one, n := swapped(base, input), len(base[0])
	sets := [][][]float64{base, one}
	for _, other := range others {
		sets = append(sets, swapped(base, other), swapped(one, other))
	}
	values, err := a.values(ctx, []float64{gamma}, sets...)
	if err != nil {
		return 0, 0, err
	}
	f, shares := slices.Collect(slices.Chunk(values, n)), make([]float64, len(others))
	for k := range others {
		for i := range n {
			mixed := f[0][i] - f[1][i] - f[2+2*k][i] + f[3+2*k][i]
			shares[k] += mixed * mixed / (4 * float64(n) * variance)
		}
	}
	best := floats.MaxIdx(shares)
	return others[best], shares[best], nil
}
