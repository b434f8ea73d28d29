package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
)

// An Unknown reads the unknown function f of an inverse problem off any of one path's fits. It is immutable.
type Unknown struct {
	// Nodes are the values of t at which it does, and Truth holds the true f there if that is known.
	Nodes, Truth []float64
	// Modes holds f's share of each mode of the spectrum.
	Modes *solver.Probe

	spectrum *Spectrum
	white    bool
}

// A modal path's fits are read off the modes of one spectrum. Every route that takes an operator is one.
type modal interface{ modes() *Spectrum }

func (p *spectral) modes() *Spectrum { return p.spectrum }
func (n *newton) modes() *Spectrum   { return n.spectrum }

// UnknownOf prepares that of a path, or returns nil if its data has no operator.
func UnknownOf(ctx context.Context, p Path) (_ *Unknown, err error) {
	path, ok := p.(modal)
	if !ok || p.Problem().Data.Forward == nil {
		return nil, nil
	}
	q, _ := path.modes().Quadrature()
	u := &Unknown{Nodes: q.Nodes, Truth: p.Problem().Data.TrueSolution(q.Nodes), spectrum: path.modes(), white: q.White}
	u.Modes, err = u.spectrum.Solution(ctx)
	return u, err
}

// Likeliest returns the γ of greatest evidence.
func (u *Unknown) Likeliest(ctx context.Context) (float64, error) {
	pick, err := u.spectrum.Through(solver.Filter{}).Pick(ctx, solver.Evidence, 0)
	return pick.Gamma, err
}

// A Solution is f at some values of t.
type Solution struct {
	T, Value []float64
	// SD is nil where f has no finite deviation, and Truth unless it is known.
	SD, Truth []float64
	// Bounded is whether f was kept from being negative. Its deviation is then an estimate: that of the solution without the bound.
	Bounded bool
}

// Of returns a fit's solution at the nodes, in time that does not grow with the rows.
func (u *Unknown) Of(f Fit) Solution {
	s := Solution{T: u.Nodes, Truth: u.Truth}
	switch f := f.(type) {
	case *boundedFit:
		s.Value, s.SD, s.Bounded = f.solved.Solution, f.deviations(u.Modes), true
	case probed:
		values, _ := f.at(context.Background(), u.Modes) // which fails only with its context
		s.Value, s.SD = values.Mean, values.SD
	}
	if u.white || floats.HasNaN(s.SD) {
		s.SD = nil
	}
	return s
}

// Error returns ‖f − truth‖/‖truth‖ over the nodes, or NaN if the truth is not known.
func (s Solution) Error() float64 {
	if s.Truth == nil {
		return math.NaN()
	}
	return floats.Distance(s.Value, s.Truth, 2) / floats.Norm(s.Truth, 2)
}

// ErrorAt returns that of a path's fit at γ.
func (u *Unknown) ErrorAt(ctx context.Context, p Path, gamma float64) (float64, error) {
	if u == nil || u.Truth == nil {
		return math.NaN(), nil
	}
	f, err := p.Fit(ctx, gamma)
	if err != nil {
		return 0, err
	}
	return u.Of(f).Error(), nil
}

// Band returns the 95% interval at each t, or NaN.
func (s Solution) Band() (lower, upper []float64) {
	lower, upper = unknown(len(s.T)), unknown(len(s.T))
	for i, sd := range s.SD {
		lower[i], upper[i] = s.Value[i]-Z95*sd, s.Value[i]+Z95*sd
		if s.Bounded {
			lower[i] = max(lower[i], 0)
		}
	}
	return lower, upper
}

// Resampled returns a solution under an integral at so many points, which lie evenly over the domain of its data.
func (s Solution) Resampled(d *data.Data, points int) Solution {
	domain, at := d.Forward.Domain(), Solution{Bounded: s.Bounded}
	for i := range points {
		share := float64(i) / float64(points-1)
		t := domain.Min*(1-share) + domain.Max*share
		value := domain.Interpolate(s.Value, t)
		if s.Bounded {
			value = max(value, 0)
		}
		at.T, at.Value = append(at.T, t), append(at.Value, value)
		if s.SD != nil {
			at.SD = append(at.SD, max(domain.Interpolate(s.SD, t), 0))
		}
	}
	at.Truth = d.TrueSolution(at.T)
	return at
}

// Iterations returns the number of steps that γ stands for, and reports false unless the path's filter is an iteration.
func Iterations(p Path, gamma float64) (float64, bool) {
	if spectrum := SpectrumOf(p); spectrum != nil {
		return spectrum.Iterations(gamma)
	}
	return 0, false
}

// unsettled warns if an operator's integrals are not to be trusted.
func (s *Spectrum) unsettled() []datasets.Note {
	const noticeable = 0.01
	if q, _ := s.Quadrature(); q.Error > noticeable {
		return data.Warning("approximate: the quadrature has not settled on %d cells, and may be off by %.2g%%; the operator or the kernel varies too fast for the domain",
			len(q.Nodes)-1, min(100*q.Error, 99))
	}
	return nil
}

// AdmitOperator refuses data whose operator, or lack of one, does not go with the objective.
func (o *Objective) AdmitOperator(d *data.Data) error {
	switch {
	case d.Forward == nil && o == &nonnegative:
		return errors.New("--nonnegative bounds the solution of an inverse problem, so it needs --operator; --response-scale nonnegative bounds predictions")
	case d.Forward != nil && !slices.Contains([]*Objective{&square, &l2, &huber, &nonnegative}, o):
		return fmt.Errorf("an operator goes with the square and the huber loss under the kernel's norm, and not with %s", o.Name)
	}
	return nil
}
