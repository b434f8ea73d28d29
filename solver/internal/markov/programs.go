package markov

import (
	"slices"

	"regpath/solver/internal/simd"
)

// This file writes the recursion's steps out as programs, for one sum of processes and one number of columns.
// Column 0 is the response, and the rest are the features. Each lane has its own ridge.

type (
	register = simd.Register
	vector   = []register
)

// The scalars that every point has. Its columns follow, then what a look reads, and then each process's T and Q.
const (
	plus simd.Scalar = iota
	minus
	// noise multiplies the ridge, and weight is its reciprocal.
	noise
	weight
	firstColumn
)

// A span is a run of registers.
type span struct{ from, to register }

// A block is one process's part of the state, and where its T and Q are.
type block struct {
	from, states int
	t, q         simd.Scalar
}

type programs struct {
	blocks          []block
	states, columns int
	// reads is where a look's weights on the state start, and scalars how many there are in all.
	reads     simd.Scalar
	scalars   int
	registers register

	one, ridge register
	// known is the state given the points so far, and kept is what the way back needs of the way forward.
	known, kept span

	// volume is the product of each innovation's variance over the ridge, and gram sums the columns' products under A⁻¹.
	volume register
	gram   []vector
	// coefficients are those of the features, and whiten the inverse of the Cholesky factor of their precision.
	coefficients vector
	whiten       []vector
	// At a row these are its weight c and its (1 − h)/ridge. At a look they are the mean and the variance.
	value, spread register
	// The sums over the rows of c², of (1 − h)/ridge and of the squared leave-one-out residual, each with its row's weighting.
	squares, slack, loo register

	observe, tally, look, observeBack, lookBack simd.Program
}

// A belief is a vector for each column, and a symmetric matrix.
type belief struct {
	vectors []vector
	matrix  []vector
}

func (p *programs) register() register {
	p.registers++
	return p.registers - 1
}

func (p *programs) vector(n int) vector {
	v := make(vector, n)
	for i := range v {
		v[i] = p.register()
	}
	return v
}

func (p *programs) symmetric(n int) []vector {
	m := make([]vector, n)
	for a := range m {
		m[a] = make(vector, n)
		for b := range a + 1 {
			m[a][b] = p.register()
			m[b][a] = m[a][b]
		}
	}
	return m
}

func (p *programs) belief() (belief, span) {
	from := p.registers
	b := belief{matrix: p.symmetric(p.states)}
	for range p.columns {
		b.vectors = append(b.vectors, p.vector(p.states))
	}
	return b, span{from, p.registers}
}

func each(n int, term func(i int) simd.Term) []simd.Term {
	terms := make([]simd.Term, n)
	for i := range terms {
		terms[i] = term(i)
	}
	return terms
}

func same(r register) simd.Term { return simd.Scaled(plus, r) }

func dot(times func(a, b register) simd.Term, a, b vector) []simd.Term {
	return each(len(a), func(i int) simd.Term { return times(a[i], b[i]) })
}

// observed returns the terms of ±hᵀv, where h picks each process's value.
func (p *programs) observed(sign simd.Scalar, v vector) []simd.Term {
	return each(len(p.blocks), func(i int) simd.Term { return simd.Scaled(sign, v[p.blocks[i].from]) })
}

func (p *programs) isValue(state int) bool {
	return slices.ContainsFunc(p.blocks, func(b block) bool { return b.from == state })
}

func (p *programs) column(j int) simd.Term { return simd.Scaled(firstColumn+simd.Scalar(j), p.one) }

func newPrograms(processes []Process, columns int) *programs {
	p := &programs{columns: columns, reads: firstColumn + simd.Scalar(columns)}
	for _, process := range processes {
		p.blocks = append(p.blocks, block{from: p.states, states: process.States})
		p.states += process.States
	}
	next := p.reads + simd.Scalar(p.states)
	for i, b := range p.blocks {
		size := simd.Scalar(b.states * b.states)
		p.blocks[i].t, p.blocks[i].q, next = next, next+size, next+2*size
	}
	p.scalars = int(next)
	p.one, p.ridge, p.volume, p.value, p.spread = p.register(), p.register(), p.register(), p.register(), p.register()
	p.squares, p.slack, p.loo = p.register(), p.register(), p.register()

	w := writer{programs: p, along: p.vector(p.states), values: p.vector(columns), spare: p.vector(max(columns, 2))}
	w.moved, _ = p.belief()
	for range p.states {
		w.half = append(w.half, p.vector(p.states))
	}
	w.known, p.known = p.belief()
	w.later, _ = p.belief()
	p.kept.from = p.registers
	w.gain, w.scale, w.news = p.vector(p.states), p.register(), p.vector(columns)
	p.kept.to = p.registers
	p.gram, p.coefficients, p.whiten = p.symmetric(columns), p.vector(columns-1), p.symmetric(columns-1)

	w.writeObserve(&p.observe)
	w.writeTally(&p.tally)
	w.writeLook(&p.look)
	w.writeObserveBack(&p.observeBack)
	w.writeLookBack(&p.lookBack)
	return p
}

