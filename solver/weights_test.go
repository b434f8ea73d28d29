package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// weighted gives a problem weights over four decades, of mean 1.
func weighted(p Problem) Problem {
	random := rand.New(rand.NewPCG(9, 9))
	for range p.Y {
		p.Weights = append(p.Weights, math.Pow(10, 4*random.Float64()))
	}
	floats.Scale(float64(len(p.Y))/floats.Sum(p.Weights), p.Weights)
	return p
}

// byRoute holds a problem for the dense route and one for the rank-revealing route, each with and without an intercept.
func byRoute() (all []Problem) {
	for _, p := range []Problem{cloud(60, 3, 1), cloud(300, 1, 0.8)} {
		free := p
		free.NoIntercept = true
		all = append(all, p, free)
	}
	return all
}

// bordered solves (K + ridge·W⁻¹)c + b = y by elimination, and returns the fit at some points and its variance over s².
func bordered(p Problem, weights []float64, ridge float64, points *mat.Dense) (mean, variance []float64) {
	m := len(p.Y)
	a := mat.NewDense(m+1, m+1, nil)
	a.Copy(must(Gram(p.Kernel, p.X, p.X)))
	mass := 1.0
	if p.NoIntercept {
		mass = 0
		a.Set(m, m, 1)
	}
	for i, w := range weights {
		a.Set(i, i, a.At(i, i)+ridge/w)
		a.Set(i, m, mass)
		a.Set(m, i, mass)
	}
	var lu mat.LU
	lu.Factorize(a)
	cross, prior := must(Gram(p.Kernel, points, p.X)), must(Gram(p.Kernel, points, points))
	for i := range points.RawMatrix().Rows {
		var solved mat.VecDense
		k := mat.NewVecDense(m+1, append(slices.Clone(cross.RawRowView(i)), mass))
		_ = lu.SolveVecTo(&solved, false, k) // a row that is as good as left out is reported as ill-conditioned
		mean, variance = append(mean, floats.Dot(solved.RawVector().Data[:m], p.Y)), append(variance, (prior.At(i, i)-mat.Dot(&solved, k))/ridge)
	}
	return mean, variance
}

func deviations(variances []float64, s float64) (sd []float64) {
	for _, v := range variances {
		sd = append(sd, s*math.Sqrt(v))
	}
	return sd
}

func TestWeightedFitsAgreeWithRefitting(t *testing.T) {
	const gamma = 1e-3
	ctx, long := t.Context(), cloud(80, 1, 1)
	long.Kernel = Sum(Matern(1.5, 0.3), Linear())
	for _, p := range append(byRoute(), long) {
		p = weighted(p)
		m, fresh := float64(len(p.Y)), cloud(7, p.X.RawMatrix().Cols, 1)
		given := p
		given.Weights = floats.ScaleTo(make([]float64, len(p.Y)), 37, p.Weights)
		s := must(Decompose(ctx, given, Options{}))
		f := must(s.Fit(gamma))
		rows := must(f.Rows(ctx))
		fitted, variance := bordered(p, p.Weights, m*gamma, p.X)
		allNear(t, "fitted", rows.Fitted, fitted, 1e-8)
		allNear(t, "sd", rows.SD, deviations(variance, f.NoiseSD), 1e-7)
		allNear(t, "leverage", rows.Leverage, floats.MulTo(make([]float64, len(variance)), variance, p.Weights), 1e-7)
		var train, loo float64
		for i, w := range p.Weights {
			train, loo = train+w*square(p.Y[i]-fitted[i])/m, loo+w*square(rows.LOOResidual[i])/m
			if i%(len(p.Y)/6) == 0 {
				without := slices.Clone(p.Weights)
				without[i] = 1e-30
				refit, _ := bordered(p, without, m*gamma, mat.NewDense(1, len(p.X.RawRowView(i)), p.X.RawRowView(i)))
				near(t, "a LOO residual", rows.LOOResidual[i], p.Y[i]-refit[0], 1e-6)
			}
		}
		near(t, "train", f.TrainMSE, train, 1e-8)
		near(t, "LOO", must(s.Path(ctx, []float64{gamma}))[0].LOOMSE, loo, 1e-9)

		mean, variance := bordered(p, p.Weights, m*gamma, fresh.X)
		check := func(name string, gotMean, gotSD []float64, err error) {
			t.Helper()
			must(0, err)
			allNear(t, name+" mean", gotMean, mean, 1e-7)
			allNear(t, name+" sd", gotSD, deviations(variance, f.NoiseSD), 1e-6)
		}
		for _, probe := range []*Probe{must(s.Probe(ctx, fresh.X)), must(s.ProbeFunctionals(ctx, 7, func(i int) Functional {
			return Functional{mat.NewDense(1, len(fresh.X.RawRowView(i)), fresh.X.RawRowView(i)), []float64{1}}
		}))} {
			got, sd := probe.Predict(f)
			check("probe", got, sd, nil)
		}
		got, sd, err := must(f.Predictor(ctx)).Predict(ctx, fresh.X)
		check("predictor", got, sd, err)
		tests, tested := weighted(fresh).Weights, 0.0
		for i, w := range tests {
			tested += w * square(fresh.Y[i]-mean[i]) / 7
		}
		near(t, "test", must(s.TestWeighted(ctx, fresh.X, fresh.Y, tests, []float64{gamma}))[0], tested, 1e-7)

		if r, err := NewRecursion(ctx, given, Options{}); err == nil {
			a := must(r.Solve(ctx, []float64{gamma}, Query{AllRows: true, TestX: fresh.X, TestY: fresh.Y, TestWeights: tests}))[0]
			allNear(t, "the recursion's rows", slices.Concat(a.Rows.Fitted, a.Rows.SD, a.Rows.Leverage, a.Rows.LOOResidual), slices.Concat(rows.Fitted, rows.SD, rows.Leverage, rows.LOOResidual), 1e-8)
			allNear(t, "its scores", []float64{a.TrainMSE, a.LOOMSE, a.DF, a.Norm, a.TestMSE}, []float64{train, loo, f.DF, f.Norm, tested}, 1e-8)
			got, sd, err = must(r.Predictor(ctx, gamma)).Predict(ctx, fresh.X)
			check("its predictor", got, sd, err)
		} else if len(p.Y) == len(long.Y) {
			t.Error(err)
		}
	}
}

