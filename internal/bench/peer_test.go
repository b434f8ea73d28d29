package bench

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// writeTable writes uniform inputs and a smooth, noisy response, and returns the file's name.
func writeTable(b *testing.B, rows, inputs int) string {
	b.Helper()
	name := filepath.Join(b.TempDir(), "table.csv")
	file, err := os.Create(name)
	if err != nil {
		b.Fatal(err)
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	var line []byte
	for k := range inputs {
		line = fmt.Appendf(line, "x%d,", k+1)
	}
	line = append(line, "y\n"...)
	for range rows {
		y := 0.3 * random.NormFloat64()
		for k := range inputs {
			x := 4*random.Float64() - 2
			y += math.Sin(3*x/float64(k+1) + float64(k))
			line = append(strconv.AppendFloat(line, x, 'f', 6, 64), ',')
		}
		_, _ = out.Write(append(strconv.AppendFloat(line, y, 'f', 6, 64), '\n'))
		line = line[:0]
	}
	if err := cmp.Or(out.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return name
}

// peer runs one of the tasks of the main peer.
func peer(b *testing.B, args ...string) (time.Duration, string) {
	b.Helper()
	return script(b, "peer.py", args...)
}

// script runs a peer in Python, and returns the time that it reports and the rest of its output.
func script(b *testing.B, name string, args ...string) (time.Duration, string) {
	b.Helper()
	python := cmp.Or(os.Getenv("PYTHON"), "python3")
	cmd := exec.Command(python, append([]string{"-B", "../../testdata/" + name}, args...)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		b.Fatalf("the peer needs NumPy, SciPy, pandas, scikit-learn and celerite2; set PYTHON to a Python that has them: %v", err)
	}
	first, rest, _ := strings.Cut(string(out), "\n")
	seconds, err := strconv.ParseFloat(strings.TrimSpace(first), 64)
	if err != nil {
		b.Fatal(err)
	}
	return time.Duration(seconds * float64(time.Second)), rest
}

// A race collects the times of two contestants who take turns.
type race struct{ ours, theirs []time.Duration }

func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}

// report gives the medians and their ratio.
func (r *race) report(b *testing.B, ours, theirs string) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*median(r.ours), ours+"-ms")
	b.ReportMetric(1000*median(r.theirs), theirs+"-ms")
	b.ReportMetric(median(r.theirs)/median(r.ours), "ratio")
}

func leastRatio(races []race) float64 {
	least := math.Inf(1)
	for _, r := range races {
		least = min(least, median(r.theirs)/median(r.ours))
	}
	return least
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}
