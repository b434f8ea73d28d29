package solver

import (
	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
)

// buffer is room for a matrix that grows from call to call, up to a limit.
type buffer struct {
	limit int
	data  []float64
}

// matrix returns a matrix with arbitrary entries, valid until the next call. The
// room grows fourfold towards the limit, so it allocates 4/3 of that at most.
func (b *buffer) matrix(rows, cols int) dense.Matrix {
	if need := rows * cols; len(b.data) < need {
		size := b.limit
		for size/4 >= need {
			size /= 4
		}
		b.data = make([]float64, size)
	}
	return dense.Over(rows, cols, b.data)
}

// scratch is one worker's room for a panel of points and two of L.
type scratch struct {
	dense.Workspace
	points, in, out buffer
	pieces          []dense.Matrix
}

func newScratch(team parallel.Team, x dense.Matrix, maxRank int) []scratch {
	height, workers := min(x.Rows, panel.Height), make([]scratch, team.Workers())
	for i := range workers {
		s := &workers[i]
		s.points.limit, s.in.limit, s.out.limit = height*(x.Cols+1), height*maxRank, height*maxRank
	}
	return workers
}

// load lays a panel of the rows of x out as points.
func (s *scratch) load(x dense.Matrix, p panel.Panel) kernel.Points {
	return kernel.Transposed(rowRange(x, p.Lo, p.Hi), s.points.matrix(x.Cols, p.Rows()).Data)
}
