package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// An inverse is a problem under an operator on [0, 2], whose solution is two peaks.
type inverse struct {
	Problem
	forward *Forward
}

func twoPeaks(t float64) float64 { return bell((t-0.7)/0.12) + 0.6*bell((t-1.3)/0.2) }

func newInverse(t *testing.T, operator, prior string, width float64, rows int) inverse {
	t.Helper()
	o, random := must(ParseOperator(operator)), rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(rows, 1, floats.Span(make([]float64, rows), 0.05, 1.9))
	truth := make([]float64, leastGridCells+1)
	if o.Matrix() {
		x, truth = mat.NewDense(rows, 30, nil), make([]float64, 30)
		x.Apply(func(i, j int, _ float64) float64 { return bell(float64(i)*30/float64(rows)/3 - float64(j)/3) }, x)
	}
	for j := range truth {
		truth[j] = twoPeaks(2 * float64(j) / float64(len(truth)-1))
	}
	forward := must(NewForward(o, Domain{0, 2}, x))
	y := must(forward.Apply(t.Context(), truth, x))
	for i := range y {
		y[i] += 0.01 * random.NormFloat64()
	}
	return inverse{Problem{X: x, Y: y, Kernel: must(forward.Bind(must(ParseFormula(prior)), width)), NoIntercept: true}, forward}
}

// The oracle is the textbook's formulas under the midpoint rule on many cells.
func TestOperatorsMatchTheirDefinition(t *testing.T) {
	const rows, cells, width, gamma = 12, 1480, 0.2, 1e-4
	const h = 2.0 / cells
	shares := mat.NewDense(cells, 1, floats.Span(make([]float64, cells), 0.5/cells, 1-0.5/cells))
	for _, c := range []struct {
		operator, prior string
		a               func(s, t float64) float64
	}{
		{"exp(-s*t)", "gaussian", func(s, t float64) float64 { return math.Exp(-s * t) }},
		{"blur(0.15)", "laplace", func(s, t float64) float64 { return bell((s-t)/0.15/math.Sqrt2) / 0.15 / math.Sqrt(2*math.Pi) }},
		{"integral", "matern(1.5)", func(s, t float64) float64 { return min(max((s-t)/h+0.5, 0), 1) }},
	} {
		p := newInverse(t, c.operator, c.prior, width, rows)
		p.Weights = floats.Span(make([]float64, rows), 0.5, 1.5)
		s := must(Decompose(t.Context(), p.Problem, Options{}))
		f := must(s.Fit(gamma))
		mean, sd := must(s.Solution(t.Context())).Predict(f)

		prior, a := must(ParseFormula(c.prior)).Kernel(width), mat.NewDense(rows, cells, nil)
		a.Apply(func(i, j int, _ float64) float64 { return h * c.a(p.X.At(i, 0), 2*shares.At(j, 0)) }, a)
		var system, inverse, k mat.Dense
		system.Product(a, must(Gram(prior, shares, shares)), a.T())
		for i, w := range p.Weights {
			system.Set(i, i, system.At(i, i)+rows*gamma/w)
		}
		if err := inverse.Inverse(&system); err != nil {
			t.Fatal(err)
		}
		k.Mul(must(Gram(prior, mat.NewDense(5, 1, []float64{0, 0.25, 0.5, 0.75, 1}), shares)), a.T())
		for n := range 5 {
			j, at := n*(len(mean)-1)/4, k.RowView(n)
			wantMean := mat.Inner(at, &inverse, mat.NewVecDense(rows, p.Y))
			wantSD := f.NoiseSD * math.Sqrt((1-mat.Inner(at, &inverse, at))/(rows*gamma))
			if math.Abs(mean[j]-wantMean) > 2e-4 || math.Abs(sd[j]/wantSD-1) > 1e-3 {
				t.Errorf("%s at node %d: %g ± %g, want %g ± %g", c.operator, j, mean[j], sd[j], wantMean, wantSD)
			}
		}
		allNear(t, "Af", must(p.forward.Apply(t.Context(), mean, p.X)), must(f.Rows(t.Context())).Fitted, 1e-8)
	}
}

// A constant of great variance stands for the intercept in the oracle, as one more column of a matrix.
func TestAnInterceptUnderAnOperatorIsNoPartOfTheSolution(t *testing.T) {
	const rows, gamma, vague = 40, 1e-3, 1e3
	p := newInverse(t, "matrix", "white", 0, rows)
	p.Weights = floats.Span(make([]float64, rows), 0.5, 1.5)
	floats.AddConst(3, p.Y)
	oracle, columns := p.Problem, p.X.RawMatrix().Cols
	oracle.X = mat.NewDense(rows, columns+1, slices.Repeat([]float64{vague}, rows*(columns+1)))
	oracle.X.Copy(p.X)
	oracle.Kernel = must(must(NewForward(p.forward.operator, p.forward.domain, oracle.X)).Bind(must(ParseFormula("white")), 0))
	p.NoIntercept = false

	s, want := must(Decompose(t.Context(), p.Problem, Options{})), must(Decompose(t.Context(), oracle, Options{}))
	mean, sd := must(s.Solution(t.Context())).Predict(must(s.Fit(gamma)))
	wantMean, wantSD := must(want.Solution(t.Context())).Predict(must(want.Fit(gamma)))
	allNear(t, "solution", mean, wantMean[:columns], 1e-4)
	allNear(t, "deviation", sd, wantSD[:columns], 1e-4)

	bounded := must(must(s.Nonnegative(t.Context(), p.X, p.Y)).Solve(t.Context(), gamma, nil))
	wantBounded := must(must(want.Nonnegative(t.Context(), oracle.X, p.Y)).Solve(t.Context(), gamma, nil))
	allNear(t, "bounded solution", append(bounded.Solution, bounded.Intercept/vague), wantBounded.Solution, 1e-4)
	some := []int{0, 7, rows - 1}
	allNear(t, "intercept and df", []float64{bounded.Intercept, bounded.DF}, []float64{vague * wantBounded.Solution[columns], wantBounded.DF}, 1e-4)
	allNear(t, "bounded fit", bounded.RowsAt(some).Fitted, wantBounded.RowsAt(some).Fitted, 1e-4)
}

