package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"regpath/model"
)

// writeSparse writes normal inputs and a response that is linear in the first ten, with noise, and returns the file's name.
func writeSparse(b *testing.B, rows, inputs int) string {
	b.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for k := range inputs {
		text = fmt.Appendf(text, "x%d,", k+1)
	}
	text = append(text, "y\n"...)
	for range rows {
		y := 2 * random.NormFloat64()
		for k := range inputs {
			x := random.NormFloat64()
			y += x * 0.3 * float64(max(10-k, 0))
			text = fmt.Appendf(text, "%.6f,", x)
		}
		text = fmt.Appendf(text, "%.6f\n", y)
	}
	name := filepath.Join(b.TempDir(), "sparse.csv")
	if err := os.WriteFile(name, text, 0o600); err != nil {
		b.Fatal(err)
	}
	return name
}

// BenchmarkLasso sets the whole process of fit --penalty lasso against scikit-learn's LassoCV, on 300 rows of 2,000 inputs.
// Both read the file and choose γ by five folds. At the peer's pick, our objective must not be above its own.
func BenchmarkLasso(b *testing.B) {
	program, file := build(b), writeSparse(b, 300, 2000)
	fit := func(flags ...string) (report model.Report) {
		out, err := exec.Command(program, append([]string{"fit", file, "--penalty", "lasso", "--json"}, flags...)...).Output()
		if err != nil || json.Unmarshal(out, &report) != nil {
			b.Fatal(err)
		}
		return report
	}
	var r race
	for b.Loop() {
		theirs, text := script(b, "peer_lasso.py", file)
		var gamma, objective float64
		if _, err := fmt.Sscan(text, &gamma, &objective); err != nil {
			b.Fatal(err)
		}
		var ours model.Report
		r.ours, r.theirs = append(r.ours, timed(func() { ours = fit() })), append(r.theirs, theirs)
		same := float64(fit("--gamma", fmt.Sprint(gamma)).Objective)
		if ratio := float64(ours.Gamma) / gamma; ratio < 0.5 || ratio > 2 || same > objective*(1+1e-9) || same < 0.99*objective {
			b.Fatalf("we pick γ = %v and the peer %v, where we have the objective %v and the peer %v", ours.Gamma, gamma, same, objective)
		}
	}
	r.report(b, "regpath", "peer")
}

// BenchmarkKeyWithTheLasso sets a γ key under the lasso against one under ridge, in the same view of the same data.
func BenchmarkKeyWithTheLasso(b *testing.B) {
	with := func(b *testing.B, file, flag, value string) seat {
		b.Helper()
		s, err := model.Settings{}.With(flag, value)
		if err != nil {
			b.Fatal(err)
		}
		return open(b, file, s)
	}
	for _, shape := range [][2]int{{300, 2000}, {2000, 20}} {
		file := writeSparse(b, shape[0], shape[1])
		ridge, lasso := with(b, file, "kernel", "linear"), with(b, file, "penalty", "lasso")
		for _, v := range []model.View{model.FitView, model.PathView} {
			b.Run(fmt.Sprintf("%dx%d-%v", shape[0], shape[1], v), func(b *testing.B) {
				var r race
				for b.Loop() {
					r.ours, r.theirs = append(r.ours, ridge.in(b, v).sweep(b)), append(r.theirs, lasso.in(b, v).sweep(b))
				}
				r.report(b, "ridge", "lasso")
			})
		}
	}
}
