// Package markov solves kernel regression on one input in time linear in the rows, for kernels that are the covariance
// of a Markov process: a Kalman filter runs along the sorted rows, and a smoother back. docs/mathematics.md has the formulas.
package markov

import "math"

// A Process is the kernel Weight·W(Rate·r), where W is the Matérn profile of order States − ½.
// Its state is its value and its first States − 1 derivatives by Rate·x.
type Process struct {
	States       int
	Rate, Weight float64
}

// MostStates is the most states that a process may have.
const MostStates = 3

type square = [MostStates][MostStates]float64

// For each number of states: N, which is the companion matrix of (s + 1)ᵖ plus I; half of its square; and the covariance at rest.
var (
	drift      = [...]square{{}, {{1, 1}, {-1, -1}}, {{1, 1, 0}, {0, 1, 1}, {-1, -3, -2}}}
	halfSquare = [...]square{{}, {}, {{0.5, 1, 0.5}, {-0.5, -1, -0.5}, {0.5, 1, 0.5}}}
	atRest     = [...]square{{{1}}, {{1, 0}, {0, 1}}, {{1, 0, -1.0 / 3}, {0, 1.0 / 3, 0}, {-1.0 / 3, 0, 1}}}
)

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
	step, second, rest := &drift[n-1], &halfSquare[n-1], &atRest[n-1]
	for a := range n {
		for b := range n {
			t[a*n+b] = decay * d * (step[a][b] + d*second[a][b])
		}
		t[a*n+a] += decay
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
