package solver

import "math"

// leastCurvature is the least that counts as a corner of the L-curve, whose axes are natural logarithms.
const leastCurvature = 0.1

func looScore(_ *Spectrum, step Step, _ float64) float64 { return step.LOOMSE }

func gcvScore(_ *Spectrum, step Step, _ float64) float64 { return step.GCV }

// evidenceScore is exp(E/n)/n, where E = n·log Σ zⱼ²/(λⱼ+γ) + Σ log(λⱼ+γ) over all
// n modes. That has the same minimum as E, and the size of a mean squared error.
func evidenceScore(s *Spectrum, step Step, squared float64) float64 {
	n := float64(s.Rows())
	if s.intercept {
		n--
	}
	misfit, logVolume := s.nullSquares, 0.0
	for j, z := range s.z {
		ratio := s.strength(j) / step.Gamma
		misfit += z * z / (1 + ratio)
		logVolume += math.Log1p(ratio)
	}
	return squared * misfit / n * math.Exp(logVolume/n)
}

// curvatureScore is minus the curvature of (log residual, log norm).
//
// With ρ the mean squared residual and η the squared norm, dρ/dγ = −γ·dη/dγ. So
// the curve's slope is −1/a with a = γη/ρ, and with b = −d log η/d log γ its
// curvature comes to 2a(1 − b − ab)/(b(1 + a²)^(3/2)).
func curvatureScore(s *Spectrum, step Step, _ float64) float64 {
	residual, penalty, falling := s.nullSquares, 0.0, 0.0 // mρ, mγη and −mγ²·dη/dγ
	for j, z := range s.z {
		pass, stop := tikhonov(mode{lambda: s.strength(j), gamma: step.Gamma})
		residual += z * z * stop * stop
		penalty += z * z * pass * stop
		falling += 2 * z * z * pass * stop * stop
	}
	a, b := penalty/residual, falling/penalty
	return -2 * a * (1 - b - a*b) / (b * math.Pow(1+a*a, 1.5))
}

// driftScore is ‖γ·df/dγ‖² in the norm that is penalized.
func driftScore(s *Spectrum, step Step, squared float64) float64 {
	var sum float64
	for j, z := range s.z {
		pass, stop := tikhonov(mode{lambda: s.strength(j), gamma: step.Gamma})
		sum += z * z * pass * pass * stop * stop / s.strength(j)
	}
	return squared * sum / float64(s.Rows())
}
