package solver

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/solver/internal/kernel"
	"regpath/solver/internal/quadrature"
)

// heavyTailed returns a dense core of rows and many that stand alone.
func heavyTailed(rows int) Problem {
	p := cloud(rows, 1, 0.5)
	p.X.Apply(func(_, _ int, u float64) float64 { return 0.2 * math.Tan(0.9*u) }, p.X)
	return p
}

// These span several panels, rounds of pivots, tiles and strips.
func TestRoutesAgree(t *testing.T) {
	for name, p := range map[string]Problem{"surface": cloud(490, 2, 0.9), "curve": cloud(481, 1, 0.1), "outliers": heavyTailed(400)} {
		t.Run(name, func(t *testing.T) {
			got, want := routes[0].decompose(t, p), routes[1].decompose(t, p)
			k := min(got.Rank(), want.Rank())
			allNear(t, "Eigenvalues", got.Eigenvalues()[:k], want.Eigenvalues()[:k], 1e-13)
			gammas := []float64{1e-2, 1e-6, 1e-10}
			wantSteps := must(want.Path(t.Context(), gammas))
			for g, step := range must(got.Path(t.Context(), gammas)) {
				tol := tolerance(step.Gamma)
				near(t, "LOOMSE", step.LOOMSE, wantSteps[g].LOOMSE, tol)
				near(t, "GCV", step.GCV, wantSteps[g].GCV, tol)
				a, b := must(must(got.Fit(step.Gamma)).Rows(t.Context())), must(must(want.Fit(step.Gamma)).Rows(t.Context()))
				allNear(t, "Fitted", a.Fitted, b.Fitted, tol)
				allNear(t, "Leverage", a.Leverage, b.Leverage, tol)
			}
		})
	}
}

func TestRouteFollowsTheRank(t *testing.T) {
	for _, c := range []struct {
		p     Problem
		dense bool
		most  int // pivots
	}{
		{cloud(2000, 1, 0.3), false, 55},
		{cloud(2000, 1, 0.05), false, 280},
		{cloud(2000, 2, 1.5), false, 200},
		{cloud(2000, 8, 4), true, 150},
		{cloud(1000, 8, 0.01), true, 300},
	} {
		j := job{x: matrixOf(c.p.X), kernel: c.p.Kernel.inner(), intercept: true}
		f := must(factorize(t.Context(), j, must(makePlan(c.p, Options{})), wholeStage(nil)))
		if f.exact() == c.dense || f.rank > c.most {
			t.Errorf("%v on %d inputs: exact %t after %d pivots, want %t within %d", c.p.Kernel, j.x.Cols, f.exact(), f.rank, !c.dense, c.most)
		}
	}
}

func TestPlanFollowsTheLimits(t *testing.T) {
	for _, c := range []struct {
		rows    int
		options Options
		rank    int
		dense   bool
	}{
		{5000, Options{}, 2500, true},
		{5001, Options{}, 2000, false},
		{5001, Options{MaxRank: 3000}, 3000, false},
		{5001, Options{MaxRank: 9000}, 2500, true},
		{100, Options{MaxRank: 98}, 98, false},
		{100, Options{MaxRank: 1}, 1, false},
	} {
		if got := must(makePlan(cloud(c.rows, 1, 1), c.options)); got.rank != c.rank || got.dense != c.dense {
			t.Errorf("%d rows, %+v: plan = %+v, want rank %d, dense %t", c.rows, c.options, got, c.rank, c.dense)
		}
	}
}

func TestCappedFitStaysWithinItsBound(t *testing.T) {
	p := cloud(200, 8, 8)
	spread := stat.PopStdDev(p.Y, nil) * math.Sqrt(200)
	for _, gamma := range []float64{1, 1e-2, 1e-4} {
		_, want := solveDirectly(p, 200*gamma).results()
		previous := 1.0
		for _, rank := range []int{1, 20, 150} {
			s := must(Decompose(t.Context(), p, Options{MaxRank: rank}))
			f := must(s.Fit(gamma))
			off := floats.Distance(must(f.Rows(t.Context())).Fitted, want.Fitted, 2) / spread
			if s.Exact() || s.Rank() != rank || off > f.ErrorBound || f.ErrorBound >= previous {
				t.Errorf("cap %d, gamma %g: exact %t, rank %d, off by %g, bound %g after %g", rank, gamma, s.Exact(), s.Rank(), off, f.ErrorBound, previous)
			}
			previous = f.ErrorBound
		}
	}
}

