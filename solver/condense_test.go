package solver

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/kernel"
)

// drawn returns a problem with just enough rows to be condensed.
func drawn(draw func(r *rand.Rand, row int) float64) Problem {
	p, random := cloud(UncappedRows+1000, 1, 0.3), rand.New(rand.NewPCG(1, 5))
	for i := range p.Y {
		x := draw(random, i)
		p.X.Set(i, 0, x)
		p.Y[i] = math.Sin(4*x) + 0.1*random.NormFloat64()
	}
	return p
}

func evenly(r *rand.Rand, _ int) float64 { return 3 * r.Float64() }

// bothWays returns the basis by way of nodes, and from the rows themselves.
func bothWays(t *testing.T, p Problem, o Options) (got, want *Basis) {
	t.Helper()
	got = must(NewBasis(t.Context(), p, o))
	if _, ok := got.modes.q.(*condensed); !ok {
		t.Fatal("the rows were not condensed")
	}
	return got, must(plan{rank: defaultCap}.run(t.Context(), p, wholeStage(nil)))
}

func TestCondensedRowsGiveWhatTheRowsDo(t *testing.T) {
	for name, draw := range map[string]func(*rand.Rand, int) float64{
		"even":         evenly,
		"heavy-tailed": func(r *rand.Rand, _ int) float64 { return 0.1 * r.NormFloat64() / math.Sqrt(r.ExpFloat64()) },
		"tied":         func(r *rand.Rand, _ int) float64 { return 0.07 * float64(r.IntN(40)) },
		"crowding": func(r *rand.Rand, _ int) float64 {
			return 0.11*float64(r.IntN(30)) + 0.02*math.Pow(10, -16*r.Float64())
		},
		"lone rows by clumps": func(r *rand.Rand, i int) float64 {
			if i < 60 {
				return 0.3*float64(i) + 0.02
			}
			return 0.6*float64(r.IntN(30)) + 1e-4*r.NormFloat64()
		},
	} {
		plain := drawn(draw)
		bare := weighted(plain)
		bare.NoIntercept = true
		for n, p := range []Problem{plain, weighted(plain), bare} {
			t.Run(fmt.Sprint(name, n), func(t *testing.T) {
				a, b := bothWays(t, p, Options{})
				sameSpectra(t, p, must(a.Project(t.Context(), p.Y)), must(b.Project(t.Context(), p.Y)))
			})
		}
	}
}

func sameSpectra(t *testing.T, p Problem, got, want *Spectrum) {
	t.Helper()
	ctx, k := t.Context(), min(got.Rank(), want.Rank())
	if !got.Exact() {
		t.Error("it is not exact")
	}
	allNear(t, "Eigenvalues", got.Eigenvalues()[:k], want.Eigenvalues()[:k], 1e-13)
	rows := []int{0, 77, got.Rows() - 1}
	allNear(t, "Component", got.Component(2, rows), want.Component(2, rows), 1e-9)
	gammas, points := []float64{1e-2, 1e-7}, cloud(40, 1, 1).X
	points.Apply(func(i, _ int, _ float64) float64 { return p.X.At(100+i, 0) + 0.01 }, points)
	wantSteps := must(want.Path(ctx, gammas))
	for g, step := range must(got.Path(ctx, gammas)) {
		tol, f, reference := tolerance(step.Gamma), must(got.Fit(step.Gamma)), must(want.Fit(step.Gamma))
		near(t, "LOOMSE", step.LOOMSE, wantSteps[g].LOOMSE, tol)
		near(t, "GCV", step.GCV, wantSteps[g].GCV, tol)
		a, b := must(f.Rows(ctx)), must(reference.Rows(ctx))
		allNear(t, "Fitted", a.Fitted, b.Fitted, tol)
		allNear(t, "Leverage", a.Leverage, b.Leverage, tol)
		allNear(t, "LOOResidual", f.RowsAt([]int{0, 1, 2}).LOOResidual, b.LOOResidual[:3], 100*tol)
		wantMean, wantSD := must(want.Probe(ctx, points)).Predict(reference)
		mean, sd := must(got.Probe(ctx, points)).Predict(f)
		allNear(t, "mean", mean, wantMean, tol)
		allNear(t, "sd", sd, wantSD, 100*tol)
		mean, sd, err := must(f.Predictor(ctx)).Predict(ctx, points)
		if err != nil {
			t.Fatal(err)
		}
		allNear(t, "saved mean", mean, wantMean, tol)
		allNear(t, "saved sd", sd, wantSD, 100*tol)
	}
}

