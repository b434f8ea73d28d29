// Package integral turns ∫ a(s, t) f(t) dt into a weighted sum of f's values at the nodes of a grid.
//
// Between the nodes f is taken to be the cubic through the four nearest. A node's weight is then the integral of a against that
// node's share of f, which adaptive quadrature finds however narrow, kinked or broken a is. So the grid need resolve only f.
package integral

import "math"

// A Grid cuts the stretch from Min to Max into equal cells, of which there are at least [LeastCells]. Its nodes are their ends.
type Grid struct {
	Min, Max float64
	Cells    int
}

// LeastCells is the fewest that have four nodes.
const LeastCells = 3

// Node returns the j-th node, counted from 0.
func (g Grid) Node(j int) float64 {
	if j == g.Cells {
		return g.Max
	}
	return g.Min + (g.Max-g.Min)*(float64(j)/float64(g.Cells))
}

// place returns how many cells t lies from the start.
func (g Grid) place(t float64) float64 { return (t - g.Min) / (g.Max - g.Min) * float64(g.Cells) }

// stencil returns the first of the four nodes that give f in a cell, and each one's share of f at t.
func (g Grid) stencil(cell int, t float64) (first int, shares [4]float64) {
	first = min(max(cell-1, 0), g.Cells-LeastCells)
	x := g.place(t) - float64(first)
	return first, [4]float64{-(x - 1) * (x - 2) * (x - 3) / 6, x * (x - 2) * (x - 3) / 2, -x * (x - 1) * (x - 3) / 2, x * (x - 1) * (x - 2) / 6}
}

// Interpolate returns f(t), given its value at each node.
func (g Grid) Interpolate(values []float64, t float64) (sum float64) {
	first, shares := g.stencil(int(math.Floor(g.place(t))), t)
	for k, share := range shares {
		sum += share * values[first+k]
	}
	return sum
}
