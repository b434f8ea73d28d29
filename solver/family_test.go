package solver

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A new family fails here until its formula is stated a second time, and the manual has it.
func TestEveryFamilyIsDefinedAndDocumented(t *testing.T) {
	manual := string(must(os.ReadFile("../docs/kernels.md")))
	for _, f := range Families() {
		defined := f.Name == "precomputed" // it has tests of its own
		for _, d := range definitions {
			name, _, _ := strings.Cut(d.formula, "(")
			defined = defined || name == f.Name
		}
		if !defined {
			t.Errorf("%s has no entry in definitions", f.Name)
		}
		if !strings.Contains(manual, "\n| `"+f.Name) {
			t.Errorf("%s has no row in docs/kernels.md", f.Name)
		}
	}
}

// kernelOnALine binds a formula to one input, or gives the Gaussian if it needs more.
func kernelOnALine(f Formula) Kernel {
	k, err := f.Bind([]Input{{Name: "x1", Unit: 1, Max: 2}}, 0.7)
	if err != nil {
		return Gaussian(0.7)
	}
	return k
}

func TestTraitsHold(t *testing.T) {
	x := cloud(12, 2, 1).X
	moved := func(scale, shift float64) *mat.Dense {
		var out mat.Dense
		out.Apply(func(_, _ int, v float64) float64 { return scale*v + shift }, x)
		return &out
	}
	for _, d := range definitions {
		f := must(ParseFormula(d.formula))
		gram := func(x *mat.Dense, width float64) *mat.Dense {
			return must(Gram(must(f.Bind(inputsOf(moved(3, 0)), width)), x, x))
		}
		same := func(a *mat.Dense) bool { return mat.EqualApprox(a, gram(x, 0.7), 1e-12) }
		got := f.Traits()
		want := Traits{Stationary: same(gram(moved(1, 0.3), 0.7)), Linear: same(must(Gram(Linear(), x, x))), Tied: got.Tied}
		rescaled := inputsOf(moved(3, 0))
		rescaled[0].Unit, rescaled[1].Unit = 1.1, 1.1
		want.Native = !same(must(Gram(must(f.Bind(rescaled, 0.7)), x, x)))
		want.Length = want.Stationary && f.HasWidth() && same(gram(moved(2, 0), 1.4))
		// A corner at no distance lets the kernel fall in proportion to a small step, and not to its square.
		fall := func(step float64) float64 {
			k, at := must(f.Bind(inputsOf(moved(3, 0)), 0.7)), func(shift float64) mat.Matrix { return moved(1, shift).Slice(0, 1, 0, 2) }
			value := func(a, b float64) float64 {
				return must(Gram(k, mat.DenseCopyOf(at(a)), mat.DenseCopyOf(at(b)))).At(0, 0)
			}
			return value(0, 0) - 2*value(0, step) + value(step, step)
		}
		want.Rough = fall(1e-4) > 0.0101*fall(1e-3)+1e-13
		_, err := NewRecursion(t.Context(), Problem{X: mat.NewDense(3, 1, []float64{0, 1, 2}), Y: []float64{0, 1, 0}, Kernel: kernelOnALine(f)}, Options{})
		want.Markov = err == nil || got.Markov && got.Tied
		if got != want {
			t.Errorf("%s claims %+v, and shows %+v", d.formula, got, want)
		}
	}
	for formula, want := range map[string]Traits{
		"gaussian[monopoly]": {Stationary: true, Length: true, Tied: true},
		"gaussian":           {Stationary: true, Length: true},
		"laplace + linear":   {Rough: true, Markov: true},
	} {
		if got := must(ParseFormula(formula)).Traits(); got != want {
			t.Errorf("%s has %+v, want %+v", formula, got, want)
		}
	}
}

