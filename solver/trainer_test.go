package solver

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// classesOf returns p with the response split at 0 into the labels 3 and 7.
func classesOf(p Problem) Problem {
	p.Y = slices.Clone(p.Y)
	for i, v := range p.Y {
		p.Y[i] = 5 + math.Copysign(2, v)
	}
	return p
}

// suited returns p with a response that the objective accepts.
func suited(p Problem, o Objective) Problem {
	if o == Hinge() {
		return classesOf(p)
	}
	return p
}

var everyObjective = []Objective{Hinge(), L1(), Units(12)}

// onAwkwardKernels runs a check on kernel matrices of every kind, with and without an intercept.
func onAwkwardKernels(t *testing.T, check func(*testing.T, Problem)) {
	t.Helper()
	planes := cloud(60, 3, 1)
	planes.Kernel = Linear()
	planes.X.Scale(30, planes.X)
	planes.X.SetRow(7, make([]float64, 3)) // a zero on the diagonal
	nothing := cloud(12, 1, 1)
	nothing.Kernel, nothing.X = Linear(), mat.NewDense(12, 1, nil)
	constant := cloud(12, 1, 1)
	constant.X = nothing.X
	unscaled := []Input{{Name: "x", Unit: 1, Max: 1}}
	given := cloud(40, 2, 1)
	given.X = must(Gram(given.Kernel, given.X, given.X))
	given.Kernel = must(must(ParseFormula("precomputed")).Bind(slices.Repeat(unscaled, 40), 1))
	mixed := line(80, 1)
	mixed.Kernel = must(must(ParseFormula("sobolev + 0.1*poly(2)*laplace")).Bind(unscaled, 1))
	large := cloud(90, 1, 0.7)
	floats.Scale(1e6, large.Y)

	for name, p := range map[string]Problem{
		"low rank": cloud(150, 1, 0.6), "ill conditioned": cloud(100, 2, 1.5), "full rank": cloud(70, 8, 2),
		"identity": cloud(30, 2, 1e-3), "repeats": repeats(0.2), "linear": planes,
		"zero": nothing, "constant": constant, "large response": large, "precomputed": given, "mixed": mixed,
	} {
		for _, p.NoIntercept = range []bool{false, true} {
			t.Run(fmt.Sprintf("%s,intercept=%t", name, !p.NoIntercept), func(t *testing.T) { check(t, p) })
		}
	}
}

// acrossRange returns n values of γ, falling over the trainer's range.
func acrossRange(trainer *Trainer, n int) []float64 {
	lo, hi := trainer.GammaRange()
	return floats.LogSpan(make([]float64, n), hi, lo)
}

// dissected is a network worked out again from its weights alone.
type dissected struct {
	gram            *mat.Dense
	weights, fitted []float64 // by row
	normSquared     float64
	rounding        float64 // of a fitted value
}

func dissect(t *testing.T, p Problem, n *Network) dissected {
	t.Helper()
	if !n.Converged {
		t.Errorf("gamma %g: not converged, with a gap of %g", n.Gamma, n.Gap)
	}
	if !slices.IsSorted(n.Active) || slices.Contains(n.Weights, 0) || p.NoIntercept && n.Intercept != 0 {
		t.Errorf("gamma %g: units %v, weights %v, intercept %g", n.Gamma, n.Active, n.Weights, n.Intercept)
	}
	d := dissected{gram: must(Gram(p.Kernel, p.X, p.X)), weights: make([]float64, len(p.Y)), fitted: must(n.Predict(t.Context(), p.X))}
	for at, i := range n.Active {
		d.weights[i] = n.Weights[at]
	}
	c := mat.NewVecDense(len(p.Y), d.weights)
	d.normSquared = mat.Inner(c, d.gram, c)
	d.rounding = 16 * epsilon * (mat.Max(d.gram)*floats.Norm(d.weights, 1) + floats.Norm(p.Y, math.Inf(1)))
	if off := floats.Distance(n.Fitted, d.fitted, math.Inf(1)); !(off <= d.rounding) {
		t.Errorf("gamma %g: Fitted is %g from the predictions", n.Gamma, off)
	}
	if off := math.Abs(n.Norm*n.Norm - d.normSquared); !(off <= d.rounding*floats.Norm(d.weights, 1)) {
		t.Errorf("gamma %g: norm² = %g, want %g", n.Gamma, n.Norm*n.Norm, d.normSquared)
	}
	return d
}

