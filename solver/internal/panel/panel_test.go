package panel

import (
	"slices"
	"testing"

	"regpath/solver/internal/dense"
)

func TestSweepVisitsEveryRowOnce(t *testing.T) {
	for _, rows := range []int{0, 1, Height, Height + 1, (MaxGroups+3)*Height - 1} {
		visits, reached := make([]int, rows), make([]int, Layout(rows).Groups())
		err := Layout(rows).Sweep(t.Context(), 3, func(_ int, p Panel) {
			if reached[p.Group] != 0 && reached[p.Group] != p.Lo {
				t.Errorf("%d rows: group %d jumps to row %d", rows, p.Group, p.Lo)
			}
			reached[p.Group] = p.Hi
			for i := p.Lo; i < p.Hi; i++ {
				visits[i]++
			}
		})
		if err != nil || !slices.Equal(visits, slices.Repeat([]int{1}, rows)) {
			t.Errorf("%d rows: error %v, or a row not visited once", rows, err)
		}
	}
}

// numbered returns a matrix whose entries all differ.
func numbered(rows, cols int) dense.Matrix {
	a := dense.New(rows, cols)
	for i := range a.Data {
		a.Data[i] = float64(i)
	}
	return a
}

func checkRows(t *testing.T, s *Store, want dense.Matrix) {
	t.Helper()
	for i := range want.Rows {
		if got := s.Row(make([]float64, want.Cols), i); !slices.Equal(got, want.Row(i)) {
			t.Fatalf("row %d = %v, want %v", i, got, want.Row(i))
		}
	}
}

func TestStoreGrowsByColumnsAndIsRewrittenByRows(t *testing.T) {
	want := numbered(Height+5, 11)
	s := Store{Layout: Layout(want.Rows)}
	for _, width := range []int{3, 1, 7} {
		if err := s.Grow(t.Context(), width); err != nil {
			t.Fatal(err)
		}
	}
	for at, v := range want.Data {
		i, j := at/want.Cols, at%want.Cols
		s.Column(s.Panel(i/Height), j)[i%Height] = v
	}
	for i := range want.Rows {
		got := make([]float64, want.Cols)
		if s.Gather(got, 1, i); !slices.Equal(got, want.Row(i)) {
			t.Fatalf("gathered row %d = %v", i, got)
		}
	}
	for index := range s.Panels() {
		p := s.Panel(index)
		s.Write(want.Data[p.Lo*want.Cols:p.Hi*want.Cols], p)
	}
	checkRows(t, &s, want)
}

func TestAdoptClosesGaps(t *testing.T) {
	a := numbered(Height+5, 9).Slice(0, Height+5, 1, 6)
	want := a.Clone()
	s, err := Adopt(t.Context(), a)
	if err != nil {
		t.Fatal(err)
	}
	checkRows(t, &s, want)
}
