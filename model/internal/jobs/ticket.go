package jobs

import (
	"context"
	"sync"
	"sync/atomic"
)

// A standing is what a budget orders jobs by: when a job first asked to work, and the multiply-adds that it has asked for so far.
type standing struct {
	arrival int
	work    float64
}

// A ticket ties together the pieces of work of one job. place is that of the piece in hand, or nil.
type ticket struct {
	standing
	place atomic.Pointer[place]
	// waiters holds the tickets of the jobs that wait for a result of this one, each under a key of its own.
	waiters sync.Map
}

type ticketKey struct{}

// ticketOf returns the ticket of the job that a context is for, or else a new one.
func ticketOf(ctx context.Context, earlier standing) *ticket {
	if t, ok := ctx.Value(ticketKey{}).(*ticket); ok {
		return t
	}
	return &ticket{standing: earlier}
}

// AsOneJob returns a context in which all work counts to a [Budget] as one job, whose pieces come one after another.
func AsOneJob(ctx context.Context) context.Context { return pausing{ctx, new(ticket)} }

// A pausing context holds its job up while that is paused. All slow work looks at its context's
// error between chunks, so that is where it gives way. It must hold no lock then that another job may want.
type pausing struct {
	context.Context
	ticket *ticket
}

func (c pausing) Err() error {
	if p := c.ticket.place.Load(); p != nil {
		if resumed := p.resumed.Load(); resumed != nil {
			select {
			case <-*resumed:
			case <-c.Done():
			}
		}
	}
	return c.Context.Err()
}

func (c pausing) Value(key any) any {
	if key == (ticketKey{}) {
		return c.ticket
	}
	return c.Context.Value(key)
}

// lend lets a job go by a waiter's standing, until the function that it returns is called.
func (t *ticket) lend(waiter *ticket) (takeBack func()) {
	reschedule := func() {
		if p := t.place.Load(); p != nil {
			p.budget.reschedule(func() {})
		}
	}
	key := new(byte)
	t.waiters.Store(key, waiter)
	reschedule()
	return func() {
		t.waiters.Delete(key)
		reschedule()
	}
}

// awaitOther waits until done is closed or ctx ends. Meanwhile its job gives the other its core and its standing.
func awaitOther(ctx context.Context, other *ticket, done <-chan struct{}) error {
	own := ticketOf(ctx, standing{})
	defer other.lend(own)()
	if p := own.place.Load(); p != nil {
		p.budget.reschedule(func() { p.aside = true })
		defer p.budget.reschedule(func() { p.aside = false })
	}
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
