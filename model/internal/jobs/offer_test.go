package jobs

import (
	"sync"
	"testing"
	"testing/synctest"
)

func TestAnOfferReachesOnlyThoseWhoAwaitItsKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCache(0)
		var got [2]int
		var all sync.WaitGroup
		for key := range got {
			all.Go(func() {
				if err := Await(t.Context(), c, key, func(v int) bool { got[key] += v; return v > 1 }); err != nil {
					t.Error(err)
				}
			})
		}
		synctest.Wait()
		for key := range got {
			all.Go(func() {
				for _, v := range []int{1, 10 + key, 100} { // refused, taken, and too late
					Offer(c, key, v)
				}
			})
		}
		if all.Wait(); got != [2]int{11, 12} || len(c.interests) > 0 {
			t.Errorf("they got %v, and %d interests are left", got, len(c.interests))
		}
	})
}

func TestAPanicOverAnOfferIsTheTakers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCache(0)
		caught := make(chan any)
		go func() {
			defer func() { caught <- recover() }()
			_ = Await(t.Context(), c, "key", func(int) bool { panic("planted") })
		}()
		synctest.Wait()
		Offer(c, "key", 1)
		if got := <-caught; got != "planted" {
			t.Errorf("recovered %v", got)
		}
	})
}
