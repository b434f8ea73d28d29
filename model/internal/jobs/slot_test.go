package jobs

import (
	"context"
	"errors"
	"math"
	"runtime"
	"testing"
)

// sum is a task that fails on an empty list.
type sum struct{ terms []int }

func (s sum) Run(context.Context, Reporter) (total int, err error) {
	if len(s.terms) == 0 {
		return 0, errors.New("nothing to add")
	}
	for _, term := range s.terms {
		total += term
	}
	return total, nil
}

func TestOnlyTheLatestTaskDelivers(t *testing.T) {
	q, slot := NewQueue(t.Context()), new(Slot[sum, int])
	ask := func(terms ...int) (total int, ok bool) {
		q.Replan(func() { total, ok = slot.Need(q, sum{terms}) })
		return total, ok
	}
	ask(1, 2)
	older := q.Fresh()[0]
	older.RunNow(nil)
	ask(1, 3)
	ask(1, 3)
	fresh := q.Fresh()
	if delivered, _ := q.Finish(older); delivered || len(fresh) != 1 || !fresh[0].Run() {
		t.Fatalf("the older job delivered: %t, and there are %d newer", delivered, len(fresh))
	}
	if _, err := q.Finish(fresh[0]); err != nil {
		t.Fatal(err)
	}
	if total, ok := ask(1, 3); !ok || total != 4 || q.Oldest() != nil {
		t.Errorf("got %d (%t)", total, ok)
	}
}

func TestAFailedTaskIsTriedAgainOnlyAfterAPause(t *testing.T) {
	q, slot := NewQueue(t.Context()), new(Slot[sum, int])
	ask := func() { slot.Need(q, sum{}) }
	q.Replan(ask)
	job := q.Oldest()
	job.RunNow(nil)
	if _, err := q.Finish(job); err == nil {
		t.Fatal("the task did not fail")
	}
	if q.Replan(ask); slot.Working() {
		t.Error("it was tried again at once")
	}
	q.Replan(func() {})
	if q.Replan(ask); !slot.Working() {
		t.Error("it was never tried again")
	}
}

func TestSameSeesEveryField(t *testing.T) {
	type task struct {
		names []string
		deep  struct{ runs [][2]int }
		value float64
		of    *int
		cause error
	}
	shared := new(int)
	base := func() task {
		k := task{names: []string{"a"}, value: math.NaN(), of: shared, cause: context.Canceled}
		k.deep.runs = [][2]int{{1, 2}}
		return k
	}
	if !Same(base(), base()) {
		t.Error("equal tasks differ")
	}
	for i, change := range []func(*task){
		func(k *task) { k.names = append(k.names, "") }, func(k *task) { k.deep.runs[0][1]++ }, func(k *task) { k.value = 0 },
		func(k *task) { k.of = new(int) }, func(k *task) { k.cause = nil }, func(k *task) { k.cause = context.DeadlineExceeded },
	} {
		other := base()
		if change(&other); Same(base(), other) {
			t.Errorf("change %d goes unseen", i)
		}
	}
}

func TestABoardDropsOnlySlotsThatAreOutOfUse(t *testing.T) {
	q, board := NewQueue(t.Context()), new(Board)
	first := SlotFor[sum](board, q)
	if q.Replan(func() { board.Prune(q) }); len(board.slots) != 1 || SlotFor[sum](board, q) != first {
		t.Error("a slot of the last plan was dropped")
	}
	q.Replan(func() {})
	if q.Replan(func() { board.Prune(q) }); len(board.slots) != 0 {
		t.Error("an idle slot was kept")
	}
}

func TestACacheKeepsToItsBytesAndFindsWhatIsInUse(t *testing.T) {
	c := NewCache(250)
	put := func(key int, bytes int64) *[64]int {
		value, err := Cached(t.Context(), c, key, func() (*[64]int, int64, error) { return &[64]int{key}, bytes, nil })
		if err != nil || value[0] != key {
			t.Fatalf("key %d gives %v (%v)", key, value[0], err)
		}
		return value
	}
	for _, key := range []int{1, 2, 1, 3} {
		put(key, 100)
	}
	large := put(4, 1000)
	runtime.GC()
	for key, want := range map[int]bool{1: true, 2: false, 3: true, 4: true} {
		if found := Peek[[64]int](c, key) != nil; found != want || c.Bytes() != 200 {
			t.Errorf("key %d is found: %t, among %d bytes", key, found, c.Bytes())
		}
	}
	runtime.KeepAlive(large)
}
