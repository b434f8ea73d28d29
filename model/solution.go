package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"time"

	"regpath/solver"
)

// Progress says what slow work is being done and how far it is, from 0 to 1.
type Progress struct {
	Task string
	Done float64
}

// A Reporter is told of progress, from any goroutine. It may be nil.
type Reporter func(Progress)

// on returns a function that reports how far one task is.
func (r Reporter) on(task string) func(done float64) {
	return func(done float64) {
		if r != nil {
			r(Progress{task, done})
		}
	}
}

// The tasks that take long enough to be named.
const (
	reading     = "reading"
	searching   = "choosing the width"
	decomposing = "decomposing"
	scoring     = "scoring the path"
)

// A spec is what a spectrum depends on besides the data. γ is not in it.
type spec struct {
	kernel      solver.Formula
	width       float64
	noIntercept bool
	rank        int
	memory      Bytes
}

func (s Settings) spec(width float64) spec {
	return spec{s.Kernel, 0, s.NoIntercept, s.Rank, s.Memory}.at(width)
}

// pinSpec returns the spec of the pinned fit.
func (s Settings) pinSpec() spec {
	if s.Pin.OwnKernel {
		s.Kernel = s.Pin.Kernel
	}
	return s.spec(s.Pin.Width)
}

func (s spec) at(width float64) spec {
	if s.kernel.HasWidth() {
		s.width = width
	}
	return s
}

func (s spec) capped(rank int) spec {
	if s.rank == 0 || s.rank > rank {
		s.rank = rank
	}
	return s
}

// A Solution is the spectrum of some data at one width. It serves every γ.
type Solution struct {
	// Data is what was decomposed. For a preview it is a sample.
	Data *Data
	// Width is NaN if the kernel has none.
	Width    float64
	Spectrum *solver.Spectrum
	// Took is how long the decomposition took.
	Took time.Duration
	// Filter is the one that the spectrum is read through.
	Filter solver.Filter

	spec    spec
	derived *derived
}

// derived holds what is worked out from a spectrum on demand and kept with it.
type derived struct {
	scan  memo[solver.Filter, *solver.Scan]
	pick  memo[tuning, Pick]
	probe memo[[sha256.Size]byte, *solver.Probe]
}

func newDerived() *derived {
	d := new(derived)
	d.scan.keep, d.pick.keep, d.probe.keep = 8, 32, 1
	return d
}

// Solve decomposes the data at the width that s gives, or else at the one that it finds best.
func Solve(ctx context.Context, w World, d *Data, s Settings, report Reporter) (*Solution, error) {
	if _, known := s.widthFor(d); !known && w.Cache == nil {
		w.Cache = NewCache(256 << 20) // the search has often solved at the width that it ends on
	}
	width, err := w.width(ctx, d, s, report)
	if err != nil {
		return nil, err
	}
	solution, err := w.solve(ctx, d, s.spec(width), report.on(decomposing))
	if err != nil {
		return nil, err
	}
	return solution.filtered(s.filter()), nil
}

// width returns the width, by a search if need be.
func (w World) width(ctx context.Context, d *Data, s Settings, report Reporter) (float64, error) {
	if width, known := s.widthFor(d); known {
		return width, nil
	}
	search := s.widthSearch(d)
	leads, err := search.leads(ctx, w)
	if err != nil {
		return 0, err
	}
	return search.refine(ctx, w, leads, report.on(searching))
}

// filtered returns the same decomposition, read through another filter.
func (s Solution) filtered(filter solver.Filter) *Solution {
	s.Spectrum, s.Filter = s.Spectrum.Filtered(filter), filter
	return &s
}

// widthFor returns the width, unless it takes a search to find.
func (s Settings) widthFor(d *Data) (width float64, known bool) {
	switch {
	case !s.Kernel.HasWidth():
		return 0, true
	case s.Width.mode == unset && d.asGiven && s.Kernel == (solver.Formula{}) && d.Source.openingWidth > 0:
		return d.Source.openingWidth, true
	default:
		return s.Width.Value()
	}
}

// solve is the one place where a decomposition starts.
func (w World) solve(ctx context.Context, d *Data, s spec, progress func(float64)) (*Solution, error) {
	release, err := w.Cache.reserve(ctx, d, s)
	if err != nil {
		return nil, err
	}
	defer release()
	if found, ok := w.Cache.get(d, s); ok {
		return found, nil
	}
	options, done, err := w.admit(ctx, d.Rows(), w.affordable(s), progress)
	if err != nil {
		return nil, err
	}
	defer done()

	problem, err := s.problemOf(d)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	spectrum, err := solver.Decompose(ctx, problem, options)
	if err != nil {
		return nil, w.withRemedy(err)
	}
	solution := &Solution{Data: d, Width: cmp.Or(s.width, math.NaN()), Spectrum: spectrum, Took: time.Since(start), spec: s, derived: newDerived()}
	charge(w.Budget, spectrum, spectrum.Bytes())
	w.Cache.put(solution)
	return solution, nil
}

// affordable returns a spec with its memory cut to what the world has.
func (w World) affordable(s spec) spec {
	const usual = 2 << 30
	if w.MaxMemory > 0 {
		s.memory = min(cmp.Or(s.memory, usual), Bytes(w.MaxMemory))
	}
	return s
}

func (s spec) problemOf(d *Data) (solver.Problem, error) {
	kernel, err := s.kernelFor(d)
	return solver.Problem{X: d.design.x, Y: d.Response.Values, Kernel: kernel, NoIntercept: s.noIntercept}, err
}

// withRemedy names the flag that lifts a limit of the solver, unless a shared budget would overrule it.
func (w World) withRemedy(err error) error {
	if _, short := errors.AsType[*solver.MemoryError](err); short && w.Budget == nil {
		return fmt.Errorf("%w; --memory allows more, up to a third of the machine's", err)
	}
	return err
}

// scan returns the scores along the grid of γ.
func (s *Solution) scan(ctx context.Context) (*solver.Scan, error) {
	return s.derived.scan.get(ctx, s.Filter, func() (*solver.Scan, error) { return s.Spectrum.Scan(ctx) })
}
