package markov

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/simd"
)

// A Chain is a regression on some processes and some features, whose coefficients are independent with variance 1.
// It is safe for concurrent use.
type Chain struct {
	Rows
	processes []Process
	programs  *programs
}

// Rows are the data of a [Chain].
type Rows struct {
	// X rises, and V is the response. Weights may be nil.
	X, V, Weights []float64
	// Features counts the features, and Free how many of the first have no prior, as an intercept has none.
	Features, Free int
	// Fill sets dst to a row's features. Many goroutines may call it at once.
	Fill func(dst []float64, row int)
}

// New returns the chain of one or more processes.
func New(processes []Process, rows Rows) *Chain {
	return &Chain{rows, processes, newPrograms(processes, 1+rows.Features)}
}

// A Look is a sum of the states and the features' coefficients at some place, with a weight for each.
type Look struct {
	X                float64
	States, Features []float64
}

// A Visitor is told what a pass finds, from the last place to the first. Each slice has an entry for every ridge, and maybe more.
type Visitor struct {
	// Row, unless it is nil, is given a row's weight c in the fit, and its 1 − h over its own ridge.
	Row func(row int, weight, slack []float64)
	// Looks rise. Look is given the posterior mean and variance of each.
	Looks []Look
	Look  func(look int, mean, variance []float64)
	// Progress, unless it is nil, is told the share of the pass that is done.
	Progress func(done float64)
}

// Sums are what a pass finds of one ridge, with P the inverse of K + ridge·W⁻¹ once the free features are taken out.
type Sums struct {
	// Misfit is vᵀPv. LogVolume is the log determinant that goes with P, less that of the ridge's own part, up to a constant.
	Misfit, LogVolume float64
	// Squares sums c²/w, Slack sums Pᵢᵢ/w, and LOO sums w times the squared leave-one-out residual.
	Squares, Slack, LOO float64
	// Coefficients are the features'.
	Coefficients []float64
}

// MostRidges is the most that one pass takes. Up to four are quicker.
const MostRidges = simd.ManyLanes

// ErrLost says that rounding has overwhelmed a pass.
var ErrLost = errors.New("the recursion is lost in rounding; raise γ, or bring the kernel's weights closer together")

// Pass runs forward and back.
//
// The way back needs a few numbers from each place on the way forward. So that those stay in the cache, the first run
// forward keeps only a checkpoint for each stretch of places, and each stretch is run again just before it is run back.
func (c *Chain) Pass(ctx context.Context, ridges []float64, v Visitor) ([]Sums, error) {
	p := c.newPass(ridges, v)
	sums, stretches := make([]Sums, len(ridges)), (p.places+p.stretch-1)/p.stretch
	checkpoints, starts := make([][]float64, stretches), make([]place, stretches+1)
	for s := range stretches {
		checkpoints[s] = slices.Clone(p.span(p.known))
		starts[s+1] = p.load(starts[s])
		p.tallyStretch(sums)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		p.report(0.35 * float64(s) / float64(stretches))
	}
	if err := p.solveFeatures(sums); err != nil {
		return nil, err
	}
	for s := stretches - 1; s >= 0; s-- {
		copy(p.span(p.known), checkpoints[s])
		p.load(starts[s])
		p.smoothStretch()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		p.report(1 - 0.65*float64(s)/float64(stretches))
	}
	for l := range sums {
		s := &sums[l]
		s.Squares, s.Slack, s.LOO = p.at(p.squares)[l], p.at(p.slack)[l], p.at(p.loo)[l]
		if !(s.Slack > 0) || math.IsNaN(s.Squares+s.LogVolume) {
			return nil, ErrLost
		}
	}
	return sums, nil
}

// A place counts the rows and the looks that lie before it, and holds the X of the last of those.
type place struct {
	row, look int
	x         float64
}

// An event is a row or a look, by its index.
type event struct {
	index  int
	isLook bool
}

type pass struct {
	*Chain
	*programs
	Visitor
	lanes           int
	memory          []float64
	places, stretch int
	// The rest is of the stretch in hand: its events, their scalars, and what is kept of each.
	events      []event
	table, tape []float64
}

func (c *Chain) newPass(ridges []float64, v Visitor) *pass {
	p := &pass{Chain: c, programs: c.programs, Visitor: v, lanes: simd.ManyLanes, places: len(c.X) + len(v.Looks)}
	if len(ridges) <= simd.FewLanes {
		p.lanes = simd.FewLanes
	}
	p.stretch = max(int(math.Sqrt(float64(p.places))/2), 64)
	p.memory = simd.Aligned(int(p.registers) * p.lanes)
	p.table, p.tape = make([]float64, p.stretch*p.scalars), simd.Aligned(p.stretch*len(p.span(p.kept)))
	for l := range p.lanes {
		p.at(p.one)[l], p.at(p.volume)[l], p.at(p.ridge)[l] = 1, 1, ridges[min(l, len(ridges)-1)]
	}
	return p
}

func (p *pass) span(s span) []float64     { return p.memory[int(s.from)*p.lanes : int(s.to)*p.lanes] }
func (p *pass) at(r register) []float64   { return p.span(span{r, r + 1}) }
func (p *pass) scalarsOf(i int) []float64 { return p.table[i*p.scalars:][:p.scalars] }