func (d dissected) residuals(p Problem) []float64 {
	return floats.SubTo(make([]float64, len(p.Y)), p.Y, d.fitted)
}

// checkHinge proves a minimum: the weights are feasible for the dual, and its value
// there meets the objective.
func checkHinge(t *testing.T, p Problem, n *Network) {
	t.Helper()
	d, m := dissect(t, p, n), float64(len(p.Y))
	var loss, wrong, alphas float64
	for i, v := range p.Y {
		label := math.Copysign(1, v-5)
		alpha := label * d.weights[i]
		if alpha < 0 || alpha > (1+1e-12)/(2*m*n.Gamma) {
			t.Fatalf("gamma %g: α[%d] = %g is out of bounds", n.Gamma, i, alpha)
		}
		alphas += alpha
		loss += max(0, 1-label*d.fitted[i])
		if (n.Fitted[i] > 0) != (label > 0) {
			wrong++
		}
	}
	if sum := floats.Sum(d.weights); !p.NoIntercept && math.Abs(sum) > 1e-10*alphas {
		t.Errorf("gamma %g: the weights sum to %g", n.Gamma, sum)
	}
	near(t, "objective", n.Objective, loss/m+n.Gamma*d.normSquared, 1e-6)
	near(t, "dual", n.Gamma*(2*alphas-d.normSquared), n.Objective, 1e-6)
	if n.ErrorRate != wrong/m || !math.IsNaN(n.TrainMSE) {
		t.Errorf("error rate %g and MSE %g, want %g and NaN", n.ErrorRate, n.TrainMSE, wrong/m)
	}
}

// checkL1 proves a minimum: the loss' slope is γ against each weight, and within ±γ
// where there is none.
func checkL1(t *testing.T, p Problem, n *Network) {
	t.Helper()
	d, m := dissect(t, p, n), float64(len(p.Y))
	r := d.residuals(p)
	slack := 1e-7*n.Gamma + 2*d.rounding*mat.Max(d.gram)
	for j, c := range d.weights {
		slope := 2 * floats.Dot(d.gram.RawRowView(j), r) / m
		if math.Abs(slope) > n.Gamma+slack || c != 0 && math.Abs(slope-math.Copysign(n.Gamma, c)) > slack {
			t.Fatalf("gamma %g: weight %d is %g, with a slope of %g", n.Gamma, j, c, slope)
		}
	}
	if mean := floats.Sum(r) / m; !p.NoIntercept && math.Abs(mean) > d.rounding {
		t.Errorf("gamma %g: the mean residual is %g", n.Gamma, mean)
	}
	near(t, "MSE", n.TrainMSE, floats.Dot(r, r)/m, 1e-6)
	near(t, "objective", n.Objective, n.TrainMSE+n.Gamma*floats.Norm(d.weights, 1), 1e-12)
}

func TestTrainingReachesTheMinimumColdOrWarm(t *testing.T) {
	for objective, check := range map[Objective]func(*testing.T, Problem, *Network){Hinge(): checkHinge, L1(): checkL1} {
		t.Run(objective.String(), func(t *testing.T) {
			onAwkwardKernels(t, func(t *testing.T, p Problem) {
				t.Helper()
				p = suited(p, objective)
				trainer := must(NewTrainer(t.Context(), p, objective, Options{}))
				gammas := acrossRange(trainer, 12)
				var warm *Network
				for _, gamma := range append(gammas, gammas[9], gammas[2], gammas[10]) {
					cold := must(trainer.Train(t.Context(), gamma, nil))
					warm = must(trainer.Train(t.Context(), gamma, warm))
					check(t, p, cold)
					check(t, p, warm)
					near(t, "warm objective", warm.Objective, cold.Objective, 1e-6)
				}
			})
		})
	}
}