// A writer holds the registers that only the programs themselves read.
type writer struct {
	*programs
	// known is the state given the points so far, and later what the points after say of it.
	known, later, moved belief
	half                []vector
	// At a row, gain is Ph/s, scale is 1/s, and news each column's innovation over s.
	// At a look they are Ph, hᵀPh and each column's prediction, for the look's own h.
	gain, news vector
	scale      register

	along, values, spare vector
}

// carried returns the terms of one entry of T·v, or of Tᵀ·v on the way back, where v is given by state.
func (b block) carried(row int, back bool, v func(state int) register) []simd.Term {
	if back {
		return each(row+1, func(c int) simd.Term { return simd.Scaled(b.t+simd.Scalar(c*b.states+row), v(b.from+c)) })
	}
	return each(b.states-row, func(c int) simd.Term { return simd.Scaled(b.t+simd.Scalar(row*b.states+row+c), v(b.from+row+c)) })
}

// carry sets to = T·from for the vectors and T·from·Tᵀ + Q for the matrix. On the way back T is transposed, and there is no Q.
func (w writer) carry(out *simd.Program, to, from belief, back bool) {
	for i, b := range w.blocks {
		for row := range b.states {
			a := b.from + row
			for j, v := range from.vectors {
				out.Set(to.vectors[j][a], b.carried(row, back, func(c int) register { return v[c] })...)
			}
			first := a // of the columns that the rest of this row needs
			if back {
				first = b.from
			}
			for column := first; column < w.states; column++ {
				out.Set(w.half[a][column], b.carried(row, back, func(c int) register { return from.matrix[c][column] })...)
			}
			w.finishRow(out, to.matrix[a], w.blocks[i:], row, back)
		}
	}
}

// finishRow sets a row of the first block, from the diagonal on, to that of half·Tᵀ + Q.
func (w writer) finishRow(out *simd.Program, to vector, blocks []block, row int, back bool) {
	a := blocks[0].from + row
	for k, b := range blocks {
		for column := max(a-b.from, 0); column < b.states; column++ {
			terms := b.carried(column, back, func(c int) register { return w.half[a][c] })
			if k == 0 && !back {
				terms = append(terms, simd.Scaled(b.q+simd.Scalar(row*b.states+column), w.one))
			}
			out.Set(to[b.from+column], terms...)
		}
	}
}

func (w writer) copyBelief(out *simd.Program, to, from belief) {
	for a := range w.states {
		for j := range w.columns {
			out.Set(to.vectors[j][a], same(from.vectors[j][a]))
		}
		for b := range a + 1 {
			out.Set(to.matrix[a][b], same(from.matrix[a][b]))
		}
	}
}

func (w writer) writeObserve(out *simd.Program) {
	w.carry(out, w.moved, w.known, false)
	if len(w.blocks) == 1 {
		w.along = w.moved.matrix[0]
	} else {
		for a, row := range w.moved.matrix {
			out.Set(w.along[a], w.observed(plus, row)...)
		}
	}
	out.Set(w.spare[0], append(w.observed(plus, w.along), simd.Scaled(noise, w.ridge))...)
	out.Set(w.scale, simd.Over(w.one, w.spare[0]))
	for j, v := range w.moved.vectors {
		out.Set(w.values[j], append(w.observed(minus, v), w.column(j))...)
	}
	for a := range w.states {
		out.Set(w.gain[a], simd.Times(w.along[a], w.scale))
	}
	for j, innovation := range w.values {
		out.Set(w.news[j], simd.Times(innovation, w.scale))
	}
	for a, gain := range w.gain {
		for b := range a + 1 {
			out.Set(w.known.matrix[a][b], same(w.moved.matrix[a][b]), simd.LessTimes(gain, w.along[b]))
		}
		for j, innovation := range w.values {
			out.Set(w.known.vectors[j][a], same(w.moved.vectors[j][a]), simd.Times(gain, innovation))
		}
	}
}

