package jobs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

func TestAMemoWorksEachAnswerOutOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := Memo[string, int]{Keep: 1}
		runs, release := 0, make(chan struct{})
		var all sync.WaitGroup
		for range 5 {
			all.Go(func() {
				got, err := m.Get(t.Context(), "key", func() (int, error) { runs++; <-release; return 7, nil })
				if got != 7 || err != nil {
					t.Errorf("got %d (%v)", got, err)
				}
			})
		}
		synctest.Wait()
		close(release)
		all.Wait()
		if runs != 1 || len(m.gate.busy) != 0 {
			t.Errorf("it ran %d times, and left %d keys busy", runs, len(m.gate.busy))
		}
	})
}

func TestTheNextTakesOverFromOneWhoGivesUp(t *testing.T) {
	for name, giveUp := range map[string]func() (int, error){
		"error": func() (int, error) { return 0, context.Canceled },
		"panic": func() (int, error) { panic("a fault") },
	} {
		synctest.Test(t, func(t *testing.T) {
			m, release := Memo[string, int]{Keep: 1}, make(chan struct{})
			go func() {
				defer func() { _ = recover() }()
				_, _ = m.Get(t.Context(), "key", func() (int, error) { <-release; return giveUp() })
			}()
			synctest.Wait()
			go func() { synctest.Wait(); close(release) }()
			if got, err := m.Get(t.Context(), "key", func() (int, error) { return 7, nil }); got != 7 || err != nil {
				t.Errorf("after an %s, got %d (%v)", name, got, err)
			}
		})
	}
}

func TestAGateHoldsUpOnlyTheSameKeyAndOnlyUntilCancelled(t *testing.T) {
	var g gate[int]
	for key := range 2 {
		if _, err := g.enter(t.Context(), key); err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := g.enter(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAMemoForgetsTheOldest(t *testing.T) {
	m := Memo[int, int]{Keep: 2}
	var computed []int
	for _, key := range []int{1, 2, 1, 3, 2, 1} {
		_, _ = m.Get(t.Context(), key, func() (int, error) { computed = append(computed, key); return key, nil })
	}
	if !slices.Equal(computed, []int{1, 2, 3, 1}) {
		t.Errorf("it worked out %v", computed)
	}
}
