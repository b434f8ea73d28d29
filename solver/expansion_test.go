package solver

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestExpansionIsTheFit(t *testing.T) {
	for name, p := range map[string]Problem{"curve": cloud(70, 1, 0.5), "cloud": cloud(300, 4, 1.5), "repeats": repeats(0.2)} {
		onEveryRoute(t, name, p, func(t *testing.T, p Problem, s *Spectrum) {
			t.Helper()
			for _, gamma := range []float64{1, 1e-4, 1e-9} {
				f := must(s.Fit(gamma))
				e := must(f.Expansion(t.Context()))
				allNear(t, "values", must(e.Predict(t.Context(), p.X)), must(f.Rows(t.Context())).Fitted, 1e-13+1e-15/gamma)
				if sum := floats.Sum(e.Weights); !p.NoIntercept && math.Abs(sum) > 1e-14*floats.Norm(e.Weights, 1) {
					t.Errorf("the weights sum to %g", sum)
				}
				if p.NoIntercept && e.Intercept != 0 {
					t.Errorf("the intercept is %g", e.Intercept)
				}
				c := mat.NewVecDense(len(e.Weights), e.Weights)
				near(t, "norm", math.Sqrt(mat.Inner(c, must(Gram(e.Kernel, e.Centres, e.Centres)), c)), f.Norm, 1e-12+1e-14/gamma)
			}
		})
	}
}

func TestGramPairsRowsWithRows(t *testing.T) {
	a, b := cloud(250, 2, 1).X, cloud(7, 2, 1).X
	k := must(Gram(Gaussian(1.5), a, b))
	for i := range 250 {
		for j := range 7 {
			r := floats.Distance(a.RawRowView(i), b.RawRowView(j), 2) / 1.5
			near(t, "K", k.At(i, j), math.Exp(-r*r), 1e-14)
		}
	}
	if !must(Gram(Gaussian(1), a, nil)).IsEmpty() {
		t.Error("no centres gave a matrix")
	}
}

func TestExpansionRefusesWhatIsMalformed(t *testing.T) {
	for want, damage := range map[string]func(*Expansion){
		"no kernel":               func(e *Expansion) { e.Kernel = nil },
		"above 0":                 func(e *Expansion) { e.Kernel = Gaussian(-1) },
		"0 centres but 2 weights": func(e *Expansion) { e.Centres = nil },
		"must be finite":          func(e *Expansion) { e.Weights[1] = math.NaN() },
		"of the centres is +Inf":  func(e *Expansion) { e.Centres.Set(0, 0, math.Inf(1)) },
		"the centres have 3":      func(e *Expansion) { e.Centres = mat.NewDense(2, 3, nil) },
	} {
		e := Expansion{Kernel: Gaussian(1), Centres: mat.NewDense(2, 1, nil), Weights: []float64{1, 2}}
		damage(&e)
		_, err := e.Predict(t.Context(), mat.NewDense(1, 1, nil))
		refused(t, err, want)
	}
}

// refused checks that err is one line that holds some text.
func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got the error %q, want one line with %q", err, want)
	}
}
