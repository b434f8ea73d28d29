package theory

import (
	"errors"
	"math"
	"math/cmplx"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"regpath/solver"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func kernel(text string, width float64) solver.Kernel {
	return must(must(solver.ParseFormula(text)).Bind([]solver.Input{{Name: "x", Unit: 1, Max: 1}}, width))
}

func column(values ...float64) *mat.Dense { return mat.NewDense(len(values), 1, values) }

func TestTransformsMatchTheirClosedForms(t *testing.T) {
	const width = 0.7
	for text, want := range map[string]func(omega float64) float64{
		"gaussian": func(omega float64) float64 { return width * math.SqrtPi * math.Exp(-width*width*omega*omega/4) },
		"laplace":  func(omega float64) float64 { return 2 * width / (1 + width*width*omega*omega) },
		"3*sinc":   func(omega float64) float64 { return 3 * math.Pi * width * max(math.Copysign(1, 1/width-omega), 0) },
		"matern(1.5)": func(omega float64) float64 {
			return 12 * math.Sqrt(3) * width * math.Pow(3+width*width*omega*omega, -2)
		},
	} {
		grid := NewGrid(-3, 7, 400)
		for j, got := range must(grid.Transform(kernel(text, width)))[:200] {
			if omega := 2 * math.Pi * grid.Frequency(j); math.Abs(got-want(omega)) > 1e-3*want(omega)+1e-13 {
				t.Fatalf("%s at ω = %g: %g, want %g", text, omega, got, want(omega))
			}
		}
	}
}

func TestOnlySincHasAnEdge(t *testing.T) {
	for text, want := range map[string]float64{"sinc": 2, "sinc(4000)": 4000, "gaussian": 0, "periodic(1)": 0, "sinc + 0.01*gaussian": 0, "sinc*sinc": 0} {
		if got := 2 * math.Pi * NewGrid(0, 10, 400).Edge(kernel(text, 2)); want == 0 && got != 0 || want > 0 && math.Abs(got*want-1) > 1e-12 {
			t.Errorf("%s has its edge at ω = %g, want 1/%g", text, got, want)
		}
	}
}

func TestAPeriodicKernelHasLines(t *testing.T) {
	grid := NewGrid(0, 10, 400)
	transform := must(grid.Transform(kernel("periodic(0.5)", 1)))
	const line = 2 // cycles per unit
	at := int(math.Round(line / grid.Frequency(1)))
	// Its mass there is e⁻¹·I₁(1).
	if got, want := transform[at]/10, 0.20791; math.Abs(got-want) > 0.005 || transform[at/2] != 0 {
		t.Errorf("the line has the mass %g, want %g, and %g lies before it", got, want, transform[at/2])
	}
}

func TestKernelsWithoutATransformAreTold(t *testing.T) {
	for text, want := range map[string]error{
		"linear": ErrNotInvariant, "sobolev": ErrNotInvariant, "gaussian + poly(2)": ErrNotInvariant, "gaussian(1e-6)": ErrTooNarrow, "sinc": nil,
	} {
		if _, err := NewGrid(0.1, 0.9, 100).Transform(kernel(text, 0.2)); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", text, err, want)
		}
	}
}

// The fit's own transform is taken from its values, so the two sides share nothing but the fit.
func TestTheFourierNormIsTheKernelNorm(t *testing.T) {
	k, centres := kernel("matern(2.5)", 0.8), column(-1.3, -0.4, 0, 0.9, 1.7)
	spectrum := must(solver.Decompose(t.Context(), solver.Problem{X: centres, Y: []float64{1, -2, 0.5, 1, 3}, Kernel: k, NoIntercept: true}, solver.Options{}))
	fit := must(must(spectrum.Fit(0.01)).Expansion(t.Context()))
	c := mat.NewVecDense(len(fit.Weights), fit.Weights)
	want := mat.Inner(c, must(solver.Gram(k, fit.Centres, fit.Centres)), c)

	x := floats.Span(make([]float64, 1201), -12, 12)
	values, grid := must(fit.Predict(t.Context(), column(x...))), NewGrid(-12, 12, len(x))
	got := 0.0
	for j, transform := range must(grid.Transform(k))[:1600] {
		var wave complex128
		for i, v := range values {
			wave += cmplx.Rect(v*(x[1]-x[0]), -2*math.Pi*grid.Frequency(j)*x[i])
		}
		got += float64(min(j+1, 2)) * math.Pow(cmplx.Abs(wave), 2) / transform * grid.Frequency(1)
	}
	if !scalar.EqualWithinRel(got, want, 1e-5) {
		t.Errorf("(1/2π)∫|f̂|²/k̂ is %.9g, and cᵀKc is %.9g", got, want)
	}
}

func TestResampleAveragesAndJoins(t *testing.T) {
	got, within := NewGrid(0, 5, 6).Resample([]float64{4, 0.9, 1.1, 9}, []float64{8, 1, 3, 100})
	if want := []float64{2, 2, 4, 6, 8, 8}; !floats.Equal(got, want) || within != 3 {
		t.Errorf("got %g from %d rows, want %g from 3", got, within, want)
	}
}

func TestAJoltMovesTheFitAsARefitDoes(t *testing.T) {
	const rows, gamma = 12, 0.02
	x := column(floats.Span(make([]float64, rows), 0, 3)...)
	solve := func(y []float64) *solver.Spectrum {
		return must(solver.Decompose(t.Context(), solver.Problem{X: x, Y: y, Kernel: kernel("laplace", 1)}, solver.Options{}))
	}
	spectrum := solve(floats.LogSpan(make([]float64, rows), 1, 9))
	modes, factors := NewModes(spectrum, must(spectrum.Probe(t.Context(), x))), must(spectrum.Fit(gamma)).Factors()
	for _, jolt := range Jolts(spectrum, 0.3, true, 3) {
		change := modes.Sum(jolt.Coefficients)
		floats.AddConst(jolt.Mean, change)
		refit := must(solve(change).Fit(gamma))
		size, move := Distance(change, make([]float64, rows)), jolt.Move(spectrum.Eigenvalues(), factors)
		if !floats.EqualApprox([]float64{size, move}, []float64{0.3, refit.Norm}, 1e-10) {
			t.Errorf("a jolt of %g moves the fit by %g, want 0.3 and %g", size, move, refit.Norm)
		}
		if got, want := jolt.Shift(modes, factors), must(refit.Rows(t.Context())).Fitted; !floats.EqualApprox(got, want, 1e-10) {
			t.Errorf("the shift is %g, want %g", got, want)
		}
	}

	// Both bounds are attained: by the mode whose eigenvalue is γ, and by the last.
	eigenvalues := spectrum.Eigenvalues()
	for j, gamma := range map[int]float64{3: eigenvalues[3], len(eigenvalues) - 1: 0} {
		got, want := must(solve(modes.psi[j]).Fit(gamma)).Norm, Amplification(eigenvalues, solver.Filter{}, must(spectrum.Fit(gamma)))
		if !scalar.EqualWithinRel(got, want, 1e-10) {
			t.Errorf("mode %d moves the fit at γ = %g by %g, want %g", j, gamma, got, want)
		}
	}
}
