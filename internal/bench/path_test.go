//go:build unix

package bench

import (
	"encoding/csv"
	"math"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// BenchmarkPath times the whole process, turn by turn with the peer, and checks that the answers agree.
func BenchmarkPath(b *testing.B) {
	binary := build(b)
	for _, w := range []struct {
		name         string
		rows, inputs int
		route, width string
		rank         []string
		// tolerance is relative. Capped, the two draw different pivots.
		tolerance float64
	}{
		{"2000x1", 2000, 1, "dense", "0.3", nil, 1e-6},
		{"2000x8", 2000, 8, "dense", "4", nil, 1e-6},
		{"5000x8", 5000, 8, "dense", "4", nil, 1e-6},
		{"1000000x1", 1_000_000, 1, "pivoted", "0.3", nil, 1e-6},
		{"20000x8-rank1000", 20_000, 8, "capped", "4", []string{"1000"}, 0.1},
	} {
		b.Run(w.name, func(b *testing.B) {
			file := writeTable(b, w.rows, w.inputs)
			args := []string{"path", file, "--width", w.width, "--from", "1e-8", "--to", "1", "--steps", "100", "--csv"}
			for _, rank := range w.rank {
				args = append(args, "--rank", rank)
			}
			var r race
			peak := 0.0
			for b.Loop() {
				theirs, want := peer(b, append([]string{w.route, file, w.width}, w.rank...)...)
				var got string
				var megabytes float64
				r.theirs = append(r.theirs, theirs)
				r.ours = append(r.ours, timed(func() { got, megabytes = run(b, binary, args...) }))
				peak = max(peak, megabytes)
				agree(b, got, want, w.tolerance)
			}
			r.report(b, "regpath", "peer")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}

// BenchmarkGrowth sets ten times the rows against one, at a fixed rank.
func BenchmarkGrowth(b *testing.B) {
	binary, small, large := build(b), writeTable(b, 200_000, 1), writeTable(b, 2_000_000, 1)
	var r race
	var peaks [2]float64
	path := func(file string, peak *float64) func() {
		return func() { _, *peak = run(b, binary, "path", file, "--width", "0.3", "--steps", "100", "--csv") }
	}
	for b.Loop() {
		r.ours, r.theirs = append(r.ours, timed(path(small, &peaks[0]))), append(r.theirs, timed(path(large, &peaks[1])))
	}
	r.report(b, "small", "large")
	b.ReportMetric(peaks[1]/peaks[0], "memory-ratio")
}

func build(b *testing.B) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "regpath")
	cmd := exec.Command("go", "build", "-o", binary, "regpath")
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0") // as a release is built
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// run returns a process' output and its peak memory in megabytes. On Linux that
// is never less than this process' own, so run these benchmarks apart from the others.
func run(b *testing.B, binary string, args ...string) (string, float64) {
	b.Helper()
	cmd := exec.Command(binary, args...)
	out, err := cmd.Output()
	if err != nil {
		b.Fatal(err)
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return string(out), float64(usage.Maxrss) / 1e6
	}
	return string(out), float64(usage.Maxrss) * 1024 / 1e6
}

// agree compares the columns that the peer gives, which lead ours.
func agree(b *testing.B, got, want string, tolerance float64) {
	b.Helper()
	ours, errOurs := csv.NewReader(strings.NewReader(got)).ReadAll()
	theirs, errTheirs := csv.NewReader(strings.NewReader(want)).ReadAll()
	if errOurs != nil || errTheirs != nil || len(ours) != len(theirs) || len(ours) < 2 {
		b.Fatalf("got %d lines (%v), and the peer %d (%v)", len(ours), errOurs, len(theirs), errTheirs)
	}
	for i, row := range theirs[1:] {
		for j, cell := range row {
			x, _ := strconv.ParseFloat(ours[i+1][j], 64)
			y, _ := strconv.ParseFloat(cell, 64)
			if !(math.Abs(x-y) <= tolerance*y) {
				b.Fatalf("%s on line %d is %v, and the peer's %v", theirs[0][j], i+2, x, y)
			}
		}
	}
}