func TestCondensedRowsServeOtherLossesAndClasses(t *testing.T) {
	ctx, p := t.Context(), statedLosses["logistic"].on(weighted(drawn(evenly)))
	labels := make([]int, len(p.Y))
	indicators := [2][]float64{make([]float64, len(p.Y)), make([]float64, len(p.Y))}
	for i, y := range p.Y {
		labels[i] = int(y) / 4
		indicators[labels[i]][i] = 1
	}
	work := func(b *Basis) (*Assessment, Tally) {
		classes := []*Spectrum{must(b.Project(ctx, indicators[0])), must(b.Project(ctx, indicators[1]))}
		return must(must(must(b.Newton(ctx, p.Y, Logistic())).Solve(ctx, 1e-4, nil)).Assess(ctx)), must(Classify(ctx, classes, labels, []float64{1e-4}))[0]
	}
	a, b := bothWays(t, p, Options{})
	got, gotTally := work(a)
	want, wantTally := work(b)
	allNear(t, "LeftOut", got.LeftOut, want.LeftOut, 1e-8)
	allNear(t, "Leverage", got.Leverage, want.Leverage, 1e-8)
	near(t, "LOOMSE", gotTally.LOOMSE, wantTally.LOOMSE, 1e-10)
	near(t, "LOOErrorRate", gotTally.LOOErrorRate, wantTally.LOOErrorRate, 1e-10)
}

// A cap just under the rank is not foreseen.
func TestCondensedRowsOwnUpToACap(t *testing.T) {
	ctx, p := t.Context(), cloud(12_000, 1, 0.8)
	a, b := bothWays(t, p, Options{MaxRank: 15})
	capped, exact := must(must(a.Project(ctx, p.Y)).Fit(1e-5)), must(must(b.Project(ctx, p.Y)).Fit(1e-5))
	centred := slices.Clone(p.Y)
	floats.AddConst(-floats.Sum(p.Y)/float64(len(p.Y)), centred)
	off := floats.Distance(must(capped.Rows(ctx)).Fitted, must(exact.Rows(ctx)).Fitted, 2) / floats.Norm(centred, 2)
	if gap := must(capped.Gap(ctx, p.X)); a.modes.exact || !(off <= gap.Bound) || !(off/2 < gap.Estimate && gap.Estimate <= gap.Bound) {
		t.Errorf("exact %t, off by %g, %+v", a.modes.exact, off, gap)
	}
}

func TestOnlySmoothKernelsOnManyRowsAreCondensed(t *testing.T) {
	bell := kernel.Gaussian(0.3)
	for name, c := range map[string]struct {
		change    func(*Problem)
		condensed bool
	}{
		"a sum": {func(p *Problem) {
			p.Kernel = sealed{kernel.Sum(kernel.Gaussian(3), kernel.Product(kernel.Constant(2), bell, bell))}
		}, true},
		"swamped":          {func(p *Problem) { p.Kernel = sealed{kernel.Sum(kernel.Constant(1e30), bell)} }, true},
		"with a line":      {func(p *Problem) { p.Kernel = sealed{kernel.Sum(kernel.Linear(), bell)} }, false},
		"wide":             {func(p *Problem) { p.Kernel = Gaussian(3) }, false},
		"narrow":           {func(p *Problem) { p.Kernel = Gaussian(0.1) }, false},
		"a large offset":   {func(p *Problem) { floats.AddConst(1e9, p.X.RawMatrix().Data) }, false},
		"a weightless row": {func(p *Problem) { *p = weighted(*p); p.Weights[7] = 1e-9 }, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := drawn(evenly)
			c.change(&p)
			got := must(Decompose(t.Context(), p, Options{}))
			if _, ok := got.q.(*condensed); ok != c.condensed {
				t.Fatalf("condensed: %t", ok)
			}
			gammas := []float64{1e-6}
			near(t, "LOOMSE", must(got.Path(t.Context(), gammas))[0].LOOMSE, must(routes[0].decompose(t, p).Path(t.Context(), gammas))[0].LOOMSE, tolerance(gammas[0]))
		})
	}
}

func TestCondensedRowsAreExactWhereTheRowsWouldNotFit(t *testing.T) {
	p := cloud(40_000, 1, 0.08)
	s := must(Decompose(t.Context(), p, Options{Memory: 32 << 20}))
	if whole := int64(8 * s.Rows() * s.Rank()); !s.Exact() || s.Bytes() > whole/4 {
		t.Errorf("exact %t in %d bytes, against %d for every row", s.Exact(), s.Bytes(), whole)
	}
}

func TestCancellingStopsTheCondensing(t *testing.T) {
	p, whole := drawn(evenly), newFuse(t.Context(), 0)
	must(explore(whole, p, Options{Workers: 1}))
	for length := int64(1); length <= whole.looks.Load(); length += 1 + length/4 {
		if _, err := explore(newFuse(t.Context(), length), p, Options{Workers: 1}); !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled at look %d: error %v", length, err)
		}
	}
}