func TestL1ConvergesWhenTheKernelIsNearlyConstant(t *testing.T) {
	for rows := 5; rows < 15; rows++ {
		trainer := must(NewTrainer(t.Context(), cloud(rows, 1, 12), L1(), Options{}))
		lo, _ := trainer.GammaRange()
		if n := must(trainer.Train(t.Context(), lo/10, nil)); !n.Converged {
			t.Errorf("%d rows: the gap is %g", rows, n.Gap)
		}
	}
}

func TestL1RangeEndsWhereTheWeightsVanish(t *testing.T) {
	for _, p := range []Problem{cloud(150, 1, 0.6), cloud(70, 8, 2)} {
		floats.Scale(1000, p.Y)
		trainer := must(NewTrainer(t.Context(), p, L1(), Options{}))
		_, hi := trainer.GammaRange()
		top, below := must(trainer.Train(t.Context(), hi, nil)), must(trainer.Train(t.Context(), hi/1.3, nil))
		if len(top.Active) != 0 || top.Centres != nil || len(below.Active) == 0 {
			t.Errorf("%d units at the top of the range, and %d a step below", len(top.Active), len(below.Active))
		}
	}
}

func TestUnitsFallToTheTikhonovMinimum(t *testing.T) {
	check := func(t *testing.T, p Problem) {
		t.Helper()
		spectrum, m := must(Decompose(t.Context(), p, Options{})), len(p.Y)
		trainer := must(NewTrainer(t.Context(), p, Units(math.MaxInt), Options{}))
		for _, gamma := range acrossRange(trainer, 7)[:6] {
			n := must(trainer.Train(t.Context(), gamma, nil))
			r := dissect(t, p, n).residuals(p)
			near(t, "MSE", n.TrainMSE, floats.Dot(r, r)/float64(m), 1e-6)
			near(t, fmt.Sprint("objective at ", gamma), n.Objective, must(spectrum.Fit(gamma)).Objective, 1e-6)
			slices.Reverse(n.Trace)
			if len(n.Trace) != m || !slices.IsSorted(n.Trace) || n.Trace[0] != n.Objective {
				t.Errorf("gamma %g: the trace, from its end, is %v for an objective of %g", gamma, n.Trace, n.Objective)
			}
		}
	}
	onAwkwardKernels(t, check)
	t.Run("drawn candidates", func(t *testing.T) { check(t, cloud(1500, 1, 0.5)) })
}

// objectiveOver solves the normal equations of some units.
func objectiveOver(p Problem, rows []int, gamma float64) float64 {
	gram, m, n := must(Gram(p.Kernel, p.X, p.X)), len(p.Y), len(rows)
	size := n + len(p.Y) - p.freedom()
	a, penalty := mat.NewDense(m, size, slices.Repeat([]float64{1}, m*size)), mat.NewDense(size, size, nil)
	for k, j := range rows {
		a.SetCol(k, gram.RawRowView(j))
		for l, i := range rows {
			penalty.Set(k, l, float64(m)*gamma*gram.At(i, j))
		}
	}
	var normal mat.Dense
	var right, c mat.VecDense
	normal.Mul(a.T(), a)
	normal.Add(&normal, penalty)
	right.MulVec(a.T(), mat.NewVecDense(m, p.Y))
	if err := c.SolveVec(&normal, &right); err != nil {
		panic(err)
	}
	return (floats.Dot(p.Y, p.Y) - mat.Dot(&c, &right)) / float64(m)
}

func TestEachUnitIsTheBestNextOne(t *testing.T) {
	const most, gamma = 4, 1e-3
	for _, p := range []Problem{cloud(80, 1, 1.2), cloud(30, 3, 1.5)} {
		for _, p.NoIntercept = range []bool{false, true} {
			var chosen []int
			var want []float64
			for range most {
				objectives := slices.Repeat([]float64{math.Inf(1)}, len(p.Y))
				for j := range objectives {
					if !slices.Contains(chosen, j) {
						objectives[j] = objectiveOver(p, append(slices.Clone(chosen), j), gamma)
					}
				}
				chosen, want = append(chosen, floats.MinIdx(objectives)), append(want, floats.Min(objectives))
			}
			n := must(must(NewTrainer(t.Context(), p, Units(most), Options{})).Train(t.Context(), gamma, nil))
			allNear(t, "trace", n.Trace, want, 1e-7)
			if slices.Sort(chosen); !slices.Equal(n.Active, chosen) {
				t.Errorf("units %v, want %v", n.Active, chosen)
			}
		}
	}
}

