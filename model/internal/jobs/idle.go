package jobs

import "context"

type idleMark struct{}

// Idle returns the context for work that takes only cores to spare. It ends as soon as any other work is admitted,
// and has ended already if some is in hand, or other idle work is. done must be called.
func (b *Budget) Idle(ctx context.Context) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(context.WithValue(ctx, idleMark{}, true))
	if b == nil {
		return ctx, cancel
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.places) > 0 || b.cancelIdle != nil {
		cancel()
		return ctx, cancel
	}
	b.cancelIdle = cancel
	return ctx, func() {
		cancel()
		b.mu.Lock()
		defer b.mu.Unlock()
		b.cancelIdle = nil
	}
}
