package fit

import (
	"context"
	"runtime"
	"time"

	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// MostProbePoints is the most points that a picture evaluates a fit at.
const MostProbePoints = 48 * 32

// A Spectrum is a problem's response along its basis, read through a filter.
// What is worked out from it is kept with the basis, for all who share that.
type Spectrum struct {
	*solver.Spectrum
	Filter solver.Filter
	// Took is how long the decomposition took.
	Took time.Duration

	problem    Problem
	basis      *basis
	projection *projection
}

// A basis is a decomposition, which serves every response over the same inputs.
type basis struct {
	*solver.Basis
	took      time.Duration
	responses jobs.Memo[data.Digest, *projection]
	probes    jobs.Memo[probeKey, *solver.Probe]
}

// A projection is one response along a basis.
type projection struct {
	spectrum *solver.Spectrum
	scans    jobs.Memo[solver.Filter, *solver.Scan]
	picks    jobs.Memo[pickKey, Pick]
}

func newProjection(s *solver.Spectrum) *projection {
	p := &projection{spectrum: s}
	p.scans.Keep, p.picks.Keep = 8, 32
	return p
}

type probeKey struct {
	projection *projection
	points     data.Digest
}

// A basisKey is a problem with the content of its inputs in place of its data, which would keep a whole table alive.
type basisKey struct {
	Problem
	inputs data.Digest
}

func (m Machine) keyOf(p Problem) (key basisKey) {
	if m.Cache != nil { // a command that solves once hashes nothing
		key = basisKey{p.withinRoom().On(nil), p.Data.InputDigest()}
	}
	return key
}

// has reports whether the problem needs no decomposition.
func (m Machine) has(p Problem) bool { return jobs.Peek[basis](m.Cache, m.keyOf(p)) != nil }

// Spectrum returns a problem's spectrum under Tikhonov's filter. progress may be nil.
func (m Machine) Spectrum(ctx context.Context, p Problem, progress func(float64)) (*Spectrum, error) {
	b, err := jobs.Cached(ctx, m.Cache, m.keyOf(p), func() (*basis, int64, error) { return m.decompose(ctx, p, progress) })
	if err != nil {
		return nil, m.withRemedy(err)
	}
	var response data.Digest
	if m.Cache != nil {
		response = p.Data.ResponseDigest()
	}
	found, err := b.responses.Get(ctx, response, func() (*projection, error) {
		spectrum, err := b.Project(ctx, p.Data.Response.Values)
		if err != nil {
			return nil, err
		}
		jobs.Charge(m.Budget, spectrum, spectrum.Bytes()-b.Bytes())
		return newProjection(spectrum), nil
	})
	if err != nil {
		return nil, err
	}
	return &Spectrum{Spectrum: found.spectrum, Took: b.took, problem: p, basis: b, projection: found}, nil
}

// collectedEntries is the size of a basis from which its working room is collected at once. Otherwise the
// collector would wait for as much garbage again, and what comes next could not use that room.
const collectedEntries = 1 << 23

// decompose is the one place where a decomposition starts. The size allows for what will be kept with it.
func (m Machine) decompose(ctx context.Context, p Problem, progress func(float64)) (_ *basis, _ int64, err error) {
	const responses, scanBytes = 2, 16 << 10
	start := time.Now()
	b := &basis{Basis: m.lowRankBasis(ctx, p)}
	b.took = time.Since(start)
	if b.Basis == nil {
		if b.Basis, b.took, err = m.anyRankBasis(ctx, p, progress); err != nil {
			return nil, 0, err
		}
	}
	b.responses.Keep, b.probes.Keep = responses, 1
	jobs.Charge(m.Budget, b.Basis, b.Bytes())
	rows := int64(p.Data.Rows())
	return b, b.Bytes() + responses*(8*rows+scanBytes) + 8*MostProbePoints*int64(b.Rank()), nil
}

func (m Machine) anyRankBasis(ctx context.Context, p Problem, progress func(float64)) (*solver.Basis, time.Duration, error) {
	problem, err := p.forSolver()
	if err != nil {
		return nil, 0, err
	}
	options, leave, err := m.Admit(ctx, p, progress)
	if err != nil {
		return nil, 0, err
	}
	defer leave()
	options.Drafts = m.offerDrafts(p)
	start := time.Now()
	b, err := solver.NewBasis(ctx, problem, options)
	if err == nil && int64(p.Data.Rows())*int64(b.Rank()) >= collectedEntries {
		runtime.GC()
	}
	return b, time.Since(start), err
}

// Through returns the same spectrum, read through another filter.
func (s Spectrum) Through(filter solver.Filter) *Spectrum {
	s.Spectrum, s.Filter = s.Filtered(filter), filter
	return &s
}

// Scan returns the path over the standard grid.
func (s *Spectrum) Scan(ctx context.Context) (*solver.Scan, error) {
	return s.projection.scans.Get(ctx, s.Filter, func() (*solver.Scan, error) { return s.Spectrum.Scan(ctx) })
}

// SharedProbe is [solver.Spectrum.Probe] for points that others are likely to ask for too.
func (s *Spectrum) SharedProbe(ctx context.Context, x *mat.Dense) (*solver.Probe, error) {
	key := probeKey{s.projection, data.Hash("", x.RawMatrix().Data)}
	return s.basis.probes.Get(ctx, key, func() (*solver.Probe, error) { return s.Probe(ctx, x) })
}

// HeldOutMSE returns the error on the held-out rows at each γ, or nil if there are none.
func (s *Spectrum) HeldOutMSE(ctx context.Context, gammas ...float64) ([]float64, error) {
	held := s.problem.Data.HeldOut
	if held == nil {
		return nil, nil
	}
	return s.TestWeighted(ctx, held.Design.X, held.Response.Values, held.Weights, gammas)
}
