package solver

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/solver/internal/kernel"
)

// inputsOf describes the columns of x as x1, x2, … in their own units.
func inputsOf(x *mat.Dense) []Input {
	_, d := x.Dims()
	inputs := make([]Input, d)
	for k := range inputs {
		column := mat.Col(nil, k, x)
		inputs[k] = Input{Name: fmt.Sprint("x", k+1), Unit: 1, Min: floats.Min(column), Max: floats.Max(column), Standardized: true}
	}
	return inputs
}

func withKernel(p Problem, formula string, width float64) Problem {
	p.Kernel = must(must(ParseFormula(formula)).Bind(inputsOf(p.X), width))
	return p
}

// definitions states kernels of two inputs anew, at width 0.7. Both inputs range over [−2, 2].
var definitions = []struct {
	formula string
	at      func(a, b []float64) float64
}{
	{"gaussian", func(a, b []float64) float64 { return bell(distance(a, b) / 0.7) }},
	{"laplace(2)", func(a, b []float64) float64 { return math.Exp(-distance(a, b) / 2) }},
	{"matern(2.5)", func(a, b []float64) float64 {
		t := math.Sqrt(5) * distance(a, b) / 0.7
		return (1 + t + t*t/3) * math.Exp(-t)
	}},
	{"matern(1e30, 2)", func(a, b []float64) float64 { return bell(distance(a, b) / 2 / math.Sqrt2) }},
	{"bessel(5)", func(a, b []float64) float64 { t := distance(a, b) / 0.7; return (1 + t) * math.Exp(-t) }},
	{"bessel(2)[x2]", func(a, b []float64) float64 { return math.Exp(-math.Abs(a[1]-b[1]) / 0.7) }},
	{"rational(1.5)", func(a, b []float64) float64 { return math.Pow(1+math.Pow(distance(a, b)/0.7, 2)/1.5, -1.5) }},
	{"sinc(0.2)", overInputs(func(a, b float64) float64 {
		if a == b {
			return 1
		}
		return math.Sin((a-b)/0.2) / ((a - b) / 0.2)
	})},
	{"sobolev", overInputs(func(a, b float64) float64 {
		a, b = 0.5+0.225*a, 0.5+0.225*b
		return min(a, b) - a*b
	})},
	{"linear", floats.Dot},
	{"white", func(a, b []float64) float64 { return math.Pow(0, distance(a, b)) }},
	{"poly(6)", func(a, b []float64) float64 { return math.Pow(floats.Dot(a, b)/0.49+1, 6) }},
	{"periodic(1.5)", overInputs(func(a, b float64) float64 { return bell(math.Sqrt2 * math.Sin(math.Pi*(a-b)/1.5) / 0.7) })},
	{"features(1, x2, sin(3*X1)*x2)", func(a, b []float64) float64 { return 1 + a[1]*b[1]*(1+math.Sin(3*a[0])*math.Sin(3*b[0])) }},
	{"normalized(linear)", func(a, b []float64) float64 { return floats.Dot(a, b) / floats.Norm(a, 2) / floats.Norm(b, 2) }},
	{"(2 + gaussian[x1])*gaussian(3)[x2] + 0.5*linear[x2, x1]", func(a, b []float64) float64 {
		return (2+bell((a[0]-b[0])/0.7))*bell((a[1]-b[1])/3) + 0.5*floats.Dot(a, b)
	}},
}

func bell(t float64) float64          { return math.Exp(-t * t) }
func distance(a, b []float64) float64 { return floats.Distance(a, b, 2) }

func overInputs(k func(a, b float64) float64) func(a, b []float64) float64 {
	return func(a, b []float64) float64 { return k(a[0], b[0]) * k(a[1], b[1]) }
}

func diagonalOf(k Kernel, x *mat.Dense) []float64 {
	rows, inputs := x.Dims()
	d := make([]float64, rows)
	k.inner().Diagonal(d, kernel.Transposed(matrixOf(x), make([]float64, rows*inputs)))
	return d
}

