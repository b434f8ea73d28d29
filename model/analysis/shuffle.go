package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
)

// This file shuffles what the other inputs do not predict of an input, so that the rows stay like real ones.

// A shuffle holds the columns of some rows, and other values for some of those columns.
type shuffle struct {
	base     [][]float64
	shuffled map[int][]float64
	// distinct is how many of the rows are not repeats. predicted lists the shuffled inputs that the others predict in part.
	distinct  int
	predicted []int
	// correlated is whether the others predict over half the variance of some number.
	correlated bool
}

// newShuffle shuffles some inputs, on fewer rows the more sets of them are to be evaluated. Of few rows it has each several times.
func newShuffle(d *data.Data, inputs []int, sets int) shuffle {
	count := min(max(8000/sets, 144), 610)
	rows := data.Spread(d.Rows(), count)
	repeats := count / len(rows)
	s := shuffle{base: d.Columns(), shuffled: map[int][]float64{}, distinct: len(rows)}
	for k := range s.base {
		s.base[k] = data.Pick(s.base[k], rows)
	}
	features, blocks := predictors(d, s.base, inputs)
	ridge := newMutualRidge(features)
	for k := range s.base {
		s.base[k] = slices.Repeat(s.base[k], repeats)
	}
	for _, k := range inputs {
		b := blocks[k]
		predicted := ridge.predict(b.first, b.first+len(b.centres))
		for j, column := range predicted {
			floats.Scale(b.unit, column)
			floats.AddConst(b.centres[j], column)
			predicted[j] = slices.Repeat(column, repeats)
		}
		if predicted != nil {
			s.predicted = append(s.predicted, k)
		}
		switch {
		case predicted == nil:
			s.shuffled[k] = data.Pick(s.base[k], donors(s.base[k]))
		case b.levels:
			s.shuffled[k] = shuffleLevels(s.base[k], predicted)
		default:
			s.shuffled[k] = shuffleResiduals(d.Inputs[k], s.base[k], predicted[0])
			s.correlated = s.correlated || stat.RSquaredFrom(predicted[0], s.base[k], nil) > 0.5
		}
	}
	return s
}

// with returns the columns with some inputs shuffled.
func (s shuffle) with(inputs ...int) [][]float64 {
	columns := slices.Clone(s.base)
	for _, k := range inputs {
		columns[k] = s.shuffled[k]
	}
	return columns
}

// donors returns the row from which each takes its new value. Old and new ranks pair up as a
// lattice does, which covers all pairs far more evenly than chance.
func donors(values []float64) []int {
	n := len(values)
	order, from := make([]int, n), make([]int, n)
	floats.ArgsortStable(slices.Clone(values), order)
	for rank, row := range order {
		_, place := math.Modf((float64(rank) + 0.5) * math.Phi)
		from[row] = order[int(place*float64(n))]
	}
	return from
}

// shuffleResiduals gives each row its own prediction plus another's residual, within the input's range. A gap is passed on as a gap.
func shuffleResiduals(input data.Variable, values, predicted []float64) []float64 {
	residuals := floats.SubTo(make([]float64, len(values)), values, predicted)
	shuffled := make([]float64, len(values))
	for row, donor := range donors(residuals) {
		shuffled[row] = min(max(predicted[row]+residuals[donor], input.Min), input.Max)
		if input.IsGap(values[donor]) {
			shuffled[row] = values[donor]
		}
	}
	return shuffled
}

// shuffleLevels shuffles among the rows for which the same level is the likeliest.
func shuffleLevels(values []float64, chances [][]float64) []float64 {
	strata, own := make([][]int, len(chances)+1), make([]float64, len(chances)+1)
	for row := range values {
		rare := 1.0 // the chance of a level that has no indicator
		for level := range chances {
			own[level] = chances[level][row]
			rare -= own[level]
		}
		own[len(chances)] = rare
		likeliest := floats.MaxIdx(own)
		strata[likeliest] = append(strata[likeliest], row)
	}
	shuffled := make([]float64, len(values))
	for _, rows := range strata {
		for i, donor := range donors(data.Pick(values, rows)) {
			shuffled[rows[i]] = values[rows[donor]]
		}
	}
	return shuffled
}

// A block is the features of one input, which start at first: the number, or indicators of its levels. Each is less its centre and over unit.
type block struct {
	first   int
	centres []float64
	unit    float64
	levels  bool
}

// predictors returns the features by which inputs predict each other, and each input's block of them.
// Of very many inputs it takes those that are wanted, and a sample of the rest.
func predictors(d *data.Data, columns [][]float64, wanted []int) (features [][]float64, blocks map[int]block) {
	const mostInputs, mostIndicators = 200, 200
	inputs := slices.Concat(wanted, data.Spread(len(columns), mostInputs))
	slices.Sort(inputs)
	inputs = slices.Compact(inputs)
	texts := len(slices.DeleteFunc(slices.Clone(inputs), func(k int) bool { return d.Inputs[k].Kind != datasets.Text }))
	blocks = map[int]block{}
	for _, k := range inputs {
		input, values := d.Inputs[k], columns[k]
		between := func(v float64) bool { return v != input.Min && v != input.Max && !input.IsGap(v) }
		b := block{first: len(features), unit: 1, levels: input.Kind == datasets.Text || !slices.ContainsFunc(values, between)}
		var own [][]float64
		if b.levels {
			own = indicators(values, max(mostIndicators/max(texts, 1), 2))
		} else if b.unit = stat.PopStdDev(values, nil); b.unit > 0 && !math.IsInf(b.unit, 0) {
			own = [][]float64{slices.Clone(values)}
		}
		for _, feature := range own {
			centre := stat.Mean(feature, nil)
			floats.AddConst(-centre, feature)
			floats.Scale(1/b.unit, feature)
			b.centres = append(b.centres, centre)
		}
		features = append(features, own...)
		blocks[k] = b
	}
	return features, blocks
}

// indicators returns those of the commonest values, of which there are at most so many.
func indicators(values []float64, most int) (features [][]float64) {
	rows := map[float64]int{}
	for _, v := range values {
		rows[v]++
	}
	levels := slices.SortedFunc(maps.Keys(rows), func(a, b float64) int { return cmp.Or(rows[b]-rows[a], cmp.Compare(a, b)) })
	for _, level := range levels[:min(len(levels), most)] {
		feature := make([]float64, len(values))
		for row, v := range values {
			if v == level {
				feature[row] = 1
			}
		}
		features = append(features, feature)
	}
	return features
}