func (p *pass) report(done float64) {
	if p.Progress != nil {
		p.Progress(done)
	}
}

// load lays out the stretch that starts at a place, and returns the place after it.
func (p *pass) load(at place) place {
	p.events = p.events[:0]
	transitions := int(p.blocks[0].t)
	// Rounding leaves a regular step with a few values, so the latest few keep the places that have their transitions.
	var distances [4]float64
	var sources [len(distances)]int
	seen := 0
	for i := 0; i < p.stretch && at.row+at.look < p.places; i++ {
		s, from := p.scalarsOf(i), at.x
		if at.row+at.look == 0 {
			from = math.Inf(-1)
		}
		s[plus], s[minus], s[noise], s[weight] = 1, -1, 1, 1
		features := s[firstColumn+1 : p.reads]
		if at.look < len(p.Looks) && (at.row == len(p.X) || p.Looks[at.look].X < p.X[at.row]) {
			look := p.Looks[at.look]
			s[firstColumn] = 0
			copy(features, look.Features)
			copy(s[p.reads:], look.States)
			p.events, at = append(p.events, event{at.look, true}), place{at.row, at.look + 1, look.X}
		} else {
			s[firstColumn] = p.V[at.row]
			if p.Weights != nil {
				s[noise], s[weight] = 1/p.Weights[at.row], p.Weights[at.row]
			}
			p.Fill(features, at.row)
			p.events, at = append(p.events, event{at.row, false}), place{at.row + 1, at.look, p.X[at.row]}
		}
		if k := slices.Index(distances[:min(seen, len(distances))], at.x-from); k >= 0 {
			copy(s[transitions:], p.scalarsOf(sources[k])[transitions:])
			continue
		}
		distances[seen%len(distances)], sources[seen%len(distances)] = at.x-from, i
		seen++
		for k, b := range p.blocks {
			p.processes[k].transition(s[b.t:], s[b.q:], at.x-from)
		}
	}
	return at
}

func (p *pass) forward(i int) {
	if p.events[i].isLook {
		p.look.Run(p.memory, p.lanes, p.scalarsOf(i))
	} else {
		p.observe.Run(p.memory, p.lanes, p.scalarsOf(i))
	}
}

func (p *pass) tallyStretch(sums []Sums) {
	const factors = 16 // of the volume, which cannot overflow in so many
	for i, e := range p.events {
		p.forward(i)
		if !e.isLook {
			p.tally.Run(p.memory, p.lanes, p.scalarsOf(i))
		}
		if (i+1)%factors == 0 || i == len(p.events)-1 {
			for l, volume := range p.at(p.volume)[:len(sums)] {
				sums[l].LogVolume += math.Log(volume)
			}
			copy(p.at(p.volume), p.at(p.one))
		}
	}
}

// solveFeatures finds each lane's coefficients from the sums of the way forward.
func (p *pass) solveFeatures(sums []Sums) error {
	n := p.Features
	for l := range sums {
		s := &sums[l]
		s.Misfit = p.at(p.gram[0][0])[l]
		if n == 0 {
			continue
		}
		root, along := mat.NewTriDense(n, mat.Lower, nil), mat.NewVecDense(n, nil)
		for j, row := range p.gram[1:] {
			along.SetVec(j, p.at(row[0])[l])
			for k := range j + 1 {
				root.SetTri(j, k, p.at(row[k+1])[l])
			}
			if j >= p.Free {
				root.SetTri(j, j, root.At(j, j)+1)
			}
		}
		raw := root.RawTriangular()
		precision := mat.NewSymDense(n, raw.Data).RawSymmetric()
		precision.Uplo = raw.Uplo
		if _, ok := lapack64.Potrf(precision); !ok || !lapack64.Trtri(raw) {
			return ErrLost
		}
		var white, coefficients mat.VecDense
		white.MulVec(root, along)
		coefficients.MulVec(root.T(), &white)
		s.Misfit, s.Coefficients = s.Misfit-mat.Dot(&white, &white), coefficients.RawVector().Data
		for j, row := range p.whiten {
			s.LogVolume -= 2 * math.Log(root.At(j, j))
			p.at(p.coefficients[j])[l] = s.Coefficients[j]
			for k, r := range row[:j+1] {
				p.at(r)[l] = root.At(j, k)
			}
		}
		s.LogVolume += float64(p.Free) * math.Log(p.at(p.ridge)[l]/float64(len(p.X)))
	}
	return nil
}

func (p *pass) smoothStretch() {
	kept, value, spread := p.span(p.kept), p.at(p.value), p.at(p.spread)
	for i := range p.events {
		p.forward(i)
		copy(p.tape[i*len(kept):], kept)
	}
	for i, e := range slices.Backward(p.events) {
		copy(kept, p.tape[i*len(kept):])
		if e.isLook {
			p.lookBack.Run(p.memory, p.lanes, p.scalarsOf(i))
			p.Look(e.index, value, spread)
			continue
		}
		p.observeBack.Run(p.memory, p.lanes, p.scalarsOf(i))
		if p.Row != nil {
			p.Row(e.index, value, spread)
		}
	}
}