func TestKernelsMatchTheirDefinitions(t *testing.T) {
	const rows = 250 // more than a panel
	x := cloud(rows, 2, 1).X
	inputs := inputsOf(x)
	for k := range inputs {
		inputs[k].Min, inputs[k].Max = -2, 2
	}
	for _, c := range definitions {
		k := must(must(ParseFormula(c.formula)).Bind(inputs, 0.7))
		gram, row, diagonal := must(Gram(k, x, x)), make([]float64, rows), make([]float64, rows)
		for i := range rows {
			diagonal[i] = c.at(x.RawRowView(i), x.RawRowView(i))
		}
		allNear(t, c.formula+"'s diagonal", diagonalOf(k, x), diagonal, 4e-15)
		for i := 0; i < rows; i += 31 {
			for j := range row {
				row[j] = c.at(x.RawRowView(i), x.RawRowView(j))
			}
			allNear(t, c.formula, gram.RawRowView(i), row, 4e-15)
		}
	}
}

func TestBothRoutesSolveEveryKernel(t *testing.T) {
	formulas := []string{"1e100*gaussian", "1e-100*poly(2)", "features(max(0, x1))*gaussian", "features(exp(4*x1)) + laplace"}
	for _, c := range definitions {
		formulas = append(formulas, c.formula)
	}
	for _, formula := range formulas {
		onEveryRoute(t, formula, withKernel(cloud(50, 2, 1), formula, 0.7), func(t *testing.T, p Problem, s *Spectrum) {
			t.Helper()
			gamma := 1e-4 * float64(s.rounding)
			got := must(must(s.Fit(gamma)).Rows(t.Context())).Fitted
			allNear(t, "fitted", got, ridgeFit(must(Gram(p.Kernel, p.X, p.X)), p, gamma), 1e-10)
		})
	}
}

// ridgeFit solves (K + mγI)c + b = y by elimination, and returns the fitted values.
func ridgeFit(k *mat.Dense, p Problem, gamma float64) []float64 {
	m := len(p.Y)
	a, sides := mat.DenseCopyOf(k), mat.NewDense(m, 2, nil)
	for i, y := range p.Y {
		a.Set(i, i, a.At(i, i)+float64(m)*gamma)
		sides.SetRow(i, []float64{y, 1})
	}
	must(0, sides.Solve(a, mat.DenseCopyOf(sides)))
	c, ofOnes := mat.Col(nil, 0, sides), mat.Col(nil, 1, sides)
	if !p.NoIntercept {
		floats.AddScaled(c, -floats.Sum(c)/floats.Sum(ofOnes), ofOnes)
	}
	return floats.AddScaledTo(make([]float64, m), p.Y, -float64(m)*gamma, c)
}

// randomFormula returns a formula in x1 and x2, of up to the given depth.
func randomFormula(random *rand.Rand, depth int) string {
	number := func() float64 { return math.Exp(1.5 * random.NormFloat64()) }
	if depth > 0 {
		a, b := randomFormula(random, depth-1), randomFormula(random, random.IntN(depth))
		return []string{"(" + a + " + " + b + ")", a + "*" + b, fmt.Sprint(number(), "*", a), "normalized(" + a + ")"}[random.IntN(4)]
	}
	leaves := []string{
		"gaussian", "laplace", "sinc", "sobolev", "linear", fmt.Sprintf("rational(%g)", number()), fmt.Sprintf("matern(%g)", number()), fmt.Sprintf("bessel(%g)", 2+number()),
		fmt.Sprintf("poly(%d)", 1+random.IntN(5)), fmt.Sprintf("periodic(%g)", number()/100), fmt.Sprintf("sinc(%g)", number()),
	}
	if random.IntN(8) == 0 {
		return "features(max(0, x1), x2*floor(x1))"
	}
	return leaves[random.IntN(len(leaves))] + []string{"", "[x1]", "[x2]"}[random.IntN(3)]
}

func TestEveryCombinationIsSemidefinite(t *testing.T) {
	const rows = 40
	random := rand.New(rand.NewPCG(6, 7))
	for trial := range 300 {
		formula, width := randomFormula(random, trial%4), math.Exp(2*random.NormFloat64())
		p := withKernel(cloud(rows, 2, 1), formula, width)
		p.X.SetRow(1, p.X.RawRowView(0))
		k := must(Gram(p.Kernel, p.X, p.X))
		level := 64 * epsilon * mat.Trace(k)
		var e mat.EigenSym
		if !e.Factorize(mat.NewSymDense(rows, k.RawMatrix().Data), false) || !(e.Values(nil)[0] >= -level) {
			t.Fatalf("%s at width %g has the eigenvalue %g", formula, width, e.Values(nil)[0])
		}
		allNear(t, formula+" transposed", mat.DenseCopyOf(k.T()).RawMatrix().Data, k.RawMatrix().Data, 1e-14)

		p.NoIntercept = trial%8 < 4
		gamma := 1e-5*mat.Trace(k)/rows + 1e-100
		fitted := func(r route) []float64 { return must(must(r.decompose(t, p).Fit(gamma)).Rows(t.Context())).Fitted }
		allNear(t, formula+" on both routes", fitted(routes[0]), fitted(routes[1]), 1e-8)
	}
}

