//go:build unix

package bench

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// BenchmarkComponents sets the whole process that finds five principal components against scikit-learn's KernelPCA.
func BenchmarkComponents(b *testing.B) {
	binary, file := build(b), writeTable(b, 5000, 8)
	var r race
	for b.Loop() {
		theirs, want := script(b, "peer_jobs.py", "components", file, "3", "5")
		var got string
		r.theirs = append(r.theirs, theirs)
		r.ours = append(r.ours, timed(func() {
			got, _ = run(b, binary, "components", file, "-y", "y", "--method", "pca", "--width", "3", "--count", "5", "--rows", "--csv")
		}))
		for _, name := range []string{"c1", "c2", "c3", "c4", "c5"} {
			ours, peers := column(b, got, name), column(b, want, name)
			floats.Scale(math.Copysign(1, floats.Dot(ours, peers)), peers) // a component's sign is arbitrary
			checkColumn(b, name, ours, peers)
		}
	}
	r.report(b, "regpath", "peer")
}

// BenchmarkPredict sets the whole process that predicts with intervals against scikit-learn's Gaussian process. That
// is fitted and then asked, as regpath too must factor the kernel matrix again. Neither has an intercept.
func BenchmarkPredict(b *testing.B) {
	binary, training, points := build(b), writeTable(b, 4000, 8), writeTable(b, 20_000, 8)
	saved := filepath.Join(b.TempDir(), "model.json")
	run(b, binary, "fit", training, "--width", "4", "--gamma", "1e-5", "--no-intercept", "--save", saved)
	var r race
	for b.Loop() {
		theirs, want := script(b, "peer_jobs.py", "predict", training, points, "4", "1e-5")
		var got string
		r.theirs = append(r.theirs, theirs)
		r.ours = append(r.ours, timed(func() { got, _ = run(b, binary, "predict", saved, points, "--csv") }))
		checkColumn(b, "prediction", column(b, got, "prediction"), column(b, want, "prediction"))
		ours, peers := column(b, got, "sd"), column(b, want, "sd")
		floats.Scale(ours[0]/peers[0], peers) // the peer does not estimate the noise, which is one factor in them all
		checkColumn(b, "sd", ours, peers)
	}
	r.report(b, "regpath", "peer")
}

// column returns the numbers under a name in CSV that has no quotes.
func column(b *testing.B, text, name string) []float64 {
	b.Helper()
	lines := strings.Fields(text)
	at := slices.Index(strings.Split(lines[0], ","), name)
	if at < 0 {
		b.Fatalf("there is no %s in %s", name, lines[0])
	}
	var values []float64
	for _, line := range lines[1:] {
		v, err := strconv.ParseFloat(strings.Split(line, ",")[at], 64)
		if err != nil {
			b.Fatal(err)
		}
		values = append(values, v)
	}
	return values
}

func checkColumn(b *testing.B, name string, ours, peers []float64) {
	b.Helper()
	if gap := floats.Distance(ours, peers, 2) / floats.Norm(peers, 2); !(gap <= 1e-6) {
		b.Fatalf("%s differs from the peer's by a share of %g", name, gap)
	}
}
