package svm

import "math"

// stepper is sequential minimal optimization with second-order selection. Without
// an intercept nothing ties the weights together, and it moves one at a time.
type stepper struct {
	*Solver
	// rising and falling list the rows worth searching that can go each way. Rows
	// that have since reached a bound are skipped when they would be picked.
	rising, falling []int
	landings        int // moves of this round that ended at a bound
}

// stepPairs works until the gap is closed, or pivoting promises to be cheaper. It is
// not while most steps take a weight to a bound.
func (s *Solver) stepPairs() {
	const round = 128

	p, start := stepper{Solver: s, landings: round}, s.k.Spent()
	for s.gap() > aim && s.k.Lasts() {
		free, noise := p.shrink(), s.noise()
		if p.landings < round && free <= s.room && float64(s.k.Spent()-start) > math.Pow(float64(free), 3)/16 {
			return
		}
		steps := 0
		for p.landings = 0; steps < round && s.k.Wanted() && p.step(noise); {
			steps++
		}
		if steps == 0 {
			return
		}
	}
}

// shrink lists the rows that could take part in a step now, and returns the number
// of weights between their bounds. The pulls of the other rows are kept up too, so
// that they can come back at no cost.
func (p *stepper) shrink() (free int) {
	var top, bottom float64
	if p.Intercept {
		top, bottom = p.extremes()
	}
	p.rising, p.falling = p.rising[:0], p.falling[:0]
	for _, i := range p.Rows {
		lo, hi := p.bounds(i)
		inside := lo < p.beta[i] && p.beta[i] < hi
		if inside {
			free++
		}
		if inside || p.beta[i] == lo && p.pull[i] > bottom {
			p.rising = append(p.rising, i)
		}
		if inside || p.beta[i] == hi && p.pull[i] < top {
			p.falling = append(p.falling, i)
		}
	}
	return free
}

// step reports whether it found a move whose slope is above the noise.
func (p *stepper) step(noise float64) bool {
	p.k.Spend(14 * (len(p.rising) + len(p.falling)))
	i, up := p.steepest(p.rising, 1)
	if !p.Intercept {
		if j, down := p.steepest(p.falling, -1); down > up {
			i, up = j, down
		}
		if up > noise {
			p.move(i, p.pull[i]/max(p.k.Diagonal[i], epsilon*p.k.Scale))
		}
		return up > noise
	}
	if i < 0 {
		return false
	}
	j, length := p.partner(i, up-noise)
	if j < 0 {
		return false
	}
	length = min(length, p.reach(i, 1), p.reach(j, -1))
	p.move(i, length)
	p.move(j, -length)
	return true
}

func (p *stepper) move(i int, by float64) {
	p.k.AddColumn(p.pull, -p.shift(i, by), i)
	if p.reach(i, by) == 0 {
		p.landings++
	}
}

// steepest returns the row that is pulled the hardest in the direction of a sign, or −1.
func (p *stepper) steepest(rows []int, sign float64) (row int, slope float64) {
	row, slope = -1, math.Inf(-1)
	pull := p.pull
	for _, i := range rows {
		if g := sign * pull[i]; g > slope && p.reach(i, sign) > 0 {
			row, slope = i, g
		}
	}
	return row, slope
}

// partner returns the row, of those pulled less than a level, that gains the most by
// falling as row i rises, or −1, and the best step if no bound were in the way.
func (p *stepper) partner(i int, level float64) (row int, length float64) {
	pull := p.pull
	column, diagonal := p.k.Column(i)[:len(pull)], p.k.Diagonal[:len(pull)]
	own := diagonal[i] + 16*epsilon*max(diagonal[i], p.k.Scale) // keeps the curvature of repeated rows above 0
	row = -1
	var gain float64
	for _, j := range p.falling {
		slope, curvature := level-pull[j], own+diagonal[j]-2*column[j]
		if slope*math.Abs(slope) > gain*math.Abs(curvature) && p.reach(j, -1) > 0 {
			row, length = j, slope/math.Abs(curvature)
			gain = slope * length
		}
	}
	return row, length
}
