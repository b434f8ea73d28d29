package jobs

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"
)

// A place is a piece of work's entry in a budget's schedule.
type place struct {
	*ticket
	budget *Budget
	// cost is the multiply-adds of this piece alone, and priority the standing that it is scheduled by.
	cost     float64
	priority standing
	// bytes is the memory that it takes once it has started. It is aside while it waits for another job's result.
	bytes          int64
	started, aside bool
	// resumed is nil while the work may run, and is otherwise closed when it may.
	resumed atomic.Pointer[chan struct{}]
}

func oldestFirst(a, b *place) int { return cmp.Compare(a.priority.arrival, b.priority.arrival) }

func newestFirst(a, b *place) int { return cmp.Compare(b.arrival, a.arrival) }

// smallestFirst goes by powers of two, so that jobs of about one size do not keep overtaking each other.
func smallestFirst(a, b *place) int {
	return cmp.Or(cmp.Compare(math.Ilogb(a.priority.work), math.Ilogb(b.priority.work)), oldestFirst(a, b))
}

// reschedule makes a change, and then lets the oldest jobs, the smallest and the newest run, and pauses the rest.
// The oldest see to it that every job finishes, one after another, and the smallest that little work passes much.
// The newest runs because a cost is only a bound: many rows of low rank look large, and are done in a moment.
func (b *Budget) reschedule(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	for _, p := range b.places {
		p.inherit()
	}
	chosen := map[*place]bool{}
	choose := func(order func(a, b *place) int, cores int, spared int64) {
		slices.SortFunc(b.places, order)
		for _, p := range b.places {
			if cores > 0 && !p.aside && b.start(p, spared) {
				chosen[p] = true
				cores--
			}
		}
	}
	choose(oldestFirst, b.cores, 0)
	choose(smallestFirst, b.cores, 0)
	choose(newestFirst, 1, b.room/2) // each job is the newest once, and keeps its memory when it is paused
	for _, p := range b.places {
		p.let(chosen[p])
	}
}

// inherit gives the work the best standing of its own job and of those that wait for its result.
func (p *place) inherit() {
	p.priority = p.standing
	p.waiters.Range(func(_, waiter any) bool {
		w := waiter.(*ticket)
		p.priority = standing{min(p.priority.arrival, cmp.Or(w.arrival, p.arrival)), min(p.priority.work, w.work+p.cost)}
		return true
	})
}

// start reports whether work has its memory. It may take half of what is free, so there is always
// room for smaller work, and must leave the bytes that are spared.
func (b *Budget) start(p *place, spared int64) bool {
	if !p.started && p.bytes <= min(b.free/2, b.free-spared) {
		p.started = true
		b.free -= p.bytes
	}
	return p.started
}

// let resumes the work, or has it pause when it next looks at its context.
func (p *place) let(run bool) {
	switch resumed := p.resumed.Load(); {
	case run && resumed != nil:
		p.resumed.Store(nil)
		close(*resumed)
	case !run && resumed == nil:
		p.resumed.Store(new(make(chan struct{})))
	}
}

func (p *place) leave() {
	b := p.budget
	b.reschedule(func() {
		b.places = slices.DeleteFunc(b.places, func(other *place) bool { return other == p })
		if p.started {
			b.free += p.bytes
		}
		p.place.Store(nil)
		p.let(true)
	})
}
