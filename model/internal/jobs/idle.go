package jobs

import (
	"context"
	"sync"
)

// This file holds work that nobody has asked for yet, and that must give way to any that somebody has.

// idlers is a budget's count of real work, and the idle work that the next piece of that cancels.
type idlers struct {
	sync.Mutex
	working int
	// cancel ends the one piece of idle work, or is nil.
	cancel context.CancelFunc
}

type idleMark struct{}

// Idle returns the context for work that takes only cores to spare. It ends as soon as any other work is admitted,
// and has ended already if some is in hand, or other idle work is. done must be called.
func (b *Budget) Idle(ctx context.Context) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(context.WithValue(ctx, idleMark{}, true))
	if b == nil {
		return ctx, cancel
	}
	b.idlers.Lock()
	defer b.idlers.Unlock()
	if b.idlers.working > 0 || b.idlers.cancel != nil {
		cancel()
		return ctx, cancel
	}
	b.idlers.cancel = cancel
	return ctx, func() {
		cancel()
		b.idlers.Lock()
		defer b.idlers.Unlock()
		b.idlers.cancel = nil
	}
}

// begin counts a piece of work, unless it is idle, until end is called.
func (s *idlers) begin(ctx context.Context) (end func()) {
	if ctx.Value(idleMark{}) != nil {
		return func() {}
	}
	s.Lock()
	defer s.Unlock()
	if s.working++; s.cancel != nil {
		s.cancel()
	}
	return func() {
		s.Lock()
		defer s.Unlock()
		s.working--
	}
}
