//go:build unix

package bench

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"regpath/model"
	"regpath/solver"
)

// narrow is a width that a long series needs, and that no capped rank could serve.
const narrow = 1e-4

// writeSeries writes hourly rows of a trend, a daily cycle, short-term variation and noise, and returns the file's name.
func writeSeries(b *testing.B, rows int) string {
	b.Helper()
	text, random, shortTerm := []byte("hour,y\n"), rand.New(rand.NewPCG(1, 2)), 0.0
	for i := range rows {
		shortTerm = 0.99*shortTerm + 0.05*random.NormFloat64()
		y := 2*float64(i)/float64(rows) + math.Sin(2*math.Pi*float64(i)/24) + shortTerm + 0.3*random.NormFloat64()
		text = fmt.Appendf(text, "%d,%.6f\n", i, y)
	}
	name := filepath.Join(b.TempDir(), "series.csv")
	if err := os.WriteFile(name, text, 0o600); err != nil {
		b.Fatal(err)
	}
	return name
}

// BenchmarkSeries sets the whole path of a million rows, and then the learning of 100,000, against
// celerite2's likelihoods of the million at the same values of γ.
func BenchmarkSeries(b *testing.B) {
	program, million, tenth := build(b), writeSeries(b, 1_000_000), writeSeries(b, 100_000)
	var path, auto race
	var peak float64
	for b.Loop() {
		theirs, want := script(b, "peer_series.py", million, fmt.Sprint(narrow))
		var got string
		var megabytes float64
		path.theirs, auto.theirs = append(path.theirs, theirs), append(auto.theirs, theirs)
		path.ours = append(path.ours, timed(func() {
			got, megabytes = run(b, program, "path", million, "--kernel", "matern(1.5)", "--width", fmt.Sprint(narrow),
				"--from", "1e-8", "--to", "1", "--steps", "100", "--csv")
		}))
		peak = max(peak, megabytes)
		agreeOnTrainingError(b, got, want)
		auto.ours = append(auto.ours, timed(func() { run(b, program, "fit", tenth, "--auto", "--json") }))
	}
	path.report(b, "path", "peer")
	b.ReportMetric(peak, "peak-MB")
	b.ReportMetric(1000*median(auto.ours), "auto-ms")
	b.ReportMetric(median(auto.theirs)/median(auto.ours), "auto-ratio")
}

// agreeOnTrainingError compares a path with the peer's lines, each a row's number and its error.
func agreeOnTrainingError(b *testing.B, got, want string) {
	b.Helper()
	rows, err := csv.NewReader(strings.NewReader(got)).ReadAll()
	if err != nil || len(rows) != 101 || want == "" {
		b.Fatalf("got %d lines (%v), and from the peer %q", len(rows), err, want)
	}
	for line := range strings.Lines(want) {
		var row int
		var theirs float64
		if _, err := fmt.Sscan(line, &row, &theirs); err != nil {
			b.Fatal(err)
		}
		if ours, _ := strconv.ParseFloat(rows[1+row][slices.Index(rows[0], "train_mse")], 64); !(math.Abs(ours/theirs-1) <= 1e-6) {
			b.Fatalf("the training error on line %d is %v, and the peer's %v", row+2, ours, theirs)
		}
	}
}

// BenchmarkKeyOnASeries sets a γ key on the recursion of a million rows against one at 200.
func BenchmarkKeyOnASeries(b *testing.B) {
	kernel, err := solver.ParseFormula("matern(1.5)")
	if err != nil {
		b.Fatal(err)
	}
	few := open(b, writeSeries(b, 200), model.Settings{Kernel: kernel, Width: model.Fixed(0.3)})
	many := open(b, writeSeries(b, 1_000_000), model.Settings{Kernel: kernel, Width: model.Fixed(narrow)})
	var r race
	for b.Loop() {
		r.ours, r.theirs = append(r.ours, few.sweep(b)), append(r.theirs, many.sweep(b))
	}
	r.report(b, "200-rows", "million-rows")
}
