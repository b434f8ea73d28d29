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
	all     []float64 // holds the others
}

const rowStride = 75

// entries are numbers between 1 and 2, so that no sum of their products cancels.
var entries = func() []float64 {
	rng, x := rand.New(rand.NewPCG(1, 1)), make([]float64, (rowStride+3)*rowStride)
	for i := range x {
		x[i] = 1 + rng.Float64()
	}
	return x
}()

func newOperands(n int) *operands {
	o := &operands{n: n, all: slices.Clone(entries)}
	o.x, o.y, o.out = o.all[:rowStride], o.all[rowStride:2*rowStride], o.all[2*rowStride:3*rowStride]
	o.a = o.all[3*rowStride:]
	return o
}

// checkClose compares the results of sums of so many terms.
func checkClose(t *testing.T, name string, got, want []float64, terms int) {
	t.Helper()
	for i := range want {
		if got[i] != want[i] && !(math.Abs(got[i]-want[i]) <= float64(terms+4)*0x1p-52*math.Abs(want[i])) {
			t.Fatalf("%s: entry %d is %v, want %v", name, i, got[i], want[i])
		}
	}
}

// checkTwins runs two forms of a kernel at every length through several steps of
// the widest loop, and compares all the buffers, beyond their used parts too.
func checkTwins(t *testing.T, name string, kernel, twin func(o *operands)) {
	t.Helper()
	for n := range rowStride - 4 {
		got, want := newOperands(n), newOperands(n)
		kernel(got)
		twin(want)
		checkClose(t, fmt.Sprint(name, ", length ", n), got.all, want.all, n)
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

func TestPackMatchesItsTwin(t *testing.T) {
	for _, width := range []int{StripRows, PanelCols} {
		checkTwins(t, fmt.Sprint("Pack of ", width),
			func(o *operands) { Pack(o.a[3000:], 170, width, o.a, rowStride, o.n%20, o.n/20) },
			func(o *operands) { packPlain(o.a[3000:], 170, width, o.a, rowStride, o.n%20, o.n/20) })
	}
}

func TestShortBuffersPanicBeforeTheAssemblyRuns(t *testing.T) {
	long, short := make([]float64, 64), make([]float64, 8, 64)
	for name, call := range map[string]func(){
		"Dot":     func() { Dot(long, short) },
		"Axpy":    func() { Axpy(1, long, short) },
		"PoleSum": func() { PoleSum(long, short, 0, 1) },
		"Dots":    func() { Dots(long[:4], long, 20, short) },
		"Stairs":  func() { ApplyReflectors(stairsOf(1, entries), PackedPanels(long, StairRows), 1, nil) },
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
