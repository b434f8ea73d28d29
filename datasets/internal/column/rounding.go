package column

import "math"

// AreTwins reports whether two numbers differ by no more than the rounding of arithmetic, or of writing 15 digits.
func AreTwins(a, b float64) bool {
	const tolerance = 2e-14
	return a == b || math.Abs(a-b) <= tolerance*math.Abs(a) && (isFraction(a) || isFraction(b))
}

// isResidue reports whether v is what rounding leaves of a difference that should be 0. Unlike a measurement
// that is merely tiny, it has only a few binary digits.
func isResidue(v float64) bool { return math.Abs(v) < 1e-14 && !isFraction(math.Ldexp(v, 62)) }

// evenOut makes a constant of a column whose values differ only by rounding, which scaling would blow up into noise.
func (r *reader) evenOut() {
	if r.expected != nil { // its scale is known
		return
	}
	first, shortest := math.NaN(), math.NaN()
	twins, residues, differ := true, true, false
	for _, v := range r.Values {
		if math.IsNaN(v) || v == first {
			continue
		}
		if differ = !math.IsNaN(first); !differ {
			first, shortest = v, v
		}
		if twins, residues = twins && AreTwins(first, v), residues && isResidue(v); !twins && !residues {
			return
		}
		if v != shortest && len(format(v)) < len(format(shortest)) {
			shortest = v
		}
	}
	if !differ {
		return
	}
	if residues {
		shortest = 0
	}
	for row, v := range r.Values {
		if !math.IsNaN(v) {
			r.Values[row] = shortest
		}
	}
	r.Notes.Say("the values differ only by rounding, so all are read as %s", format(shortest))
}
