package fit

import (
	"context"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// An offer is a decomposition's means to make drafts. It makes one for each response, however many ask.
type offer struct {
	draft solver.Drafter
	made  jobs.Memo[data.Digest, *solver.Spectrum]
}

// draft waits for a draft from whatever is decomposing the problem. If nothing is, or that is too far on, it waits until ctx ends.
func (m Machine) draft(ctx context.Context, p Problem) (*Spectrum, error) {
	var made *solver.Spectrum
	err := jobs.Await(ctx, m.Cache, m.keyOf(p), func(o *offer) bool {
		made, _ = o.made.Get(ctx, p.Data.ResponseDigest(), func() (*solver.Spectrum, error) {
			s, err := o.draft(p.Data.Response.Values)
			if err == nil {
				jobs.Charge(m.Budget, s, s.Bytes())
			}
			return s, err
		})
		return made != nil
	})
	if err != nil {
		return nil, err
	}
	s := &Spectrum{Spectrum: made, problem: p, basis: new(basis)}
	s.projection, s.basis.probes.Keep = newProjection(s.Spectrum), 1
	return s, nil
}

// offerDrafts returns what a decomposition is to do once it can make drafts.
func (m Machine) offerDrafts(p Problem) func(solver.Drafter) {
	return func(draft solver.Drafter) {
		o := &offer{draft: draft}
		o.made.Keep = 1
		jobs.Offer(m.Cache, m.keyOf(p), o)
	}
}
