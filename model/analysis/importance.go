package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/model/fit"
)

// mostWeighed is the most inputs whose importance is worked out.
const mostWeighed = 100

// ranked returns the inputs whose importance is worked out: all, or of very many those that a lasso uses,
// if it gives any sizes, and then those most correlated with the response.
func ranked(d *data.Data, sizes []float64) []int {
	inputs := data.Spread(len(d.Inputs), len(d.Inputs))
	if len(inputs) <= mostWeighed {
		return inputs
	}
	strengths := correlations(d)
	slices.SortStableFunc(inputs, func(a, b int) int { return cmp.Compare(strengths[b], strengths[a]) })
	if sizes != nil {
		slices.SortStableFunc(inputs, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	}
	return inputs[:mostWeighed]
}

// sizes returns how far each input moves the averager's own fit, if that selects among them, or else nil.
func (a averager) sizes(ctx context.Context) ([]float64, error) {
	if !a.path.Request().Method.Selects() {
		return nil, nil
	}
	d := a.path.Request().Data
	plane, err := fit.PlaneOf(ctx, a.path, a.own)
	sizes := make([]float64, len(d.Inputs))
	for _, term := range TermsOf(d) {
		sizes[term.Input] += math.Abs(term.On(plane)) * term.Spread
	}
	return sizes, err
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

// importance returns, for each of some inputs and each γ, what the input adds to the rest, or its fair share of the fit if that is more.
// own is the index of the averager's γ.
func (a averager) importance(ctx context.Context, s shuffle, inputs []int, gammas []float64, own int) ([][]float64, error) {
	variance := a.variance()
	shares, err := a.added(ctx, s, inputs, gammas, variance)
	if err != nil {
		return nil, err
	}
	fair, err := a.fairShares(ctx, s, gammas, own)
	for i, input := range inputs {
		for g, share := range fair[input] {
			shares[i][g] = max(shares[i][g], share/variance)
		}
	}
	return shares, err
}

// added returns, for each of some inputs and each γ, half the mean squared change in the fit when a row takes
// from another what the other inputs do not predict of it, as a share of the response's variance.
func (a averager) added(ctx context.Context, s shuffle, inputs []int, gammas []float64, variance float64) ([][]float64, error) {
	d := a.path.Request().Data
	sets := [][][]float64{s.base}
	for _, input := range inputs {
		sets = append(sets, s.with(input))
	}
	shares, n := make([][]float64, len(inputs)), len(s.base[0])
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
	s := newShuffle(d, append([]int{input}, others...), 4*len(others))
	sets, n := [][][]float64{s.base, s.with(input)}, len(s.base[0])
	for _, other := range others {
		sets = append(sets, s.with(other), s.with(input, other))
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
