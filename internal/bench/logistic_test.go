package bench

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"regpath/solver"
)

// BenchmarkLogistic sets a warm step to the next γ, at five a decade, against a refit by scikit-learn's LogisticRegression
// on the same features. It times one step in each decade, and reports the least ratio among them beside the ratio of
// the medians. Our objective must not be above the peer's.
func BenchmarkLogistic(b *testing.B) {
	gammas := []float64{1e-2, 1e-3, 1e-4, 1e-5, 1e-6}
	for _, w := range []struct {
		inputs int
		width  float64
	}{{2, 1}, {8, 4}, {8, 1.5}} {
		b.Run(fmt.Sprintf("2000x%d-width%g", w.inputs, w.width), func(b *testing.B) {
			file := writeTable(b, 2000, w.inputs)
			p := readClasses(b, file)
			p.Kernel = solver.Gaussian(w.width)
			basis, err := solver.NewBasis(b.Context(), p, solver.Options{})
			if err != nil {
				b.Fatal(err)
			}
			newton, err := basis.Newton(b.Context(), p.Y, solver.Logistic())
			if err != nil {
				b.Fatal(err)
			}
			var r race
			byGamma := make([]race, len(gammas))
			for b.Loop() {
				_, text := script(b, "peer_logistic.py", append([]string{file, fmt.Sprint(w.width)}, strings.Fields(strings.Trim(fmt.Sprint(gammas), "[]"))...)...)
				lines := strings.NewReader(text)
				for i, gamma := range gammas {
					var seconds, objective float64
					if _, err := fmt.Fscan(lines, &seconds, &objective); err != nil {
						b.Fatal(err)
					}
					took := stepLogistic(b, newton, gamma, objective)
					for _, r := range []*race{&r, &byGamma[i]} {
						r.ours, r.theirs = append(r.ours, took), append(r.theirs, time.Duration(seconds*float64(time.Second)))
					}
				}
			}
			r.report(b, "regpath", "peer")
			b.ReportMetric(leastRatio(byGamma), "least-ratio")
		})
	}
}

// stepLogistic times the step to gamma from the γ above it, and checks its objective against the peer's.
func stepLogistic(b *testing.B, newton *solver.Newton, gamma, objective float64) time.Duration {
	b.Helper()
	found, err := newton.Solve(b.Context(), gamma*math.Pow(10, 0.2), nil)
	if err != nil {
		b.Fatal(err)
	}
	took := timed(func() { found, err = newton.Solve(b.Context(), gamma, found) })
	if err != nil || !found.Converged || found.Objective > objective*(1+1e-9) || found.Objective < 0.9*objective {
		b.Fatalf("at gamma %g we have %+v (%v), and the peer %v", gamma, found, err, objective)
	}
	return took
}
