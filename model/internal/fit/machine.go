package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A Machine is what work may use. The zero Machine has every core, and keeps nothing.
type Machine struct {
	Cache  *jobs.Cache
	Budget *jobs.Budget
	// MaxMemory, unless it is 0, is the most bytes that one piece of work may take, whatever its problem allows.
	MaxMemory int64
}

// Admit waits for a place to work on a problem. It returns the options to
// work with, and the function that gives the place up.
func (m Machine) Admit(ctx context.Context, p Problem, progress func(float64)) (solver.Options, func(), error) {
	const usualMemory = 2 << 30
	if m.MaxMemory > 0 {
		p.Memory = min(cmp.Or(p.Memory, usualMemory), m.MaxMemory)
	}
	rows := p.Data.Rows()
	rank := float64(min(cmp.Or(p.Rank, rows), rows))
	grant, err := m.Budget.Admit(ctx, float64(rows)*rank*rank, p.Memory, progress)
	return solver.Options{MaxRank: p.Rank, Memory: grant.Memory, Workers: grant.Workers, Progress: grant.Progress}, grant.Leave, err
}

// withRemedy names the flag that lifts a limit of the solver, unless a shared budget would overrule it.
func (m Machine) withRemedy(err error) error {
	if _, short := errors.AsType[*solver.MemoryError](err); short && m.Budget == nil {
		return fmt.Errorf("%w; --memory allows more, up to a third of the machine's", err)
	}
	return err
}
