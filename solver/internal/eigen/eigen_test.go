package eigen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A way is a team, and whether it goes by a band, whatever the order.
type way struct {
	team   parallel.Team
	banded bool
}

var bothWays = map[string]way{"one stage": {}, "two stages": {banded: true}}

// decompose works on a copy of a's upper triangle, with NaNs below and beside it.
func decompose(tb testing.TB, by way, a dense.Matrix) (values []float64, q dense.Matrix) {
	tb.Helper()
	n := a.Rows
	frame := dense.Over(n, n+1, slices.Repeat([]float64{math.NaN()}, n*(n+1)))
	for i := range n {
		copy(frame.Row(i)[i:], a.Row(i)[i:])
	}
	d, err := newJob(by.team, n, by.banded && n > 0, nil).decompose(tb.Context(), frame.Slice(0, n, 0, n))
	must(tb, err)
	q, err = d.Vectors(tb.Context(), n)
	must(tb, err)
	for i := range n {
		if !math.IsNaN(frame.At(i, n)) {
			tb.Fatalf("the entry beyond row %d was overwritten", i)
		}
	}
	return d.Values, q
}

// worstRow returns the largest Euclidean norm of m's rows, or NaN.
func worstRow(m dense.Matrix) (worst float64) {
	for i := range m.Rows {
		worst = max(worst, math.Sqrt(simd.Dot(m.Row(i), m.Row(i))))
	}
	return worst
}

// defects returns the largest ‖A·q − λ·q‖ and the largest ‖Qᵀq − e‖ over the
// eigenvectors q.
func defects(a dense.Matrix, values []float64, q dense.Matrix) (residual, skew float64) {
	var w dense.Workspace
	r, g := dense.New(a.Rows, a.Rows), dense.New(a.Rows, a.Rows)
	w.Mul(r, 1, q.T(), a.View(), 0)
	w.Mul(g, 1, q.T(), q.View(), 0)
	for j, value := range values {
		g.Set(j, j, g.At(j, j)-1)
		for i := range r.Row(j) {
			r.Row(j)[i] -= value * q.At(i, j)
		}
	}
	return worstRow(r), worstRow(g)
}

// bound is the relative error allowed at order n.
func bound(n int) float64 { return float64(n+16) * epsilon }

func checkDecomposition(t *testing.T, by way, s specimen) {
	t.Helper()
	n := s.a.Rows
	values, q := decompose(t, by, s.a)
	norm := floats.Norm(values, math.Inf(1))
	residual, skew := defects(s.a, values, q)
	if !(residual <= bound(n)*norm && skew <= bound(n)) {
		t.Errorf("residual %.3g ε‖A‖, loss of orthogonality %.3g ε", residual/norm/epsilon, skew/epsilon)
	}
	if !slices.Equal(values, descending(values)) {
		t.Error("the eigenvalues do not descend")
	}
	if s.values != nil {
		checkClose(t, values, descending(s.values), bound(n)*norm)
	}
}

func checkClose(t *testing.T, got, want []float64, tolerance float64) {
	t.Helper()
	for i, v := range want {
		if !(math.Abs(got[i]-v) <= tolerance) {
			t.Fatalf("entry %d is %v, want %v", i, got[i], v)
		}
	}
}

func TestResidualAndOrthogonality(t *testing.T) {
	for name, by := range bothWays {
		t.Run(name, func(t *testing.T) {
			sizes, blocks := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, []int{panelSteps, blockReflectors, batchCols, mergeRows, minShared, batchRows}
			if by.banded {
				blocks = []int{bandwidth, bandwidth + stripRows, 2 * bandwidth, 3 * bandwidth}
			}
			for _, block := range blocks {
				sizes = append(sizes, block-1, block, block+1, block+2)
			}
			slices.Sort(sizes)
			for name, build := range specimens() {
				for _, n := range slices.Compact(slices.Clone(sizes)) {
					t.Run(fmt.Sprint(name, "/", n), func(t *testing.T) { checkDecomposition(t, by, build(n)) })
				}
			}
		})
	}
}

