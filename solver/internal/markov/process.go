// Package markov solves kernel regression on one input in time linear in the rows, for kernels that are the covariance
// of a Markov process: a Kalman filter runs along the sorted rows, and a smoother back. The comment of package solver has an outline.
package markov

import "math"

// A Process is the kernel Weight·W(Rate·r), where W is the Matérn profile of order States − ½.
// Its state is f, (1 + D)f, (1 + D)²f, with D the derivative by Rate·x, which makes the step's matrix upper triangular.
type Process struct {
	States       int
	Rate, Weight float64
}

// MostStates is the most states that a process may have.
const MostStates = 3

type square = [MostStates][MostStates]float64

// atRest is the state's covariance, for each number of states.
var atRest = [...]square{{{1}}, {{1, 1}, {1, 2}}, {{1, 1, 2.0 / 3}, {1, 4.0 / 3, 4.0 / 3}, {2.0 / 3, 4.0 / 3, 8.0 / 3}}}

// forgotten is the scaled distance beyond which a state says nothing, to far below rounding.
const forgotten = 60

// transition sets t to the matrix that carries the state over a distance, and q to the covariance that is added on the way.
// Each has States² entries.
func (p Process) transition(t, q []float64, distance float64) {
	n, d, decay := p.States, p.Rate*distance, 0.0
	if d < forgotten {
		decay = math.Exp(-d)
	} else {
		d = 0
	}
	diagonals, rest := [MostStates]float64{decay, decay * d, decay * d * d / 2}, &atRest[n-1]
	for a := range n {
		clear(t[a*n:][:a])
		copy(t[a*n+a:][:n-a], diagonals[:])
	}
	for a := range n {
		var carried [MostStates]float64 // a row of T·Π
		for c, v := range t[a*n:][:n] {
			carried[0], carried[1], carried[2] = carried[0]+v*rest[c][0], carried[1]+v*rest[c][1], carried[2]+v*rest[c][2]
		}
		for b := a; b < n; b++ {
			added := rest[a][b]
			for c, v := range t[b*n:][:n] {
				added -= carried[c] * v
			}
			q[a*n+b] = p.Weight * added
		}
	}
}

// Transform returns the kernel's Fourier transform at an angular frequency.
func (p Process) Transform(omega float64) float64 {
	ratio := omega / p.Rate
	return p.Weight * p.peak() / p.Rate / math.Pow(1+ratio*ratio, float64(p.States))
}

func (p Process) peak() float64 { return [...]float64{2, 4, 16.0 / 3}[p.States-1] }

// Beyond returns about how much of the kernel's diagonal lies at frequencies above omega.
func (p Process) Beyond(omega float64) float64 {
	power := float64(2*p.States - 1)
	return p.Weight * min(p.peak()/(math.Pi*power)*math.Pow(p.Rate/omega, power), 1)
}
