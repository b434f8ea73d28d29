package solver

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// refitFolds cross-validates by training on a copy of the rows outside each fold.
func refitFolds(t *testing.T, p Problem, objective Objective, foldOf []int, gamma float64) float64 {
	t.Helper()
	m := float64(len(p.Y))
	var sum float64
	for f := range folds {
		part := Problem{Kernel: p.Kernel, NoIntercept: p.NoIntercept}
		var x []float64
		for i, y := range p.Y {
			if foldOf[i] != f {
				x, part.Y = append(x, p.X.RawRowView(i)...), append(part.Y, y)
			}
		}
		part.X = mat.NewDense(len(part.Y), p.X.RawMatrix().Cols, x)
		n := must(must(NewTrainer(t.Context(), part, objective, Options{})).Train(t.Context(), gamma*m/float64(len(part.Y)), nil))
		for i, predicted := range must(n.Predict(t.Context(), p.X)) {
			switch {
			case foldOf[i] != f:
			case objective != Hinge():
				sum += (predicted - p.Y[i]) * (predicted - p.Y[i])
			case (predicted > 0) != (p.Y[i] > 5):
				sum++
			}
		}
	}
	return sum / m
}

func TestCrossValidationMatchesRefitting(t *testing.T) {
	gammas := []float64{1e-2, 1e-1, 2e-3}
	for _, objective := range []Objective{Hinge(), L1(), Units(5)} {
		for _, p := range []Problem{cloud(123, 1, 0.7), cloud(48, 3, 1.5)} {
			for _, p.NoIntercept = range []bool{false, true} {
				p := suited(p, objective)
				trainer := must(NewTrainer(t.Context(), p, objective, Options{}))
				for i, got := range must(trainer.CrossValidate(t.Context(), gammas, nil)) {
					near(t, objective.String(), got, refitFolds(t, p, objective, trainer.deal(), gammas[i]), 1e-6)
				}
			}
		}
	}
}

func TestFoldsShareOutEachClass(t *testing.T) {
	p := cloud(50, 1, 1)
	clear(p.Y[5:])
	copy(p.Y, []float64{1, 1, 1, 1, 1})
	foldOf := must(NewTrainer(t.Context(), p, Hinge(), Options{})).deal()
	if rare := slices.Sorted(slices.Values(foldOf[:5])); !slices.Equal(rare, []int{0, 1, 2, 3, 4}) {
		t.Errorf("the five rows of the rare class are in folds %v", rare)
	}
}

func TestCrossValidationOfFewerRowsThanFolds(t *testing.T) {
	p := Problem{X: mat.NewDense(2, 1, []float64{0, 1}), Y: []float64{0, 2}, Kernel: Gaussian(1)}
	// Each row is predicted to be like the other.
	for objective, want := range map[Objective]float64{Hinge(): 1, L1(): 4, Units(3): 4} {
		scores := must(must(NewTrainer(t.Context(), p, objective, Options{})).CrossValidate(t.Context(), []float64{0.01}, nil))
		near(t, objective.String(), scores[0], want, 1e-12)
	}
}

func TestCrossValidationStopsWellPastTheMinimum(t *testing.T) {
	trainer := must(NewTrainer(t.Context(), cloud(60, 1, 0.1), L1(), Options{}))
	gammas, done := acrossRange(trainer, 31), []float64{0}
	scores := must(trainer.CrossValidate(t.Context(), gammas, func(share float64) { done = append(done, share) }))
	end := slices.IndexFunc(scores, math.IsNaN)
	if end < 0 {
		t.Fatalf("the walk went on to the end: %v", scores)
	}
	best := slices.Index(scores, slices.Min(scores[:end]))
	if best == 0 || gammas[best] < 10*gammas[end-1] || scores[end-1] < 1.1*scores[best] {
		t.Errorf("the walk ended too soon: %v", scores)
	}
	if len(done) < end || !slices.IsSorted(done) || done[len(done)-1] != 1 {
		t.Errorf("progress was %v", done)
	}
}