// These sizes add a level of shared merges, poles that are far, more parts in the reduction, more
// than one block of columns in its update, more than one flight of sweeps and waves of them.
func TestLargeMatrices(t *testing.T) {
	for name, by := range bothWays {
		t.Run(name, func(t *testing.T) {
			for name, n := range map[string]int{"uniform": 2 * soloOrder, "glued Wilkinson": 2*soloOrder + 1, "graded": 599, "laplacian": 600, "wide gram": 750} {
				t.Run(name, func(t *testing.T) { checkDecomposition(t, by, specimens()[name](n)) })
			}
		})
	}
}

// Entries of wildly different sizes put poles and weights at every distance, which
// tries the deflation and the root finder harder than a planted spectrum does.
func TestRandomTridiagonals(t *testing.T) {
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 5))
		decades, centre := 20*rng.Float64(), float64(rng.IntN(2))
		wild := func() float64 { return rng.NormFloat64() * math.Pow(10, -decades*rng.Float64()) }
		build := banded(func(int) (float64, float64) { return centre + wild(), wild() })
		if checkDecomposition(t, way{}, build(2+rng.IntN(40))); t.Failed() {
			t.Fatal("seed", seed)
		}
	}
}

func TestValuesMatchGonum(t *testing.T) {
	const n = 70
	for name, build := range specimens() {
		t.Run(name, func(t *testing.T) {
			a := build(n).a
			var oracle mat.EigenSym
			if !oracle.Factorize(mat.NewSymDense(n, a.Data), false) {
				t.Fatal("gonum did not converge")
			}
			want := descending(oracle.Values(nil))
			got, _ := decompose(t, way{}, a)
			checkClose(t, got, want, bound(n)*floats.Norm(want, math.Inf(1)))
		})
	}
}

func TestScaleChangesOnlyTheValues(t *testing.T) {
	a := gaussianGram(40, 8, 4)
	values, q := decompose(t, way{}, a)
	for _, factor := range []float64{0x1p1015, 0x1p500, 0x1p-500, 0x1p-1010} {
		scaled, want := a.Clone(), slices.Clone(values)
		simd.Scale(factor, scaled.Data)
		simd.Scale(factor, want)
		got, scaledQ := decompose(t, way{}, scaled)
		if !slices.Equal(got, want) || !slices.Equal(scaledQ.Clone().Data, q.Clone().Data) {
			t.Errorf("a factor of %g changes the decomposition", factor)
		}
	}
}

func TestSubnormalMatrix(t *testing.T) {
	const unit = math.SmallestNonzeroFloat64
	got, _ := decompose(t, way{}, dense.Over(2, 2, []float64{2 * unit, unit, unit, 2 * unit}))
	checkClose(t, got, []float64{3 * unit, unit}, 0)
}

func TestNumbersThatAreNotFinite(t *testing.T) {
	for _, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64} {
		a := dense.Over(2, 2, []float64{math.MaxFloat64, v, 0, 1})
		if _, err := Symmetric(t.Context(), 0, a, nil); !errors.Is(err, ErrNotFinite) {
			t.Errorf("entry %v: got error %v", v, err)
		}
	}
}

func TestLeadingVectors(t *testing.T) {
	const n = 101
	a := gaussianGram(n, 8, 4)
	_, q := decompose(t, way{}, a)
	for _, k := range []int{0, 1, batchCols + 3} {
		d, err := Symmetric(t.Context(), 0, a.Clone(), nil)
		must(t, err)
		leading, err := d.Vectors(t.Context(), k)
		must(t, err)
		for i := range n {
			checkClose(t, leading.Row(i), q.Row(i)[:k], bound(n))
		}
	}
}

