package saved

import (
	"bytes"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestAnInverseProblemPredictsItsData(t *testing.T) {
	const matrix = "p,q,r,b\n1,0.5,0,0.4\n0.5,1,0.5,2.1\n0,0.5,1,1.6\n1,1,1,3.2\n1,0,1,0.2\n"
	for _, line := range []string{
		"peaks(rows=30) --width 0.1", "peaks(rows=30) --width 0.1 --nonnegative", "integral(rows=30) --kernel laplace --width 0.01",
		"peaks(rows=30) --width 0.1 --intercept", "peaks(rows=30) --width 0.1 --intercept --nonnegative",
		"peaks(rows=30) --width 0.1 --intercept --loss huber",
		"shaw(rows=30) --width 0.2 --loss huber", "- --operator matrix --kernel white --gamma 0.01 --nonnegative",
	} {
		f := fitLine(t, matrix, line)
		var content bytes.Buffer
		if _, err := Write(t.Context(), &content, f); err != nil {
			t.Fatal(err)
		}
		m, err := Read(&content)
		if err != nil {
			t.Fatal(err)
		}
		p, err := m.Predict(t.Context(), f.Data.Source)
		if err != nil || !floats.EqualApprox(p.Mean, f.Details().Fitted, 1e-8) {
			t.Fatalf("%s: predicted %v (%v), fitted %v", line, p.Mean, err, f.Details().Fitted)
		}
		for i, sd := range f.Details().SD { // a bounded fit's own is the narrower
			if !(p.SD[i] > 0.999*sd) || !f.Settings.Nonnegative && math.Abs(p.SD[i]/sd-1) > 1e-3 {
				t.Fatalf("%s: row %d has the deviation %g, and %g in the fit", line, i, p.SD[i], sd)
			}
		}
	}
}

func TestAnOperatorPredictsAtNewPoints(t *testing.T) {
	var content bytes.Buffer
	if _, err := Write(t.Context(), &content, fitLine(t, "", "gravity(rows=30,noise=0.001) --width 0.4")); err != nil {
		t.Fatal(err)
	}
	m, err := Read(&content)
	if err != nil {
		t.Fatal(err)
	}
	fresh := fitLine(t, "", "gravity(rows=7,noise=0) --width 0.4").Data
	if p, err := m.Predict(t.Context(), fresh.Source); err != nil || !floats.EqualApprox(p.Mean, fresh.Response.Values, 2e-3) {
		t.Errorf("predicted %v (%v), want %v", p.Mean, err, fresh.Response.Values)
	}
}
