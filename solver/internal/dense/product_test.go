package dense

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"regpath/solver/internal/parallel"
)

// shape is that of a product: c is rows×cols, and a is rows×depth.
type shape struct{ rows, cols, depth int }

func (s shape) String() string { return fmt.Sprintf("%dx%dx%d", s.rows, s.cols, s.depth) }

// raggedShapes lie on both sides of every block size.
func raggedShapes() []shape {
	shapes := []shape{
		{7, 9, blockDepth - 1}, {7, 9, blockDepth}, {7, 9, blockDepth + 1},
		{7, blockCols - 1, blockDepth}, {5, blockCols + 1, blockDepth + 3}, {3, 2*blockCols + 9, blockDepth / 2},
		{blockRows - 1, 9, 3}, {blockRows + 1, 9, 3}, {2, blockRows + 1, 5},
		{23, 25, 2*minSlabDepth - 1}, {23, 25, 3*minSlabDepth + 1}, {131, 101, 90},
	}
	for _, rows := range []int{0, 1, 5, 6, 7, 13} {
		for _, cols := range []int{0, 1, 7, 8, 9, 17} {
			for _, depth := range []int{0, 1, 3, 4, 9} {
				shapes = append(shapes, shape{rows, cols, depth})
			}
		}
	}
	return shapes
}

// guarded returns a random matrix and the frame around it. The frame's entries
// spoil any sum that reads them, and show any write.
func guarded(rng *rand.Rand, rows, cols int) (m, frame Matrix) {
	frame = New(rows+2, cols+3)
	for i := range frame.Data {
		frame.Data[i] = guard
	}
	m = frame.Slice(1, rows+1, 1, cols+1)
	for i := range rows {
		for j := range cols {
			m.Set(i, j, 2*rng.Float64()-1)
		}
	}
	return m, frame
}

const guard = 1e150

func checkFrame(t *testing.T, frame Matrix) {
	t.Helper()
	for i := range frame.Rows {
		for j, v := range frame.Row(i) {
			if inside := 0 < i && i < frame.Rows-1 && 0 < j && j < frame.Cols-2; !inside && v != guard {
				t.Fatalf("entry (%d, %d) of the frame was overwritten", i, j)
			}
		}
	}
}

func factor(rng *rand.Rand, rows, cols int, transposed bool) View {
	if transposed {
		m, _ := guarded(rng, cols, rows)
		return m.T()
	}
	m, _ := guarded(rng, rows, cols)
	return m.View()
}

func gonumMul(c Matrix, alpha float64, a, b View, beta float64) {
	op := map[bool]blas.Transpose{false: blas.NoTrans, true: blas.Trans}
	_, depth := a.Dims()
	if depth == 0 {
		for i := range c.Data {
			c.Data[i] *= beta
		}
		return
	}
	gonum.Implementation{}.Dgemm(op[a.transposed], op[b.transposed], c.Rows, c.Cols, depth,
		alpha, a.stored.Data, a.stored.Stride, b.stored.Data, b.stored.Stride, beta, c.Data, max(1, c.Stride))
}

func checkClose(t *testing.T, got, want Matrix, depth int) {
	t.Helper()
	for i := range want.Rows {
		for j, v := range want.Row(i) {
			if !(math.Abs(got.At(i, j)-v) <= 4*float64(depth+1)*0x1p-52) {
				t.Fatalf("entry (%d, %d) is %v, want %v", i, j, got.At(i, j), v)
			}
		}
	}
}

func fillNaN(m Matrix) {
	for i := range m.Rows {
		for j := range m.Cols {
			m.Set(i, j, math.NaN())
		}
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestProductsMatchGonum(t *testing.T) {
	var w Workspace
	ways := map[string]func(c Matrix, alpha float64, a, b View, beta float64){
		"serial": w.Mul,
		"packed": func(c Matrix, alpha float64, a, b View, beta float64) {
			w.compute(&product{c: c, a: a, packed: Pack(b), alpha: alpha, beta: beta})
		},
		"team": func(c Matrix, alpha float64, a, b View, beta float64) {
			must(t, Mul(t.Context(), 3, c, alpha, a, b, beta))
		},
	}
	for name, mul := range ways {
		rng := rand.New(rand.NewPCG(1, 1))
		for _, s := range raggedShapes() {
			t.Run(name+"/"+s.String(), func(t *testing.T) {
				for variant := range 8 {
					a, b := factor(rng, s.rows, s.depth, variant&1 != 0), factor(rng, s.depth, s.cols, variant&2 != 0)
					c, frame := guarded(rng, s.rows, s.cols)
					want, beta := c.Clone(), 0.75
					if variant&4 != 0 {
						beta = 0
						fillNaN(c)
					}
					gonumMul(want, -0.5, a, b, beta)
					mul(c, -0.5, a, b, beta)
					checkClose(t, c, want, s.depth)
					checkFrame(t, frame)
				}
			})
		}
	}
}

func TestGramMatchesGonumAndIsSymmetric(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, s := range raggedShapes() {
		t.Run(s.String(), func(t *testing.T) {
			a := factor(rng, s.depth, s.cols, s.rows%2 == 0)
			c, frame := guarded(rng, s.cols, s.cols)
			want := New(s.cols, s.cols)
			fillNaN(c)
			gonumMul(want, 0.125, a.T(), a, 0)
			must(t, Gram(t.Context(), 3, c, 0.125, a))
			checkClose(t, c, want, s.depth)
			checkFrame(t, frame)
			for i := range c.Rows {
				for j := range i {
					if c.At(i, j) != c.At(j, i) {
						t.Fatalf("entry (%d, %d) differs from its mirror image", i, j)
					}
				}
			}
		})
	}
}

func TestBitsDoNotDependOnTheTeam(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for _, s := range []shape{{205, 131, 300}, {50, 61, 3000}} {
		a, b := factor(rng, s.rows, s.depth, false), factor(rng, s.depth, s.cols, false)
		results := func(team parallel.Team) []float64 {
			c, gram := New(s.rows, s.cols), New(s.cols, s.cols)
			must(t, Mul(t.Context(), team, c, 0.3, a, b, 0))
			must(t, Gram(t.Context(), team, gram, 0.3, b))
			return slices.Concat(c.Data, gram.Data)
		}
		want := results(1)
		for _, team := range []parallel.Team{2, 3, 16} {
			if !slices.Equal(results(team), want) {
				t.Errorf("%v: %d workers give other bits than one", s, team)
			}
		}
	}
}

func TestCancelledProductsReportIt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	a, c := New(200, 200).View(), New(200, 200)
	for _, err := range []error{Mul(ctx, 2, c, 1, a, a, 0), Gram(ctx, 2, c, 1, a)} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got error %v, want cancellation", err)
		}
	}
}

func TestWorkspaceAllocatesOnlyOnce(t *testing.T) {
	var w Workspace
	a, b, c := New(50, 61).T(), New(50, 21).View(), New(61, 21)
	if n := testing.AllocsPerRun(5, func() { w.Mul(c, 1, a, b, 0) }); n != 0 {
		t.Errorf("a product allocates %v times", n)
	}
}

func TestShapesThatDoNotFitPanic(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a 2×3 by 4×2 product was accepted")
		}
	}()
	new(Workspace).Mul(New(2, 2), 1, New(2, 3).View(), New(4, 2).View(), 0)
}
