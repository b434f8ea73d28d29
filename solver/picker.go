package solver

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/simd"
)

const (
	minBlock      = 36
	maxBlock      = 144
	maxCandidates = 2 * maxBlock

	// leastPivot ends a round at a pivot this much smaller than the largest
	// leftover when the round began. Rows that are not candidates may still have
	// that leftover, and their rounding errors grow by the ratio.
	leastPivot = 1e-4
)

// picker finds each round's pivots. It draws candidates at random in proportion
// to the leftover diagonal, so that it goes where the rows are and does not
// chase outliers, and pivots greedily among them, which is stable.
type picker struct {
	*factor
	random *rand.Rand

	rows           []int // the candidates
	inputs, points buffer
	lt             buffer    // Lᵀ at the candidates
	explained      buffer    // LLᵀ among them, before the round
	diagonal       []float64 // their leftover
	weights        []float64 // one candidate's row of L
}

func newPicker(f *factor, maxRank int) *picker {
	n, d := min(f.x.Rows, maxCandidates+1), f.x.Cols
	return &picker{
		factor: f, random: rand.New(rand.NewPCG(1, 2)),
		inputs: buffer{limit: n * d}, points: buffer{limit: n * (d + 1)}, lt: buffer{limit: n * maxRank}, explained: buffer{limit: n * n},
		diagonal: make([]float64, n), weights: make([]float64, maxRank),
	}
}

// next returns between 1 and room pivots. The factor must not be exact.
//
// Few candidates keep the choice close to random, which is best while the rank
// may be capped. If they run out, the leftover is falling fast, and many
// candidates find pivots that serve all the rows in fewer rounds.
func (p *picker) next(ctx context.Context, room int) (pivotBlock, error) {
	size := min(max(p.rank, minBlock), maxBlock, room)
	chosen := p.choose(ctx, size, max(size, minBlock)*3/2)
	if len(chosen.pivots) < size {
		chosen = p.choose(ctx, size, maxCandidates)
	}
	return chosen.block(p.rank), ctx.Err()
}

// shortlist is a factorization of the candidates alone, in the picker's buffers.
type shortlist struct {
	x, lt    dense.Matrix
	toAnchor []float64
	pivots   []int
}

// choose finds up to size pivots among the rows of a new draw.
func (p *picker) choose(ctx context.Context, size, draws int) shortlist {
	p.draw(draws)
	n := len(p.rows)
	x, lt, diagonal := p.inputs.matrix(n, p.x.Cols), p.lt.matrix(p.rank+size, n), p.diagonal[:n]
	for c, i := range p.rows {
		copy(x.Row(c), p.x.Row(i))
		diagonal[c] = p.leftover[i]
	}
	candidates, explained := p.anchored.load(x, &p.points), p.gather(ctx, lt)

	var chosen []int
	least := max(leastPivot*p.total.most, p.rounding.noise(p.rank), p.coarse)
	for j := p.rank; j < lt.Rows && ctx.Err() == nil; j++ {
		c := floats.MaxIdx(diagonal)
		if diagonal[c] <= least {
			break
		}
		column, root := lt.Row(j), math.Sqrt(diagonal[c])
		p.anchored.evaluate(column, x.Row(c), candidates.toAnchor[c], candidates)
		from := 0
		if explained.Rows > 0 {
			from = p.rank
			simd.Axpy(-1, explained.Row(c), column)
		}
		fresh := rowRange(lt, from, j+1)
		simd.Eliminate(column, columnOf(p.weights[:j-from], fresh, c), fresh.Data, n, 1/root)
		simd.AddSquares(diagonal, -1, column)
		column[c], diagonal[c] = root, 0
		chosen = append(chosen, c)
	}
	return shortlist{x, lt, candidates.toAnchor, chosen}
}

// gather fills the top of lt with Lᵀ at the candidates. Once the rank is high enough for one product to beat
// a pass for each pivot, it also returns LLᵀ among them.
func (p *picker) gather(ctx context.Context, lt dense.Matrix) (explained dense.Matrix) {
	const share = 32 // candidates that one worker takes
	n, team := len(p.rows), p.team
	if p.rank < maxCandidates {
		team = 1
	}
	err := team.For(ctx, (n+share-1)/share, func(_, s int) {
		for c := s * share; c < min((s+1)*share, n); c++ {
			p.l.Gather(lt.Data[c:], n, p.rows[c])
		}
	})
	if err == nil && p.rank >= maxCandidates {
		explained = p.explained.matrix(n, n)
		_ = dense.Gram(ctx, team, explained, 1, rowRange(lt, 0, p.rank).View()) // it fails only with ctx, which the caller reads
	}
	return explained
}

// block copies out the pivots, which follow the first rank columns of L.
func (s shortlist) block(rank int) pivotBlock {
	k := len(s.pivots)
	b := pivotBlock{dense.New(k, s.x.Cols), make([]float64, k), dense.New(k, rank+k)}
	for j, c := range s.pivots {
		copy(b.x.Row(j), s.x.Row(c))
		b.toAnchor[j] = s.toAnchor[c]
		columnOf(b.l.Row(j)[:rank+j+1], s.lt, c)
	}
	return b
}

// columnOf fills dst from the top of a's column j, and returns it.
func columnOf(dst []float64, a dense.Matrix, j int) []float64 {
	for i := range dst {
		dst[i] = a.Data[i*a.Stride+j]
	}
	return dst
}

// draw sets p.rows to one row from each of n strata of equal leftover, without
// repeats, and the row with the most, which ensures a pivot.
func (p *picker) draw(n int) {
	noise, stratum := p.rounding.noise(p.rank), p.total.live/float64(n)
	drawn, target := 0, p.random.Float64()*stratum
	var passed float64
	p.rows = p.rows[:0]
	for index, s := range p.surveys {
		at, reached := p.l.Panel(index), passed
		passed += s.live
		for i := at.Lo; i < at.Hi && drawn < n && target < passed; i++ {
			reached += liveWeight(p.leftover[i], noise)
			if target < reached {
				p.rows = append(p.rows, i)
			}
			for target < reached && drawn < n {
				drawn++
				target = (float64(drawn) + p.random.Float64()) * stratum
			}
		}
	}
	if worst := p.worstRow(); !slices.Contains(p.rows, worst) {
		p.rows = append(p.rows, worst)
	}
}

func (p *picker) worstRow() int {
	index := slices.IndexFunc(p.surveys, func(s survey) bool { return s.most == p.total.most })
	return index*panel.Height + floats.MaxIdx(p.l.Panel(index).Of(p.leftover))
}
