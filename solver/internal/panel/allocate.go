package panel

import (
	"context"

	"regpath/solver/internal/dense"
)

// Allocate returns n zeros. Clearing a great deal of recycled memory is slow and
// cannot be interrupted, so Allocate stops waiting for it once ctx is done.
func Allocate(ctx context.Context, n int) ([]float64, error) {
	const quick = 1 << 19
	if n <= quick {
		return dense.New(1, n).Data, nil
	}
	ready := make(chan []float64, 1)
	go func() { ready <- dense.New(1, n).Data }()
	select {
	case data := <-ready:
		return data, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
