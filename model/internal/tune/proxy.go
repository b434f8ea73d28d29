package tune

import (
	"context"
	"math"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
)

// A Proxy asks for data on which the square loss wants about the kernel that another objective does on a problem's own.
// Widths and kernels are chosen on that, since only the square loss makes them cheap to compare.
type Proxy struct {
	Machine fit.Machine
	fit.Problem
	Objective *fit.Objective
}

// NeedsProxy reports whether an objective's own data would mislead the square loss.
func NeedsProxy(o *fit.Objective) bool { return o != nil && (o.Robust || o.Link == fit.LogRate) }

// Run takes the logarithm of counts, and leaves gross outliers out.
func (t Proxy) Run(ctx context.Context, report jobs.Reporter) (*data.Data, error) {
	const gross, pilotRank = 4, 500
	d := t.Data
	switch {
	case !NeedsProxy(t.Objective):
		return d, nil
	case t.Objective.Link == fit.LogRate:
		logs, half := make([]float64, d.Rows()), min(d.Response.Max/2, 0.5)
		for i, count := range d.Response.Values {
			logs[i] = math.Log(count + half)
		}
		return d.WithResponse(logs), nil
	}
	report.On(Searching)(0)
	p, err := withWidth(ctx, t.Machine, t.Capped(pilotRank))
	if err != nil {
		return nil, err
	}
	spectrum, err := t.Machine.Spectrum(ctx, p, nil)
	if err != nil {
		return nil, err
	}
	residuals, noise, err := spectrum.Outlying(ctx)
	var rows []int
	for i, r := range residuals {
		if math.Abs(r) <= gross*noise {
			rows = append(rows, i)
		}
	}
	if err != nil || 4*len(rows) < 3*d.Rows() || len(rows) < data.LeastRows {
		return d, err
	}
	return d.Subset(rows), nil
}