func TestMemoryBoundsAllocation(t *testing.T) {
	for _, c := range []struct {
		p      Problem
		memory int64
		exact  bool
	}{
		{cloud(500, 8, 4), 24 << 20, true},
		{cloud(500, 8, 4), 12 << 20, false},
		{cloud(20000, 2, 8), 16 << 20, true},
		{cloud(20000, 1, 0.3), 10 << 20, true},
		{cloud(100_000, 1, 0.1), 28 << 20, true},
		{weighted(cloud(400_000, 1, 0.3)), 48 << 20, false},
		{cloud(20000, 3, 0.3), 16 << 20, false},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s := must(Decompose(t.Context(), c.p, Options{Memory: c.memory, Workers: 16}))
		runtime.ReadMemStats(&after)
		used, least := int64(after.TotalAlloc-before.TotalAlloc), int64(8*s.Rows()*s.Rank())
		if _, ok := s.q.(*condensed); ok {
			least = int64(8 * s.Rows() * quadrature.Order)
		}
		if used > c.memory || s.Bytes() > used || s.Bytes() < least || s.Exact() != c.exact {
			t.Errorf("%d rows in %d bytes: allocated %d, holds %d, exact %t", s.Rows(), c.memory, used, s.Bytes(), s.Exact())
		}
	}
}

func TestTooLittleMemoryIsRefused(t *testing.T) {
	p := cloud(5000, 1, 0.3)
	_, err := Decompose(t.Context(), p, Options{Memory: 1000})
	refusal, ok := errors.AsType[*MemoryError](err)
	if !ok || refusal.Allowed != 1000 || !strings.Contains(err.Error(), "memory") {
		t.Fatalf("error = %v, want a MemoryError", err)
	}
	if _, err := Decompose(t.Context(), p, Options{Memory: refusal.Needed}); err != nil {
		t.Errorf("with the memory that it asked for: %v", err)
	}
	if _, err := Decompose(t.Context(), p, Options{Memory: refusal.Needed - 1}); err == nil {
		t.Error("it needs less memory than it asked for")
	}
}

// outcome is everything that can be read from a spectrum.
type outcome struct {
	values   []float64
	choice   Choice
	rows     Rows
	mean, sd []float64
}

func explore(ctx context.Context, p Problem, o Options) (out outcome, err error) {
	s, err := Decompose(ctx, p, o)
	if err != nil {
		return out, err
	}
	scan, err := s.Scan(ctx)
	if err != nil {
		return out, err
	}
	if out.choice, err = scan.Choose(ctx, LOO); err != nil {
		return out, err
	}
	f := must(s.Fit(out.choice.Gamma))
	if out.rows, err = f.Rows(ctx); err != nil {
		return out, err
	}
	probe, err := s.Probe(ctx, cloud(250, s.inputs, 1).X)
	if err != nil {
		return out, err
	}
	out.values = s.Eigenvalues()
	out.mean, out.sd = probe.Predict(f)
	return out, nil
}

func TestResultDoesNotDependOnTheWorkers(t *testing.T) {
	for _, w := range []workload{{5003, 1, 0.3, 0}, {5003, 1, 1, 0}, {301, 8, 4, 0}, {1001, 8, 4, 300}} {
		p := cloud(w.rows, w.inputs, w.width)
		want := must(explore(t.Context(), p, Options{MaxRank: w.maxRank, Workers: 1}))
		for _, workers := range []int{2, 7} {
			if !reflect.DeepEqual(must(explore(t.Context(), p, Options{MaxRank: w.maxRank, Workers: workers})), want) {
				t.Errorf("%v: %d workers differ from one", w, workers)
			}
		}
	}
}

func TestInputsAreNeitherChangedNorKept(t *testing.T) {
	for _, r := range routes {
		p, original := cloud(60, 2, 1), cloud(60, 2, 1)
		wide := mat.NewDense(60, 5, nil)
		p.X = wide.Slice(0, 60, 1, 3).(*mat.Dense)
		p.X.Copy(original.X)
		s := r.decompose(t, p)
		if !mat.Equal(p.X, original.X) || !slices.Equal(p.Y, original.Y) {
			t.Errorf("%s: the problem changed", r.name)
		}
		wide.Zero()
		clear(p.Y)
		got, _ := must(s.Probe(t.Context(), original.X)).Predict(must(s.Fit(1e-3)))
		_, want := solveDirectly(original, 60e-3).results()
		allNear(t, r.name, got, want.Fitted, 1e-11)
	}
}

// fuse is a context that is cancelled once it has been looked at often enough.
type fuse struct {
	context.Context
	cancel context.CancelFunc
	looks  atomic.Int64
	length int64
}

func newFuse(ctx context.Context, length int64) *fuse {
	f := &fuse{length: length}
	f.Context, f.cancel = context.WithCancel(ctx)
	return f
}

func (f *fuse) Err() error {
	if f.looks.Add(1) == f.length {
		f.cancel()
	}
	return f.Context.Err()
}

