package solver

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A lassoLoss states a loss apart from the code that minimizes it.
type lassoLoss struct {
	name string
	Loss
	// value and slope are V and its derivative by g. draw makes a response.
	value, slope func(v, g float64) float64
	draw         func(random *rand.Rand, g float64) float64
}

func lassoLosses() []lassoLoss {
	noisy := func(random *rand.Rand, g float64) float64 {
		return 100 + 3*g + random.NormFloat64()/(0.2+random.Float64())
	}
	return []lassoLoss{
		{"square", Square(), func(v, g float64) float64 { return (v - g) * (v - g) }, func(v, g float64) float64 { return 2 * (g - v) }, noisy},
		{
			"huber", Huber(1.5), func(v, g float64) float64 { return (v-g)*(v-g) - math.Pow(max(math.Abs(v-g)-1.5, 0), 2) },
			func(v, g float64) float64 { return 2 * min(max(g-v, -1.5), 1.5) }, noisy,
		},
		{
			"logistic", Logistic(), func(v, g float64) float64 { return math.Log1p(math.Exp(-v * g)) },
			func(v, g float64) float64 { return -v / (1 + math.Exp(v*g)) },
			func(random *rand.Rand, g float64) float64 { return math.Copysign(1, g+random.NormFloat64()) },
		},
		{
			"poisson", Poisson(), func(v, g float64) float64 { return math.Exp(g) - v*g }, func(v, g float64) float64 { return math.Exp(g) - v },
			func(random *rand.Rand, g float64) float64 {
				return math.Floor(math.Exp(min(g, 4)) * 2 * random.Float64())
			},
		},
	}
}

// sparseProblem has a signal in three inputs. Each input is its neighbour times alike, plus noise.
func sparseProblem(rows, inputs int, alike float64, loss lassoLoss) Problem {
	random := rand.New(rand.NewPCG(uint64(rows), uint64(inputs)))
	p := Problem{X: mat.NewDense(rows, inputs, nil)}
	for i := range rows {
		x := p.X.RawRowView(i)
		x[0] = random.NormFloat64()
		for j := 1; j < inputs; j++ {
			x[j] = alike*x[j-1] + math.Sqrt(1-alike*alike)*random.NormFloat64()
		}
		p.Y = append(p.Y, loss.draw(random, x[0]-0.7*x[inputs/2]+0.4*x[inputs-1]))
	}
	return p
}

// checkOptimal holds a solution to the conditions that only a minimum meets, and to the objective that it reports.
func checkOptimal(t *testing.T, p Problem, loss lassoLoss, alpha float64, c *Coefficients) {
	t.Helper()
	rows, inputs := p.X.Dims()
	weights := p.Weights
	if weights == nil {
		weights = slices.Repeat([]float64{1}, rows)
	}
	gradient, beta, pull, objective := make([]float64, inputs), make([]float64, inputs), 0.0, 0.0
	for n, j := range c.Inputs {
		beta[j] = c.Values[n]
	}
	for i, v := range p.Y {
		g, w := c.Intercept+floats.Dot(beta, p.X.RawRowView(i)), weights[i]/floats.Sum(weights)
		floats.AddScaled(gradient, w*loss.slope(v, g), p.X.RawRowView(i))
		pull, objective = pull+w*loss.slope(v, g), objective+w*loss.value(v, g)
	}
	bound := c.Gamma * alpha
	slack := 1e-7*bound + 1e-10
	if !c.Converged || p.NoIntercept && c.Intercept != 0 || !p.NoIntercept && math.Abs(pull) > slack {
		t.Fatalf("at γ = %g the intercept %g has the slope %g, and converged is %v", c.Gamma, c.Intercept, pull, c.Converged)
	}
	for j, g := range gradient {
		off := math.Abs(g) - bound
		if beta[j] != 0 {
			off = math.Abs(g + math.Copysign(bound, beta[j]) + 2*c.Gamma*(1-alpha)*beta[j])
		}
		if !(off <= slack) {
			t.Fatalf("at γ = %g input %d has the coefficient %g, and misses its condition by %g", c.Gamma, j, beta[j], off)
		}
	}
	objective += c.Gamma * (alpha*floats.Norm(beta, 1) + (1-alpha)*floats.Dot(beta, beta))
	if c.Objective != 0 && math.Abs(c.Objective-objective) > 1e-9*math.Abs(objective) {
		t.Fatalf("at γ = %g the objective is given as %v, and is %v", c.Gamma, c.Objective, objective)
	}
}