// writeTally adds the row that has just been observed to the sums.
func (w writer) writeTally(out *simd.Program) {
	out.Set(w.spare[0], simd.Times(w.ridge, w.scale))
	out.Set(w.volume, simd.Over(w.volume, w.spare[0]))
	for j, row := range w.gram {
		for k, sum := range row[:j+1] {
			out.Set(sum, same(sum), simd.Times(w.news[j], w.values[k]))
		}
	}
}

func (w writer) read(v vector) []simd.Term {
	return each(w.states, func(a int) simd.Term { return simd.Scaled(w.reads+simd.Scalar(a), v[a]) })
}

func (w writer) writeLook(out *simd.Program) {
	w.carry(out, w.moved, w.known, false)
	w.copyBelief(out, w.known, w.moved)
	for a, row := range w.known.matrix {
		out.Set(w.gain[a], w.read(row)...)
	}
	out.Set(w.scale, w.read(w.gain)...)
	for j, v := range w.known.vectors {
		out.Set(w.news[j], w.read(v)...)
	}
}

// whitened sets spare to the features' values, whitened, and returns those registers.
func (w writer) whitened(out *simd.Program) vector {
	for j, row := range w.whiten {
		out.Set(w.spare[j], dot(simd.Times, row[:j+1], w.values[1:])...)
	}
	return w.spare[:len(w.whiten)]
}

func (w writer) writeObserveBack(out *simd.Program) {
	for a, row := range w.later.matrix {
		out.Set(w.along[a], dot(simd.Times, row, w.gain)...)
	}
	for j, r := range w.later.vectors { // the column under A⁻¹
		out.Set(w.values[j], append(dot(simd.LessTimes, w.gain, r), same(w.news[j]))...)
	}
	out.Set(w.spread, append(dot(simd.Times, w.gain, w.along), same(w.scale))...) // the diagonal of A⁻¹
	for a := range w.states {
		for j, r := range w.later.vectors {
			terms := []simd.Term{same(r[a])}
			if w.isValue(a) {
				terms = append(terms, same(w.values[j]))
			}
			out.Set(w.moved.vectors[j][a], terms...)
		}
		for b := range a + 1 {
			terms := []simd.Term{same(w.later.matrix[a][b])}
			if w.isValue(a) {
				terms = append(terms, simd.Scaled(minus, w.along[b]))
			}
			if w.isValue(b) {
				terms = append(terms, simd.Scaled(minus, w.along[a]))
			}
			if w.isValue(a) && w.isValue(b) {
				terms = append(terms, same(w.spread))
			}
			out.Set(w.moved.matrix[a][b], terms...)
		}
	}
	w.carry(out, w.later, w.moved, true)

	white := w.whitened(out)
	out.Set(w.spread, append(dot(simd.LessTimes, white, white), same(w.spread))...)
	out.Set(w.value, append(dot(simd.LessTimes, w.coefficients, w.values[1:]), same(w.values[0]))...)
	out.Set(w.slack, same(w.slack), simd.Scaled(noise, w.spread))
	out.Set(w.spare[0], simd.Scaled(noise, w.value))
	out.Set(w.squares, same(w.squares), simd.Times(w.spare[0], w.value))
	out.Set(w.spare[0], simd.Over(w.value, w.spread))
	out.Set(w.spare[1], simd.Scaled(weight, w.spare[0]))
	out.Set(w.loo, same(w.loo), simd.Times(w.spare[0], w.spare[1]))
}

func (w writer) writeLookBack(out *simd.Program) {
	for a, row := range w.later.matrix {
		out.Set(w.along[a], dot(simd.Times, row, w.gain)...)
	}
	for j, r := range w.later.vectors { // what the processes leave of the column
		out.Set(w.values[j], append(dot(simd.LessTimes, w.gain, r), simd.Scaled(minus, w.news[j]), w.column(j))...)
	}
	white := w.whitened(out)
	out.Set(w.spread, slices.Concat(dot(simd.LessTimes, w.gain, w.along), dot(simd.Times, white, white), []simd.Term{same(w.scale)})...)
	out.Set(w.value, append(dot(simd.Times, w.coefficients, w.values[1:]), simd.Scaled(minus, w.values[0]))...)
	w.copyBelief(out, w.moved, w.later)
	w.carry(out, w.later, w.moved, true)
}