func TestConstructorsMatchTheirFormulas(t *testing.T) {
	p := line(30, 1)
	inputs := []Input{{Name: "x1", Unit: 1, Max: 1}}
	for formula, k := range map[string]Kernel{
		"gaussian": Gaussian(0.7), "laplace": Laplace(0.7), "matern(2)": Matern(2, 0.7), "rational(3)": Rational(3, 0.7),
		"bessel(4)": Bessel(4, 0.7), "sinc": Sinc(0.7), "sobolev": Sobolev(), "linear": Linear(), "poly(3)": Poly(3, 0.7),
		"periodic(0.3)": Periodic(0.3, 0.7), "features(x1, sin(x1))": Features("x1", "sin(x1)"),
		"normalized(poly(2))":             Normalized(Poly(2, 0.7)),
		"2*laplace + periodic(1)*sobolev": Sum(Product(Constant(2), Laplace(0.7)), Product(Periodic(1, 0.7), Sobolev())),
		"gaussian + linear":               Sum(Gaussian(0.7), Func("dot", floats.Dot)),
	} {
		fitted := func(k Kernel) []float64 {
			p.Kernel = k
			f := must(must(Decompose(t.Context(), p, Options{})).Fit(1e-3))
			return must(must(f.Expansion(t.Context())).Predict(t.Context(), p.X))
		}
		allNear(t, formula, fitted(k), fitted(must(must(ParseFormula(formula)).Bind(inputs, 0.7))), 1e-10)
	}
}

func TestFaultyKernelsAreRefusedAtFirstUse(t *testing.T) {
	own := func(at func(a, b float64) float64) Kernel {
		return Func("mine", func(a, b []float64) float64 { return at(a[0], b[0]) })
	}
	for want, k := range map[string]Kernel{
		"order of matern":           Matern(-1, 1),
		"width must be":             Laplace(math.NaN()),
		"degree of poly":            Poly(0, 1),
		`"x7"`:                      Features("x7"),
		"weight must be":            Product(Constant(-2), Linear()),
		"at least one kernel":       Sum(),
		"is nil":                    Normalized(nil),
		"stand alone":               Sum(Precomputed(), Linear()),
		"no function":               Func("mine", nil),
		"mine is NaN":               own(func(a, b float64) float64 { return math.Sqrt(a - b) }),
		"not symmetric":             own(func(a, b float64) float64 { return math.Exp(a - b) }),
		"not positive semidefinite": Sum(Linear(), own(func(a, b float64) float64 { return math.Abs(a - b) })),
	} {
		p := line(30, 1)
		p.Kernel = k
		_, err := Decompose(t.Context(), p, Options{})
		refused(t, err, want)
	}
}

// The sample that a function is tried on may miss the rows where it fails.
func TestAFunctionThatFailsAtOneRowIsRefused(t *testing.T) {
	p := cloud(450, 4, 1)
	bad := p.X.RawRowView(1)
	p.Kernel = Func("mine", func(a, b []float64) float64 {
		if slices.Equal(a, bad) != slices.Equal(b, bad) {
			return math.NaN()
		}
		return bell(distance(a, b))
	})
	for _, r := range routes {
		if _, err := r.plan(p).run(t.Context(), p, wholeStage(nil)); err == nil {
			t.Errorf("the %s route took it", r.name)
		}
	}
}

func TestOneBasisServesManyResponses(t *testing.T) {
	for _, p := range []Problem{cloud(300, 1, 0.5), cloud(60, 5, 1), repeats(0.01)} {
		b := must(NewBasis(t.Context(), Problem{X: p.X, Kernel: p.Kernel}, Options{}))
		for _, p.Y = range [][]float64{p.Y, mat.Col(nil, 0, p.X), p.Y} {
			got := must(must(must(b.Project(t.Context(), p.Y)).Fit(1e-3)).Rows(t.Context())).Fitted
			allNear(t, "fitted", got, ridgeFit(must(Gram(p.Kernel, p.X, p.X)), p, 1e-3), 1e-10)
		}
		_, err := b.Project(t.Context(), p.Y[1:])
		refused(t, err, "rows but the response has")
	}
}
