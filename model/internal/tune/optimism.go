package tune

import (
	"context"
	"math"
	"slices"

	"regpath/model/data"
)

// optimism returns how many times the squared error on new rows is expected to exceed a learned candidate's under leave-one-out.
// On few rows it learns again without each of five folds, and takes that fold's residuals under what it finds.
func (l *learner) optimism(ctx context.Context, c candidate) float64 {
	const folds, mostFolded = 5, 250
	m := l.data.Rows()
	if m > mostFolded || l.series || l.data.Response.ManyClasses() || !(c.looMSE > 0) {
		return c.akaike(l.many.Rows())
	}
	leftOut := make([]float64, m)
	for fold := range folds {
		rest := slices.DeleteFunc(data.Spread(m, m), func(row int) bool { return row%folds == fold })
		part := *l
		part.data, part.options.Progress, part.Open = l.data.Subset(rest), nil, Open{}
		part.few, part.many, part.start.logged = part.data, part.data, c.logged
		found, _ := part.choose(ctx, part.search(ctx))
		found = part.tune(ctx, l.data, found, 1)
		if math.IsInf(found.evidence, 1) || found.logged != c.logged {
			found = c
		}
		for row := fold; row < m; row += folds {
			leftOut[row] = found.residuals[row]
		}
	}
	var folded, own float64
	for row, r := range c.residuals {
		folded += l.data.Weight(row) * leftOut[row] * leftOut[row]
		own += l.data.Weight(row) * r * r
	}
	return max(folded/own, 1)
}

// akaike is the factor (n + p)/(n − p) of the final prediction error, for p hyperparameters that were tuned on n rows.
func (c candidate) akaike(n int) float64 {
	p := len(slices.DeleteFunc(c.hyperparameters(), func(h *hyperparameter) bool { return h.held }))
	p = min(p, n/3)
	return float64(n+p) / float64(n-p)
}
