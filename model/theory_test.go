package model

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// These tests hold the pages to the theorems that they show, with dense solves and closed forms as oracles.

const (
	textbook = " --no-intercept --scale none"
	// sobolev goes with chirp, whose inputs are uniform on [0, 1] and whose truth is 0 at both ends.
	sobolev = " --kernel sobolev" + textbook
	laplace = " --kernel laplace --width 2" + textbook
)

func chirp(x float64) float64 { return math.Sin(12 * math.Pi * x * x) }

func within(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %.12g, want %.12g ± %.2g", what, got, want, tolerance)
	}
}

func atMost(t *testing.T, what string, got, bound float64) {
	t.Helper()
	if !(got <= bound) {
		t.Fatalf("%s is %g, above %g", what, got, bound)
	}
}

// midpoints returns the nodes of the midpoint rule on [0, length].
func midpoints(length float64, n int) []float64 {
	return floats.Span(make([]float64, n), length/2/float64(n), length-length/2/float64(n))
}

// integral integrates over [0, 1].
func integral(f func(float64) float64) float64 {
	sum, nodes := 0.0, midpoints(1, 4000)
	for _, x := range nodes {
		sum += f(x)
	}
	return sum / float64(len(nodes))
}

// laplaceGram returns the kernel of the constant laplace between two sets of points.
func laplaceGram(a, b []float64) *mat.Dense {
	k := mat.NewDense(len(a), len(b), nil)
	k.Apply(func(i, j int, _ float64) float64 { return math.Exp(-math.Abs(a[i]-b[j]) / 2) }, k)
	return k
}

// ridge returns (K + mγI)⁻¹ for that kernel.
func ridge(t *testing.T, u []float64, gamma float64) *mat.Dense {
	t.Helper()
	k := laplaceGram(u, u)
	for i := range u {
		k.Set(i, i, 1+float64(len(u))*gamma)
	}
	var inverse mat.Dense
	if err := inverse.Inverse(k); err != nil {
		t.Fatal(err)
	}
	return &inverse
}

func times(a mat.Matrix, x []float64) []float64 {
	var product mat.VecDense
	product.MulVec(a, mat.NewVecDense(len(x), x))
	return product.RawVector().Data
}

// normOf returns √(cᵀKc).
func normOf(centres, weights []float64) float64 {
	return math.Sqrt(floats.Dot(weights, times(laplaceGram(centres, centres), weights)))
}

func TestExpectedErrorSplitsIntoBiasVarianceAndNoise(t *testing.T) {
	const gamma, noise = 0.01, 0.25
	for _, intercept := range []bool{false, true} {
		r, part, _ := studyOf(t, (*analysis.State).Bias, fmt.Sprintf("demo --gamma %g%s --no-intercept=%t", gamma, laplace, !intercept))
		u, truth := r.Data.Inputs[0].Values, r.Data.Source.Truth.Func
		inverse, clean := ridge(t, u, gamma), r.Data.TruthAt([][]float64{u})
		level := times(inverse, slices.Repeat([]float64{1}, len(u)))

		// The fit at x is a weighted sum of the responses. With an intercept the weights sum to 1.
		var want analysis.Risk
		nodes := midpoints(10, 1500)
		for _, x := range nodes {
			weights := times(inverse, laplaceGram([]float64{x}, u).RawRowView(0))
			if intercept {
				floats.AddScaled(weights, (1-floats.Sum(weights))/floats.Sum(level), level)
			}
			f, n := truth([]float64{x}), float64(len(nodes))
			want.Bias += math.Pow(floats.Dot(weights, clean)-f, 2) / n
			want.Variance += noise * noise * floats.Dot(weights, weights) / n
			want.Actual += (math.Pow(floats.Dot(weights, r.Data.Response.Values)-f, 2) + noise*noise) / n
		}
		now := part.Now
		within(t, "the squared bias", now.Bias, want.Bias, 1e-3*want.Bias)
		within(t, "the variance", now.Variance, want.Variance, 1e-3*want.Variance)
		within(t, "this fit's error", now.Actual, want.Actual, 1e-3*want.Actual)
		within(t, "the noise", now.Noise, noise*noise, 0)
		if !slices.Contains(part.Path, now) {
			t.Errorf("the path does not pass through %+v", now)
		}
	}
}

