package analysis

import (
	"context"
	"math"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// Class returns the index of the class that is studied.
func (s *State) Class() int {
	class, _ := s.Data.Response.ClassNamed(s.Asked.Class)
	return class
}

// Response returns the state of one response: s itself, or that of the class that is studied. It is nil until that is ready.
func (s *State) Response() *State {
	if _, several := s.Path.(fit.Indexed); !several {
		return s
	}
	scene := latestOn(s, s.cache.Current, responding{s.Scene, s.Class()})
	if scene.Path == nil {
		return nil
	}
	shot, _ := scene.snapshot(context.Background(), s.Gamma) // which is instant, and at a γ that has served
	one := s.cache.stateOn(&s.cache.ofClass, shot, s.Asked)
	one.whole, one.Stale = s, s.Stale
	one.Complete()
	return one
}

// A responding asks for the scene of one class, whose γ is chosen as that of them all is.
type responding struct {
	Scene
	class int
}

func (t responding) Run(ctx context.Context, _ jobs.Reporter) (one Scene, err error) {
	one.Path = t.Path.(fit.Indexed).Response(t.class)
	if one.Scores, err = one.Path.Scores(ctx, fit.Rule{}, nil); err != nil {
		return Scene{}, err
	}
	for _, step := range []struct {
		own   *solver.Step
		gamma float64
	}{{&one.Scores.Open.Step, t.Scores.Open.Gamma}, {&one.Scores.Pick.Step, t.Scores.Pick.Gamma}} {
		results, err := one.Path.Scan(ctx, []float64{step.gamma}, nil)
		if err != nil {
			return Scene{}, err
		}
		*step.own = results[0].Step.Step
	}
	one.Scores.Open.HeldOutMSE, one.Scores.Picked = math.NaN(), t.Scores.Picked
	if t.Viewport != nil {
		one.Viewport, err = t.Viewport.of(ctx, one.Path, one.Scores)
	}
	return one, err
}
