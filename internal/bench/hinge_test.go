package bench

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"regpath/solver"
)

// BenchmarkHinge sets a warm-started step to the next γ, at ten a decade, against a
// refit by scikit-learn's SVC at the same C. It times one step in each decade, and
// reports the least ratio among them beside the ratio of the medians.
func BenchmarkHinge(b *testing.B) {
	gammas := []float64{1e-2, 1e-3, 1e-4, 1e-5, 1e-6}
	for _, w := range []struct {
		inputs int
		width  float64
	}{{2, 1}, {2, 0.1}, {8, 4}, {8, 1.5}} {
		b.Run(fmt.Sprintf("2000x%d-width%g", w.inputs, w.width), func(b *testing.B) {
			file := writeTable(b, 2000, w.inputs)
			p := readClasses(b, file)
			p.Kernel = solver.Gaussian(w.width)
			trainer, err := solver.NewTrainer(b.Context(), p, solver.Hinge(), solver.Options{})
			if err != nil {
				b.Fatal(err)
			}
			var r race
			byGamma := make([]race, len(gammas))
			for b.Loop() {
				for i, theirs := range refitSVC(b, file, w.width, gammas) {
					ours := stepTo(b, trainer, gammas[i])
					agreeOnMinimum(b, gammas[i], ours, theirs)
					for _, r := range []*race{&r, &byGamma[i]} {
						r.ours, r.theirs = append(r.ours, ours.took), append(r.theirs, theirs.took)
					}
				}
			}
			r.report(b, "regpath", "peer")
			b.ReportMetric(leastRatio(byGamma), "least-ratio")
		})
	}
}

type hingeFit struct {
	took             time.Duration
	objective, lower float64
}

// agreeOnMinimum checks ours against both of the peer's bounds. At the tolerance where
// SVC stops, its dual is close to the minimum, but its objective may be well above.
func agreeOnMinimum(b *testing.B, gamma float64, ours, theirs hingeFit) {
	b.Helper()
	if !(ours.objective <= theirs.objective*(1+1e-6) && math.Abs(ours.objective/theirs.lower-1) <= 1e-3) {
		b.Fatalf("the objective at gamma %g is %v, and the peer's %v with a dual of %v", gamma, ours.objective, theirs.objective, theirs.lower)
	}
}

// stepTo times the step to gamma from the γ above it.
func stepTo(b *testing.B, trainer *solver.Trainer, gamma float64) hingeFit {
	b.Helper()
	network, err := trainer.Train(b.Context(), gamma*math.Pow(10, 0.1), nil)
	if err != nil {
		b.Fatal(err)
	}
	took := timed(func() { network, err = trainer.Train(b.Context(), gamma, network) })
	if err != nil || !network.Converged {
		b.Fatalf("no convergence at gamma %g: %v", gamma, err)
	}
	return hingeFit{took: took, objective: network.Objective}
}

func refitSVC(b *testing.B, file string, width float64, gammas []float64) []hingeFit {
	b.Helper()
	args := []string{"../../testdata/peer_svc.py", file, fmt.Sprint(width)}
	for _, gamma := range gammas {
		args = append(args, fmt.Sprint(gamma))
	}
	cmd := exec.Command(cmp.Or(os.Getenv("PYTHON"), "python3"), args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		b.Fatalf("the peer needs scikit-learn; set PYTHON to a Python that has it: %v", err)
	}
	fits, lines := make([]hingeFit, len(gammas)), strings.NewReader(string(out))
	for i := range fits {
		var seconds float64
		if _, err := fmt.Fscan(lines, &seconds, &fits[i].objective, &fits[i].lower); err != nil {
			b.Fatal(err)
		}
		fits[i].took = time.Duration(seconds * float64(time.Second))
	}
	return fits
}

// readClasses reads a table of numbers, and takes the sign of its last column as the class.
func readClasses(b *testing.B, file string) solver.Problem {
	b.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		b.Fatal(err)
	}
	lines := strings.Fields(string(text))[1:]
	p := solver.Problem{X: mat.NewDense(len(lines), strings.Count(lines[0], ","), nil), Y: make([]float64, len(lines))}
	for i, line := range lines {
		var row []float64
		for cell := range strings.SplitSeq(line, ",") {
			v, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				b.Fatal(err)
			}
			row = append(row, v)
		}
		p.X.SetRow(i, row[:len(row)-1])
		if row[len(row)-1] > 0 {
			p.Y[i] = 1
		}
	}
	return p
}
