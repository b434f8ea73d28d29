package saved

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// neighbours holds scaled points in order along their widest coordinate, and searches outwards along it.
// Unlike gonum's trees it can stop at the first point that is near enough, which most searches soon meet in any dimension.
type neighbours struct {
	scales []float64
	axis   int
	points [][]float64
}

func newNeighbours(scales []float64, points [][]float64) *neighbours {
	n := &neighbours{scales: scales}
	for _, point := range points {
		n.points = append(n.points, n.scaled(point))
	}
	widest, along := 0.0, make([]float64, len(points))
	for j := range scales {
		for i, point := range n.points {
			along[i] = point[j]
		}
		if variance := stat.PopVariance(along, nil); variance > widest {
			n.axis, widest = j, variance
		}
	}
	slices.SortFunc(n.points, n.compare)
	return n
}

func (n *neighbours) scaled(point []float64) []float64 {
	return floats.MulTo(make([]float64, len(point)), point, n.scales)
}

func (n *neighbours) compare(a, b []float64) int { return cmp.Compare(a[n.axis], b[n.axis]) }

func (n *neighbours) add(point []float64) {
	point = n.scaled(point)
	at, _ := slices.BinarySearchFunc(n.points, point, n.compare)
	n.points = slices.Insert(n.points, at, point)
}

// within reports whether any of the points lies within a radius of another.
func (n *neighbours) within(point []float64, radius float64) (found bool) {
	n.search(point, radius*radius, func(float64) float64 {
		found = true
		return -1
	})
	return found
}

// nearestOther returns the distance to the nearest point that differs from the given one, or +Inf.
func (n *neighbours) nearestOther(point []float64) float64 {
	least := math.Inf(1)
	n.search(point, least, func(squared float64) float64 {
		if squared > 0 {
			least = squared
		}
		return least
	})
	return math.Sqrt(least)
}

// search calls visit with each squared distance from a point that is within a bound, which visit returns anew.
func (n *neighbours) search(point []float64, bound float64, visit func(squared float64) float64) {
	point = n.scaled(point)
	try := func(i int) (inReach bool) {
		if i < 0 || i >= len(n.points) {
			return false
		}
		other := n.points[i]
		if along := other[n.axis] - point[n.axis]; along*along > bound {
			return false
		}
		squared := 0.0
		for j := 0; j < len(point) && squared <= bound; j++ {
			squared += (other[j] - point[j]) * (other[j] - point[j])
		}
		if squared <= bound {
			bound = visit(squared)
		}
		return true
	}
	start, _ := slices.BinarySearchFunc(n.points, point, n.compare)
	for step, above, below := 0, true, true; above || below; step++ {
		above = above && try(start+step)
		below = below && try(start-1-step)
	}
}
