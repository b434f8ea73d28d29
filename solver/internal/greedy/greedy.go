// Package greedy chooses kernel units one by one, each time the one that most
// lowers ‖t − Σ cⱼaⱼ‖² + penalty·cᵀKc, with all the weights solved for again.
//
// With K = LLᵀ on the chosen units, that is least squares on the columns aⱼ stacked
// on √penalty times the rows of L. Every candidate is kept orthogonal to the chosen
// columns, so two dot products tell what it would gain.
package greedy

import (
	"math"
	"slices"

	"regpath/solver/internal/design"
	"regpath/solver/internal/kmatrix"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/updating"
)

const epsilon = 0x1p-52

// Result is the outcome of [Choose].
type Result struct {
	// Weights has an entry for each row.
	Weights []float64
	// Trace is the objective after each unit. It ends early when no further unit helps.
	Trace []float64
	// Loss is the sum of the squared residuals, and NormSquared is cᵀKc.
	Loss, NormSquared float64
	// Finished is false if the budget ran out.
	Finished bool
}

// selection is the units chosen so far. Stacked vectors have an entry for each of
// the target's and then one for each unit.
type selection struct {
	k    *kmatrix.Reader
	d    *design.Design
	most int
	root float64 // √penalty
	// jitter, added to K's diagonal, keeps it definite in spite of rounding and the
	// weights small enough to be summed. Dependent units then gain nothing.
	jitter float64

	rows     []int
	factor   updating.Triangle // Lᵀ
	qr       updating.QR       // of the stacked columns
	target   []float64         // Qᵀt
	residual []float64         // stacked
}

// Choose selects up to n units from the design's sample. The penalty may be 0.
func Choose(k *kmatrix.Reader, d *design.Design, n int, penalty float64) Result {
	const (
		negligible = 1e-13 // share of the objective
		redraws    = 8     // of a pool in which no unit helps
	)
	s := newSelection(k, d, n, penalty)
	p := newPool(s)
	var trace []float64
	for idle := 0; len(s.rows) < s.most && idle <= redraws; {
		if !k.Lasts() {
			return s.result(trace, false)
		}
		if best := p.best(); best != nil && best.gain > negligible*s.objective() {
			p.take(best)
			trace, idle = append(trace, s.objective()), 0
		} else {
			p.replace(len(p.candidates))
			idle++
		}
	}
	return s.result(trace, true)
}

// Words bounds the values that Choose holds for a design.
func Words(d *design.Design, n int) int {
	n = mostUnits(d, n)
	return (poolSize(d)+n+1)*(len(d.Target)+3*n) + len(d.Rows)
}

// mostUnits limits n to what can help. Beyond the rank, units only share out weights.
func mostUnits(d *design.Design, n int) int {
	if d.Compressed() {
		n = min(n, 2*(len(d.Target)+1))
	}
	return min(n, len(d.Rows))
}

func newSelection(k *kmatrix.Reader, d *design.Design, n int, penalty float64) *selection {
	const leastRidge = 1e-24 // on the weights, for a kernel of scale 1

	gamma := max(penalty/float64(k.Rows())/k.Scale, epsilon)
	s := &selection{
		k: k, d: d, most: mostUnits(d, n),
		root: math.Sqrt(gamma * float64(k.Rows()) * k.Scale), jitter: leastRidge / gamma * k.Scale,
	}
	s.residual = append(slices.Clone(d.Target), make([]float64, s.most)...)
	return s
}

func (s *selection) jitterAt(row int) float64 {
	return s.jitter + 32*epsilon*max(s.k.Diagonal[row], s.k.Scale)
}

// height is the number of entries of a stacked vector that are in use.
func (s *selection) height() int { return len(s.d.Target) + len(s.rows) }

func (s *selection) objective() float64 { return simd.Dot(s.residual, s.residual) + s.d.Rest }

// add makes c a unit, and returns its column of Q and its pivot in L.
func (s *selection) add(c *candidate) (q []float64, pivot float64) {
	pivot = math.Sqrt(c.leftover)
	c.stacked[s.height()] = s.root * pivot
	s.rows = append(s.rows, c.row)
	s.factor.Append(c.l, pivot)

	column := c.stacked[:s.height()]
	s.qr.Append(column, c.along, math.Sqrt(simd.Dot(column, column)))
	q = s.qr.Q[len(s.rows)-1]
	along := simd.Dot(q, s.residual)
	simd.Axpy(-along, q, s.residual)
	s.target = append(s.target, along)
	return q, pivot
}

func (s *selection) result(trace []float64, finished bool) Result {
	r := Result{Weights: make([]float64, s.k.Rows()), Trace: trace, Finished: finished}
	upper := s.residual[:len(s.d.Target)]
	r.Loss = simd.Dot(upper, upper) + s.d.Rest
	s.qr.R.Solve(s.target)
	// The lower part of the residual is −√penalty·Lᵀc.
	for n, row := range s.rows {
		c, coordinate := s.target[n], s.residual[len(s.d.Target)+n]/s.root
		r.Weights[row] = c
		r.NormSquared += coordinate*coordinate - s.jitterAt(row)*c*c
	}
	r.NormSquared = max(r.NormSquared, 0)
	return r
}
