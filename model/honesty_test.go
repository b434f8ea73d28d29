package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"regpath/datasets"
)

// tableOf returns a table with a row for each i below n.
func tableOf(header string, n int, row func(i int, random *rand.Rand) []float64) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	random := rand.New(rand.NewPCG(7, 8))
	for i := range n {
		text.WriteString(strings.ReplaceAll(strings.Trim(fmt.Sprint(row(i, random)), "[]"), " ", ",") + "\n")
	}
	return text.String()
}

func mentions(notes []datasets.Note, words string) bool {
	return slices.ContainsFunc(notes, func(n datasets.Note) bool { return strings.Contains(n.Text, words) })
}

func TestNotesNameWhatMisleads(t *testing.T) {
	wave := func(change func(i int, y float64) float64) string {
		return tableOf("x,y", 200, func(i int, r *rand.Rand) []float64 {
			return []float64{float64(i), change(i, math.Sin(float64(i)/20)+0.2*r.NormFloat64())}
		})
	}
	clean, last := wave(func(_ int, y float64) float64 { return y }), []float64(nil)
	stamps := tableOf("t,a,y", 80, func(i int, r *rand.Rand) []float64 {
		a := r.NormFloat64()
		return []float64{1.7e9 + 4e6*float64(i), a, a + 0.1*r.NormFloat64()}
	})
	for _, c := range []struct{ name, table, flags, words string }{
		{"copies", tableOf("a,b,y", 240, func(i int, r *rand.Rand) []float64 {
			if i%3 == 0 {
				last = []float64{r.Float64(), r.Float64(), r.NormFloat64()}
			}
			return last
		}), "", "--group"},
		{"outliers", wave(func(i int, y float64) float64 { return y + 30*float64(max(i%50-48, 0)) }), "", "4 gross outliers"},
		{"alternation", wave(func(i int, y float64) float64 { return y + float64(i%2) }), "", "in alternation"},
		{"rounded copies", roundedCopies(), "--group a,b -x a,b", "differ by rounding"},
		{"a timestamp", tableOf("t,z,y", 100, func(i int, r *rand.Rand) []float64 {
			z := r.Float64() / 100
			return []float64{1.7e9 + 1e6*float64(i), z, 300*z + 0.1*r.NormFloat64()}
		}), "-x t,z --kernel linear --scale none", "--scale standard"},
		{"a flat fit", tableOf("x,y", 300, func(i int, _ *rand.Rand) []float64 { return []float64{float64(i), math.Sin(float64(i) / 2)} }), "--width 5", "too flat"},
		{"a tiny response", tableOf("x,y", 300, func(i int, _ *rand.Rand) []float64 { return []float64{float64(i), 1e-100 * math.Sin(float64(i)/2)} }), "--width 5", "(r = 0.8"},
		{"rounding", stamps, "-x t,a --kernel linear --scale none --gamma 0.001", "--scale standard"},
		{"rounding at γ = 0", stamps, "-x t,a --kernel linear --scale none --gamma 0", "numerical rank"},
		{"no interpolation", clean, "--width 1 --gamma 0", "does not pass through every row"},
	} {
		if f := fitText(t, c.table, c.flags); !mentions(f.Notes, c.words) {
			t.Errorf("%s: the notes lack %q: %v", c.name, c.words, f.Notes)
		}
	}
	for _, flags := range []string{"", "--kernel laplace --width 0.1 --gamma 0", "--kernel linear --gamma 0"} {
		if f := fitText(t, clean, "-x x -y y "+flags); f.Notes != nil || !f.Report.Exact {
			t.Errorf("with %q, a sound fit has the notes %v", flags, f.Notes)
		}
	}

	lost := fitText(t, stamps, "-x t,a --kernel linear --scale none --gamma 0.001").Report
	if scaled := fitText(t, stamps, "-x t,a --widths a=100").Report; lost.Exact || lost.Sklearn != nil || lost.LinearR2 != scaled.LinearR2 || lost.LinearR2 < 0.95 {
		t.Errorf("a fit lost in rounding has the report %+v, and the yardstick is otherwise %v", lost, scaled.LinearR2)
	}
}

func TestWidthSearchKeepsFineDetailBeyondItsStandIn(t *testing.T) {
	table := tableOf("hour,y", 3200, func(i int, r *rand.Rand) []float64 {
		return []float64{float64(i), math.Sin(2*math.Pi*float64(i)/9) + 0.2*r.NormFloat64()}
	})
	if r := fitText(t, table, "--rank 900").Report; r.LOOR2 < 0.85 {
		t.Errorf("the width %v has R² %v", r.Width, r.LOOR2)
	}
}

func TestMapOutlivesAnOverflowingWidth(t *testing.T) {
	var done, widths int
	e := watch(start(t, "demo --kernel poly(30)"), func(s *State) {
		if m := s.Map(); m != nil && len(m.Scores) == len(m.Widths)*len(m.Gammas) {
			done, widths = m.Done, len(m.Widths)
		}
	})
	if wait(t, e); done == 0 || done != widths {
		t.Errorf("%d of %d widths were mapped", done, widths)
	}
}

// roundedCopies is pure noise, with every row given again to four decimals.
func roundedCopies() string {
	random, table := rand.New(rand.NewPCG(1, 9)), "a,b,y\n"
	for range 100 {
		a, b, y := random.Float64(), random.Float64(), random.NormFloat64()
		table += fmt.Sprintf("%v,%v,%v\n%.4[1]f,%.4[2]f,%.4[3]f\n", a, b, y)
	}
	return table
}

func TestTheSmallValuesOfALongTailAreNoCopies(t *testing.T) {
	table := tableOf("a,b,y", 250, func(_ int, r *rand.Rand) []float64 {
		size := math.Exp(4 * r.NormFloat64())
		return []float64{size, size * (1 + 0.1*r.NormFloat64()), size * (1 + 0.1*r.NormFloat64())}
	})
	if d, err := loadText(t, table, ""); err != nil || d.Originals() != nil {
		t.Errorf("some rows are taken for copies, or the table is refused: %v", err)
	}
}
