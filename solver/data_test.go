package solver

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// cloud returns a noisy smooth function of uniform inputs that have variance 1.
func cloud(rows, inputs int, width float64) Problem {
	random := rand.New(rand.NewPCG(uint64(rows), uint64(inputs)))
	x, y := mat.NewDense(rows, inputs, nil), make([]float64, rows)
	for i := range rows {
		y[i] = 0.3 * random.NormFloat64()
		for k := range inputs {
			u := math.Sqrt(3) * (2*random.Float64() - 1)
			x.Set(i, k, u)
			y[i] += math.Sin(3*u/float64(k+1) + float64(k))
		}
	}
	return Problem{X: x, Y: y, Kernel: Gaussian(width)}
}

// line returns evenly spaced inputs on [0, 1].
func line(rows int, width float64) Problem {
	p := cloud(rows, 1, width)
	p.X.SetCol(0, floats.Span(make([]float64, rows), 0, 1))
	return p
}

// repeats returns rows whose inputs take ten values, and a few that stand alone.
func repeats(width float64) Problem {
	p := line(45, width)
	for i := range 40 {
		p.X.Set(i, 0, float64(i%10)/12)
	}
	return p
}

// A route forces one way to the spectrum.
type route struct {
	name string
	plan func(Problem) plan
}

var routes = []route{
	{"low-rank", func(p Problem) plan { return plan{rank: p.freedom()} }},
	{"dense", func(Problem) plan { return plan{dense: true} }},
}

func (r route) decompose(t *testing.T, p Problem) *Spectrum {
	t.Helper()
	return must(must(r.plan(p).run(t.Context(), p, wholeStage(nil))).Project(t.Context(), p.Y))
}

// onEveryRoute runs a check on both routes, with and without an intercept.
func onEveryRoute(t *testing.T, name string, p Problem, check func(*testing.T, Problem, *Spectrum)) {
	t.Helper()
	for _, r := range routes {
		for _, p.NoIntercept = range []bool{false, true} {
			t.Run(fmt.Sprintf("%s,%s,intercept=%t", name, r.name, !p.NoIntercept), func(t *testing.T) {
				check(t, p, r.decompose(t, p))
			})
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// near checks |got − want| ≤ tolerance·|want|.
func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s = %.15g, want %.15g to within a share of %.1g", name, got, want, tolerance)
	}
}

// allNear checks each entry, relative to the largest that is wanted.
func allNear(t *testing.T, name string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d entries, want %d", name, len(got), len(want))
	}
	tolerance *= floats.Norm(want, math.Inf(1))
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Errorf("%s[%d] = %.15g, want %.15g ± %.1g", name, i, got[i], want[i], tolerance)
			return
		}
	}
}
