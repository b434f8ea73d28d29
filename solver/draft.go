package solver

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/eigen"
	"regpath/solver/internal/simd"
)

// A Drafter gives a response's spectrum in draft, when the eigenvalues are known and most of the work on
// the eigenvectors is still to do. That takes about 5 kB a row, which [Options.Memory] does not count.
//
// A draft is not [Spectrum.Exact]. Its eigenvalues, coefficients and filter factors are those of the finished
// spectrum, and so are its summaries but for their error bound. On its path GCV stands in for the leave-one-out
// error. Its fitted values and predictions are close, and its leverages rough. They come from few vectors,
// which are all that its rank counts: the leading modes, and one blend for each run of the others. The values of
// those other modes are NaN, and so is the deviation of a prediction. Its fits have no [Expansion].
type Drafter func(y []float64) (*Spectrum, error)

var errDraft = errors.New("the spectrum is only a draft")

// A draft has so many leading modes, and as many blends.
const draftModes = 144

// draft is a [Drafter] for modes that lack only their vectors, which are those of e from first on.
func (o *modes) draft(ctx context.Context, ext rowExtension, e *eigen.Decomposition, first int, y []float64) (*Spectrum, error) {
	m, rank := ext.x.Cols, len(o.values)
	if len(y) != m {
		return nil, mismatch(m, y)
	}
	v, units, err := o.weights.response(ctx, o.team, y, o.intercept)
	if err != nil {
		return nil, err
	}
	z := e.Coordinates(v)[first:]
	whole := &Spectrum{modes: o, z: z[:rank], nullResidual: v, nullSquares: simd.Dot(z[rank:], z[rank:]), units: units}

	few := *o
	few.exact, few.extension = false, &ext
	var blends []eigen.Blend
	blends, few.values = blendsOf(o.values, whole.z, first)
	q, err := e.Blends(ctx, blends)
	if err != nil {
		return nil, err
	}
	few.outside = make([]float64, m)
	for i := range m {
		few.outside[i] = max(0, 1-o.weights.at(i)*interceptLeverage(o.intercept, m)-simd.Dot(q.Row(i), q.Row(i)))
	}
	if rank > draftModes {
		few.missed = o.values[draftModes]
	}
	if err := few.adopt(ctx, &ext, q); err != nil {
		return nil, err
	}
	s, err := (&Basis{&few}).Project(ctx, y)
	if err == nil {
		s.whole = whole
	}
	return s, err
}

// blendsOf returns a draft's vectors, and an eigenvalue for each. A blend points where the response does
// within its run of modes, so it gives their whole part in a fit as far as their filter factors are alike.
func blendsOf(values, z []float64, first int) (blends []eigen.Blend, blended []float64) {
	rank := float64(len(values))
	for lo, hi := 0, 0; lo < len(values); lo = hi {
		hi++
		if lo >= draftModes { // the runs grow in proportion, since eigenvalues fall about as a power
			hi = max(hi, int(math.Round(draftModes*math.Pow(rank/draftModes, float64(len(blends)+1-draftModes)/draftModes))))
		}
		weights := slices.Clone(z[lo:hi])
		if length := floats.Norm(weights, 2); length > epsilon {
			simd.Scale(1/length, weights)
		} else {
			clear(weights)
			weights[0] = 1
		}
		_, value := simd.Moments(weights, weights, values[lo:hi])
		blends, blended = append(blends, eigen.Blend{First: first + lo, Weights: weights}), append(blended, value)
	}
	return blends, blended
}

// blended reports whether mode j is one that a draft has no vector of.
func (s *Spectrum) blended(j int) bool {
	return s.whole != nil && draftModes <= j && j < s.whole.Rank()
}

// entire returns the spectrum that has every eigenvalue. Unless that is s, it has no rows.
func (s *Spectrum) entire() *Spectrum {
	if s.whole == nil {
		return s
	}
	return s.whole.Filtered(s.filter)
}

// finishDraft gives a draft's fit the factors and the summary of all the modes. The
// leverage that comes from all but the leading ones is spread evenly over what those leave.
func (f *Fit) finishDraft() {
	s, whole := f.spectrum, f.spectrum.entire().fit(f.working.Gamma)
	if s.Rank() > draftModes {
		others := float64(s.Rows())*(1-interceptLeverage(s.intercept, s.Rows())) - draftModes
		f.unseenPass = min(simd.Sum(whole.factors[draftModes:])/others, 1)
		setAll(f.pass.factors[draftModes:], f.unseenPass)
		setAll(f.stop.factors[draftModes:], 1-f.unseenPass)
	}
	whole.working.ErrorBound = f.working.ErrorBound
	f.working, f.factors = whole.working, whole.factors
}
