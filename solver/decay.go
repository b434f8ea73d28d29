package solver

import "math"

// decay records how the leftover trace τ has fallen, a milestone a round, in
// order to foresee the rank at which it will reach rounding level.
type decay []milestone

type milestone struct {
	rank int
	gap  float64 // log(τ / rounding level)
}

// power returns the power of the rank that the fall in log τ has followed since
// about half the present rank, or 1 if it is too early to tell.
func (d decay) power() float64 {
	start, then, now := d[0], d[0], d[len(d)-1]
	for _, m := range d {
		if 3*m.rank <= 2*now.rank {
			then = m
		}
	}
	if !(start.gap > then.gap && then.gap > now.gap) {
		return 1
	}
	return math.Log((start.gap-now.gap)/(start.gap-then.gap)) / math.Log(float64(now.rank)/float64(then.rank))
}

// foresee returns the final rank, supposing that the fall keeps to its power.
func (d decay) foresee() float64 {
	start, now := d[0], d[len(d)-1]
	if !(start.gap > now.gap) {
		return math.Inf(1)
	}
	return float64(now.rank) * math.Pow(start.gap/(start.gap-now.gap), 1/d.power())
}

// hopeless reports whether the final rank is going to be well above a limit. Early
// forecasts run high and need a wider margin. That goes most for a fall that is
// speeding up, as with one input, where it turns steep once the pivots crowd.
func (d decay) hopeless(limit int) bool {
	reached, earliest := float64(d[len(d)-1].rank)/float64(limit), 1.0/8
	if d.power() >= 1 {
		earliest = 1.0 / 3
	}
	return reached >= earliest && d.foresee() > float64(limit)/math.Sqrt(reached)
}

// share returns the part of the pivoting's time that it takes to reach a rank.
// Each column costs a fixed amount, and more for every column before it.
func (d decay) share(rank, limit int) float64 {
	const fixed = 200
	r, final := float64(rank), min(d.foresee(), float64(limit))
	return min(1, r*(r+fixed)/(final*(final+fixed)))
}
