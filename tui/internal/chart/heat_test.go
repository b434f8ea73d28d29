package chart

import (
	"strings"
	"testing"

	"regpath/tui/internal/figure"
)

func TestAMatrixKeepsItsDiagonalAtEverySize(t *testing.T) {
	for _, n := range []int{2, 7, 60, 64} {
		identity := figure.Field{Columns: n, Values: make([]float64, n*n)}
		for i := range n {
			identity.Values[i*n+i] = 1
		}
		for _, size := range [][2]int{{52, 22}, {75, 54}, {9, 130}, {n, n}} {
			width, height := size[0], size[1]
			columns, rows := map[int]bool{}, map[int]bool{}
			for i := range width * height {
				x, y := i%width, i/width
				if entry(identity, x, width, y, height) == 0 {
					continue
				}
				columns[x], rows[y] = true, true
				if off := centre(x, width) - centre(y, height); max(off, -off) > 1/float64(min(n, width, height))+1e-9 {
					t.Fatalf("%d rows in %v: patch %d, %d is off the diagonal", n, size, x, y)
				}
			}
			if len(columns) != width || len(rows) != height {
				t.Errorf("%d rows in %v: the diagonal is in %d columns and %d lines", n, size, len(columns), len(rows))
			}
		}
		rows := figure.Axis{Min: 1, Max: float64(n)}
		lines := draw(new(Renderer), 56, 14, figure.Chart{X: rows, Y: rows, Layers: []figure.Layer{figure.Heat{Field: identity, High: 1}}})
		for _, line := range lines[1:12] {
			if !strings.ContainsAny(line, "▒█") {
				t.Errorf("%d rows: a line lacks the diagonal:\n%s", n, strings.Join(lines, "\n"))
			}
		}
	}
}
