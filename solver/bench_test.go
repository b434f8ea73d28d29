package solver

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/floats"
)

type workload struct {
	rows, inputs int
	width        float64
	maxRank      int
}

func (w workload) String() string {
	return fmt.Sprintf("%dx%d,width=%g,cap=%d", w.rows, w.inputs, w.width, w.maxRank)
}

func (w workload) decompose(b *testing.B, p Problem) *Spectrum {
	b.Helper()
	s, err := Decompose(b.Context(), p, Options{MaxRank: w.maxRank})
	if err != nil {
		b.Fatal(err)
	}
	return s
}

// BenchmarkPath times a decomposition and the leave-one-out error at 100 γ.
func BenchmarkPath(b *testing.B) {
	gammas := floats.LogSpan(make([]float64, 100), 1e-10, 10)
	for _, w := range []workload{{2000, 1, 0.3, 0}, {2000, 8, 4, 0}, {1_000_000, 1, 0.3, 0}, {20_000, 8, 4, 1000}} {
		b.Run(w.String(), func(b *testing.B) {
			p := cloud(w.rows, w.inputs, w.width)
			for b.Loop() {
				s := w.decompose(b, p)
				if _, err := s.Path(b.Context(), gammas); err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(s.Rank()), "rank")
			}
		})
	}
}

// BenchmarkPreview times a small capped decomposition and its scan.
func BenchmarkPreview(b *testing.B) {
	for _, w := range []workload{{3000, 8, 4, 100}, {3000, 8, 4, 400}} {
		b.Run(w.String(), func(b *testing.B) {
			p := cloud(w.rows, w.inputs, w.width)
			for b.Loop() {
				if _, err := w.decompose(b, p).Scan(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkNewGamma times a fit, a curve of 240 points and a sample of 200 rows.
func BenchmarkNewGamma(b *testing.B) {
	for _, w := range []workload{{200, 1, 0.3, 0}, {1_000_000, 1, 0.3, 0}, {2000, 8, 4, 0}} {
		b.Run(w.String(), func(b *testing.B) {
			s := w.decompose(b, cloud(w.rows, w.inputs, w.width))
			probe, err := s.Probe(b.Context(), cloud(240, w.inputs, w.width).X)
			if err != nil {
				b.Fatal(err)
			}
			sample := make([]int, 200)
			for i := range sample {
				sample[i] = i * w.rows / len(sample)
			}
			for b.Loop() {
				f, err := s.Fit(1e-5)
				if err != nil {
					b.Fatal(err)
				}
				probe.Predict(f)
				f.RowsAt(sample)
			}
		})
	}
}

// BenchmarkEvidence times one score with its gradient.
func BenchmarkEvidence(b *testing.B) {
	for _, rows := range []int{500, 1000, 1500} {
		tuner := NewTuner(must(ParseFormula("matern(1.5)")), 3, 0)
		trial := trialOf(cloud(rows, 8, 1), tuner)
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				must(tuner.Judge(b.Context(), trial))
			}
		})
	}
}

// BenchmarkEstimate times the error near one γ, beside a decomposition and its path.
func BenchmarkEstimate(b *testing.B) {
	p := cloud(2000, 8, 4)
	b.Run("estimated", func(b *testing.B) {
		for b.Loop() {
			must(EstimateLOO(b.Context(), p, 1e-6, Options{}))
		}
	})
	b.Run("decomposed", func(b *testing.B) {
		for b.Loop() {
			must(must(Decompose(b.Context(), p, Options{})).Scan(b.Context()))
		}
	})
}