func TestCancellingAtAnyPointStopsTheWork(t *testing.T) {
	for _, p := range []Problem{cloud(500, 1, 1), cloud(40, 8, 4)} {
		whole := newFuse(t.Context(), 0)
		must(explore(whole, p, Options{Workers: 1}))
		for length := int64(1); length <= whole.looks.Load(); length += 1 + length/100 {
			f := newFuse(t.Context(), length)
			if _, err := explore(f, p, Options{Workers: 1}); !errors.Is(err, context.Canceled) || f.looks.Load() > length+10 {
				t.Fatalf("cancelled at look %d: error %v at look %d", length, err, f.looks.Load())
			}
		}
	}
}

func TestProgressRisesToOne(t *testing.T) {
	for n, w := range slices.Repeat([]workload{{20000, 1, 0.3, 0}, {300, 8, 4, 0}, {3000, 8, 4, 100}}, 2) {
		seen, workers := []float64{0}, 1+n/3*2
		must(Decompose(t.Context(), cloud(w.rows, w.inputs, w.width), Options{MaxRank: w.maxRank, Workers: workers, Progress: func(done float64) { seen = append(seen, done) }}))
		for i := 1; i < len(seen); i++ {
			// With several workers, the size of a step depends on when the one that reports gets to run.
			if step := seen[i] - seen[i-1]; !(step > 0) || workers == 1 && step >= 0.4 {
				t.Errorf("%v: progress went from %g to %g", w, seen[i-1], seen[i])
			}
		}
		if last := seen[len(seen)-1]; last != 1 {
			t.Errorf("%v: progress ended at %g", w, last)
		}
	}
}

// indefinite is a Gaussian with the sign changed off the diagonal.
type indefinite struct{ kernel.Kernel }

func (k indefinite) Evaluate(dst, at []float64, x kernel.Points) {
	k.Kernel.Evaluate(dst, at, x)
	for i, v := range dst {
		if v < 1 {
			dst[i] = -v
		}
	}
}

func TestIndefiniteKernelIsRefused(t *testing.T) {
	p := cloud(40, 1, 1)
	p.Kernel = sealed{indefinite{kernel.Gaussian(1)}}
	for _, r := range routes {
		if _, err := r.plan(p).run(t.Context(), p, wholeStage(nil)); !errors.Is(err, errIndefinite) {
			t.Errorf("%s: error = %v", r.name, err)
		}
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("error = %v, want one with %q", err, words)
	}
}

func TestBadProblemsAreNamed(t *testing.T) {
	for words, spoil := range map[string]func(*Problem, *Options){
		"no kernel":                             func(p *Problem, _ *Options) { p.Kernel = nil },
		"above 0, not 0":                        func(p *Problem, _ *Options) { p.Kernel = Gaussian(0) },
		"above 0, not NaN":                      func(p *Problem, _ *Options) { p.Kernel = Gaussian(math.NaN()) },
		"width must be a finite number":         func(p *Problem, _ *Options) { p.Kernel = Gaussian(math.Inf(1)) },
		"too few rows":                          func(p *Problem, _ *Options) { *p = cloud(1, 1, 1) },
		"there are 0":                           func(p *Problem, _ *Options) { p.X, p.Y = nil, nil },
		"600 rows but the response has 9":       func(p *Problem, _ *Options) { p.Y = p.Y[:9] },
		"row 301, column 2 of the inputs is":    func(p *Problem, _ *Options) { p.X.Set(300, 1, math.NaN()); p.X.Set(599, 0, math.NaN()) },
		"row 5, column 1 of the response is -I": func(p *Problem, _ *Options) { p.Y[4] = math.Inf(-1) },
		"rank limit":                            func(_ *Problem, o *Options) { o.MaxRank = -1 },
		"memory limit":                          func(_ *Problem, o *Options) { o.Memory = -1 },
		"workers":                               func(_ *Problem, o *Options) { o.Workers = -1 },
	} {
		p, o := cloud(600, 2, 1), Options{}
		spoil(&p, &o)
		_, err := Decompose(t.Context(), p, o)
		wantError(t, err, words)
	}
}

func TestBadGammaIsNamed(t *testing.T) {
	s := must(Decompose(t.Context(), cloud(10, 1, 1), Options{}))
	for _, gamma := range []float64{-1, math.NaN(), math.Inf(1)} {
		_, err := s.Fit(gamma)
		wantError(t, err, "gamma")
		_, err = s.Path(t.Context(), []float64{1, gamma})
		wantError(t, err, "gamma")
	}
}

func TestExtremeInputsAndWidths(t *testing.T) {
	for _, c := range []struct{ scale, width float64 }{{1e-300, 1e-300}, {1e300, 1e300}, {1e308, 1}, {1, 5e-324}} {
		p, want := cloud(30, 2, c.width), cloud(30, 2, max(c.width/c.scale, 1e-9))
		p.X.Scale(c.scale, p.X)
		got := must(must(Decompose(t.Context(), p, Options{})).Fit(1e-3))
		near(t, "GCV", got.GCV, must(must(Decompose(t.Context(), want, Options{})).Fit(1e-3)).GCV, 1e-11)
	}
}