func TestCoordinatesAndBlendsMatchTheVectors(t *testing.T) {
	for name, by := range bothWays {
		t.Run(name, func(t *testing.T) {
			const n = 160
			a := gaussianGram(n, 8, 4)
			_, q := decompose(t, by, a)
			d, err := newJob(0, n, by.banded, nil).decompose(t.Context(), a.Clone())
			must(t, err)

			want := make([]float64, n)
			simd.Combine(want, q.Data, q.Stride, a.Row(0))
			checkClose(t, d.Coordinates(a.Row(0)), want, bound(n)*d.Values[0])
			blends, err := d.Blends(t.Context(), []Blend{{3, []float64{1}}, {n - 2, []float64{0.6, -0.8}}})
			must(t, err)
			after, err := d.Vectors(t.Context(), n)
			must(t, err)
			for i := range n {
				checkClose(t, blends.Row(i), []float64{q.At(i, 3), 0.6*q.At(i, n-2) - 0.8*q.At(i, n-1)}, bound(n))
				checkClose(t, after.Row(i), q.Row(i), 0)
			}
		})
	}
}

func TestBitsDoNotDependOnTheTeam(t *testing.T) {
	a := gaussianGram(750, 8, 4)
	for name, by := range bothWays {
		t.Run(name, func(t *testing.T) {
			wantValues, wantQ := decompose(t, way{1, by.banded}, a)
			for _, by.team = range []parallel.Team{2, 2 * maxWorkers} {
				values, q := decompose(t, by, a)
				if !slices.Equal(values, wantValues) || !slices.Equal(q.Clone().Data, wantQ.Clone().Data) {
					t.Errorf("%d workers give other bits than one", by.team)
				}
			}
		})
	}
}

// run decomposes a copy of a, vectors and all.
func run(ctx context.Context, by way, a dense.Matrix, progress func(float64)) error {
	d, err := newJob(by.team, a.Rows, by.banded, progress).decompose(ctx, a.Clone())
	if err == nil {
		_, err = d.Vectors(ctx, a.Rows)
	}
	return err
}

func TestProgressClimbsToOne(t *testing.T) {
	for name, by := range bothWays {
		t.Run(name, func(t *testing.T) {
			var seen []float64
			must(t, run(t.Context(), way{2, by.banded}, gaussianGram(200, 8, 4), func(done float64) { seen = append(seen, done) }))
			if len(seen) < 5 || !slices.IsSorted(seen) || seen[0] != 0 || seen[len(seen)-1] != 1 {
				t.Errorf("progress was %v", seen)
			}
		})
	}
}

func TestCancellationStopsEveryStage(t *testing.T) {
	for name, by := range bothWays {
		t.Run(name, func(t *testing.T) {
			a := gaussianGram(200, 8, 4)
			for _, at := range []float64{0, 0.3, 0.4, 0.5, 0.6, 0.7} {
				ctx, cancel := context.WithCancel(t.Context())
				err := run(ctx, way{1, by.banded}, a, func(done float64) {
					if ctx.Err() != nil {
						t.Errorf("cancelled at %v, but went on to %v", at, done)
					}
					if done >= at {
						cancel()
					}
				})
				if cancel(); !errors.Is(err, context.Canceled) {
					t.Errorf("cancelled at %v: got error %v", at, err)
				}
			}
		})
	}
}

func TestBytesBoundsAllAllocation(t *testing.T) {
	for name, by := range bothWays {
		t.Run(name, func(t *testing.T) {
			for _, n := range []int{1, 50, 500} {
				a := gaussianGram(n, 8, 4)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				must(t, run(t.Context(), by, a, nil))
				runtime.ReadMemStats(&after)
				if used := int64(after.TotalAlloc-before.TotalAlloc) - int64(8*n*n); used > bytes(n, by.banded) {
					t.Errorf("order %d took %d bytes, over the bound of %d", n, used, bytes(n, by.banded))
				}
			}
		})
	}
}