func TestUnitsAtGammaZeroAreLeastSquares(t *testing.T) {
	p := cloud(60, 2, 1)
	n := must(must(NewTrainer(t.Context(), p, Units(8), Options{})).Train(t.Context(), 0, nil))
	dissect(t, p, n)
	near(t, "objective", n.Objective, objectiveOver(p, n.Active, 0), 1e-9)
}

func TestExtremeGammasEndWithFiniteNetworks(t *testing.T) {
	onAwkwardKernels(t, func(t *testing.T, p Problem) {
		t.Helper()
		for _, objective := range everyObjective {
			trainer := must(NewTrainer(t.Context(), suited(p, objective), objective, Options{}))
			trainer.effort = 1e7
			var n *Network
			for _, gamma := range []float64{math.MaxFloat64, 1e-16, 1e-30, math.SmallestNonzeroFloat64, 1e200} {
				n = must(trainer.Train(t.Context(), gamma, n))
				if !allFinite(slices.Concat(n.Fitted, n.Weights, n.Trace, []float64{n.Objective, n.Norm, n.Gap})) || gamma > 1 && !n.Converged {
					t.Errorf("%s at %g: objective %g, norm %g, gap %g", objective, gamma, n.Objective, n.Norm, n.Gap)
				}
			}
		}
	})
}

func TestRunningOutOfWorkIsSaid(t *testing.T) {
	const gamma = 1e-5
	for _, objective := range everyObjective {
		trainer := must(NewTrainer(t.Context(), suited(cloud(200, 4, 1), objective), objective, Options{}))
		best := must(trainer.Train(t.Context(), gamma, nil))
		trainer.effort = 2e5
		n := must(trainer.Train(t.Context(), gamma, nil))
		if n.Converged || !(n.Objective > best.Objective) || n.Objective*(1-n.Gap) > best.Objective {
			t.Errorf("%s: converged %t at %g with a gap of %g, and the minimum is %g", objective, n.Converged, n.Objective, n.Gap, best.Objective)
		}
		if scores := must(trainer.CrossValidate(t.Context(), []float64{gamma}, nil)); !math.IsNaN(scores[0]) {
			t.Errorf("%s: unfinished folds scored %g", objective, scores[0])
		}
	}
}

func TestLittleMemoryChangesNoResult(t *testing.T) {
	for objective, p := range map[Objective]Problem{Hinge(): classesOf(cloud(900, 2, 1)), Units(5): cloud(900, 4, 1), L1(): cloud(900, 1, 1)} {
		const memory = 6 << 20
		roomy, tight := must(NewTrainer(t.Context(), p, objective, Options{})), must(NewTrainer(t.Context(), p, objective, Options{Memory: memory}))
		if tight.Bytes() > memory/2 {
			t.Errorf("%s holds %d bytes", objective, tight.Bytes())
		}
		allNear(t, "fitted", must(tight.Train(t.Context(), 1e-4, nil)).Fitted, must(roomy.Train(t.Context(), 1e-4, nil)).Fitted, 1e-8)
	}
}

func TestTrainerSaysWhatMemoryItNeeds(t *testing.T) {
	for _, objective := range []Objective{Hinge(), L1(), Units(300)} {
		p := suited(cloud(600, 8, 2), objective)
		memory, refusals := int64(1000), 0
		for ; refusals < 4; refusals++ {
			_, err := NewTrainer(t.Context(), p, objective, Options{Memory: memory})
			short, refused := errors.AsType[*MemoryError](err)
			if !refused {
				break
			}
			memory = short.Needed
		}
		if refusals < 1 || refusals > 2 {
			t.Errorf("%s was refused %d times on the way to %d bytes", objective, refusals, memory)
		}
	}
}

