package greedy

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"regpath/solver/internal/design"
	"regpath/solver/internal/simd"
)

// candidate is a row that may become the next unit.
type candidate struct {
	row      int
	l        []float64 // its row of L
	leftover float64   // what that leaves of its diagonal entry
	stacked  []float64 // its column, less the part in Q's span
	along    []float64 // that part's coordinates
	gain     float64
}

// pool is the candidates: every row, or as many as can be kept up cheaply. Then the
// least promising make way after each step for rows that wait in a random order.
type pool struct {
	*selection
	candidates []*candidate
	waiting    []int
}

func poolSize(d *design.Design) int {
	const (
		entries     = 1 << 18
		least, most = 64, 512
	)
	return min(max(entries/len(d.Target), least), most, len(d.Rows))
}

func newPool(s *selection) *pool {
	p := &pool{selection: s, waiting: slices.Clone(s.d.Rows)}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(p.waiting), func(i, j int) {
		p.waiting[i], p.waiting[j] = p.waiting[j], p.waiting[i]
	})
	for size := poolSize(s.d); len(p.candidates) < size && s.k.Wanted(); {
		c := &candidate{stacked: make([]float64, len(s.residual)), l: make([]float64, 0, s.most), along: make([]float64, 0, s.most)}
		p.draw(c)
		p.candidates = append(p.candidates, c)
	}
	return p
}

func byGain(a, b *candidate) int { return cmp.Compare(a.gain, b.gain) }

// best returns the candidate that gains the most, or nil if none is left.
func (p *pool) best() *candidate {
	if len(p.candidates) == 0 {
		return nil
	}
	return slices.MaxFunc(p.candidates, byGain)
}

// take makes a candidate a unit and brings the others up to date.
func (p *pool) take(chosen *candidate) {
	q, pivot := p.add(chosen)
	if len(p.rows) == p.most {
		return
	}
	for _, c := range p.candidates {
		if c != chosen && p.k.Wanted() {
			p.extend(c, (p.k.At(chosen.row, c.row)-simd.Dot(chosen.l, c.l))/pivot)
			p.deflate(c, q)
			p.score(c)
		}
	}
	if len(p.waiting) == 0 {
		p.candidates = slices.DeleteFunc(p.candidates, func(c *candidate) bool { return c == chosen })
		return
	}
	p.draw(chosen)
	// A fresh candidate costs a step for each unit, so this adds a quarter to the work.
	p.replace(len(p.candidates) / (4 * max(len(p.rows), 4)))
}

// replace exchanges the n worst candidates for waiting rows.
func (p *pool) replace(n int) {
	if n = min(n, len(p.waiting)); n == 0 {
		return
	}
	slices.SortFunc(p.candidates, byGain)
	for _, c := range p.candidates[:n] {
		if p.k.Wanted() {
			p.waiting = append(p.waiting, c.row)
			p.draw(c)
		}
	}
}

// draw makes c the next waiting row.
func (p *pool) draw(c *candidate) {
	c.row, p.waiting = p.waiting[0], p.waiting[1:]
	c.l, c.along, c.leftover = c.l[:0], c.along[:0], p.k.Diagonal[c.row]+p.jitterAt(c.row)
	p.d.Column(p.k, c.stacked[:len(p.d.Target)], c.row)

	l := c.l[:len(p.rows)]
	for n, row := range p.rows {
		l[n] = p.k.At(c.row, row)
	}
	p.factor.SolveTransposed(l)
	for n, q := range p.qr.Q {
		p.extend(c, l[n])
		p.deflate(c, q)
	}
	p.score(c)
}

// extend gives c's row of L another entry.
func (p *pool) extend(c *candidate, entry float64) {
	c.stacked[len(p.d.Target)+len(c.l)] = p.root * entry
	c.l = append(c.l, entry)
	c.leftover -= entry * entry
}

// deflate takes a column of Q out of c.
func (p *pool) deflate(c *candidate, q []float64) {
	along := simd.Dot(q, c.stacked)
	simd.Axpy(-along, q, c.stacked)
	c.along = append(c.along, along)
	p.k.Spend(2*len(q) + len(c.l))
}

func (p *pool) score(c *candidate) {
	c.gain = 0
	if c.leftover < p.jitterAt(c.row)/2 { // rounding has overtaken it
		return
	}
	column := c.stacked[:p.height()]
	along := simd.Dot(column, p.residual)
	c.gain = along * along / (simd.Dot(column, column) + p.root*p.root*c.leftover)
	p.k.Spend(2 * len(column))
}
