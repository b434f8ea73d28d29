package solver

import (
	"context"
	"errors"
	"math"
	"slices"
)

// Edge says whether a choice lies at an end of the range that was searched, so
// that a better γ may lie beyond it.
type Edge int

// The edges.
const (
	NoEdge   Edge = iota
	LowEdge       // the least γ is as good as any: the data show no noise at this width
	HighEdge      // the greatest γ is as good as any: the kernel finds no signal
)

// ErrNoChoice says that a selector has no answer: the L-curve has no corner,
// the quasi-optimality function no minimum between its ends, or no γ a finite score.
var ErrNoChoice = errors.New("the selector finds no gamma")

// Choice is the γ that a selector picks.
type Choice struct {
	Step
	Edge Edge
	// Rival is the γ of a separate minimum whose score is within 5% of the best,
	// or 0 if there is none.
	Rival float64
}

const (
	tie         = 1e-9 // scores this close, relatively, are equal
	rivalMargin = 0.05
	rivalRidge  = 0.005 // how far the score must rise between two separate minima
	refinements = 12    // values of γ tried between the best point's neighbours
)

// A Least is the minimum of a list of scores along γ.
type Least struct {
	Index int
	Edge  Edge
	// Rival is as in [Choice].
	Rival float64
	// Finer is the γ at the vertex of the parabola through the least score and its neighbours, or the least's own if there is none.
	Finer float64
}

// Choose finds the least of some scores, one for each of some rising values of γ. Of equal scores it takes the greatest γ,
// which is the simplest fit. A score that is not finite never wins, and if all are so the error is [ErrNoChoice].
func Choose(gammas, scores []float64) (Least, error) {
	scores = slices.Clone(scores)
	for i, score := range scores {
		if !finite(score) {
			scores[i] = math.Inf(1)
		}
	}
	first := slices.IndexFunc(scores, finite)
	if first < 0 {
		return Least{}, ErrNoChoice
	}
	best := lastMinimum(scores)
	least := Least{Index: best, Finer: gammas[best]}
	if rival := rivalOf(scores, best); rival >= 0 {
		least.Rival = gammas[rival]
	}
	switch {
	case best == len(scores)-1:
		least.Edge = HighEdge
	case within(scores[first], scores[best], tie):
		least.Edge = LowEdge
	default:
		logs := [3]float64{math.Log(gammas[best-1]), math.Log(gammas[best]), math.Log(gammas[best+1])}
		if at, _, ok := Vertex(logs, [3]float64(scores[best-1:])); ok && logs[0] < at && at < logs[2] {
			least.Finer = math.Exp(at)
		}
	}
	return least, nil
}

// Vertex returns where the parabola through three points is least, and its value there. It reports false if it has no least value.
func Vertex(x, y [3]float64) (at, least float64, ok bool) {
	left, right := (y[1]-y[0])/(x[1]-x[0]), (y[2]-y[1])/(x[2]-x[1])
	bend := (right - left) / (x[2] - x[0])
	at = (x[0]+x[1])/2 - left/(2*bend)
	return at, y[1] - bend*(x[1]-at)*(x[1]-at), bend > 0 && finite(at)
}

// Choose returns the γ that a selector picks by the rules of [Choose], refined between the points of the grid.
// If there is no pick, the error is [ErrNoChoice].
func (s *Scan) Choose(ctx context.Context, selector Selector) (Choice, error) {
	r, err := selector.rule()
	if err != nil {
		return Choice{}, err
	}
	if r.score == nil {
		return s.matchNoise(ctx)
	}
	scores := s.scores(r, s.steps)
	if r.interior {
		trimEnds(scores)
	}
	least, err := Choose(s.spectrum.Gammas(), scores)
	if err != nil || r.interior && scores[least.Index] > r.ceiling {
		return Choice{}, ErrNoChoice
	}
	choice := Choice{Step: s.steps[least.Index], Rival: least.Rival}
	if !r.interior {
		choice.Edge = least.Edge
	}
	if choice.Edge == NoEdge {
		if choice.Step, err = s.refine(ctx, r, least); err != nil {
			return Choice{}, err
		}
	}
	choice.Step = s.spectrum.units.step(choice.Step)
	return choice, nil
}

// scores returns the score of each step, with +Inf for any that is not finite.
func (s *Scan) scores(r rule, steps []Step) []float64 {
	scores := make([]float64, len(steps))
	for i, step := range steps {
		if scores[i] = r.score(s.spectrum.entire(), step, 1); !finite(scores[i]) {
			scores[i] = math.Inf(1)
		}
	}
	return scores
}

// trimEnds rules out the slopes that lead down to either end, leaving the minima in between.
func trimEnds(scores []float64) {
	for range 2 {
		for i := range scores {
			if i+1 < len(scores) && !within(scores[i], scores[i+1], tie) {
				break
			}
			scores[i] = math.Inf(1)
		}
		slices.Reverse(scores)
	}
}

// within reports whether score exceeds base by no more than a share of it.
func within(score, base, share float64) bool { return score <= base+share*math.Abs(base) }

func lastMinimum(scores []float64) int {
	least, i := slices.Min(scores), len(scores)-1
	for !within(scores[i], least, tie) {
		i--
	}
	return i
}

// rivalOf returns the index of the lowest score that is nearly the best and has a
// ridge between it and the best, or −1.
func rivalOf(scores []float64, best int) int {
	rival := -1
	for _, direction := range []int{1, -1} {
		ridge := scores[best]
		for i := best; 0 <= i && i < len(scores); i += direction {
			ridge = max(ridge, scores[i])
			separate := !within(ridge, scores[i], rivalRidge)
			if separate && within(scores[i], scores[best], rivalMargin) && (rival < 0 || scores[i] < scores[rival]) {
				rival = i
			}
		}
	}
	return rival
}

// refine searches between the neighbours of the best point in one more sweep: at
// even steps of log γ, and at the vertex of the parabola through the three.
func (s *Scan) refine(ctx context.Context, r rule, least Least) (Step, error) {
	best := least.Index
	lo, hi := math.Log(s.steps[best-1].Gamma), math.Log(s.steps[best+1].Gamma)
	gammas := make([]float64, 0, refinements)
	for i := 1; i < refinements; i++ {
		gammas = append(gammas, math.Exp(lo+(hi-lo)*float64(i)/refinements))
	}
	steps, err := s.spectrum.path(ctx, append(gammas, least.Finer))
	if err != nil {
		return Step{}, err
	}
	steps = append(steps, s.steps[best])
	return steps[lastMinimum(s.scores(r, steps))], nil
}