func TestTrainerMisuseIsNamed(t *testing.T) {
	p, ctx := cloud(20, 1, 1), t.Context()
	spoiled := func(spoil func(*Problem)) Problem {
		q := classesOf(cloud(20, 1, 1))
		spoil(&q)
		return q
	}
	for words, c := range map[string]struct {
		Problem
		Objective
	}{
		"two values, and this one has more": {p, Hinge()},
		"two values, and this one has only": {spoiled(func(q *Problem) { clear(q.Y) }), Hinge()},
		"of the response is NaN":            {spoiled(func(q *Problem) { q.Y[3] = math.NaN() }), Hinge()},
		"of the inputs is +Inf":             {spoiled(func(q *Problem) { q.X.Set(3, 0, math.Inf(1)) }), L1()},
		"too large":                         {spoiled(func(q *Problem) { q.Kernel = Linear(); q.X.Set(3, 0, 1e200) }), Hinge()},
		"no kernel":                         {spoiled(func(q *Problem) { q.Kernel = nil }), L1()},
		"at least 1, not 0":                 {p, Units(0)},
		"no objective":                      {p, nil},
	} {
		_, err := NewTrainer(ctx, c.Problem, c.Objective, Options{})
		wantError(t, err, words)
	}

	other := must(must(NewTrainer(ctx, p, L1(), Options{})).Train(ctx, 1, nil))
	for _, objective := range []Objective{Hinge(), L1()} {
		trainer := must(NewTrainer(ctx, classesOf(p), objective, Options{}))
		for gamma, words := range map[float64]string{0: "above 0 for the " + objective.String(), -1: "not -1", math.Inf(1): "not +Inf"} {
			_, err := trainer.Train(ctx, gamma, nil)
			wantError(t, err, words)
			_, err = trainer.CrossValidate(ctx, []float64{1, gamma}, nil)
			wantError(t, err, words)
		}
		_, err := trainer.Train(ctx, 1, other)
		wantError(t, err, "another trainer")
	}
}

// trainAndValidate does all that a trainer can, and returns the numbers.
func trainAndValidate(ctx context.Context, p Problem, objective Objective, o Options) ([]float64, error) {
	trainer, err := NewTrainer(ctx, p, objective, o)
	if err != nil {
		return nil, err
	}
	n, err := trainer.Train(ctx, 1e-3, nil)
	if err != nil {
		return nil, err
	}
	if n, err = trainer.Train(ctx, 1e-4, n); err != nil {
		return nil, err
	}
	scores, err := trainer.CrossValidate(ctx, []float64{1e-2, 1e-3}, nil)
	return append(scores, n.Fitted...), err
}

func TestTrainingStopsWhereverItIsCancelled(t *testing.T) {
	for _, objective := range everyObjective {
		for _, p := range []Problem{cloud(90, 1, 1), cloud(30, 3, 2)} {
			p = suited(p, objective)
			whole := newFuse(t.Context(), 0)
			must(trainAndValidate(whole, p, objective, Options{Workers: 1}))
			for length := int64(1); length <= whole.looks.Load(); length += 1 + length/15 {
				if _, err := trainAndValidate(newFuse(t.Context(), length), p, objective, Options{Workers: 1}); !errors.Is(err, context.Canceled) {
					t.Fatalf("%s cancelled at look %d: error %v", objective, length, err)
				}
			}
		}
	}
}

func TestTrainingDoesNotDependOnTheWorkers(t *testing.T) {
	for _, objective := range everyObjective {
		for _, p := range []Problem{cloud(500, 1, 0.5), cloud(100, 4, 2)} {
			p = suited(p, objective)
			one, many := must(trainAndValidate(t.Context(), p, objective, Options{Workers: 1})), must(trainAndValidate(t.Context(), p, objective, Options{Workers: 4}))
			if !slices.Equal(one, many) {
				t.Errorf("%s differs between 1 worker and 4", objective)
			}
		}
	}
}

func TestTrainerKeepsItsOwnInputs(t *testing.T) {
	for _, objective := range everyObjective {
		p := suited(cloud(90, 1, 1), objective)
		trainer := must(NewTrainer(t.Context(), p, objective, Options{}))
		before := must(trainer.Train(t.Context(), 1e-3, nil))
		p.X.Zero()
		clear(p.Y)
		after := must(trainer.Train(t.Context(), 1e-3, nil))
		if !slices.Equal(after.Fitted, before.Fitted) || !mat.Equal(after.Centres, before.Centres) {
			t.Errorf("%s followed a change in the caller's data", objective)
		}
	}
}
