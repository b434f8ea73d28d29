package panel

import (
	"context"

	"regpath/solver/internal/dense"
)

// Store holds a tall matrix. Each panel owns a sequence of rows × width numbers,
// spread over one slab for each time that the store grew. The user decides the
// order within a panel, and may rewrite it in place: by columns while the matrix
// grows, by rows once it is complete.
type Store struct {
	Layout
	slabs []slab
}

type slab struct {
	width int
	data  []float64
}

func (s slab) of(p Panel) []float64 { return s.data[p.Lo*s.width : p.Hi*s.width] }

// Adopt returns a store that holds a by rows. It takes over a's storage, whose
// rows it moves together.
func Adopt(ctx context.Context, a dense.Matrix) (Store, error) {
	s := Store{Layout(a.Rows), []slab{{a.Cols, a.Data}}}
	for i := 0; i < a.Rows && ctx.Err() == nil; i++ {
		copy(a.Data[i*a.Cols:], a.Row(i))
	}
	return s, ctx.Err()
}

// Grow makes room for more columns.
func (s *Store) Grow(ctx context.Context, columns int) error {
	data, err := Allocate(ctx, int(s.Layout)*columns)
	if err == nil {
		s.slabs = append(s.slabs, slab{columns, data})
	}
	return err
}

// Bytes returns the memory that s holds.
func (s *Store) Bytes() int64 {
	var total int64
	for _, slab := range s.slabs {
		total += 8 * int64(cap(slab.data))
	}
	return total
}

// from returns the stretch of p's sequence that starts at an offset and ends with
// its slab.
func (s *Store) from(p Panel, offset int) []float64 {
	for _, slab := range s.slabs {
		piece := slab.of(p)
		if offset < len(piece) {
			return piece[offset:]
		}
		offset -= len(piece)
	}
	panic("panel: offset out of range")
}

// Read fills dst from p's sequence, starting at an offset.
func (s *Store) Read(dst []float64, p Panel, offset int) {
	for done := 0; done < len(dst); {
		done += copy(dst[done:], s.from(p, offset+done))
	}
}

// Write copies src to the start of p's sequence.
func (s *Store) Write(src []float64, p Panel) {
	for done := 0; done < len(src); {
		done += copy(s.from(p, done), src[done:])
	}
}

// Pieces appends what each growth added to a panel that is held by columns, with a row for each column. They share its entries.
func (s *Store) Pieces(pieces []dense.Matrix, p Panel) []dense.Matrix {
	for _, slab := range s.slabs {
		pieces = append(pieces, dense.Over(slab.width, p.Rows(), slab.of(p)))
	}
	return pieces
}

// Column returns column j of a panel that is held by columns, sharing its entries.
func (s *Store) Column(p Panel, j int) []float64 { return s.from(p, j*p.Rows())[:p.Rows()] }

// Gather copies row i of a matrix that is held by columns to dst[0], dst[stride],
// and so on.
func (s *Store) Gather(dst []float64, stride, i int) {
	p, at := s.Panel(i/Height), 0
	for _, slab := range s.slabs {
		piece := slab.of(p)
		for k := i - p.Lo; k < len(piece); k += p.Rows() {
			dst[at] = piece[k]
			at += stride
		}
	}
}

// Row returns row i of a matrix that is held by rows and has len(buf) columns.
// The result is read-only: it is the store's own memory, or buf where the row
// straddles slabs.
func (s *Store) Row(buf []float64, i int) []float64 {
	if len(buf) == 0 {
		return nil
	}
	return s.run(buf, i)[:len(buf)]
}

// Rows is Row, with as many of the panel's next rows as follow that one in memory. There must be a column.
func (s *Store) Rows(buf []float64, i int) dense.Matrix {
	run := s.run(buf, i)
	return dense.Over(min(len(run)/len(buf), s.Panel(i/Height).Hi-i), len(buf), run)
}

func (s *Store) run(buf []float64, i int) []float64 {
	p := s.Panel(i / Height)
	offset := (i - p.Lo) * len(buf)
	if piece := s.from(p, offset); len(piece) >= len(buf) {
		return piece
	}
	s.Read(buf, p, offset)
	return buf
}
