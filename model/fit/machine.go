package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"regpath/model/data"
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
	return m.AdmitRepeated(ctx, p, 1, progress)
}

// AdmitRepeated is [Machine.Admit] for work that is about that of solving the problem so many times.
func (m Machine) AdmitRepeated(ctx context.Context, p Problem, times float64, progress func(float64)) (solver.Options, func(), error) {
	options, cost := m.allot(p, times)
	options.Progress = progress
	leave, err := m.Budget.Admit(ctx, cost)
	return options, leave, err
}

// Expect counts the solving of a problem to a job's size now, for work that starts with small steps towards that.
func (m Machine) Expect(ctx context.Context, p Problem) {
	if m.lowRankBasis(ctx, p.At(p.Data.Design.Radius)) != nil {
		p = p.Capped(lowRank)
	}
	_, cost := m.allot(p, 1)
	m.Budget.Expect(ctx, cost)
}

// lowRank is one at which a problem is quick to try.
const lowRank = 100

// lowRankBasis returns a problem's basis if its rank is low, or else nil. Many rows of low rank look
// like large work and are done in a moment, so it tries that where others would make large work wait.
func (m Machine) lowRankBasis(ctx context.Context, p Problem) *solver.Basis {
	const worthTrying = 8 * lowRank
	problem, err := p.forSolver()
	if m.Budget == nil || err != nil || min(cmp.Or(p.Rank, p.Data.Rows()), p.Data.Rows()) < worthTrying {
		return nil
	}
	options, leave, err := m.Admit(ctx, p.Capped(lowRank), nil)
	if err != nil {
		return nil
	}
	defer leave()
	basis, err := solver.NewBasis(ctx, problem, options)
	if err != nil || !basis.Exact() {
		return nil
	}
	return basis
}

// allot returns the options to solve a problem with, and the cost of doing that so many times.
func (m Machine) allot(p Problem, times float64) (solver.Options, jobs.Cost) {
	const matrices = 4 // of rows × rank, at the peak
	p = p.withinRoom()
	if m.MaxMemory > 0 {
		p.Memory = min(cmp.Or(p.Memory, data.UsualMemory), m.MaxMemory)
	}
	options := solver.Options{MaxRank: p.Rank, Memory: m.Budget.Share(p.Memory), Workers: m.Budget.Workers()}
	rows := p.Data.Rows()
	rank := min(cmp.Or(p.Rank, rows), rows, int(options.Memory/8)/max(rows, 1))
	cost := jobs.Cost{MultiplyAdds: times * work(p.Data, rows, rank), Bytes: matrices * 8 * int64(rows) * int64(rank)}
	if p.Data.Forward != nil {
		multiplyAdds, bytes := p.Data.Forward.Cost(rows)
		cost.MultiplyAdds += multiplyAdds
		cost.Bytes += bytes
	}
	return options, cost
}

// AdmitPoints waits for a place to evaluate a fit of some rank at so many points, which are like d's rows.
func (m Machine) AdmitPoints(ctx context.Context, d *data.Data, points, rank int) (leave func(), err error) {
	return m.Budget.Admit(ctx, jobs.Cost{MultiplyAdds: kernelWork(d, points, rank), Bytes: 8 * int64(min(points, MostProbePoints)*rank)})
}

// work returns about how many multiply-adds it takes to decompose, at a rank, so many rows that are like d's.
func work(d *data.Data, rows, rank int) float64 {
	return float64(rows)*float64(rank)*float64(rank) + kernelWork(d, rows, rank)
}

// kernelWork returns the work of a block of the kernel matrix, as multiply-adds in a product of matrices.
func kernelWork(d *data.Data, rows, columns int) float64 {
	const perFeature = 8 // a distance is summed at the speed of the memory
	return float64(rows) * float64(columns) * perFeature * float64(len(d.Design.Features))
}

// withinRoom returns the problem with no more memory than its data leaves.
func (p Problem) withinRoom() Problem {
	if spare := p.Data.Spare(); spare > 0 {
		p.Memory = min(cmp.Or(p.Memory, spare), spare)
	}
	return p
}

// withRemedy names the flag that lifts a limit of the solver, unless a shared budget would overrule it.
func (m Machine) withRemedy(err error) error {
	if _, short := errors.AsType[*solver.MemoryError](err); short && m.Budget == nil {
		return fmt.Errorf("%w; --memory allows more, up to a third of the machine's", err)
	}
	return err
}
