package analysis

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// LinearR2 returns the leave-one-out R² of a linear fit with its own best ridge,
// as a yardstick. Of very many rows it takes a sample. It is NaN until it is ready.
func (s *State) LinearR2() float64 {
	if r2, ok := askOn(s, &s.cache.ofData, s.settled(), yardstick{s.Machine, s.Data}); ok {
		return r2
	}
	return math.NaN()
}

type yardstick struct {
	machine fit.Machine
	data    *data.Data
}

// Run fails only if ctx ends: a yardstick that cannot be had is no reason to.
func (t yardstick) Run(ctx context.Context, _ jobs.Reporter) (float64, error) {
	const mostRows, mostRank = 20_000, 500
	linear, err := solver.ParseFormula("linear")
	if err != nil || t.data.Spec.Matrix || t.data.Forward != nil || t.data.Response.ManyClasses() {
		return math.NaN(), err
	}
	d := t.data.Thinned(mostRows).Standardized()
	if d.Response.OnLogScale {
		d = d.WithResponse(d.Observed().Values)
	}
	spectrum, err := t.machine.Spectrum(ctx, fit.Problem{Data: d, Kernel: linear, Rank: min(len(d.Design.Features), mostRank)}, nil)
	if err != nil {
		return math.NaN(), ctx.Err()
	}
	best, err := spectrum.Pick(ctx, solver.LOO, 0)
	if err != nil {
		return math.NaN(), ctx.Err()
	}
	return 1 - best.LOOMSE/stat.PopVariance(d.Response.Values, d.Weights), nil
}
