package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/model/analysis"
)

// These tests share the oracles of theory_test.go.

func alike(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	within(t, "the greatest miss of "+what, floats.Distance(got, want, math.Inf(1)), 0, tolerance)
}

// eigenpairs returns those of K/m, rising.
func eigenpairs(t *testing.T, k *mat.Dense) (values []float64, vectors *mat.Dense) {
	t.Helper()
	m, _ := k.Dims()
	var e mat.EigenSym
	if !e.Factorize(mat.NewSymDense(m, k.RawMatrix().Data), true) {
		t.Fatal("no eigenpairs")
	}
	values, vectors = e.Values(nil), new(mat.Dense)
	floats.Scale(1/float64(m), values)
	e.VectorsTo(vectors)
	return values, vectors
}

func TestTheInversePageSolvesForTheSamples(t *testing.T) {
	const gamma = 0.01
	r, part, on := studyOf(t, (*analysis.State).Inverse, fmt.Sprint("demo(rows=20) --gamma ", gamma, laplace))
	u, v := r.Data.Inputs[0].Values, r.Data.Response.Values
	units := laplaceGram(on.Fit.X, u)
	alike(t, "J*v", part.Adjoint.Y, times(units, floats.ScaleTo(make([]float64, 20), 1.0/20, v)), 1e-10)
	alike(t, "J⁺v", part.Pseudo.Y, times(units, times(ridge(t, u, 0), v)), 1e-8)
	// The truth is known, so the distances are those of the bias page.
	_, bias, _ := studyOf(t, (*analysis.State).Bias, fmt.Sprint("demo(rows=20) --gamma ", gamma, laplace))
	within(t, "the fit's distance from the truth", part.FitError, math.Sqrt(bias.Now.Actual-bias.Now.Noise), 1e-12)

	// A gain is the norm of the fit to one mode of mean square 1.
	_, vectors := eigenpairs(t, laplaceGram(u, u))
	for j := range 20 {
		mode := mat.Col(nil, 19-j, vectors)
		floats.Scale(math.Sqrt(20), mode)
		within(t, "the fit's gain", part.Gains[j], normOf(u, times(ridge(t, u, gamma), mode)), 1e-8)
		within(t, "the gain of J⁺", part.Exact[j], normOf(u, times(ridge(t, u, 0), mode)), 1e-7)
	}

	// With an intercept, K and v are centred.
	_, part, _ = studyOf(t, (*analysis.State).Inverse, "demo(rows=20) --gamma 1 --kernel linear --scale none")
	slope := stat.Covariance(u, v, nil) * 19 / 20
	for i, x := range part.Adjoint.X {
		within(t, "J*v", part.Adjoint.Y[i], stat.Mean(v, nil)+slope*(x-stat.Mean(u, nil)), 1e-9)
	}
}

// Under the Sobolev kernel the inner product is ∫f′g′, and g is a tent between each two rows.
func TestTheRepresenterPageAddsWhatVanishesAtTheRows(t *testing.T) {
	_, part, _ := studyOf(t, (*analysis.State).Representer, "chirp --gamma 1e-3"+sobolev)
	u, g := part.Rows.X, part.Vanishing
	if len(u) != 7 {
		t.Fatalf("%d rows", len(u))
	}
	slope := part.VanishingNorm / math.Sqrt(u[6]-u[0])
	for i, x := range g.X {
		want := 0.0
		if k, _ := slices.BinarySearch(u, x); 0 < k && k < len(u) {
			want = float64(k%2*2-1) * slope * min(x-u[k-1], u[k]-x)
		}
		within(t, "g", g.Y[i], want, 1e-9)
	}

	for _, gamma := range []float64{0, 0.05} {
		_, part, _ = studyOf(t, (*analysis.State).Representer, fmt.Sprint("demo --gamma ", gamma, laplace))
		u = part.Rows.X
		weights := times(ridge(t, u, gamma), part.Rows.Y)
		alike(t, "the fit", part.Fit.Y, times(laplaceGram(part.Fit.X, u), weights), 1e-9)
		within(t, "‖f‖", part.Norm, normOf(u, weights), 1e-9)
		within(t, "the error", part.Error, 7*gamma*gamma*floats.Dot(weights, weights), 1e-9)
	}
	if _, part, _ = studyOf(t, (*analysis.State).Representer, "demo --kernel poly(3) --width 1"); len(part.Rows.X) != 3 {
		t.Errorf("a cubic vanishes at %d rows", len(part.Rows.X))
	}
}

