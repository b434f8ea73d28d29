package analysis

import (
	"math"

	"regpath/datasets"
	"regpath/model/data"
)

// support returns, on the grid of a surface over two inputs, how near each point is to a row: 1 among
// the rows, and falling to 0 a few times their usual spacing away.
func support(across, up Extent) []float64 {
	rows := data.Spread(len(across.Input.Values), 5000)
	reach := min(max(1.3/math.Sqrt(float64(len(rows))), 0.06), 0.25) // as a share of the frame
	near := make([]float64, surfaceColumns*surfaceRows)
	// along returns the stretch of the grid that a value reaches, and how far each point of it is, in reaches.
	along := func(e Extent, n int, value float64) (first int, distances []float64) {
		at, scale := (value-e.Min)/(e.Max-e.Min)*float64(n-1), reach*float64(n-1)
		radius := 2 * scale
		if e.Input.Kind == datasets.Text { // a row stands for the whole of its level, and for no other
			radius, scale = max(0.5*float64(n-1)/(e.Max-e.Min), 0.5), math.Inf(1)
		}
		first = int(min(max(math.Ceil(at-radius), 0), float64(n)))
		for i := first; i < n && float64(i) <= at+radius; i++ {
			distances = append(distances, (float64(i)-at)/scale)
		}
		return first, distances
	}
	for _, row := range rows {
		left, us := along(across, surfaceColumns, across.Input.Values[row])
		bottom, vs := along(up, surfaceRows, up.Input.Values[row])
		for j, v := range vs {
			for i, u := range us {
				cell := &near[(bottom+j)*surfaceColumns+left+i]
				*cell = max(*cell, min(2-math.Sqrt(u*u+v*v), 1))
			}
		}
	}
	return near
}
