package tune

import (
	"context"
	"math"

	"regpath/solver"
)

// This file learns whether the data of an inverse problem has a source besides f on its domain: f beyond that, or a constant.
// Otherwise the solution must explain either by spikes at its ends, which takes so rough a kernel that all of it is lost.

// pilots are a few quick kernels, smooth and rough, on which such sources are judged.
var pilots = []struct {
	kernel string
	width  float64
}{{"gaussian", 0.3}, {"gaussian", 0.1}, {"gaussian", 0.03}, {"laplace", 0.1}}

// withSources returns the search with a wider domain, or else with an intercept, if that has far more evidence.
// The domain comes first, since under a blur a constant is better taken for part of f.
func (t Learning) withSources(ctx context.Context, usual Search) (Search, error) {
	const far = 10 // in E, which is odds of 150 to 1
	others := t.otherSources(usual)
	if others == nil {
		return usual, nil
	}
	bar, err := usual.pilotEvidence(ctx)
	if err != nil {
		return usual, err
	}
	for _, other := range others {
		if evidence, err := other.pilotEvidence(ctx); err != nil || evidence < bar-far {
			return other, err
		}
	}
	return usual, nil
}

// otherSources returns a search for each that the settings leave open. A width that is given is a share of the domain, and so holds that too.
func (t Learning) otherSources(usual Search) (others []Search) {
	d, wider, levelled := usual.Data, usual, usual
	if reach := d.Forward.Reach(); reach != d.Forward.Domain() && d.Spec.Domain == (solver.Domain{}) && t.Width == 0 {
		var err error
		if wider.Data, err = d.OnDomain(reach); err == nil {
			others = append(others, wider)
		}
	}
	if levelled.NoIntercept = false; t.Open.Intercept && !d.Spec.Matrix {
		others = append(others, levelled)
	}
	return others
}

// pilotEvidence returns the least E among the pilots.
func (s Search) pilotEvidence(ctx context.Context) (least float64, err error) {
	least, s.Gamma = math.Inf(1), 0
	for _, pilot := range pilots {
		if s.Kernel, err = solver.ParseFormula(pilot.kernel); err != nil {
			return 0, err
		}
		_, evidence, err := s.likeliest(ctx, pilot.width, nil)
		if err != nil {
			return 0, err
		}
		least = min(least, evidence)
	}
	return least, nil
}

// noteSources completes what was learned in a search with the sources that it has and the learning's own problem lacks.
func (t Learning) noteSources(learned Learned, s Search) Learned {
	if domain := s.Data.Forward.Domain(); domain != t.Data.Forward.Domain() {
		learned.Domain = domain
		learned.chose("widened its domain")
	}
	if s.NoIntercept != t.NoIntercept {
		learned.Intercept = true
		learned.chose("added an intercept")
	}
	return learned
}
