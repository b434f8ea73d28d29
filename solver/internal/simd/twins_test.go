package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// operands are the buffers that a kernel may touch, each longer than it needs.
type operands struct {
	n       int
	a, x, y []float64 // a holds rows that are rowStride apart
	out     []float64
}

const rowStride = 75

func newOperands(n int) *operands {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	random := func(n int) []float64 {
		x := make([]float64, n)
		for i := range x {
			x[i] = 1 + rng.Float64()
		}
		return x
	}
	return &operands{n: n, a: random(rowStride * rowStride), x: random(rowStride), y: random(rowStride), out: random(rowStride)}
}

// checkTwins runs two forms of a kernel at every length through several steps of
// the widest loop, and compares all the buffers, beyond their used parts too.
func checkTwins(t *testing.T, name string, kernel, twin func(o *operands)) {
	t.Helper()
	for n := range rowStride - 4 {
		got, want := newOperands(n), newOperands(n)
		kernel(got)
		twin(want)
		g, w := slices.Concat(got.out, got.y, got.x, got.a), slices.Concat(want.out, want.y, want.x, want.a)
		for i := range w {
			if !(math.Abs(g[i]-w[i]) <= float64(n+4)*0x1p-52*math.Abs(w[i])) {
				t.Fatalf("%s, length %d: entry %d is %v, want %v", name, n, i, g[i], w[i])
			}
		}
	}
}

func TestVectorKernelsMatchTheirTwins(t *testing.T) {
	checkTwins(t, "Dot",
		func(o *operands) { o.out[0] = Dot(o.x[:o.n], o.y) },
		func(o *operands) { o.out[0] = dotPlain(o.x[:o.n], o.y) })
	checkTwins(t, "Axpy",
		func(o *operands) { Axpy(0.3, o.x[:o.n], o.y) },
		func(o *operands) { axpyPlain(0.3, o.x[:o.n], o.y) })
	checkTwins(t, "Scale",
		func(o *operands) { Scale(0.3, o.x[:o.n]) },
		func(o *operands) { scalePlain(0.3, o.x[:o.n]) })
}

func TestPoleKernelsMatchTheirTwins(t *testing.T) {
	checkTwins(t, "PoleSum",
		func(o *operands) { o.out[0], o.out[1] = PoleSum(o.x[:o.n], o.y, 0.5, 0.1) },
		func(o *operands) { o.out[0], o.out[1] = poleSumPlain(o.x[:o.n], o.y, 0.5, 0.1) })
	checkTwins(t, "PoleRatio",
		func(o *operands) { o.out[0] = PoleRatio(o.x[:o.n], o.y, o.a, 5) },
		func(o *operands) { o.out[0] = poleRatioPlain(o.x[:o.n], o.y, o.a, 5) })
}

func TestRowKernelsMatchTheirDefinitions(t *testing.T) {
	for _, rows := range []int{0, 3, 4, 9} {
		checkTwins(t, fmt.Sprint("Dots of ", rows),
			func(o *operands) { Dots(o.out[:rows], o.a, rowStride, o.x[:o.n]) },
			func(o *operands) {
				for r := range rows {
					o.out[r] = dotPlain(o.x[:o.n], o.a[r*rowStride:])
				}
			})
		checkTwins(t, fmt.Sprint("Combine of ", rows),
			func(o *operands) { Combine(o.y[:o.n], o.a, rowStride, o.x[:rows]) },
			func(o *operands) {
				for r := range rows {
					axpyPlain(o.x[r], o.a[r*rowStride:][:o.n], o.y)
				}
			})
	}
}

func TestMirrorMatchesItsTwin(t *testing.T) {
	with := func(symv func(tiles, x, y []float64, xRows, yRows *[StripRows]float64)) func(*operands) {
		return func(o *operands) {
			width := max(1, o.n/PanelCols) * PanelCols
			symv(o.a, o.x[:width], o.y, (*[StripRows]float64)(o.x[2:]), (*[StripRows]float64)(o.y[2:]))
		}
	}
	checkTwins(t, "Symv", with(Symv), with(symvPlain))
}

// stairsOf returns stairs with some of a's entries where theirs may differ from zero.
func stairsOf(count int, a []float64) []float64 {
	stairs := make([]float64, count*StairSize)
	for at := range stairs {
		i, j := at%StairSize/StripRows, at%StripRows
		if j <= i && i < j+StairWidth || StairRows <= i && i <= StairRows+j {
			stairs[at] = a[at] / StairWidth
		}
	}
	return stairs
}

func TestClimbMatchesItsTwin(t *testing.T) {
	with := func(applyReflectors func(stairs, panel []float64)) func(*operands) {
		return func(o *operands) {
			count := 1 + o.n%4
			applyReflectors(stairsOf(count, o.a[2000:]), o.a[5:][:((count-1)*StripRows+StairRows)*PanelCols])
		}
	}
	checkTwins(t, "ApplyReflectors", with(func(stairs, panel []float64) { ApplyReflectors(stairs, panel, nil) }), with(applyReflectorsPlain))
}

func TestDealMatchesItsTwin(t *testing.T) {
	for _, width := range []int{StripRows, PanelCols} {
		checkTwins(t, fmt.Sprint("Pack of ", width),
			func(o *operands) { Pack(o.a[3000:], 170, width, o.a, rowStride, o.n%20, o.n/20) },
			func(o *operands) { packPlain(o.a[3000:], 170, width, o.a, rowStride, o.n%20, o.n/20) })
	}
}

func TestStripKernelMatchesItsTwin(t *testing.T) {
	for rows := 1; rows <= StripRows; rows++ {
		for _, beta := range []float64{0, 0.7, 1} {
			argument := func(o *operands) *strip {
				return &strip{
					a: o.a, b: o.a[1000:], c: o.a[4000:], depth: o.n + 1, panels: 3, alpha: []float64{0.3, 1}[o.n%3%2], beta: beta,
					aCol: 2, bPanel: 600, cPanel: 11, aRows: rowOffsets(rows, 151), cRows: rowOffsets(rows, 40),
				}
			}
			checkTwins(t, fmt.Sprint("strip of ", rows),
				func(o *operands) { argument(o).compute() },
				func(o *operands) { stripPlain(argument(o)) })
		}
	}
}

func TestShortBuffersPanicBeforeTheAssemblyRuns(t *testing.T) {
	long, short := make([]float64, 64), make([]float64, 8, 64)
	for name, call := range map[string]func(){
		"Dot":     func() { Dot(long, short) },
		"Axpy":    func() { Axpy(1, long, short) },
		"PoleSum": func() { PoleSum(long, short, 0, 1) },
		"Dots":    func() { Dots(long[:4], long, 20, short) },
		"Product": func() {
			p := Product{Rows: 2, Cols: 8, Depth: 1, A: RowStrips(long, 1), B: PackedPanels(long, 1), C: RowPanels(short, 8)}
			p.Compute()
		},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
