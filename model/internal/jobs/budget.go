package jobs

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// ampleShare is the memory that a piece of work gets before a further piece is let in beside it.
const ampleShare = 256 << 20

// A Budget shares cores and memory among all the work of one process. A nil Budget sets no limit.
type Budget struct {
	// cores is how many of the oldest jobs run at once, and how many of the smallest.
	cores int
	// share is the most memory for one piece of work, and room the memory for all data and results.
	share, room int64
	// held is the bytes of the data and results that have not been collected.
	held atomic.Int64

	mu       sync.Mutex
	places   []*place
	arrivals int
	// free is the memory for work in hand that none has taken.
	free int64
	// cancelIdle ends the one piece of idle work, or is nil.
	cancelIdle context.CancelFunc
}

// NewBudget returns a budget of so many cores and bytes. Half the memory is for work in hand, and half for
// data and results, those in a [Cache] included. Jobs of one size take no more than the cores.
func NewBudget(cores int, memory int64) *Budget {
	shares := max(min(2*int64(cores), memory/4/ampleShare), 1)
	return &Budget{cores: max(cores-1, 1), share: memory / 4 / shares, room: memory / 2, free: memory / 2}
}

var errOverBudget = errors.New("the memory that is shared with others is full; try again later, or with fewer rows")

// A Cost is about the most that a piece of work will take.
type Cost struct {
	MultiplyAdds float64
	Bytes        int64
}

// Share returns the most memory that a piece of work may use if it would like so much. In both, 0 is no limit.
func (b *Budget) Share(memory int64) int64 {
	if b == nil {
		return memory
	}
	return min(cmp.Or(memory, b.share), b.share)
}

// Workers returns the cores that a piece of work may use, or 0 for all.
func (b *Budget) Workers() int {
	if b == nil {
		return 0
	}
	return 1
}

// Admit waits until a piece of work may start, and returns the function to call when it has ended. Until
// then the work may be paused, if ctx is that of a [Job] or from [AsOneJob]. A piece within another shares its place.
func (b *Budget) Admit(ctx context.Context, cost Cost) (leave func(), err error) {
	t := ticketOf(ctx, standing{})
	p := &place{ticket: t, budget: b, cost: cost.MultiplyAdds}
	if b == nil || !t.place.CompareAndSwap(nil, p) {
		return func() {}, nil
	}
	b.reschedule(func() {
		b.arrivals++
		t.standing = standing{cmp.Or(t.arrival, b.arrivals), t.work + cost.MultiplyAdds}
		p.bytes = min(cost.Bytes, b.share)
		b.places = append(b.places, p)
		if b.cancelIdle != nil && ctx.Value(idleMark{}) == nil {
			b.cancelIdle()
		}
	})
	err = pausing{ctx, t}.Err()
	if err == nil && b.exceeds(b.roomFor(p.bytes)) {
		err = errOverBudget
	}
	if err != nil {
		p.leave()
		return nil, err
	}
	return p.leave, nil
}

// Expect counts work that is still to come to the size of the job that ctx is for.
func (b *Budget) Expect(ctx context.Context, cost Cost) {
	if b != nil {
		b.reschedule(func() { ticketOf(ctx, standing{}).work += cost.MultiplyAdds })
	}
}

// roomFor returns the bytes of data and results beyond which so many more are refused. The last quarter is kept for the small.
func (b *Budget) roomFor(bytes int64) int64 {
	if bytes <= b.room/64 {
		return b.room
	}
	return b.room / 4 * 3
}

// exceeds reports whether the results in use are over a limit. Before it says so, it
// has the garbage collected, and gives what was collected a moment to be counted off.
func (b *Budget) exceeds(limit int64) bool {
	if b.held.Load() > limit {
		runtime.GC()
	}
	for wait := time.Millisecond; b.held.Load() > limit; wait *= 2 {
		if wait > 100*time.Millisecond {
			return true
		}
		time.Sleep(wait)
	}
	return false
}

// MostData returns the most bytes that one selection of data may reserve, or 0 if there is no limit.
func (b *Budget) MostData() int64 {
	if b == nil {
		return 0
	}
	return b.room / 2
}

// Reserve counts bytes that are about to be allocated, or refuses them if there is no room. release must be called once.
func (b *Budget) Reserve(bytes int64) (release func(), err error) {
	if b == nil {
		return func() {}, nil
	}
	limit := b.roomFor(bytes)
	for !b.exceeds(limit - bytes) {
		if held := b.held.Load(); held+bytes <= limit && b.held.CompareAndSwap(held, held+bytes) {
			return func() { b.held.Add(-bytes) }, nil
		}
	}
	return nil, errOverBudget
}

// Held returns the bytes of the results that are in use.
func (b *Budget) Held() int64 { return b.held.Load() }

// Charge counts a result's bytes against a budget for as long as anything refers to it.
func Charge[T any](b *Budget, result *T, bytes int64) {
	if b != nil {
		b.held.Add(bytes)
		runtime.AddCleanup(result, func(bytes int64) { b.held.Add(-bytes) }, bytes)
	}
}
