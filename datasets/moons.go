package datasets

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mathext"
)

// moons is an even mixture of two half circles, blurred by normal noise. Class 0 is the upper half of the
// unit circle, and class 1 is its reflection in the point (½, ¼).
func moons() generator {
	return generator{inputs: 2, noise: 0.2, classes: true, law: func(noise float64) law {
		draw := func(r *rand.Rand, x []float64) {
			a, b := onMoon(r.Float64(), r.IntN(2) == 1)
			x[0], x[1] = a+noise*r.NormFloat64(), b+noise*r.NormFloat64()
		}
		place := func(share func(int) float64, x []float64) {
			second, along := math.Modf(2 * share(0))
			a, b := onMoon(along, second == 1)
			x[0], x[1] = a+noise*mathext.NormalQuantile(share(1)), b+noise*mathext.NormalQuantile(share(2))
		}
		arc := halfCircle()
		return law{inputLaw{draw, place}, func(x []float64) float64 { return secondMoon(arc, x, noise) }}
	}}
}

// onMoon returns the point at a share of the way along one of the half circles.
func onMoon(along float64, second bool) (a, b float64) {
	b, a = math.Sincos(math.Pi * along)
	if second {
		return 1 - a, 0.5 - b
	}
	return a, b
}

// halfCircle returns the nodes of the midpoint rule on the upper half of the unit circle.
func halfCircle() [][2]float64 {
	nodes := make([][2]float64, 96)
	for i := range nodes {
		nodes[i][1], nodes[i][0] = math.Sincos(math.Pi * (float64(i) + 0.5) / float64(len(nodes)))
	}
	return nodes
}

// secondMoon returns P(class 1 | x) by Bayes' rule. Densities are taken relative to the nearest node's,
// so that they cannot both underflow.
func secondMoon(arc [][2]float64, x []float64, noise float64) float64 {
	views := [2][2]float64{{x[0], x[1]}, {1 - x[0], 0.5 - x[1]}}
	squared := func(p, q [2]float64) float64 { return (p[0]-q[0])*(p[0]-q[0]) + (p[1]-q[1])*(p[1]-q[1]) }
	nearest := math.Inf(1)
	for _, node := range arc {
		nearest = min(nearest, squared(views[0], node), squared(views[1], node))
	}
	spread := max(2*noise*noise, 1e-12)
	var density [2]float64
	for class, view := range views {
		for _, node := range arc {
			if z := (squared(view, node) - nearest) / spread; z < 40 {
				density[class] += math.Exp(-z)
			}
		}
	}
	return density[1] / (density[0] + density[1])
}
