package jobs

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// quickWork is the most multiply-adds that count as quick.
	quickWork = 2e9
	// ampleShare is the memory that a piece of work gets before a further piece is let in beside it.
	ampleShare = 256 << 20
	// timeSlice is how long work keeps a core that other work is waiting for.
	timeSlice = 20 * time.Millisecond
)

// A Budget shares cores and memory among all the work of one process.
// Quick work has a lane of its own, so that it never waits behind the slow.
// A nil Budget sets no limit.
type Budget struct {
	slow, quick lane
	// share is the memory of one piece of work.
	share int64

	// held is the bytes of the data and results that have not been collected.
	held   atomic.Int64
	idlers *idlers
}

// A lane lets a few pieces of work in at once, each on one core. They take
// turns on the cores, so that a short piece need not wait for a long one to end.
type lane struct {
	places, cores *semaphore.Weighted
	// limit is the bytes of results in use beyond which the lane is closed.
	limit int64
}

// NewBudget returns a budget of so many cores and bytes. Half the memory is for
// work in hand, and half for data and results, those in a [Cache] included. Slow work
// leaves one core for keys and frames, and a quarter of the room for results to quick work.
func NewBudget(cores int, memory int64) *Budget {
	places := max(min(2*int64(cores), memory/4/ampleShare), 1)
	newLane := func(limit int64) lane {
		return lane{semaphore.NewWeighted(places), semaphore.NewWeighted(int64(max(cores-1, 1))), limit}
	}
	return &Budget{slow: newLane(memory / 8 * 3), quick: newLane(memory / 2), share: memory / 4 / places, idlers: new(idlers)}
}

var errOverBudget = errors.New("the memory that is shared with others is full; try again later, or with fewer rows")

// A Grant is what a piece of work may use.
type Grant struct {
	// Workers and Memory are 0 where there is no limit.
	Workers int
	Memory  int64
	// Progress must be told of the work's progress, since that is where it takes turns. It may be nil.
	Progress func(done float64)
	// Leave gives the work's place up.
	Leave func()
}

// Admit waits for a place for work of about so many multiply-adds, which would like so much memory.
func (b *Budget) Admit(ctx context.Context, work float64, memory int64, progress func(float64)) (Grant, error) {
	if b == nil {
		return Grant{Memory: memory, Progress: progress, Leave: func() {}}, nil
	}
	l := b.slow
	if work <= quickWork {
		l = b.quick
	}
	end := b.idlers.begin(ctx)
	if err := l.places.Acquire(ctx, 1); err != nil {
		end()
		return Grant{}, err
	}
	p := &place{lane: l, end: end}
	if b.exceeds(l.limit) {
		p.leave()
		return Grant{}, errOverBudget
	}
	return Grant{Workers: 1, Memory: min(cmp.Or(memory, b.share), b.share), Leave: p.leave, Progress: func(done float64) {
		if progress != nil {
			progress(done)
		}
		p.takeTurn(ctx)
	}}, nil
}

// A place is held by one piece of work. Turns change where the work reports
// its progress, so work that reports none is bounded only by the number of places.
type place struct {
	lane
	// since is when its turn began, or zero if it has no core.
	since time.Time
	left  bool
	end   func()
}

// takeTurn returns when the work may go on, or has been cancelled.
func (p *place) takeTurn(ctx context.Context) {
	if p.left || time.Since(p.since) < timeSlice {
		return
	}
	p.endTurn()
	if p.cores.Acquire(ctx, 1) == nil {
		p.since = time.Now()
	}
}

func (p *place) endTurn() {
	if !p.since.IsZero() {
		p.since = time.Time{}
		p.cores.Release(1)
	}
}

func (p *place) leave() {
	p.endTurn()
	p.left = true
	p.places.Release(1)
	p.end()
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
	return b.quick.limit / 2
}

// Reserve counts bytes that are about to be allocated, or refuses them if there is no room.
// Only small data may use the room that is kept for quick work. release must be called once.
func (b *Budget) Reserve(bytes int64) (release func(), err error) {
	if b == nil {
		return func() {}, nil
	}
	limit := b.slow.limit
	if bytes <= (b.quick.limit-limit)/16 {
		limit = b.quick.limit
	}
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
