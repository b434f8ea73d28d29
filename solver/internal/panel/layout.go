// Package panel divides the rows of a tall matrix into panels that fit a cache,
// and stores such a matrix so that it can gain columns without being copied.
package panel

import (
	"context"

	"regpath/solver/internal/parallel"
)

const (
	// Height is the number of rows in every panel but the last. It is a multiple
	// of the products' tile sizes, and not a power of two, which would alias.
	Height = 240
	// MaxGroups bounds Layout.Groups.
	MaxGroups = 128
)

// Layout is a number of rows, seen as panels.
type Layout int

// Panel is the rows [Lo, Hi).
type Panel struct {
	Lo, Hi int
	// Group is the run of neighbouring panels that this one is in. One worker
	// takes a group, in order, so sums kept by group do not depend on the team.
	Group int
}

// Rows returns the number of rows in p.
func (p Panel) Rows() int { return p.Hi - p.Lo }

// Index returns the place of p among the panels.
func (p Panel) Index() int { return p.Lo / Height }

// Of returns p's part of a vector that has an entry for every row.
func (p Panel) Of(v []float64) []float64 { return v[p.Lo:p.Hi] }

// Panels returns the number of panels.
func (l Layout) Panels() int { return (int(l) + Height - 1) / Height }

// Groups returns the number of groups in a sweep.
func (l Layout) Groups() int { return min(l.Panels(), MaxGroups) }

// Panel returns the panel with the given index, in group 0.
func (l Layout) Panel(index int) Panel {
	return Panel{Lo: index * Height, Hi: min((index+1)*Height, int(l))}
}

// Walk visits, in order, one of several equal groups of panels. It stops early
// once ctx is done.
func (l Layout) Walk(ctx context.Context, group, groups int, visit func(Panel)) {
	n := l.Panels()
	for i := group * n / groups; i < (group+1)*n/groups && ctx.Err() == nil; i++ {
		p := l.Panel(i)
		p.Group = group
		visit(p)
	}
}

// Sweep visits every panel, sharing the groups out over a team.
func (l Layout) Sweep(ctx context.Context, team parallel.Team, visit func(worker int, p Panel)) error {
	groups := l.Groups()
	return team.For(ctx, groups, func(worker, group int) {
		l.Walk(ctx, group, groups, func(p Panel) { visit(worker, p) })
	})
}

// Share returns the part of a sweep that is done once it has reached p.
func (l Layout) Share(p Panel) float64 { return float64(p.Lo) / float64(l) }