func TestWithoutATruthTheVarianceIsTakenAtTheRows(t *testing.T) {
	r, part, on := studyOf(t, (*analysis.State).Bias, "nile --gamma 0.01"+laplace)
	u := r.Data.Inputs[0].Values
	var hat mat.Dense
	hat.Mul(laplaceGram(u, u), ridge(t, u, 0.01))
	want := math.Pow(r.Scores.Noise*mat.Norm(&hat, 2), 2) / float64(len(u))
	within(t, "the variance", part.Now.Variance, want, 1e-9*want)
	if !math.IsNaN(part.Now.Bias) || on.Absent == "" {
		t.Errorf("a bias of %g is claimed", part.Now.Bias)
	}
}

// A Sobolev fit is straight between the rows, and the inner product is ∫f′g′.
func TestTheKernelReproducesAndTheNormIsAnEnvelope(t *testing.T) {
	r, part, on := studyOf(t, (*analysis.State).Modified, "chirp(rows=40) --gamma 1e-4 --at 0.3"+sobolev)
	rows, err := spectralFit(t, r.State).Rows(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	knots, values := slices.Concat([]float64{0}, r.Data.Inputs[0].Values, []float64{1}), slices.Concat([]float64{0}, rows.Fitted, []float64{0})
	section := func(x float64) float64 { return min(x, on.At) - x*on.At }
	var inner, squared float64
	for i := 1; i < len(knots); i++ {
		slope := (values[i] - values[i-1]) / (knots[i] - knots[i-1])
		inner += slope * (section(knots[i]) - section(knots[i-1]))
		squared += slope * (values[i] - values[i-1])
	}
	within(t, "⟨f, K_x⟩", inner, on.Fit.Y[slices.Index(on.Fit.X, on.At)], 1e-9)
	within(t, "the norm", r.Norm, math.Sqrt(squared), 1e-8)
	for i, x := range on.Fit.X {
		within(t, "K(x, x₀)", part.Kernel.Y[i], section(x), 1e-15)
		atMost(t, "|f(x)|", math.Abs(on.Fit.Y[i]), r.Norm*math.Sqrt(x*(1-x)))
	}
}

func TestWhatVanishesAtTheRowsOnlyRaisesTheNorm(t *testing.T) {
	r, _, _ := studyOf(t, (*analysis.State).Weights, "demo(rows=20) --gamma 0.01"+laplace)
	fit, err := spectralFit(t, r.State).Expansion(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	u, z := mat.Col(nil, 0, fit.Centres), []float64{-1}
	// g is the unit at z less its interpolant.
	g := append(times(ridge(t, u, 0), laplaceGram(z, u).RawRowView(0)), -1)
	centres := slices.Concat(u, z)
	sum := floats.AddTo(make([]float64, len(g)), append(fit.Weights, 0), g)

	predicted := times(laplaceGram(r.Data.Inputs[0].Values, centres), sum)
	within(t, "the error of f + g", math.Pow(floats.Distance(predicted, r.Data.Response.Values, 2), 2)/20, r.TrainMSE, 1e-10)
	within(t, "‖f + g‖", normOf(centres, sum), math.Hypot(r.Norm, normOf(centres, g)), 1e-9)
	atMost(t, "‖f‖", r.Norm, normOf(centres, sum)-0.01)
}

func TestTheEigenvaluesSumToTheTrace(t *testing.T) {
	_, part, _ := studyOf(t, (*analysis.State).Mercer, "chirp(rows=100) --gamma 1e-4"+sobolev)
	trace := floats.Sum(part.Other)
	within(t, "Σλ", trace, integral(func(x float64) float64 { return x * (1 - x) }), 1e-6)
	for _, gamma := range []string{"1e-5", "1e-2", "10"} {
		r, _, on := studyOf(t, (*analysis.State).Limit, "chirp(rows=100) --gamma "+gamma+sobolev)
		atMost(t, "‖f‖²_ρ", floats.Dot(on.Fit.Y, on.Fit.Y)/float64(len(on.Fit.Y)), r.Norm*r.Norm*trace)
	}
}

func TestMercerFindsTheSobolevEigenpairs(t *testing.T) {
	var misses []float64
	for _, rows := range []string{"12", "150"} {
		_, part, _ := studyOf(t, (*analysis.State).Mercer, "chirp(rows="+rows+") --gamma 1e-3"+sobolev)
		miss := 0.0
		for j := range 10 {
			want := math.Pow(float64(j+1)*math.Pi, -2)
			within(t, "the operator's eigenvalue", part.Other[j], want, 1e-3*want)
			miss += math.Abs(math.Log(part.Gram[j]/want)) / 10
		}
		misses = append(misses, miss)
		for j, mode := range part.OtherModes {
			wave := func(x float64) float64 { return math.Sqrt2 * math.Sin(float64(j+1)*math.Pi*x) }
			sign := math.Copysign(1, mode.Y[10]*wave(mode.X[10]))
			for i, x := range mode.X {
				within(t, "the operator's eigenfunction", sign*mode.Y[i], wave(x), 1e-3)
			}
		}
	}
	atMost(t, "the Gram eigenvalues' miss with many rows", misses[1], min(misses[0]/3, 0.15))
}

func TestTheModesAreAFeatureMap(t *testing.T) {
	r, part, _ := studyOf(t, (*analysis.State).Gram, "demo(rows=20) --gamma 1"+laplace)
	sum, rows := make([]float64, 20*20), data.Spread(20, 20)
	for j := range fit.SpectrumOf(r.Path).Rank() {
		feature := fit.SpectrumOf(r.Path).Component(j, rows)
		for i, value := range feature {
			floats.AddScaled(sum[20*i:20*i+20], value, feature)
		}
	}
	within(t, "the distance of Σ λψ⊗ψ from K", floats.Distance(sum, part.Matrix, math.Inf(1)), 0, 1e-12)
}

func TestPicardsSumIsTheTruthsNormOrDiverges(t *testing.T) {
	r, part, _ := studyOf(t, (*analysis.State).Picard, "chirp(rows=100) --gamma 1e-4"+sobolev)
	want := integral(func(x float64) float64 { return math.Pow(24*math.Pi*x*math.Cos(12*math.Pi*x*x), 2) })
	within(t, "the truth's sum", part.Truth[len(part.Truth)-1], want, 0.005*want)
	within(t, "the fit's sum", part.Fit[len(part.Fit)-1], r.Norm*r.Norm, 1e-9*want)

	for line, want := range map[string]int{
		"sine --width 0.5": 0, "step --width 0.5": 0, "step --width 1 --kernel laplace": 0,
		"step --width 30": 0, "step --width 3000": 0, "nile --width 1 --rank 3": 0,
		"step --width 1 --kernel poly(3)": 3, "step --kernel linear --no-intercept": 1, "longley --kernel linear": 6,
	} {
		if _, part, _ := studyOf(t, (*analysis.State).Picard, line); part.Rank != want {
			t.Errorf("%s: the rank is %d, want %d", line, part.Rank, want)
		}
	}
}

func TestTheModifiedKernelSmoothsAsTheFitDoes(t *testing.T) {
	r, part, on := studyOf(t, (*analysis.State).Modified, "demo(rows=20) --gamma 0.01 --at 0.8"+laplace)
	u, modified := r.Data.Inputs[0].Values, part.Modified
	// At a row it is m times that row's weight in the fit at x₀, and between rows their interpolant.
	weights := times(ridge(t, u, 0.01), laplaceGram([]float64{on.At}, u).RawRowView(0))
	for i, want := range times(laplaceGram(modified.X, u), times(ridge(t, u, 0), weights)) {
		within(t, "K_γ(x, x₀)", modified.Y[i], 20*want, 1e-8)
	}
	within(t, "x₀", on.At, u[0]+0.8*(u[19]-u[0]), 0.01)

	_, part, _ = studyOf(t, (*analysis.State).Modified, "demo --width 1 --gamma 1e12")
	within(t, "K_γ with only the intercept left", part.Own, 1, 1e-9)
}

// For the Sobolev kernel and uniform inputs, K_γ is the Green's function of 1 − γ·d²/dx².
func TestThePopulationSolutionLiesBetweenTheFitAndTheTruth(t *testing.T) {
	const root = 0.03 // of γ
	_, part, _ := studyOf(t, (*analysis.State).Population, "chirp(rows=50) --gamma 0.0009"+sobolev)
	for _, i := range data.Spread(len(part.Solution.X), 20) {
		x := part.Solution.X[i]
		within(t, "the population solution", part.Solution.Y[i], integral(func(y float64) float64 {
			return math.Sinh(min(x, y)/root) * math.Sinh((1-max(x, y))/root) / (root * math.Sinh(1/root)) * chirp(y)
		}), 1e-3)
	}

	apart := func(line string) float64 {
		_, part, on := studyOf(t, (*analysis.State).Population, line)
		sum := 0.0
		for i, x := range part.Solution.X {
			sum += math.Pow(part.Solution.Y[i]-on.Fit.Y[slices.Index(on.Fit.X, x)], 2)
		}
		return math.Sqrt(sum)
	}
	atMost(t, "the fit's distance from it with 400 times the rows", apart("sine(rows=20000) --width 0.5 --gamma 0.03"), apart("sine(rows=50) --width 0.5 --gamma 0.03")/8)

	_, part, _ = studyOf(t, (*analysis.State).Population, "sine(noise=0) --width 0.5 --gamma 1e-12")
	atMost(t, "its distance from the truth at a tiny γ", math.Sqrt(part.Error), 1e-5)
	// The best line through a step on [−1, 1] has the slope ¾ and misses by ¼.
	_, part, _ = studyOf(t, (*analysis.State).Population, "step(noise=0) --kernel linear --gamma 0")
	within(t, "the projection's distance from the truth", math.Sqrt(part.Error), 0.25, 1e-5)
}

func TestTheFitTendsToThePseudosolution(t *testing.T) {
	for _, gamma := range []float64{1, 1e-3, 1e-7} {
		r, part, _ := studyOf(t, (*analysis.State).Limit, fmt.Sprint("demo(rows=20) --gamma ", gamma, laplace))
		u, v := r.Data.Inputs[0].Values, r.Data.Response.Values
		pseudo, weights := times(ridge(t, u, 0), v), times(ridge(t, u, gamma), v)
		floats.Sub(weights, pseudo)
		within(t, "‖f − f⁺‖", part.Gap, normOf(u, weights), 1e-6*part.Gap)
		within(t, "‖f⁺‖", part.Norm, normOf(u, pseudo), 1e-8)
	}
	for _, line := range []string{"demo --width 0.5", "demo --width 0.5 --filter tsvd", "demo --width 0.5 --penalty l2"} {
		_, part, _ := studyOf(t, (*analysis.State).Limit, line)
		if gaps := part.Gaps.Y; !slices.IsSorted(gaps) || gaps[0] > 1e-3*part.Norm {
			t.Errorf("%s: the gap does not fall to 0: %g", line, gaps)
		}
	}
}

func TestNoRefitPassesTheStabilityBound(t *testing.T) {
	r, part, _ := studyOf(t, (*analysis.State).Stability, "demo --gamma 0.01"+laplace)
	eigenvalues := fit.SpectrumOf(r.Path).Eigenvalues()
	within(t, "the bound", part.Bound, 0.25/(2*math.Sqrt(0.01)), 1e-12)
	within(t, "the bound for f⁺", part.PseudoBound, 0.25/math.Sqrt(eigenvalues[len(eigenvalues)-1]), 1e-9)

	for _, filter := range solver.Filters() {
		_, part, _ := studyOf(t, (*analysis.State).Stability, fmt.Sprint("demo --width 0.5 --filter ", filter))
		closest := 0.0
		for i, move := range part.Moves.Y {
			if bound := part.Bounds.Y[i]; bound > 0 {
				closest = max(closest, move/bound)
			}
		}
		if closest > 1 || closest < 0.2 {
			t.Errorf("under %v the refits come to %g of the bound", filter, closest)
		}
	}
}

func TestTheFitPassesAWaveAsThePassBandSays(t *testing.T) {
	const cycles = 0.6 // in a unit of x
	table := []string{"x,y"}
	for _, x := range floats.Span(make([]float64, 500), 100, 140) {
		table = append(table, fmt.Sprint(x, ",", 3*math.Sin(2*math.Pi*cycles*x)))
	}
	for _, flags := range []string{"--gamma 2e-3", "--gamma 2e-2", "--gamma 1e-3 --kernel laplace", "--gamma 2e-2 --filter cutoff"} {
		s := settings(t, "- --width 0.06 "+flags)
		d, err := Load(t.Context(), World{Stdin: strings.NewReader(strings.Join(table, "\n"))}, s)
		if err != nil {
			t.Fatal(err)
		}
		var part analysis.Fourier
		wait(t, watch(Explore(t.Context(), World{}, d, s), func(s *State) { part, _ = s.Fourier() }))
		peak := floats.MaxIdx(part.Data.Y)
		within(t, "the wave's frequency", part.Data.X[peak], cycles, 0.03)
		within(t, "its amplitude", part.Data.Y[peak], 3, 0.06)
		within(t, flags+": the share kept", part.Fit.Y[peak]/part.Data.Y[peak], part.Pass.Y[peak], 0.03)
	}
}

func TestTheWeightsMakeTheFitAndBoundItsNorm(t *testing.T) {
	for _, gamma := range []float64{0, 1e-3, 1} {
		r, part, on := studyOf(t, (*analysis.State).Weights, fmt.Sprint("demo(rows=20) --gamma ", gamma, laplace))
		u := r.Data.Inputs[0].Values
		weights := times(ridge(t, u, gamma), r.Data.Response.Values)
		within(t, "Σ|c|", part.Sum, floats.Norm(weights, 1), 1e-8*part.Sum)
		within(t, "the units' distance from the fit", floats.Distance(times(laplaceGram(on.Fit.X, u), weights), on.Fit.Y, 2), 0, 1e-8)
		for i, weight := range weights {
			unit := part.Units[i]
			within(t, "a unit's distance from cK", floats.Distance(times(laplaceGram(unit.X, u[i:i+1]), []float64{weight}), unit.Y, 2), 0, 1e-7)
		}
	}
	for _, line := range []string{"demo --width 0.5", "demo --width 0.5 --filter landweber"} {
		r, part, _ := studyOf(t, (*analysis.State).Weights, line)
		for i, step := range r.Scores.Steps {
			atMost(t, "‖f‖", step.Norm, part.Sums.Y[i])
		}
	}
}

func TestKernelDistances(t *testing.T) {
	r, part, _ := studyOf(t, (*analysis.State).Gram, "demo(rows=20) --gamma 1"+laplace)
	u := r.Data.Inputs[0].Values
	for cell, k := range laplaceGram(u, u).RawMatrix().Data {
		within(t, "K", part.Matrix[cell], k, 1e-14)
		within(t, "a squared distance", part.Distances[cell]*part.Distances[cell], 2*(1-k), 1e-14)
	}
	r, part, on := studyOf(t, (*analysis.State).Gram, "demo --kernel linear --scale none --at 0.2")
	for i, x := range part.FromAt.X {
		within(t, "the distance under "+r.Kernel.String(), part.FromAt.Y[i], math.Abs(x-on.At), 1e-6)
	}
}

func TestCloserClassesNeedASteeperSlope(t *testing.T) {
	for _, half := range []float64{1, 0.1, 0.01} {
		d, err := loadText(t, fmt.Sprintf("x,y\n%g,-1\n%g,1\n", -half, half), "--scale none")
		if err != nil {
			t.Fatal(err)
		}
		e := Explore(t.Context(), World{}, d, settings(t, "- --scale none --kernel linear --gamma 0"))
		wait(t, e)
		_, slope := stat.LinearRegression(e.State().Viewport.Along, e.State().Drawn.Mean, nil, false)
		within(t, "the slope", slope, 1/half, 1e-9)
		within(t, "the norm", e.State().Norm, slope, 1e-9)
	}
}

func TestUnitsFallToTheGlobalMinimum(t *testing.T) {
	for _, flags := range []string{"", " --no-intercept"} {
		r, part, _ := studyOf(t, (*analysis.State).Units, "demo --width 0.6 --gamma 0.01"+flags)
		objectives := slices.Clone(part.Objectives)
		within(t, "the minimum", part.Minimum, r.Objective, 0)
		flat, err := r.Path.Fit(t.Context(), 1e15)
		if err != nil {
			t.Fatal(err)
		}
		within(t, "the objective with no units", objectives[0], flat.Result().TrainMSE, 1e-12)
		within(t, "the objective with many", objectives[len(objectives)-1], r.Objective, 1e-6)
		if slices.Reverse(objectives); !slices.IsSorted(objectives) {
			t.Errorf("the objective does not fall: %g", part.Objectives)
		}
	}
}

func TestTheWeightsPageHasThoseOfAWeightedFit(t *testing.T) {
	for _, flags := range []string{"--let w=1+9*x*x --weights w", "--loss huber(0.1)"} {
		r, part, _ := studyOf(t, (*analysis.State).Weights, "sine(rows=30) -x x -y y --gamma 0.01 "+flags+laplace)
		predictors, err := r.Fit.Predictors(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		want := floats.Norm(predictors[0].Weights, 1)
		within(t, flags+": Σ|c|", part.Sum, want, 1e-5*want)
	}
}
