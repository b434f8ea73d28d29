package solver

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// A statedLoss is a loss, written out again, and a response that suits it.
type statedLoss struct {
	loss     Loss
	value    func(v, g float64) float64
	response func(y float64, row int) float64
}

var statedLosses = map[string]statedLoss{
	"huber": {Huber(0.3), func(v, g float64) float64 {
		if r := math.Abs(v - g); r > 0.3 {
			return 0.6*r - 0.09
		}
		return (v - g) * (v - g)
	}, func(y float64, row int) float64 { return 1000 + y + float64(row%17/16*40) }},
	"logistic": {Logistic(), func(v, g float64) float64 { return math.Log(1 + math.Exp(-(v-4)*g)) },
		func(y float64, row int) float64 { return 4 + math.Copysign(1, y+math.Sin(float64(row))) }},
	"poisson": {Poisson(), func(v, g float64) float64 { return math.Exp(g) - v*g },
		func(y float64, row int) float64 { return math.Floor(math.Exp(y) + float64(row%3)/2) }},
}

func (l statedLoss) on(p Problem) Problem {
	p.Y = slices.Clone(p.Y)
	for i, y := range p.Y {
		p.Y[i] = l.response(y, i)
	}
	return p
}

func newtonOn(t *testing.T, p Problem, loss Loss) (*Basis, *Newton) {
	t.Helper()
	b := must(NewBasis(t.Context(), p, Options{}))
	return b, must(b.Newton(t.Context(), p.Y, loss))
}

// At a minimum, f = Σ cᵢK(·, uᵢ) with cᵢ = −wᵢV′ᵢ/(2mγ), and under an intercept those sum to 0.
func TestNewtonFindsTheMinimum(t *testing.T) {
	ctx := t.Context()
	for name, l := range statedLosses {
		for _, p := range append(byRoute(), weighted(cloud(60, 3, 1)), weighted(cloud(300, 1, 0.8)), cloud(400, 6, 1.5)) {
			if p = l.on(p); p.NoIntercept && name == "huber" {
				floats.AddConst(-1000, p.Y)
			}
			b, n := newtonOn(t, p, l.loss)
			m, w := float64(len(p.Y)), must(newRowWeights(p.Weights, len(p.Y)))
			var found *Minimum
			for _, gamma := range []float64{1e-5, 1e-3} {
				found = must(n.Solve(ctx, gamma, found))
				a := must(found.Assess(ctx))
				c, loss := make([]float64, len(p.Y)), 0.0
				for i, g := range a.G {
					c[i] = -w.at(i) * (l.value(p.Y[i], g+1e-5) - l.value(p.Y[i], g-1e-5)) / 2e-5 / (2 * m * gamma)
					loss += w.at(i) * l.value(p.Y[i], g) / m
				}
				f := must(Expansion{Kernel: p.Kernel, Centres: p.X, Weights: c}.Predict(ctx, p.X))
				near(t, name+"'s objective", found.Objective, loss+gamma*floats.Dot(c, f), 1e-5)
				if !p.NoIntercept {
					floats.AddConst(stat.Mean(a.G, nil)-stat.Mean(f, nil), f)
				}
				if gap := floats.Distance(f, a.G, math.Inf(1)); !found.Converged || gap > 1e-3 || !p.NoIntercept && math.Abs(floats.Sum(c)) > 1e-5*floats.Norm(c, 1) {
					t.Errorf("%s on %v rows at γ = %v is %v from its own conditions; converged: %v", name, m, gamma, gap, found.Converged)
				}

				g, sd, err := a.At(ctx, must(must(b.Project(ctx, p.Y)).Probe(ctx, p.X)))
				allNear(t, name+" by a probe", slices.Concat(must(g, err), sd), slices.Concat(a.G, a.SD), 1e-6)
				g, sd, err = must(a.Predictor(ctx)).Predict(ctx, p.X)
				allNear(t, name+" when saved", must(g, err), a.G, 1e-6)
				allNear(t, name+"'s sd when saved", sd, a.SD, 1e-3)
				allNear(t, name+"'s values", must(n.Values(ctx, p.X, []*Minimum{found})).RawMatrix().Data, a.G, 1e-6)
			}
		}
	}
}

