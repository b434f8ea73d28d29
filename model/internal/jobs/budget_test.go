package jobs

import (
	"errors"
	"runtime"
	"testing"
)

func TestAVisitorCannotAskForMoreThanAShare(t *testing.T) {
	b := NewBudget(1, 1<<30)
	for asked, want := range map[int64]int64{0: 256 << 20, 1 << 20: 1 << 20, 1 << 40: 256 << 20} {
		if got := b.Share(asked); got != want {
			t.Errorf("asking for %d gives %d", asked, got)
		}
	}
}

func TestResultsCountWhileTheyAreInUse(t *testing.T) {
	const small, large = 1, 100
	b := NewBudget(1, 800)
	refused := func(bytes int64) bool {
		leave, err := b.Admit(t.Context(), Cost{Bytes: bytes})
		if err == nil {
			leave()
		}
		return errors.Is(err, errOverBudget)
	}
	first, second := new([64]int), new([64]int)
	Charge(b, first, 350)
	if !refused(large) || refused(small) {
		t.Error("when the room is nearly full, only small work should be let in")
	}
	Charge(b, second, 100)
	if !refused(small) {
		t.Error("when the room is full, no work should be let in")
	}
	runtime.KeepAlive(first)
	runtime.KeepAlive(second)
	for tries := 0; refused(large); tries++ { // cleanups may be slow to run
		if tries == 50 {
			t.Fatal("results that are no longer in use still count")
		}
	}
}