func TestZeroKernel(t *testing.T) {
	for _, formula := range []string{"features(0)", "normalized(features(0*x1))"} {
		onEveryRoute(t, formula, withKernel(cloud(20, 1, 1), formula, 1), func(t *testing.T, p Problem, s *Spectrum) {
			t.Helper()
			if s.Rank() != 0 {
				t.Errorf("the rank is %d", s.Rank())
			}
			checkPredictor(t, p, s, 0.1)
		})
	}
}

func TestKernelsOutOfRangeAreRefused(t *testing.T) {
	for formula, want := range map[string]string{"poly(100, 1e-3)": "too large", "1e200*laplace": "too large", "1e-200*laplace": "too small"} {
		_, err := Decompose(t.Context(), withKernel(cloud(20, 1, 1), formula, 1), Options{})
		refused(t, err, want)
	}
}

// standardized returns a problem in one input with the given own values.
func standardized(formula string, values ...float64) (Problem, Input) {
	in := Input{Name: "x", Min: floats.Min(values), Max: floats.Max(values), Standardized: true}
	in.Centre, in.Unit = stat.PopMeanStdDev(values, nil)
	p := Problem{X: scaledBy(in, values...), Y: values}
	p.Kernel = must(must(ParseFormula(formula)).Bind([]Input{in}, 1))
	return p, in
}

func scaledBy(in Input, values ...float64) *mat.Dense {
	x := mat.NewDense(len(values), 1, nil)
	for i, v := range values {
		x.Set(i, 0, (v-in.Centre)/in.Unit)
	}
	return x
}

func TestOwnUnitsSurviveScaling(t *testing.T) {
	p, in := standardized("periodic(7)", 3, 10, 50, 1004)
	near(t, "a whole number of periods apart", must(Gram(p.Kernel, scaledBy(in, 3), scaledBy(in, 1004))).At(0, 0), 1, 1e-15)

	random := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		values := []float64{0, 0.3, 7, 100 * random.Float64(), 1e4 * random.Float64()}
		for formula, want := range map[string]string{
			"features(x, log(x))":           "feature log(x) is not finite at x = 0",
			"laplace*features(1/(x - 0.3))": "feature 1/(x - 0.3) is not finite at x = 0.3",
		} {
			p, _ = standardized(formula, values...)
			_, err := Decompose(t.Context(), p, Options{})
			refused(t, err, want)
		}
		p, _ = standardized("features(floor(x) + sqrt(x - floor(x)))", values...)
		if d := diagonalOf(p.Kernel, p.X); d[0] != 0 || d[2] != 49 {
			t.Fatalf("0 and 7 have the squares %g and %g", d[0], d[2])
		}
	}
}

func TestProbesBeyondAKernelsDomain(t *testing.T) {
	p, in := standardized("features(log(x))", 1, 2, 3, 5)
	onEveryRoute(t, "features", p, func(t *testing.T, _ Problem, s *Spectrum) {
		t.Helper()
		mean, _ := must(s.Probe(t.Context(), scaledBy(in, -1, 4, 0))).Predict(must(s.Fit(0.1)))
		if !math.IsNaN(mean[0]) || !finite(mean[1]) || !math.IsNaN(mean[2]) {
			t.Errorf("the means are %v", mean)
		}
	})
	p, in = standardized("sobolev", 1, 2, 3, 5)
	if k := must(Gram(p.Kernel, scaledBy(in, -1e300, 0.7, 5.3), p.X)); mat.Norm(k, 1) != 0 {
		t.Errorf("beyond its domain sobolev is %v", k)
	}
}

func TestSobolevEigenvalues(t *testing.T) {
	const rows = 200
	p := line(rows, 1)
	p.X.SetCol(0, floats.Span(make([]float64, rows), 0.5/rows, 1-0.5/rows))
	p.Kernel, p.NoIntercept = must(must(ParseFormula("sobolev")).Bind([]Input{{Name: "x", Unit: 1, Max: 1}}, 0)), true
	for j, lambda := range must(Decompose(t.Context(), p, Options{})).Eigenvalues()[:5] {
		near(t, "λ", lambda, math.Pow(float64(j+1)*math.Pi, -2), 1e-3)
	}
}
