package solver

import (
	"errors"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestADirectSolveIsTheSpectrumsFit(t *testing.T) {
	for n, rows := range []int{7, 130, 401, 402, 500, 501, 502, 503} { // past one strip of the inverse, and then capped
		p, points := cloud(rows, 2, 1), cloud(9, 2, 2).X
		p.Kernel, p.NoIntercept = Matern(1.5, 0.8), n%4 == 1
		for i := 0; i < rows && n%2 == 0; i++ {
			p.Weights = append(p.Weights, float64(1+i%3))
		}
		var o Options
		if n >= 4 {
			o.MaxRank = 50
		}
		s, asked, gamma := must(Decompose(t.Context(), p, o)), 1e-3, 1e-3
		if n >= 6 {
			asked, gamma = 0, must(must(s.Scan(t.Context())).Choose(t.Context(), Evidence)).Gamma
		}
		d, f := must(SolveDirect(t.Context(), p, asked, o)), must(s.Fit(gamma))
		all, gap := must(f.Rows(t.Context())), must(f.Gap(t.Context(), p.X))
		if d.Exact != s.Exact() || !d.Exact && d.Rank != s.Rank() {
			t.Errorf("%d rows: exact is %v, at rank %d", rows, d.Exact, d.Rank)
		}
		wantMean, wantSD, err := must(f.Predictor(t.Context())).Predict(t.Context(), points)
		mean, sd, errRead := d.Read(t.Context(), Reading{Points: points})
		savedMean, savedSD, errSaved := must(d.Predictor(t.Context())).Predict(t.Context(), points)
		if err := errors.Join(err, errRead, errSaved); err != nil {
			t.Fatal(err)
		}
		summary := func(s Summary) []float64 { return []float64{s.DF, s.TrainMSE, s.GCV, s.Norm, s.Objective, s.NoiseSD} }
		for name, pair := range map[string][2][]float64{
			"summary": {summary(d.Summary), summary(f.Summary)}, "fitted": {d.Rows.Fitted, all.Fitted}, "deviations": {d.Rows.SD, all.SD},
			"residuals": {d.Rows.Residual, all.Residual}, "left out": {d.Rows.LOOResidual, all.LOOResidual}, "leverages": {d.Rows.Leverage, all.Leverage},
			"errors": {{d.Gamma / gamma, d.LOOMSE, d.Gap.Bound}, {1, must(s.Path(t.Context(), []float64{gamma}))[0].LOOMSE, gap.Bound}},
			"values": {mean, wantMean}, "band": {sd, wantSD}, "saved values": {savedMean, wantMean}, "saved band": {savedSD, wantSD},
		} {
			if !floats.EqualApprox(pair[0], pair[1], 1e-8) {
				t.Errorf("%d rows: the %s are %v, want %v", rows, name, pair[0], pair[1])
			}
		}
		_, tiny := SolveDirect(t.Context(), p, 1e-13, o)
		_, cramped := SolveDirect(t.Context(), p, gamma, Options{Memory: 1000})
		if !errors.Is(tiny, ErrNotDirect) || !errors.Is(cramped, ErrNotDirect) {
			t.Errorf("%d rows: a tiny γ gives %v, and little memory %v", rows, tiny, cramped)
		}
	}
}
