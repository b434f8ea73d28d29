package eigen

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"
)

// side tells in which halves of a range an eigenvector has entries.
type side uint8

const (
	upperOnly side = iota
	bothHalves
	lowerOnly
)

// mode is an eigenpair of one half of a range. In the basis of these, the mended
// matrix is diag(value) + ρ·z·zᵀ.
type mode struct {
	value, z float64
	row      int
	side     side
}

// modes appends the eigenpairs of the halves of s to buffer, by ascending value.
// Those with a negligible z are left out: mending the tear does not change them.
func (c *conquest) modes(buffer []mode, s span) (modes []mode, rho float64) {
	upper, lower := s.halves()
	beta := c.beside[upper.hi-1]
	rho = math.Abs(beta)
	for i := s.lo; i < s.hi; i++ {
		m := mode{value: c.values[i], row: i}
		if i < upper.hi {
			m.z, m.side = c.zt.At(i, upper.hi-1), upperOnly
		} else {
			m.z, m.side = math.Copysign(1, beta)*c.zt.At(i, lower.lo), lowerOnly
		}
		if rho*math.Abs(m.z) > c.tolerance {
			buffer = append(buffer, m)
		}
	}
	slices.SortFunc(buffer, func(a, b mode) int { return cmp.Compare(a.value, b.value) })
	return buffer, rho
}

// deflate returns the modes that remain once those with nearly equal values are
// separated. Rotating such a pair moves all of z into the second, and so finishes
// the first, at the price of an entry off the diagonal that can be neglected.
func (c *conquest) deflate(modes []mode, s span) []mode {
	live := modes[:min(1, len(modes))]
	for _, next := range modes[len(live):] {
		last := &live[len(live)-1]
		square, gap := last.z*last.z+next.z*next.z, next.value-last.value
		if gap*math.Abs(last.z*next.z) > c.tolerance*square {
			live = append(live, next)
			continue
		}
		length := math.Sqrt(square)
		cos, sin := next.z/length, last.z/length
		gonum.Implementation{}.Drot(s.size(), c.zt.Row(last.row)[s.lo:], 1, c.zt.Row(next.row)[s.lo:], 1, cos, -sin)
		// The shift is at most the gap, but rounding must not reorder the values.
		shift := sin * sin * gap
		c.values[last.row] = last.value + shift
		next.value, next.z = max(last.value, next.value-shift), length
		if next.side != last.side {
			next.side = bothHalves
		}
		*last = next
	}
	return live
}