func TestAnOperatorReachesOnlyWhereItFades(t *testing.T) {
	x := mat.NewDense(2, 1, []float64{1, 3})
	for text, want := range map[string]Domain{
		"blur(0.1)": {0.6, 3.4}, "(t < s)*exp(20*(t - s))": {0.5, 3}, "1/(1 + 1e3*(s - t)^2)": {0, 4},
		"integral": {1, 3}, "exp(-t/s)": {1, 3}, "log(t)": {1, 3}, "(t < s)/sqrt(abs(s - t))": {1, 3},
	} {
		if got := must(NewForward(must(ParseOperator(text)), Domain{1, 3}, x)).Reach(); got != want {
			t.Errorf("%s reaches over %v, want %v", text, got, want)
		}
	}
}

func TestAMatrixUnderWhiteIsStandardTikhonov(t *testing.T) {
	const rows, gamma = 40, 1e-3
	p := newInverse(t, "matrix", "white", 0, rows)
	s := must(Decompose(t.Context(), p.Problem, Options{}))
	got, _ := must(s.Solution(t.Context())).Predict(must(s.Fit(gamma)))

	var normal mat.Dense
	var right, want mat.VecDense
	normal.Mul(p.X.T(), p.X)
	for j := range got {
		normal.Set(j, j, normal.At(j, j)+rows*gamma)
	}
	right.MulVec(p.X.T(), mat.NewVecDense(rows, p.Y))
	if err := want.SolveVec(&normal, &right); err != nil {
		t.Fatal(err)
	}
	allNear(t, "solution", got, want.RawVector().Data, math.Sqrt(epsilon)) // singular values below that are lost in G
}

func TestWhiteUnderAnIntegralHasTheNormOfL2(t *testing.T) {
	p := newInverse(t, "blur(0.1)", "white", 0, 30)
	s := must(Decompose(t.Context(), p.Problem, Options{}))
	f := must(s.Fit(1e-3))
	solution, _ := must(s.Solution(t.Context())).Predict(f)
	norm := math.Sqrt(floats.Dot(solution, solution) * 2 / float64(len(solution)-1))
	if q, _ := s.Quadrature(); !q.White || math.Abs(norm/f.Norm-1) > 1e-3 {
		t.Errorf("the norm is %g, and that of the solution %g; white is %v", f.Norm, norm, q.White)
	}
}

func TestTheGridIsRefinedUntilItSettles(t *testing.T) {
	quadrature := func(operator string, width float64) Quadrature {
		q, _ := must(Decompose(t.Context(), newInverse(t, operator, "gaussian", width, 10).Problem, Options{})).Quadrature()
		return q
	}
	wide, narrow, wild := quadrature("blur(0.01)", 0.2), quadrature("blur(0.01)", 0.01), quadrature("sin(1e7*s*t)", 0.5)
	if len(narrow.Nodes) <= len(wide.Nodes) || max(wide.Error, narrow.Error) > 1e-3 || wild.Error < 0.01 {
		t.Errorf("%d and %d nodes, with the errors %g, %g and %g", len(wide.Nodes), len(narrow.Nodes), wide.Error, narrow.Error, wild.Error)
	}
}

func TestFaultyOperatorsAreRefused(t *testing.T) {
	x := mat.NewDense(3, 1, []float64{0.3, 0.6, 0.9})
	try := func(text string, d Domain, x *mat.Dense) error {
		o, err := ParseOperator(text)
		if err != nil {
			return err
		}
		forward, err := NewForward(o, d, x)
		if err != nil {
			return err
		}
		_, err = NewBasis(t.Context(), Problem{X: x, Kernel: forward.Kernel(Gaussian(0.3)), NoIntercept: true}, Options{})
		return err
	}
	unit := Domain{0, 1}
	for want, err := range map[string]error{
		`"depth" is neither s nor t`: try("exp(-s*depth)", unit, x),
		"deviation above 0":          try("blur(0)", unit, x),
		"nothing else":               try("blur(1)*(2)", unit, x),
		"up to 400 bytes":            try(strings.Repeat("s+", 300)+"t", unit, x),
		"not finite at t = 0.3,":     try("1/(s-t)", unit, x),
		"log(t-s) is not finite":     try("log(t-s)", unit, x),
		"0 everywhere":               try("integral", Domain{5, 6}, x),
		"is empty":                   try("integral", Domain{2, 2}, x),
		"too short":                  try("integral", Domain{1e15, 1e15 + 1}, x),
		"one input":                  try("integral", unit, mat.NewDense(3, 2, nil)),
		"up to 30,000 rows":          try("integral", unit, mat.NewDense(mostOperatorRows+1, 1, nil)),
		"from 2 to 4,096 columns":    try("matrix", unit, x),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIterationsAreThoseOfTheFilter(t *testing.T) {
	s := must(Decompose(t.Context(), line(20, 1), Options{}))
	for name, want := range map[string]float64{"landweber": 100, "nu": 10, "tsvd": 0} {
		var filter Filter
		if err := filter.UnmarshalText([]byte(name)); err != nil {
			t.Fatal(err)
		}
		if got, ok := s.Filtered(filter).Iterations(s.Eigenvalues()[0] / 99.5); got != want || ok != (want > 0) {
			t.Errorf("%s takes %g steps (%v), want %g", name, got, ok, want)
		}
	}
}