func TestTheBoundHoldsUnderWeights(t *testing.T) {
	p := weighted(cloud(300, 3, 1))
	f := must(must(Decompose(t.Context(), p, Options{MaxRank: 100})).Fit(1e-3))
	exact, _ := bordered(p, p.Weights, 0.3, p.X)
	var gap, size float64
	for i, got := range must(f.Rows(t.Context())).Fitted {
		gap, size = gap+p.Weights[i]*square(got-exact[i]), size+p.Weights[i]*square(p.Y[i]-floats.Dot(p.Y, p.Weights)/300)
	}
	if bound, gap := must(f.Gap(t.Context(), p.X)).Bound, math.Sqrt(gap/size); gap > bound || bound > 10*gap {
		t.Errorf("the gap is %v, and its bound %v", gap, bound)
	}
}

func TestFaultyWeightsAreRefused(t *testing.T) {
	for want, weights := range map[string][]float64{
		"row 2 is -1": {1, -1, 1}, "row 3 is +Inf": {1, 1, math.Inf(1)}, "row 1 is 0": {0, 1, 1}, "2 weights": {1, 1}, "too unequal": {1, 1, 1e-20},
	} {
		p := line(3, 1)
		p.Weights = weights
		_, err := Decompose(t.Context(), p, Options{})
		refused(t, err, want)
	}
	_, err := NewTrainer(t.Context(), weighted(line(9, 1)), L1(), Options{})
	refused(t, err, "takes no weights")
}

func TestTheEvidenceOfWeightsAndOfClassesHasItsGradient(t *testing.T) {
	const h = 1e-5
	for _, classes := range []int{0, 3} {
		p, tuner := weighted(cloud(40, 2, 1)), NewTuner(must(ParseFormula("gaussian + linear")), 1, 1)
		p.Kernel = Sum(Gaussian(1), Linear())
		responses := [][]float64{p.Y}
		if classes > 0 {
			responses = [][]float64{make([]float64, 40), make([]float64, 40), make([]float64, 40)}
			for i, y := range p.Y {
				p.Y[i] = float64(int(math.Abs(2*y)) % 3)
				responses[int(p.Y[i])][i] = 1
			}
		}
		judge := func(gamma, width float64) Verdict {
			return must(tuner.Judge(t.Context(), Trial{X: p.X, Y: p.Y, Classes: classes, Inputs: inputsOf(p.X), Weights: p.Weights, Gamma: gamma, Values: []float64{1, width, 1}}))
		}
		at, loo := judge(0.01, 1), 0.0
		near(t, "by γ", at.ByGamma, (judge(0.01*math.Exp(h), 1).Score-judge(0.01*math.Exp(-h), 1).Score)/(2*h), 1e-6)
		near(t, "by the width", at.ByValues[1], (judge(0.01, math.Exp(h)).Score-judge(0.01, math.Exp(-h)).Score)/(2*h), 1e-6)
		for _, y := range responses {
			loo += must(must(must(NewBasis(t.Context(), p, Options{})).Project(t.Context(), y)).Path(t.Context(), []float64{0.01}))[0].LOOMSE
		}
		near(t, "LOO", at.LOOMSE, loo, 1e-9)
	}
}

func square(v float64) float64 { return v * v }
