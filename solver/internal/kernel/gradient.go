package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// step is the relative step of a central difference.
const step = 1e-5

// A Matrix is the kernel matrix of a loose term at some rows, which can be differentiated.
type Matrix struct {
	root node
	wide []*wideLeaf
	// Movable is whether its derivatives by the rows' coordinates are known. Terms that read
	// an input in its own units count as fixed.
	Movable bool
}

// A Gradient gathers derivatives of Σ wᵢⱼ·K(xᵢ, xⱼ), for a symmetric w. It belongs to one goroutine.
type Gradient struct {
	// Parameters sums those by the logarithm of each parameter.
	Parameters []float64
	// X has, in its row i, those by the coordinates of xᵢ. Gradients may share it. If it is empty they are not wanted.
	X dense.Matrix

	spare [][]float64
}

// A node is a part of a matrix.
type node interface {
	// values sets dst to the last entries of row i.
	values(dst []float64, i int, g *Gradient)
	// pull adds to a gradient the part of the last entries of row i, times a factor. If it is to weigh them, it returns their sum under w.
	pull(w []float64, factor float64, i int, g *Gradient, weigh bool) float64
}

// Matrix returns the term's matrix over the rows of x, at some values of its parameters. It has yet to be prepared.
func (l *Loose) Matrix(inputs []Input, x dense.Matrix, values []float64) (*Matrix, error) {
	b := builder{Matrix: &Matrix{Movable: true}, x: Transposed(x, make([]float64, x.Rows*x.Cols)), values: values}
	var err error
	b.root, err = b.node(l.term, wholeScope(inputs, 0))
	return b.Matrix, err
}

// Upper sets dst to row i from the diagonal on. It uses g only for room.
func (m *Matrix) Upper(dst []float64, i int, g *Gradient) { m.root.values(dst, i, g) }

// Pull adds to g the part of row i, given that row of w, which it may change. Unless g wants X, half of the row serves for its mirror image too.
func (m *Matrix) Pull(w []float64, i int, g *Gradient) {
	if g.X.Rows > 0 {
		m.root.pull(w, 1, i, g, false)
		return
	}
	w[i] /= 2
	m.root.pull(w[i:], 2, i, g, false)
}

func (g *Gradient) take(n int) []float64 {
	if last := len(g.spare) - 1; last >= 0 {
		room := g.spare[last]
		g.spare = g.spare[:last]
		return resized(room, n)
	}
	return make([]float64, n)
}

func (g *Gradient) give(room ...[]float64) { g.spare = append(g.spare, room...) }

type builder struct {
	*Matrix
	x      Points
	values []float64
}

func (b builder) node(t Term, s scope) (n node, err error) {
	switch t := t.(type) {
	case joined:
		parts := make([]node, len(t.terms))
		for i := 0; i < len(t.terms) && err == nil; i++ {
			parts[i], err = b.node(t.terms[i], s)
		}
		if t.op == plus {
			return sumNode(parts), err
		}
		return productOf(parts), err
	case limited:
		if s, err = s.only(t.columns); err != nil {
			return nil, err
		}
		return b.node(t.Term, s)
	case constant:
		return weight{float64(t), -1}, nil
	case tuned:
		if _, ok := t.Term.(constant); ok {
			return weight{b.values[t.index], t.index}, nil
		}
		s.width = b.values[t.index]
		return b.leaf(t.Term, s, t.index)
	default:
		return b.leaf(t, s, -1)
	}
}

func (b builder) leaf(t Term, s scope, width int) (node, error) {
	var kernels [3]Kernel // at the width, and a step either side
	l, centre := &leaf{x: b.x, columns: s.columns, width: width}, s.width
	for i, shift := range [...]float64{0, -step, step} {
		s.width = centre * math.Exp(shift)
		k, err := t.bind(s)
		if err != nil {
			return nil, err
		}
		if m, ok := k.(*mapped); ok {
			k = m.inner
			if i == 0 {
				l.x = m.image(new(memo), b.x)
			}
			if !m.plain {
				l.columns = nil
			}
		}
		kernels[i] = k
	}
	l.kernel, l.narrower, l.wider = kernels[0], kernels[1], kernels[2]
	switch l.kernel.(type) {
	case radial, linear:
		if len(l.columns) >= wideFrom {
			b.wide = append(b.wide, &wideLeaf{leaf: l})
			return b.wide[len(b.wide)-1], nil
		}
	default:
		b.Movable = b.Movable && l.columns == nil
	}
	return l, nil
}

// A weight is a constant, and the index of its parameter or −1.
type weight struct {
	value float64
	index int
}

func (c weight) values(dst []float64, _ int, _ *Gradient) { setAll(dst, c.value) }

func (c weight) pull(w []float64, factor float64, _ int, g *Gradient, _ bool) float64 {
	sum := c.value * simd.Sum(w)
	if c.index >= 0 {
		g.Parameters[c.index] += factor * sum
	}
	return sum
}

// A sumNode has one part or more.
type sumNode []node

func (c sumNode) values(dst []float64, i int, g *Gradient) {
	room := g.take(len(dst))
	defer g.give(room)
	c[0].values(dst, i, g)
	for _, part := range c[1:] {
		part.values(room, i, g)
		simd.Axpy(1, room, dst)
	}
}

