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
	// bytes is the memory that it takes once it has started. It is aside while it waits for another job's result.
	bytes          int64
	started, aside bool
	// resumed is nil while the work may run, and is otherwise closed when it may.
	resumed atomic.Pointer[chan struct{}]
}

func oldestFirst(a, b *place) int { return cmp.Compare(a.arrival, b.arrival) }

// smallestFirst goes by powers of two, so that jobs of about one size do not keep overtaking each other.
func smallestFirst(a, b *place) int {
	return cmp.Or(cmp.Compare(math.Ilogb(a.work), math.Ilogb(b.work)), oldestFirst(a, b))
}

// reschedule makes a change, and then lets the oldest jobs and the smallest run, and pauses the rest.
// The oldest see to it that every job finishes, one after another, and the smallest that little work passes much.
func (b *Budget) reschedule(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	chosen := map[*place]bool{}
	for _, order := range [...]func(a, b *place) int{oldestFirst, smallestFirst} {
		slices.SortFunc(b.places, order)
		cores := b.cores
		for _, p := range b.places {
			if cores > 0 && !p.aside && b.start(p) {
				chosen[p] = true
				cores--
			}
		}
	}
	for _, p := range b.places {
		p.let(chosen[p])
	}
}

// start reports whether work has its memory. It may take half of what is free, so there is always room for smaller work.
func (b *Budget) start(p *place) bool {
	if !p.started && p.bytes <= b.free/2 {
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