func newLasso(t *testing.T, p Problem, loss Loss, alpha float64) *Lasso {
	t.Helper()
	l, err := NewLasso(t.Context(), p, loss, alpha, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func solveLasso(t *testing.T, l *Lasso, gamma float64) *Coefficients {
	t.Helper()
	c, err := l.Solve(t.Context(), gamma)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// checkPath holds a whole path to the conditions of a minimum.
func checkPath(t *testing.T, p Problem, loss lassoLoss, alpha float64) {
	t.Helper()
	l := newLasso(t, p, loss.Loss, alpha)
	if top, under := solveLasso(t, l, l.Top()), solveLasso(t, l, 0.999*l.Top()); top.Inputs != nil || under.Inputs == nil {
		t.Errorf("the top has the inputs %v in use, and just under it %v", top.Inputs, under.Inputs)
	}
	for _, gamma := range floats.LogSpan(make([]float64, 50), 2*l.Top(), 1e-5*l.Top()) {
		checkOptimal(t, p, loss, alpha, solveLasso(t, l, gamma))
	}
	for _, share := range []float64{3e-3, 0.3, 1e-4} { // in no order, and from nothing
		checkOptimal(t, p, loss, alpha, solveLasso(t, l, share*l.Top()))
		checkOptimal(t, p, loss, alpha, solveLasso(t, newLasso(t, p, loss.Loss, alpha), share*l.Top()))
	}
}

func TestTheLassoIsOptimalAlongWholePaths(t *testing.T) {
	shapes := map[string]func(lassoLoss) Problem{
		"tall":      func(l lassoLoss) Problem { return sparseProblem(120, 9, 0.5, l) },
		"square":    func(l lassoLoss) Problem { return sparseProblem(40, 40, 0, l) },
		"wide":      func(l lassoLoss) Problem { return sparseProblem(30, 200, 0.3, l) },
		"collinear": func(l lassoLoss) Problem { return sparseProblem(40, 90, 0.9999, l) },
		"dependent": func(l lassoLoss) Problem {
			p := sparseProblem(60, 8, 0, l)
			for i := range 60 {
				x := p.X.RawRowView(i)
				x[1], x[2], x[3], x[5] = -x[0], x[0]+x[4], 7, x[4]-x[7]
			}
			return p
		},
		"weighted": func(l lassoLoss) Problem {
			p := sparseProblem(70, 20, 0.5, l)
			for i := range 70 {
				p.Weights = append(p.Weights, 0.1+float64(i%7))
			}
			return p
		},
		"no intercept": func(l lassoLoss) Problem {
			p := sparseProblem(50, 12, 0.5, l)
			p.NoIntercept = true
			return p
		},
	}
	for name, shape := range shapes {
		for _, loss := range lassoLosses() {
			for _, alpha := range []float64{1, 0.5, 0.02} {
				t.Run(fmt.Sprint(name, " ", loss.name, " ", alpha), func(t *testing.T) {
					checkPath(t, shape(loss), loss, alpha)
				})
			}
		}
	}
}

func TestAFoldIsTheLassoOfTheOtherRows(t *testing.T) {
	for _, loss := range lassoLosses() {
		for _, inputs := range []int{6, 80} {
			p, foldOf := sparseProblem(45, inputs, 0.5, loss), make([]int, 45)
			rest := Problem{X: mat.NewDense(30, inputs, nil)}
			for i := range foldOf {
				if foldOf[i] = i % 3; foldOf[i] != 1 {
					rest.X.SetRow(len(rest.Y), p.X.RawRowView(i))
					rest.Y = append(rest.Y, p.Y[i])
				}
			}
			l := newLasso(t, p, loss.Loss, 0.8)
			parts, err := l.Folds(t.Context(), foldOf)
			if err != nil {
				t.Fatal(err)
			}
			for _, share := range []float64{2, 0.2, 0.01} {
				solutions, err := parts.Solve(t.Context(), share*l.Top())
				if err != nil {
					t.Fatal(err)
				}
				checkOptimal(t, rest, loss, 0.8, solutions[1])
			}
		}
	}
}

// By Stein's lemma, the degrees of freedom are the sum of each fitted value's derivative by its own response.
func TestTheLassosFreedomIsTheDivergenceOfItsFit(t *testing.T) {
	const nudge = 1e-4
	for _, alpha := range []float64{1, 0.5, 0.01} {
		for _, inputs := range []int{5, 120} {
			p := sparseProblem(16, inputs, 0.5, lassoLosses()[0])
			c, divergence := solveLasso(t, newLasso(t, p, Square(), alpha), 0.7), 0.0
			for i := range p.Y {
				moved := Problem{X: p.X, Y: slices.Clone(p.Y)}
				moved.Y[i] += nudge
				x := p.X.RawRowView(i)
				divergence += (solveLasso(t, newLasso(t, moved, Square(), alpha), 0.7).At(x) - c.At(x)) / nudge
			}
			if math.Abs(c.DF-divergence) > 1e-3 {
				t.Errorf("α = %v on %d inputs has df %v, and the divergence %v", alpha, inputs, c.DF, divergence)
			}
		}
	}
}

func TestOfTwoCopiesTheLassoUsesTheFirst(t *testing.T) {
	for _, rows := range []int{8, 80} {
		p := sparseProblem(rows, 5, 0, lassoLosses()[0])
		for i := range rows {
			p.X.Set(i, 3, 0.1-p.X.At(i, 0))
		}
		l := newLasso(t, p, Square(), 1)
		for gamma := l.Top(); gamma > 1e-4*l.Top(); gamma *= 0.8 {
			if c := solveLasso(t, l, gamma); slices.Contains(c.Inputs, 3) {
				t.Fatalf("on %d rows, γ = %g uses %v", rows, gamma, c.Inputs)
			}
		}
	}
}

func TestTheLassoRefusesWhatItCannotSolve(t *testing.T) {
	p := sparseProblem(20, 4, 0, lassoLosses()[0])
	for _, alpha := range []float64{0, -1, 1.01, math.NaN()} {
		if _, err := NewLasso(t.Context(), p, Square(), alpha, Options{}); err == nil {
			t.Errorf("α = %v is accepted", alpha)
		}
	}
	l := newLasso(t, p, Square(), 1)
	for _, gamma := range []float64{0, -1, math.Inf(1), math.NaN()} {
		if _, err := l.Solve(t.Context(), gamma); err == nil {
			t.Errorf("γ = %v is accepted", gamma)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := l.Solve(ctx, 0.01); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled solve gives %v", err)
	}
	for _, gamma := range []float64{0.01, 1e-300, 1e300} {
		checkOptimal(t, p, lassoLosses()[0], 1, solveLasso(t, l, gamma))
	}
}
