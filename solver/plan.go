package solver

import (
	"cmp"
	"fmt"
	"sort"

	"github.com/dustin/go-humanize"

	"regpath/solver/internal/eigen"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
)

const (
	defaultMemory = 2 << 30
	defaultCap    = 2000
	leastRank     = 8 // memory for less than this is refused
)

// UncappedRows is the most rows at which the rank has no cap by default.
const UncappedRows = 5000

// MemoryError reports that even a decomposition of very low rank would need more
// than [Options.Memory].
type MemoryError struct {
	// Needed is the least limit that would be accepted, in bytes, and Allowed
	// the limit that was not.
	Needed, Allowed int64
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("this needs at least %s of memory and is allowed %s",
		humanize.IBytes(uint64(e.Needed)), humanize.IBytes(uint64(e.Allowed)))
}

// limits are the options, with their defaults.
type limits struct {
	rank   int
	memory int64
	team   parallel.Team
}

// reserved is the team for which a rank is chosen, so that the result does not depend on the number of workers.
const reserved = 2

// rankWithin returns the greatest rank, up to some most, whose plan fits the memory.
func (l limits) rankWithin(most int, bytes func(plan) int64) int {
	return sort.Search(most, func(r int) bool { return bytes(plan{rank: r + 1, team: reserved}) > l.memory })
}

// teamWithin returns as many workers as fit the memory under a plan.
func (l limits) teamWithin(pl plan, bytes func(plan) int64) parallel.Team {
	for pl.team = l.team; bytes(pl) > l.memory; {
		pl.team--
	}
	return pl.team
}

// plan is what the limits allow.
type plan struct {
	rank   int    // where pivoting stops
	dense  bool   // whether the dense route takes over if that rank is not enough
	wanted Wanted // unless it is zero, all that the dense route need find
	team   parallel.Team
	drafts func(Drafter)
	limits limits
}

// densePlan is exact at any rank.
func densePlan(rows int) plan { return plan{rank: rows / 2, dense: true, team: reserved} }

func makePlan(p Problem, o Options) (plan, error) {
	size := shapeOf(p)
	l := limits{p.freedom(), cmp.Or(o.Memory, defaultMemory), parallel.Team(min(parallel.Team(o.Workers).Workers(), panel.MaxGroups))}
	if o.MaxRank > 0 {
		l.rank = min(l.rank, o.MaxRank)
	} else if size.rows > UncappedRows {
		l.rank = defaultCap
	}

	pl := densePlan(size.rows)
	pl.drafts, pl.limits = o.Drafts, l
	if l.rank < p.freedom() || size.bytes(pl) > l.memory {
		pl.dense, pl.rank = false, l.rankWithin(l.rank, size.bytes)
		if least := min(l.rank, leastRank); pl.rank < least {
			return plan{}, &MemoryError{Needed: size.bytes(plan{rank: least, team: reserved}), Allowed: l.memory}
		}
	}

	if kernel.IsPrecomputed(p.Kernel.inner()) && pl.dense {
		pl.rank = 0 // its entries are rounded far more coarsely than pivoting allows for
	}
	pl.team = l.teamWithin(pl, size.bytes)
	return pl, nil
}

type shape struct {
	rows, inputs int
	weighted     bool
}

func shapeOf(p Problem) shape { return shape{p.rows(), matrixOf(p.X).Cols, p.Weights != nil} }

// bytes bounds all that a decomposition allocates. Storage that is let go on the
// way is counted too, since the collector may not have run.
func (s shape) bytes(pl plan) int64 {
	const (
		word     = 8
		overhead = 64 << 10
		packing  = 1 << 17 // words in a product's own buffers
	)
	m, d, r := int64(s.rows), int64(s.inputs), int64(pl.rank)
	layout := panel.Layout(s.rows)
	height := min(m, panel.Height)

	factor := m*(r+2) + r*(r/2+maxBlock+d) + 2*r*int64(layout.Groups()) + 4*int64(layout.Panels())
	candidates := min(m, maxCandidates+1) * (r + min(r, maxCandidates+1) + 2*d + 8) * 4 / 3
	worker := height*(2*r+d+8)*4/3 + min(packing, 4*m*m)
	words := factor + candidates + int64(pl.team)*worker
	if s.weighted {
		words += 2 * m
	}
	if pl.dense {
		return overhead + word*(words+m*(m+d+8)) + eigen.Bytes(s.rows)
	}
	small := (3+int64(gramGroups(layout, pl.rank)))*r*r + 16*r
	return overhead + word*(words+small) + eigen.Bytes(pl.rank)
}