func (c sumNode) pull(w []float64, factor float64, i int, g *Gradient, weigh bool) (sum float64) {
	for _, part := range c {
		sum += part.pull(w, factor, i, g, weigh)
	}
	return sum
}

// A productNode is a constant times one part or more. tuned holds the indices of the parameters that the constant is a product of.
type productNode struct {
	constant float64
	tuned    []int
	parts    []node
}

func productOf(factors []node) productNode {
	c := productNode{constant: 1}
	for _, factor := range factors {
		w, isWeight := factor.(weight)
		if !isWeight {
			c.parts = append(c.parts, factor)
			continue
		}
		if c.constant *= w.value; w.index >= 0 {
			c.tuned = append(c.tuned, w.index)
		}
	}
	if c.parts == nil {
		c.parts = []node{weight{1, -1}}
	}
	return c
}

func (c productNode) values(dst []float64, i int, g *Gradient) {
	room := g.take(len(dst))
	defer g.give(room)
	c.parts[0].values(dst, i, g)
	for _, part := range c.parts[1:] {
		part.values(room, i, g)
		floats.Mul(dst, room)
	}
	simd.Scale(c.constant, dst)
}

func (c productNode) pull(w []float64, factor float64, i int, g *Gradient, weigh bool) (sum float64) {
	if factor *= c.constant; len(c.parts) == 1 {
		sum = c.parts[0].pull(w, factor, i, g, weigh || c.tuned != nil)
	} else {
		sum = c.pullEach(w, factor, i, g)
	}
	for _, index := range c.tuned {
		g.Parameters[index] += factor * sum
	}
	return c.constant * sum
}

// pullEach pulls each of several parts, and returns the sum of their product under w.
func (c productNode) pullEach(w []float64, factor float64, i int, g *Gradient) float64 {
	room, spare := g.take(len(c.parts)*len(w)), g.take(len(w))
	defer g.give(room, spare)
	values := dense.Over(len(c.parts), len(w), room)
	for p, part := range c.parts {
		part.values(values.Row(p), i, g)
	}
	var shared []float64 // w times all the parts but one
	for p, part := range c.parts {
		shared = w
		for other := range c.parts {
			if other != p {
				shared = floats.MulTo(spare, shared, values.Row(other))
			}
		}
		part.pull(shared, factor, i, g, false)
	}
	return simd.Dot(shared, values.Row(len(c.parts)-1))
}

// A leaf is one kernel, on points that have been mapped for it.
type leaf struct {
	kernel, narrower, wider Kernel
	x                       Points
	// columns are the inputs that the coordinates are, or nil if they are something else.
	columns []int
	width   int // the index of its parameter, or −1
}

func (l *leaf) point(i int, g *Gradient) []float64 {
	at := g.take(l.x.Rows)
	for k := range at {
		at[k] = l.x.Data[k*l.x.Stride+i]
	}
	return at
}

// last returns so many of the last points.
func (l *leaf) last(n int) Points { return Points{l.x.Slice(0, l.x.Rows, l.x.Cols-n, l.x.Cols)} }

func (l *leaf) values(dst []float64, i int, g *Gradient) {
	at := l.point(i, g)
	l.kernel.Evaluate(dst, at, l.last(len(dst)))
	g.give(at)
}

func (l *leaf) pull(w []float64, factor float64, i int, g *Gradient, weigh bool) (sum float64) {
	x, columns := l.last(len(w)), l.columns
	if g.X.Rows == 0 {
		columns = nil
	}
	if columns == nil && l.width < 0 && !weigh {
		return 0
	}
	at, along, a, b, c := l.point(i, g), g.take(l.x.Rows), g.take(len(w)), g.take(len(w)), g.take(len(w))
	defer g.give(c, b, a, along, at)
	var byWidth float64
	switch k := l.kernel.(type) {
	case radial:
		q, m := a, b
		k.arguments(q, at, x)
		if columns != nil || l.width >= 0 {
			k.slopes(m, q, c)
			floats.Mul(m, w)
			byWidth = -2 * simd.Dot(m, q)
		}
		if columns != nil {
			simd.Dots(along, x.Data, x.Stride, m)
			total, scale := simd.Sum(m), 4*factor*k.scale()*k.scale()
			for j, column := range columns {
				g.X.Row(i)[column] += scale * (total*at[j] - along[j])
			}
		}
		if weigh {
			k.apply(q)
			sum = simd.Dot(q, w)
		}
	case linear:
		simd.Dots(along, x.Data, x.Stride, w)
		for j, column := range columns {
			g.X.Row(i)[column] += 2 * factor * along[j]
		}
		sum = simd.Dot(at, along)
	default:
		if l.width >= 0 {
			l.wider.Evaluate(a, at, x)
			l.narrower.Evaluate(b, at, x)
			simd.Axpy(-1, b, a)
			byWidth = simd.Dot(a, w) / (2 * step)
		}
		if weigh {
			l.kernel.Evaluate(a, at, x)
			sum = simd.Dot(a, w)
		}
	}
	if l.width >= 0 {
		g.Parameters[l.width] += factor * byWidth
	}
	return sum
}
