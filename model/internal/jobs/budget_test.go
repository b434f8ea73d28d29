package jobs

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const quick, slow = quickWork, 2 * quickWork

func admitted(t *testing.T, b *Budget, work float64) (Grant, func()) {
	t.Helper()
	grant, err := b.Admit(t.Context(), work, 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	return grant, grant.Leave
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
	b := NewBudget(1, 1<<30)
	for asked, want := range map[int64]int64{0: 256 << 20, 1 << 20: 1 << 20, 1 << 40: 256 << 20} {
		grant, err := b.Admit(t.Context(), quick, asked, nil)
		if err != nil || grant.Memory != want || grant.Workers != 1 {
			t.Fatalf("asking for %d gives %+v (%v)", asked, grant, err)
		}
		grant.Leave()
	}
}

func TestQuickWorkPassesTheSlowWhichWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget(1, 1<<30)
		long, endSlow := admitted(t, b, slow)
		long.Progress(0)

		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if _, err := b.Admit(ctx, slow, 0, nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("slow work beyond the places got %v", err)
		}
		short, endQuick := admitted(t, b, quick)
		short.Progress(0)
		endQuick()

		endSlow()
		long.Progress(1) // a late report must not take a core for good
		next, endNext := admitted(t, b, slow)
		next.Progress(0)
		endNext()
	})
}

func TestSlowWorkTakesTurnsOnACore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBudget(2, 4<<30)
		var steps []string // only the work that has the core touches it
		work := func(name string, length int) {
			grant, done := admitted(t, b, slow)
			defer done()
			for range length {
				grant.Progress(0)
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
	b := NewBudget(1, 800)
	refused := func(work float64) bool {
		grant, err := b.Admit(t.Context(), work, 0, nil)
		if err == nil {
			grant.Leave()
		}
		return errors.Is(err, errOverBudget)
	}
	first, second := new([64]int), new([64]int)
	Charge(b, first, 350)
	if !refused(slow) || refused(quick) {
		t.Error("when the room is nearly full, only quick work should be let in")
	}
	Charge(b, second, 100)
	if !refused(quick) {
		t.Error("when the room is full, no work should be let in")
	}
	runtime.KeepAlive(first)
	runtime.KeepAlive(second)
	for tries := 0; refused(slow); tries++ { // cleanups may be slow to run
		if tries == 50 {
			t.Fatal("results that are no longer in use still count")
		}
	}
}
