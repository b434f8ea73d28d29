package model

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"regpath/solver"
)

// So many rows make work quick, or slow.
const fewRows, manyRows = 100, 100_000

func admitted(t *testing.T, w World, rows int) (solver.Options, func()) {
	t.Helper()
	options, done, err := w.admit(t.Context(), rows, spec{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return options, done
}

func TestWorkInHandStaysWithinHalfTheMemory(t *testing.T) {
	for _, cores := range []int{1, 2, 8, 128} {
		for _, memory := range []int64{64 << 20, 1 << 30, 4 << 30, 1 << 40} {
			b := NewBudget(cores, memory)
			total := int64(0)
			for b.slow.places.TryAcquire(1) || b.quick.places.TryAcquire(1) {
				total += b.share
			}
			if total > memory/2 || b.share < min(ampleShare, memory/4) {
				t.Errorf("%d cores and %d bytes give shares of %d, and %d in all", cores, memory, b.share, total)
			}
		}
	}
}

func TestAVisitorCannotAskForMoreThanAShare(t *testing.T) {
	w := World{Budget: NewBudget(1, 1<<30)}
	for asked, want := range map[Bytes]int64{0: 256 << 20, 1 << 20: 1 << 20, 1 << 40: 256 << 20} {
		options, done, err := w.admit(t.Context(), fewRows, spec{memory: asked}, nil)
		if err != nil || options.Memory != want || options.Workers != 1 {
			t.Fatalf("asking for %d gives %+v (%v)", asked, options, err)
		}
		done()
	}
}

func TestQuickWorkPassesTheSlowWhichWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := World{Budget: NewBudget(1, 1<<30)}
		slow, endSlow := admitted(t, w, manyRows)
		slow.Progress(0)

		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if _, _, err := w.admit(ctx, manyRows, spec{}, nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("slow work beyond the places got %v", err)
		}
		quick, endQuick := admitted(t, w, fewRows)
		quick.Progress(0)
		endQuick()

		endSlow()
		slow.Progress(1) // a late report must not take a core for good
		next, endNext := admitted(t, w, manyRows)
		next.Progress(0)
		endNext()
	})
}

func TestSlowWorkTakesTurnsOnACore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := World{Budget: NewBudget(2, 4<<30)}
		var steps []string // only the work that has the core touches it
		work := func(name string, length int) {
			options, done := admitted(t, w, manyRows)
			defer done()
			for range length {
				options.Progress(0)
				steps = append(steps, name)
				time.Sleep(timeSlice)
			}
		}
		var all sync.WaitGroup
		all.Go(func() { work("long", 4) })
		synctest.Wait()
		all.Go(func() { work("short", 2) })
		all.Wait()
		if want := []string{"long", "short", "long", "short", "long", "long"}; !slices.Equal(steps, want) {
			t.Errorf("the steps were %v", steps)
		}
	})
}

func TestResultsCountWhileTheyAreInUse(t *testing.T) {
	w := World{Budget: NewBudget(1, 800)}
	refused := func(rows int) bool {
		_, done, err := w.admit(t.Context(), rows, spec{}, nil)
		if err == nil {
			done()
		}
		return errors.Is(err, errOverBudget)
	}
	first, second := new([64]int), new([64]int)
	charge(w.Budget, first, 350)
	if !refused(manyRows) || refused(fewRows) {
		t.Error("when the room is nearly full, only quick work should be let in")
	}
	charge(w.Budget, second, 100)
	if !refused(fewRows) {
		t.Error("when the room is full, no work should be let in")
	}
	runtime.KeepAlive(first)
	runtime.KeepAlive(second)
	for tries := 0; refused(manyRows); tries++ { // cleanups may be slow to run
		if tries == 50 {
			t.Fatal("results that are no longer in use still count")
		}
	}
}

func TestIdenticalSearchesInFlightRunOnce(t *testing.T) {
	s := settings(t, "sine")
	explore := func(visitors int) (spectra []*solver.Spectrum, bytes int64) {
		w := World{Cache: NewCache(1 << 28), Budget: NewBudget(2, 4<<30)}
		spectra = make([]*solver.Spectrum, visitors)
		var all sync.WaitGroup
		for i := range spectra {
			d := load(t, s)
			all.Go(func() {
				if solution, err := Solve(t.Context(), w, d, s, nil); err != nil {
					t.Error(err)
				} else {
					spectra[i] = solution.Spectrum
				}
			})
		}
		all.Wait()
		defer runtime.KeepAlive(w.Cache)
		return spectra, w.Budget.held.Load()
	}
	_, alone := explore(1)
	spectra, together := explore(8)
	if len(slices.Compact(spectra)) != 1 || together != alone || alone == 0 {
		t.Errorf("eight at once made %d bytes of spectra, and one alone %d", together, alone)
	}
}