func TestTheNormBoundsTheValuesButTheMeanSquareDoesNot(t *testing.T) {
	for _, at := range []string{"0", "0.1", "0.5"} {
		r, part, on := studyOf(t, (*analysis.State).Evaluation, "demo(rows=20) --gamma 0.01 --kernel 4*laplace --width 2 --scale none --at "+at)
		u, inverse := r.Data.Inputs[0].Values, ridge(t, r.Data.Inputs[0].Values, 0.01/4)
		weights, level := times(inverse, r.Data.Response.Values), times(inverse, slices.Repeat([]float64{1}, 20))
		b := floats.Sum(weights) / floats.Sum(level)
		floats.AddScaled(weights, -b, level)
		f := times(laplaceGram(on.Fit.X, u), weights)
		within(t, "the intercept", part.Level, b, 1e-9)
		within(t, "‖f‖√K", part.Bound, normOf(u, weights), 1e-9)
		within(t, "|f(x₀)|", part.Value, math.Abs(f[slices.Index(on.Fit.X, on.At)]), 1e-9)
		for i, value := range f {
			atMost(t, "|f(x)|", math.Abs(value), part.Reach.Y[i])
		}
		first, span := on.Fit.X[0], on.Fit.X[len(f)-1]-on.Fit.X[0]
		for _, spike := range part.Spikes {
			square := integral(func(s float64) float64 {
				return math.Pow((spike.Y[1]-b)*max(1-math.Abs(first+s*span-on.At)/(spike.X[2]-on.At), 0), 2)
			})
			within(t, "a spike's mean square", square, floats.Dot(f, f)/float64(len(f)), 1e-3*square)
		}
		atMost(t, "the bound, beside the last spike,", part.Bound, part.Spikes[2].Y[1]-b)
	}
}

func TestTheModesRebuildTheKernelUncentred(t *testing.T) {
	for _, gamma := range []float64{0, 0.03, 100} {
		r, part, on := studyOf(t, (*analysis.State).Rebuilt, fmt.Sprint("demo(rows=20) --kernel laplace --width 2 --scale none --at 0.3 --gamma ", gamma))
		u := r.Data.Inputs[0].Values
		values, vectors := eigenpairs(t, laplaceGram(u, u))
		want, modes, held := make([]float64, len(part.Sum.X)), 0, 0.0
		for j, lambda := range values {
			if q := mat.Col(nil, j, vectors); lambda >= gamma {
				floats.AddScaled(want, times(laplaceGram([]float64{on.At}, u), q)[0]/(20*lambda), times(laplaceGram(part.Sum.X, u), q))
				modes, held = modes+1, held+lambda
			}
		}
		alike(t, "Σ λψψ", part.Sum.Y, want, 1e-9)
		alike(t, "K", part.Kernel.Y, laplaceGram([]float64{on.At}, part.Kernel.X).RawRowView(0), 1e-14)
		within(t, "the modes", float64(part.Modes), float64(modes), 0)
		within(t, "what is left out of the trace", part.Missing[modes], 1-held, 1e-12)
	}
	_, part, _ := studyOf(t, (*analysis.State).Rebuilt, "demo --width 1 --gamma 0")
	alike(t, "all the modes", part.Sum.Y, part.Kernel.Y, 1e-9)
}

