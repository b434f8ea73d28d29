package solver

import (
	"cmp"
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// wave is a sine in noise of a known deviation.
func wave(rows int, noise float64) Problem {
	p, random := line(rows, 0.25), rand.New(rand.NewPCG(7, 8))
	for i := range p.Y {
		p.Y[i] = math.Sin(7*p.X.At(i, 0)) + noise*random.NormFloat64()
	}
	return p
}

func scanOf(t *testing.T, p Problem) *Scan {
	t.Helper()
	return must(must(Decompose(t.Context(), p, Options{})).Scan(t.Context()))
}

// bruteForce holds direct solves at γ = 10⁻⁹ … 1, 25 to a decade.
type bruteForce struct {
	*operator
	gammas  []float64
	weights []*mat.VecDense // m·c
}

func newBruteForce(p Problem) bruteForce {
	b := bruteForce{operator: newOperator(p), gammas: floats.LogSpan(make([]float64, 226), 1e-9, 1)}
	for _, gamma := range b.gammas {
		var c mat.VecDense
		check(c.SolveVec(b.withEigenvalues(func(v float64) float64 { return v + gamma }), mat.NewVecDense(len(b.v), b.v)))
		b.weights = append(b.weights, &c)
	}
	return b
}

// least returns the γ of the lowest local minimum of a score, which may look at a γ's neighbours.
func (b bruteForce) least(score func(i int) float64) float64 {
	best, lowest := math.NaN(), math.Inf(1)
	for i := 2; i < len(b.gammas)-2; i++ {
		if s := score(i); s < lowest && s < score(i-1) && s < score(i+1) {
			best, lowest = b.gammas[i], s
		}
	}
	return best
}

// corner is the logarithms of the residual and the norm, each up to a constant.
func (b bruteForce) corner(i int) complex128 {
	c := b.weights[i]
	return complex(math.Log(b.gammas[i]*c.Norm(2)), math.Log(mat.Inner(c, b.a, c))/2)
}

func TestSelectorsMatchBruteForce(t *testing.T) {
	p := wave(50, 0.2)
	b, scan := newBruteForce(p), scanOf(t, p)
	for selector, score := range map[Selector]func(i int) float64{
		Evidence: func(i int) float64 {
			n, volume := float64(len(p.Y)-1), -math.Log(b.gammas[i]) // the constant vector is no mode
			for _, lambda := range b.values {
				volume += math.Log(lambda + b.gammas[i])
			}
			return n*math.Log(floats.Dot(b.v, b.weights[i].RawVector().Data)) + volume
		},
		LCurve: func(i int) float64 { // minus the turn between two chords, over their length
			before, after := b.corner(i)-b.corner(i-1), b.corner(i+1)-b.corner(i)
			return -2 * cmplx.Phase(after/before) / (cmplx.Abs(before) + cmplx.Abs(after))
		},
		Quasi: func(i int) float64 {
			var change mat.VecDense
			change.SubVec(b.weights[i+1], b.weights[i-1])
			return mat.Inner(&change, b.a, &change)
		},
	} {
		// The brute-force grid's step is 9.6%.
		near(t, selector.String(), must(scan.Choose(t.Context(), selector)).Gamma, b.least(score), 0.07)
	}
	least := slices.MinFunc(scan.Steps(), func(a, b Step) int { return cmp.Compare(a.GCV, b.GCV) })
	if got := must(scan.Choose(t.Context(), GCV)); got.GCV > least.GCV {
		t.Errorf("gcv picks %v, and the grid has %v", got.GCV, least.GCV)
	}
}

func TestTargetsAreMetOrRefusedWithTheRange(t *testing.T) {
	scan := scanOf(t, wave(400, 0.2))
	near(t, "the estimated noise", scan.Noise(), 0.2, 0.1)
	near(t, "discrepancy", must(scan.Choose(t.Context(), Discrepancy)).TrainMSE, scan.Noise()*scan.Noise(), 1e-9)
	near(t, "train_mse", must(scan.ForNoise(t.Context(), 0.5)).TrainMSE, 0.25, 1e-9)
	for _, df := range []float64{1, 1.5, 6, 12} {
		near(t, "df", must(scan.ForDF(t.Context(), df)).DF, df, 1e-6)
	}
	_, errDF := scan.ForDF(t.Context(), 100)
	_, errNoise := scan.ForNoise(t.Context(), 0.01)
	for _, err := range []error{errDF, errNoise} {
		if valid, ok := errors.AsType[*RangeError](err); !ok || valid.Low < 0.15 || valid.High > 20 {
			t.Errorf("got %v", err)
		}
	}
}

func TestHardDataGivesAFiniteAnswerOrNone(t *testing.T) {
	pureNoise, constant := wave(60, 1e6), wave(20, 0)
	constant.Y = slices.Repeat([]float64{3}, 20)
	for name, p := range map[string]Problem{"noise-free": wave(40, 0), "pure noise": pureNoise, "three rows": wave(3, 0.1), "constant": constant} {
		s := must(Decompose(t.Context(), p, Options{}))
		for _, filter := range append(Filters(), WeightPenalty()) {
			scan := must(s.Filtered(filter).Scan(t.Context()))
			for _, selector := range Selectors() {
				choice, err := scan.Choose(t.Context(), selector)
				if errors.Is(err, ErrNoChoice) && (selector == LCurve || selector == Quasi) {
					continue
				}
				if err != nil || !finite(choice.Gamma+choice.DF+choice.TrainMSE+choice.Norm) {
					t.Errorf("%s, %v, %v: %+v (%v)", name, filter, selector, choice, err)
				}
			}
		}
	}
}

func TestAWellConditionedProblemHasNoCorner(t *testing.T) {
	p := wave(20, 0.1)
	p.Kernel = Gaussian(0.01)
	for _, selector := range []Selector{LCurve, Quasi} {
		if choice, err := scanOf(t, p).Choose(t.Context(), selector); !errors.Is(err, ErrNoChoice) {
			t.Errorf("%v picks %v", selector, choice.Gamma)
		}
	}
}
