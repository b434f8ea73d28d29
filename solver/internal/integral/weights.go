package integral

import (
	"fmt"
	"math"
)

// An Integrand sets dst[i] to a(s, t[i]), for one s.
type Integrand func(dst, t []float64)

// A NotFiniteError says where an integrand, or its integral, has no finite value.
type NotFiniteError struct{ T float64 }

func (e *NotFiniteError) Error() string { return fmt.Sprintf("not finite at t = %.6g", e.T) }

// The rule on [−1, 1] is Kronrod's extension of Lobatto's rule of four points, and their difference estimates the error.
// It has the ends among its points, so no jump can hide beside them.
var (
	points  = [RulePoints]float64{-1, -math.Sqrt(2.0 / 3), -1 / math.Sqrt(5), 0, 1 / math.Sqrt(5), math.Sqrt(2.0 / 3), 1}
	kronrod = [RulePoints]float64{77.0 / 1470, 432.0 / 1470, 625.0 / 1470, 672.0 / 1470, 625.0 / 1470, 432.0 / 1470, 77.0 / 1470}
	lobatto = [RulePoints]float64{1.0 / 6, 0, 5.0 / 6, 0, 5.0 / 6, 0, 1.0 / 6}
)

const (
	// RulePoints is how many values of the integrand a piece takes.
	RulePoints = 7
	// MostHalvings bounds the work for one s, beyond a piece for each cell.
	MostHalvings = 1000

	// These are shares of ∫|a|: the error at which a piece is done, and that of a shortest piece which shows a pole.
	tolerance, divergent = 1e-9, 1e-3
	// The ends of a piece are moved in by this share of it, so that they fall on their own side of a jump, and beside a pole.
	inset = 1e-9
)

// A piece is part of one cell.
type piece struct {
	cell   int
	lo, hi float64
}

func (p piece) middle() float64 { return p.lo + (p.hi-p.lo)/2 }

// cut returns the parts on either side of t.
func (p piece) cut(t float64) []piece { return []piece{{p.cell, p.lo, t}, {p.cell, t, p.hi}} }

// place sets t to the rule's points.
func (p piece) place(t []float64) {
	for k, x := range points {
		t[k] = p.middle() + x*(p.hi-p.lo)/2
	}
	t[0] = max(p.lo+inset*(p.hi-p.lo), math.Nextafter(p.lo, p.hi))
	t[RulePoints-1] = min(p.hi-inset*(p.hi-p.lo), math.Nextafter(p.hi, p.lo))
}

// sums returns the integral of |a| over the piece, and the estimated error in that of a.
func (p piece) sums(a []float64) (mass, err float64) {
	for k := range points {
		mass += kronrod[k] * math.Abs(a[k])
		err += (kronrod[k] - lobatto[k]) * a[k]
	}
	return mass * (p.hi - p.lo) / 2, math.Abs(err) * (p.hi - p.lo) / 2
}

// shortest returns the length under which rounding leaves a piece's points too few places to lie.
func (g Grid) shortest() float64 { return 0x1p-44 * max(math.Abs(g.Min), math.Abs(g.Max)) }

// Resolvable reports whether the cells are long enough, for their distance from 0, to be halved many times.
func (g Grid) Resolvable() bool { return (g.Max-g.Min)/float64(g.Cells) > 16*g.shortest() }

// pieces returns the cells, of which the one that holds s is cut there.
func (g Grid) pieces(s float64) []piece {
	all := make([]piece, 0, g.Cells+1)
	for cell := range g.Cells {
		p := piece{cell, g.Node(cell), g.Node(cell + 1)}
		margin := g.shortest() / 16
		switch {
		case math.Abs(p.lo-s) <= margin: // s is a node but for rounding
			all = append(all, piece{cell, s, p.hi})
		case math.Abs(p.hi-s) <= margin:
			all = append(all, piece{cell, p.lo, s})
		case p.lo < s && s < p.hi:
			all = append(all, p.cut(s)...)
		default:
			all = append(all, p)
		}
	}
	return all
}

// Weights returns the weight of each node in ∫ a(s, t) f(t) dt, and the estimated error as a share of ∫|a|.
// a may have a jump, a kink or an integrable pole anywhere, and is never asked for at t = s.
func (g Grid) Weights(a Integrand, s float64) (weights []float64, relativeError float64, err error) {
	sum := accumulator{Grid: g, weights: make([]float64, g.Cells+1), halvings: MostHalvings}
	for pending := g.pieces(s); len(pending) > 0; {
		if pending, err = sum.round(a, pending); err != nil {
			return nil, 0, err
		}
	}
	if sum.poleError > divergent*sum.mass {
		return nil, 0, &NotFiniteError{sum.pole}
	}
	if sum.mass == 0 {
		return sum.weights, 0, nil
	}
	return sum.weights, sum.err / sum.mass, nil
}

// An accumulator holds the pieces that are done.
type accumulator struct {
	Grid
	weights   []float64
	mass, err float64
	// pole is the place of the shortest piece with the greatest error.
	pole, poleError float64
	// halvings is how many are still allowed.
	halvings int
}

// round adds those of some pieces that are accurate, or can be halved no more, and returns the halves of the others.
func (c *accumulator) round(a Integrand, pieces []piece) (halves []piece, _ error) {
	t, values := make([]float64, RulePoints*len(pieces)), make([]float64, RulePoints*len(pieces))
	for i, p := range pieces {
		p.place(t[RulePoints*i:])
	}
	a(values, t)
	whole := c.mass
	for i, p := range pieces {
		mass, _ := p.sums(values[RulePoints*i:])
		if whole += mass; !(whole <= math.MaxFloat64) {
			return nil, &NotFiniteError{t[RulePoints*i+firstNotFinite(values[RulePoints*i:][:RulePoints])]}
		}
	}
	for i, p := range pieces {
		mass, err := p.sums(values[RulePoints*i:])
		short := p.hi-p.lo < c.shortest()
		if err > tolerance*whole && !short && c.halvings > 0 {
			halves = append(halves, p.cut(p.middle())...)
			c.halvings--
			continue
		}
		if short && err > c.poleError {
			c.pole, c.poleError = p.lo, err
		}
		c.mass += mass
		c.err += err
		c.add(p, t[RulePoints*i:], values[RulePoints*i:])
	}
	return halves, nil
}

// add shares a piece's integral among its nodes.
func (c *accumulator) add(p piece, t, a []float64) {
	for k, weight := range kronrod {
		if a[k] == 0 {
			continue
		}
		first, shares := c.stencil(p.cell, t[k])
		for n, share := range shares {
			c.weights[first+n] += share * weight * a[k] * (p.hi - p.lo) / 2
		}
	}
}

// firstNotFinite returns the index of the first value that is so, or else 0.
func firstNotFinite(values []float64) int {
	for i, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return i
		}
	}
	return 0
}