// On even rows, a fit keeps 1/(1 + γ·penalty) of a wave, away from the ends.
func TestAWavesPenaltyIsWhatTheFitChargesForIt(t *testing.T) {
	const cycles = 20
	squared := func(v float64) float64 { return v * v }
	table, x := []string{"x,y"}, midpoints(1, 600)
	for _, at := range x {
		table = append(table, fmt.Sprint(at, ",", math.Sin(2*math.Pi*cycles*at)))
	}
	for flags, curveOf := range map[string]func(analysis.Smoothness) analysis.Curve{
		"--gamma 8e-3 --width 0.02":                func(p analysis.Smoothness) analysis.Curve { return p.Gaussian },
		"--gamma 5e-3 --width 0.004 --kernel sinc": func(p analysis.Smoothness) analysis.Curve { return p.Sinc },
		"--gamma 1e-4 --kernel sobolev":            func(p analysis.Smoothness) analysis.Curve { return p.Sobolev },
	} {
		s := settings(t, "- "+flags+textbook)
		d, err := Load(t.Context(), World{Stdin: strings.NewReader(strings.Join(table, "\n"))}, s)
		if err != nil {
			t.Fatal(err)
		}
		var part analysis.Smoothness
		var on analysis.Section
		e := watch(Explore(t.Context(), World{}, d, s), func(s *State) { part, on = s.Smoothness() })
		wait(t, e)
		n, gamma := len(on.Fit.Y), e.State().Gamma
		kept, c := slices.Max(on.Fit.Y[2*n/5:3*n/5]), curveOf(part)
		penalty := c.Y[min(floats.NearestIdx(c.X, cycles), len(c.Y)-1)]
		if strings.Contains(flags, "sobolev") { // the axis ends sooner
			penalty = c.Y[100] * squared(cycles/c.X[100])
		}
		within(t, flags+": the part kept", kept, 1/(1+gamma*penalty), 0.015)
		within(t, "γ × the penalty where half is kept", gamma*squared(2*math.Pi*part.Kept.Sobolev), 1, 1e-12)
		within(t, "the Gaussian's there", part.Width*math.SqrtPi*math.Exp(-squared(math.Pi*part.Kept.Gaussian*part.Width)), gamma, 1e-12)
		within(t, "sinc's wall", 2*math.Pi*part.Kept.Sinc*part.Width, 1, 1e-12)
	}
}

// For a line through a step on [−1, 1], the slope is ¼/(⅓ + γ).
func TestThePopulationPathFallsToTheProjection(t *testing.T) {
	_, part, _ := studyOf(t, (*analysis.State).Population, "step(noise=0.1) --kernel linear --scale none --gamma 0.5")
	errorAt := func(gamma float64) float64 {
		slope := 0.25 / (1.0/3 + gamma)
		return 0.01 + 0.25 - slope/2 + slope*slope/3
	}
	within(t, "the error", part.Error, errorAt(0.5), 1e-5)
	within(t, "the floor", part.Floor, 0.01+0.0625, 1e-5)
	within(t, "the rank", float64(part.Rank), 1, 0)
	for i, gamma := range part.Errors.X {
		within(t, "the error along the path", part.Errors.Y[i], errorAt(gamma), 1e-5)
	}
	for i, x := range part.Solution.X {
		within(t, "the solution", part.Solution.Y[i], 0.5+0.3*x, 1e-5)
		within(t, "the projection", part.Projection.Y[i], 0.5+0.75*x, 1e-5)
	}
	_, part, _ = studyOf(t, (*analysis.State).Population, "sine(noise=0.3) --width 0.5")
	within(t, "the floor of a kernel without end", part.Floor, 0.09, 1e-9)
	within(t, "its rank", float64(part.Rank), 0, 0)
}

func TestTheLossesAreTakenAtTheFitsMargins(t *testing.T) {
	r, part, _ := studyOf(t, (*analysis.State).Losses, "moons(rows=60) --inputs x2 --gamma 0.01 --kernel linear --scale none")
	u, v := r.Data.Inputs[0].Values, r.Data.Response.Values
	slope := stat.Covariance(u, v, nil) * 59 / 60 / (stat.PopVariance(u, nil) + 0.01)
	var square, hinge, logistic, mistakes float64
	for i, x := range u {
		f, class := 2*(stat.Mean(v, nil)+slope*(x-stat.Mean(u, nil)))-1, 2*v[i]-1
		within(t, "a margin", part.Margins[i], class*f, 1e-10)
		square, hinge, logistic = square+(class-f)*(class-f), hinge+max(1-class*f, 0), logistic+math.Log(1+math.Exp(-class*f))
		if f > 0 != (class > 0) {
			mistakes++
		}
	}
	for i, loss := range []analysis.Loss{part.Square, part.Hinge, part.Logistic, part.Mistake} {
		within(t, "a mean loss", loss.Mean, []float64{square, hinge, logistic, mistakes}[i]/60, 1e-10)
		within(t, "its path", loss.Means.Y[slices.Index(loss.Means.X, 0.01)], loss.Mean, 0)
		within(t, "its shape at −1", loss.Shape.Y[floats.NearestIdx(loss.Shape.X, -1)], []float64{4, 2, math.Log(1 + math.E), 1}[i], 1e-12)
	}
}

