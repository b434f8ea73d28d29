package solver

import "math"

// decay records how the leftover trace τ has fallen, a milestone a round, in
// order to foresee the rank at which it will reach rounding level.
type decay []milestone

type milestone struct {
	rank int
	gap  float64 // log(τ / rounding level)
}

// foresee returns the final rank, supposing that the fall in log τ stays the
// power of the rank that it has been since about half the present rank.
func (d decay) foresee() float64 {
	start, now := d[0], d[len(d)-1]
	var then milestone
	for _, m := range d[1:] {
		if 3*m.rank <= 2*now.rank {
			then = m
		}
	}
	fall := start.gap - now.gap
	if !(fall > 0) {
		return math.Inf(1)
	}
	power := 1.0
	if earlier := start.gap - then.gap; then.rank > 0 && earlier > 0 {
		power = math.Log(fall/earlier) / math.Log(float64(now.rank)/float64(then.rank))
	}
	return float64(now.rank) * math.Pow(start.gap/fall, 1/power)
}

// hopeless reports whether the final rank is going to be well above a limit. The
// fall speeds up as the pivots start to crowd, so early forecasts run high, and
// need a wider margin.
func (d decay) hopeless(limit int) bool {
	rank := float64(d[len(d)-1].rank)
	return 8*rank >= float64(limit) && d.foresee() > float64(limit)*math.Sqrt(float64(limit)/rank)
}

// share returns the part of the pivoting's time that it takes to reach a rank.
// Each column costs a fixed amount, and more for every column before it.
func (d decay) share(rank, limit int) float64 {
	const fixed = 200
	r, final := float64(rank), min(d.foresee(), float64(limit))
	return min(1, r*(r+fixed)/(final*(final+fixed)))
}
