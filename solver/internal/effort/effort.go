// Package effort bounds an iteration by the arithmetic it does. Unlike a clock,
// that stops it at the same place on every run.
package effort

import "context"

// Budget is an allowance of work, counted in vectorized multiply-adds. It belongs
// to one goroutine at a time.
type Budget struct {
	ctx          context.Context
	spent, limit int64
}

// New returns a budget that also runs out once ctx is done.
func New(ctx context.Context, limit int64) *Budget { return &Budget{ctx: ctx, limit: limit} }

// Spend records work.
func (b *Budget) Spend(work int) { b.spent += int64(work) }

// Spent returns the work since the budget was last renewed.
func (b *Budget) Spent() int64 { return b.spent }

// Renew restores the whole allowance.
func (b *Budget) Renew() { b.spent = 0 }

// Lasts reports whether there is room for another step.
func (b *Budget) Lasts() bool { return b.spent < b.limit && b.Wanted() }

// Wanted reports whether the context is still live. Work that even an unfinished
// result needs asks this instead of Lasts.
func (b *Budget) Wanted() bool { return b.ctx.Err() == nil }
