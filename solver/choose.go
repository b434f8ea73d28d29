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

// Choose returns the γ that a selector picks, refined between the points of the
// grid. Of equal scores it takes the greatest γ, which is the simplest fit. A
// score that is not finite never wins. If there is no pick, the error is [ErrNoChoice].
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
	best := lastMinimum(scores)
	if math.IsInf(scores[best], 1) || r.interior && scores[best] > r.ceiling {
		return Choice{}, ErrNoChoice
	}

	choice := choiceAt(s.steps, scores, best)
	if choice.Edge == NoEdge {
		if choice.Step, err = s.refine(ctx, r, scores, best); err != nil {
			return Choice{}, err
		}
	}
	choice.Step = s.spectrum.units.step(choice.Step)
	return choice, nil
}

func choiceAt(steps []Step, scores []float64, best int) Choice {
	choice := Choice{Step: steps[best]}
	if rival := rivalOf(scores, best); rival >= 0 {
		choice.Rival = steps[rival].Gamma
	}
	switch {
	case best == len(scores)-1:
		choice.Edge = HighEdge
	case within(scores[0], scores[best], tie):
		choice.Edge = LowEdge
	}
	return choice
}

// vertex returns the γ at the vertex of the parabola through the best point and its neighbours, or 0 if that is not between them.
func vertex(steps []Step, scores []float64, best int) float64 {
	lo, mid, hi := math.Log(steps[best-1].Gamma), math.Log(steps[best].Gamma), math.Log(steps[best+1].Gamma)
	left, right := (scores[best]-scores[best-1])/(mid-lo), (scores[best+1]-scores[best])/(hi-mid)
	if at := (lo+mid)/2 + (hi-lo)/2*left/(left-right); lo < at && at < hi {
		return math.Exp(at)
	}
	return 0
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
func (s *Scan) refine(ctx context.Context, r rule, scores []float64, best int) (Step, error) {
	lo, hi := math.Log(s.steps[best-1].Gamma), math.Log(s.steps[best+1].Gamma)
	gammas := make([]float64, 0, refinements)
	for i := 1; i < refinements; i++ {
		gammas = append(gammas, math.Exp(lo+(hi-lo)*float64(i)/refinements))
	}
	if gamma := vertex(s.steps, scores, best); gamma > 0 {
		gammas = append(gammas, gamma)
	}
	steps, err := s.spectrum.path(ctx, gammas)
	if err != nil {
		return Step{}, err
	}
	steps = append(steps, s.steps[best])
	return steps[lastMinimum(s.scores(r, steps))], nil
}
