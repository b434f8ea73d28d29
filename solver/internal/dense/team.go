package dense

import (
	"context"

	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// Mul is Workspace.Mul shared out over a team. After an error c is undefined.
func Mul(ctx context.Context, team parallel.Team, c Matrix, alpha float64, a, b View, beta float64) error {
	rows, cols := b.Dims()
	checkShapes(c, a, rows, cols)
	return share(ctx, team, product{c: c, a: a, b: b, alpha: alpha, beta: beta})
}

// Gram sets both triangles of c to alpha·aᵀ·a, at half the cost of Mul. After an
// error c is undefined.
func Gram(ctx context.Context, team parallel.Team, c Matrix, alpha float64, a View) error {
	rows, cols := a.Dims()
	checkShapes(c, a.T(), rows, cols)
	if err := share(ctx, team, product{c: c, a: a.T(), b: a, alpha: alpha, upper: true}); err != nil {
		return err
	}
	return MirrorUpper(ctx, team, c)
}

// MirrorUpper copies the upper triangle of a square matrix to its lower one.
func MirrorUpper(ctx context.Context, team parallel.Team, c Matrix) error {
	const band = 32 // rows mirrored together, so that they read whole cache lines
	cols := c.Cols
	return team.For(ctx, ceilDiv(cols, band), func(_, chunk int) {
		for j := range min((chunk+1)*band, cols) {
			for i := max(chunk*band, j+1); i < min((chunk+1)*band, cols); i++ {
				c.Data[i*c.Stride+j] = c.Data[j*c.Stride+i]
			}
		}
	})
}

// share computes p in pieces: its sum is cut into slabs, and each slab's result
// into tiles. The slabs affect the rounding, so they depend on the shape alone.
func share(ctx context.Context, team parallel.Team, p product) error {
	if p.c.Rows*p.c.Cols*p.depth() < minShared {
		team = 1
	}
	p.abandon = ctx.Done()
	slabs := p.slabs()
	side := tileSide(p.c, ceilDiv(tilesPerWorker*(team.Workers()-1), len(slabs)))
	var tiles []product
	for _, slab := range slabs {
		tiles = append(tiles, slab.tiles(side)...)
	}
	spaces := make([]Workspace, team.Workers())
	err := team.For(ctx, len(tiles), func(worker, i int) { spaces[worker].compute(&tiles[i]) })
	if err != nil || len(slabs) == 1 {
		return err
	}
	return team.For(ctx, p.c.Rows, func(_, i int) {
		for _, slab := range slabs[1:] {
			simd.Axpy(1, slab.c.Row(i), p.c.Row(i))
		}
	})
}

const (
	minShared      = 1 << 20 // multiplications that repay waking a worker
	tilesPerWorker = 6
	minTileSide    = 24 // a multiple of stripRows and panelCols
	minSlabDepth   = 4 * blockDepth
	maxSlabs       = 32
	maxSlabEntries = 1 << 22 // in all the slabs' results together
)

// slabs cuts a long sum with a small result into products that add up to p. The
// first writes to p.c, the others to matrices of their own.
func (p *product) slabs() []product {
	rows, cols, depth := p.c.Rows, p.c.Cols, p.depth()
	count := min(maxSlabs, depth/minSlabDepth, maxSlabEntries/max(1, rows*cols))
	slabs := make([]product, max(1, count))
	for s := range slabs {
		from, to := s*depth/len(slabs), (s+1)*depth/len(slabs)
		slab := *p
		slab.a, slab.b = p.a.slice(0, rows, from, to), p.b.slice(from, to, 0, cols)
		if s > 0 {
			slab.c, slab.beta = New(rows, cols), 0
		}
		slabs[s] = slab
	}
	return slabs
}

// tileSide returns the largest useful side that cuts c into the wanted number of tiles.
func tileSide(c Matrix, wanted int) int {
	side := blockRows
	for side > minTileSide && ceilDiv(c.Rows, side)*ceilDiv(c.Cols, side) < wanted {
		side -= minTileSide
	}
	longer := max(1, c.Rows, c.Cols)
	return roundUp(ceilDiv(longer, ceilDiv(longer, side)), minTileSide) // evens the tiles out
}

// tiles cuts p into the products for square parts of its result.
func (p *product) tiles(side int) []product {
	var tiles []product
	for i := 0; i < p.c.Rows; i += side {
		for j := 0; j < p.c.Cols; j += side {
			if p.upper && j < i {
				continue
			}
			i1, j1 := min(i+side, p.c.Rows), min(j+side, p.c.Cols)
			tile := *p
			tile.c, tile.upper = p.c.Slice(i, i1, j, j1), p.upper && i == j
			tile.a, tile.b = p.a.slice(i, i1, 0, p.depth()), p.b.slice(0, p.depth(), j, j1)
			tiles = append(tiles, tile)
		}
	}
	return tiles
}