func TestHuberWithAWideBendIsTheSquareLoss(t *testing.T) {
	for _, p := range byRoute() {
		p = weighted(p)
		_, n := newtonOn(t, p, Huber(1e6))
		a, f := must(must(n.Solve(t.Context(), 1e-4, nil)).Assess(t.Context())), must(must(Decompose(t.Context(), p, Options{})).Fit(1e-4))
		rows := must(f.Rows(t.Context()))
		allNear(t, "scores", []float64{a.DF, a.Norm, a.Objective, a.NoiseSD}, []float64{f.DF, f.Norm, f.Objective, f.NoiseSD}, 1e-6)
		allNear(t, "sd", a.SD, rows.SD, 1e-6)
		allNear(t, "LOO", floats.SubTo(make([]float64, len(p.Y)), p.Y, a.LeftOut), rows.LOOResidual, 1e-6)
	}
}

func TestOneNewtonStepIsNearARefit(t *testing.T) {
	const gamma = 1e-3
	for name, l := range statedLosses {
		p := l.on(cloud(120, 2, 1))
		_, n := newtonOn(t, p, l.loss)
		a := must(must(n.Solve(t.Context(), gamma, nil)).Assess(t.Context()))
		var gap, move float64
		for i := 0; i < 120; i += 6 {
			without := p
			without.Weights = slices.Repeat([]float64{1}, 120)
			without.Weights[i] = 1e-12
			_, n := newtonOn(t, without, l.loss)
			refit := must(must(n.Solve(t.Context(), gamma*120/119, nil)).Expansion().Predict(t.Context(), mat.NewDense(1, 2, p.X.RawRowView(i))))[0]
			gap, move = gap+math.Abs(a.LeftOut[i]-refit), move+math.Abs(a.G[i]-refit)
		}
		if !(gap < 0.15*move) {
			t.Errorf("%s: leaving rows out moves the fit by %v, and the estimate is off by %v", name, move, gap)
		}
	}
}

func TestNewtonRefusesWhatHasNoMinimum(t *testing.T) {
	b := must(NewBasis(t.Context(), line(3, 1), Options{}))
	for want, c := range map[string]struct {
		loss Loss
		y    []float64
	}{
		"exactly two values": {Logistic(), []float64{0, 1, 2}}, "none negative": {Poisson(), []float64{1, -1, 2}},
		"some above 0": {Poisson(), []float64{0, 0, 0}}, "δ": {Huber(0), []float64{0, 1, 2}}, "no loss": {nil, []float64{0, 1, 2}},
	} {
		_, err := b.Newton(t.Context(), c.y, c.loss)
		refused(t, err, want)
	}
	_, err := must(b.Newton(t.Context(), []float64{0, 1, 1}, Logistic())).Solve(t.Context(), 0, nil)
	refused(t, err, "above 0")
}

func TestClassesAreTalliedAsTheirRowsSay(t *testing.T) {
	gammas := []float64{0, 1e-4, 0.1}
	for _, p := range []Problem{cloud(60, 3, 1), weighted(cloud(300, 1, 0.8))} {
		b, labels, w := must(NewBasis(t.Context(), p, Options{})), make([]int, len(p.Y)), must(newRowWeights(p.Weights, len(p.Y)))
		indicators := mat.NewDense(3, len(p.Y), nil)
		for i, y := range p.Y {
			labels[i] = int(math.Abs(2*y)) % 3
			indicators.Set(labels[i], i, 1)
		}
		var classes []*Spectrum
		for k := range 3 {
			classes = append(classes, must(b.Project(t.Context(), indicators.RawRowView(k))))
		}
		for g, got := range must(Classify(t.Context(), classes, labels, gammas)) {
			var want Tally
			fitted, without := mat.NewDense(len(p.Y), 3, nil), mat.NewDense(len(p.Y), 3, nil)
			for k, s := range classes {
				rows := must(must(s.Fit(gammas[g])).Rows(t.Context()))
				fitted.SetCol(k, rows.Fitted)
				without.SetCol(k, floats.SubTo(rows.Fitted, indicators.RawRowView(k), rows.LOOResidual))
				want.LOOMSE += must(s.Path(t.Context(), gammas[g:g+1]))[0].LOOMSE
			}
			for i, label := range labels {
				want.TrainErrorRate += w.at(i) * missed(fitted.RawRowView(i), label) / float64(len(labels))
				want.LOOErrorRate += w.at(i) * missed(without.RawRowView(i), label) / float64(len(labels))
			}
			allNear(t, "the tally", []float64{got.TrainErrorRate, got.LOOErrorRate, got.LOOMSE}, []float64{want.TrainErrorRate, want.LOOErrorRate, want.LOOMSE}, 1e-9)
		}
	}
}
