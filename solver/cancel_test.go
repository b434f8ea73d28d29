package solver

import (
	"context"
	"slices"
	"testing"
)

// countdown is a context that ends at the last of so many looks at it.
type countdown struct {
	context.Context
	cancel context.CancelFunc
	looks  int
}

func (c *countdown) look() {
	if c.looks--; c.looks == 0 {
		c.cancel()
	}
}

func (c *countdown) Done() <-chan struct{} { c.look(); return c.Context.Done() }
func (c *countdown) Err() error            { c.look(); return c.Context.Err() }

func TestWorkThatIsCancelledAtAnyMomentIsRightOrSaysSo(t *testing.T) {
	p := cloud(100, 2, 1)
	work := func(ctx context.Context) ([]float64, error) {
		s, err := Decompose(ctx, p, Options{MaxRank: 40, Workers: 1})
		if err != nil {
			return nil, err
		}
		path, err := s.Path(ctx, []float64{1e-4})
		if err != nil {
			return nil, err
		}
		tested, err := s.Test(ctx, p.X, p.Y, []float64{1e-4})
		return append(tested, path[0].LOOMSE), err
	}
	want := must(work(t.Context()))
	for looks := 1; ; looks++ {
		ctx, cancel := context.WithCancel(t.Context())
		got, err := work(&countdown{ctx, cancel, looks})
		if err == nil && !slices.Equal(got, want) {
			t.Fatalf("cancelled at look %d, it gave %v and no error; want %v", looks, got, want)
		}
		finished := ctx.Err() == nil
		if cancel(); finished {
			return
		}
	}
}