func TestALinePartsTheClassesAmongTheFeatures(t *testing.T) {
	for _, line := range []string{"demo --width 1 --gamma 0.05", "moons(rows=60) --width 1 --scale none --gamma 0.05"} {
		_, part, _ := studyOf(t, (*analysis.State).Features, line)
		both := func(c [2]analysis.Curve) (x, y []float64) {
			return slices.Concat(c[0].X, c[1].X), slices.Concat(c[0].Y, c[1].Y)
		}
		x, y := both(part.Inputs)
		m := len(x)
		v := slices.Concat(slices.Repeat([]float64{-1}, len(part.Inputs[0].X)), slices.Repeat([]float64{1}, len(part.Inputs[1].X)))
		k, centring := mat.NewDense(m, m, nil), mat.NewDense(m, m, nil)
		k.Apply(func(i, j int, _ float64) float64 { return math.Exp(-math.Pow(math.Hypot(x[i]-x[j], y[i]-y[j]), 2)) }, k)
		for i := range m {
			centring.SetRow(i, slices.Repeat([]float64{-1 / float64(m)}, m))
			centring.Set(i, i, 1-1/float64(m))
		}
		var centred mat.Dense
		centred.Product(centring, k, centring)
		values, vectors := eigenpairs(t, &centred)

		first, second := both(part.Mapped)
		fitted := slices.Repeat([]float64{stat.Mean(v, nil)}, m)
		within(t, "the level", part.Level, fitted[0], 1e-12)
		for axis, feature := range [][]float64{first, second} {
			j := m - 1 - part.Modes[axis]
			want := mat.Col(nil, j, vectors)
			floats.Scale(math.Copysign(math.Sqrt(float64(m)*values[j]), floats.Dot(want, feature)), want)
			alike(t, "√λψ", feature, want, 1e-8)
			slope := floats.Dot(want, v) / (floats.Dot(want, want) + float64(m)*0.05)
			within(t, "the ridge slope", part.Slopes[axis], slope, 1e-8)
			floats.AddScaled(fitted, slope, want)
		}
		floats.Mul(fitted, v)
		wrong := floats.Count(func(margin float64) bool { return margin < 0 }, fitted)
		within(t, "the share on the wrong side", part.Wrong, float64(wrong)/float64(m), 1e-12)
		if rings := strings.HasPrefix(line, "demo"); part.Own == rings || rings && wrong > 0 {
			t.Errorf("%s: own rows %t, %d wrong", line, part.Own, wrong)
		}
	}
}

// Least squares on p columns interpolates p rows, and its training error is then σ²(1 − p/m).
func TestLearningCurvesPeakWhereTheFitFirstInterpolates(t *testing.T) {
	random, table := rand.New(rand.NewPCG(1, 2)), []string{"a,b,c,d,e,f,g,h,y"}
	for range 1000 {
		row, y := "", random.NormFloat64()
		for range 8 {
			x := random.NormFloat64()
			row, y = fmt.Sprint(row, x, ","), y+x/2
		}
		table = append(table, fmt.Sprint(row, y))
	}
	curvesAt := func(gamma string) (part analysis.LearningCurves, noise float64) {
		s := settings(t, "- --kernel linear --gamma "+gamma)
		d, err := Load(t.Context(), World{Stdin: strings.NewReader(strings.Join(table, "\n"))}, s)
		if err != nil {
			t.Fatal(err)
		}
		wait(t, watch(Explore(t.Context(), World{}, d, s), func(s *State) {
			part, _ = s.LearningCurves()
			noise = s.TrainMSE
		}))
		return part, noise
	}
	exact, noise := curvesAt("0")
	ridged, _ := curvesAt("0.1")
	alike(t, "the test error at γ = 0", exact.Test.Y, ridged.Unregularized.Y, 0)
	within(t, "the parameters", float64(exact.Parameters), 9, 0)
	within(t, "the rows at the peak", exact.Test.X[floats.MaxIdx(exact.Test.Y)], 9, 0)
	atMost(t, "the greatest test error under γ", floats.Max(ridged.Test.Y), floats.Max(exact.Test.Y)/3)
	for i, m := range exact.Test.X {
		switch {
		case m <= 9:
			within(t, "the training error of an interpolant", exact.Train.Y[i], 0, 1e-12)
		case m > 30:
			within(t, "the training error", exact.Train.Y[i]/noise, 1-9/m, 0.15)
			within(t, "the test error", exact.Test.Y[i]/noise, 1+9/(m-10), 0.2)
		}
	}
}
