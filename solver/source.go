package solver

import (
	"context"
	"errors"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/kmatrix"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
)

// kernelSource computes the kernel matrix of its own copy of the inputs.
type kernelSource struct {
	kernel kernel.Kernel
	x      dense.Matrix
	panels []kernel.Points
	// identity marks a trainer's networks without keeping the trainer alive.
	identity *byte
}

func newKernelMatrix(ctx context.Context, team parallel.Team, k kernel.Kernel, x dense.Matrix) (*kernelSource, *kmatrix.Matrix, error) {
	layout, diagonal := panel.Layout(x.Rows), make([]float64, x.Rows)
	s := &kernelSource{kernel: k, x: x.Clone(), panels: make([]kernel.Points, layout.Panels()), identity: new(byte)}
	err := layout.Sweep(ctx, team, func(_ int, p panel.Panel) {
		s.panels[p.Index()] = kernel.Transposed(rowRange(x, p.Lo, p.Hi), make([]float64, p.Rows()*x.Cols))
		k.Diagonal(p.Of(diagonal), s.panels[p.Index()])
	})
	matrix := kmatrix.New(s, diagonal)
	if err == nil && !finite(matrix.Scale*matrix.Scale*float64(x.Rows)) {
		err = errors.New("the kernel's values are too large on these inputs: scale the inputs")
	}
	return s, matrix, err
}

func (s *kernelSource) Column(dst []float64, j int) {
	for index, x := range s.panels {
		s.kernel.Evaluate(panel.Layout(s.x.Rows).Panel(index).Of(dst), s.x.Row(j), x)
	}
}

func (s *kernelSource) At(i, j int) float64 {
	var entry [1]float64
	s.kernel.Evaluate(entry[:], s.x.Row(j), kernel.Single(s.x.Row(i)))
	return entry[0]
}

func (s *kernelSource) Cost() int { return 8 + s.x.Cols }
