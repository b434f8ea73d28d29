//go:build unix

package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"regpath/model"
)

// A shape is the size of a table: its numeric inputs, the levels of one of text, and the classes of its response or 0.
type shape struct{ rows, inputs, levels, classes int }

// write returns the name of a file with such a table.
func (s shape) write(b *testing.B) string {
	b.Helper()
	var text []byte
	for k := range s.inputs {
		text = fmt.Appendf(text, "x%d,", k+1)
	}
	text = append(text, "kind,y\n"...)
	random := rand.New(rand.NewPCG(3, 4))
	for range s.rows {
		level := random.IntN(s.levels)
		y := math.Sin(float64(level)) + 0.3*random.NormFloat64()
		for k := range s.inputs {
			x := random.NormFloat64()
			y += math.Sin(2*x) / float64(k+1)
			text = fmt.Appendf(text, "%.4f,", x)
		}
		if text = fmt.Appendf(text, "k%d,", level); s.classes > 0 {
			text = fmt.Appendf(text, "c%d\n", int(float64(s.classes)*(1+math.Erf(y/2))/2))
		} else {
			text = fmt.Appendf(text, "%.4f\n", y)
		}
	}
	name := filepath.Join(b.TempDir(), "table.csv")
	if err := os.WriteFile(name, text, 0o600); err != nil {
		b.Fatal(err)
	}
	return name
}

// BenchmarkSweep gives the processor time of every command, and of every view until its picture is finished, on a usual table and on ones
// ten times as large in one way each. Only the first job learns. The others are given what it found, so that they show their own cost.
// It also gives the wait for each view's first frame, with nothing learned beforehand.
func BenchmarkSweep(b *testing.B) {
	binary := build(b)
	for _, c := range []struct {
		name string
		shape
	}{
		{"usual", shape{600, 8, 5, 0}}, {"rows", shape{6000, 8, 5, 0}}, {"columns", shape{600, 80, 5, 0}}, {"levels", shape{600, 8, 50, 0}},
		{"3classes", shape{600, 8, 5, 3}}, {"30classes", shape{600, 8, 5, 30}},
	} {
		b.Run(c.name, func(b *testing.B) {
			file, saved := c.write(b), filepath.Join(b.TempDir(), "model.json")
			for b.Loop() {
				b.ReportMetric(processorTime(b, binary, "fit", file, "-y", "y", "--save", saved).Seconds(), "learn-s")
				b.ReportMetric(processorTime(b, binary, "predict", saved, file, "--csv").Seconds(), "predict-s")
				learned := append([]string{file}, settingsIn(b, saved)[1:]...)
				for _, job := range []string{"fit", "path", "spectrum", "describe", "effects"} {
					b.ReportMetric(processorTime(b, binary, append([]string{job}, learned...)...).Seconds(), job+"-s")
				}
				b.ReportMetric(processorTime(b, binary, "components", file, "-y", "y", "--method", "pca").Seconds(), "components-s")
				figure := filepath.Join(b.TempDir(), "figure.png")
				b.ReportMetric(processorTime(b, binary, slices.Concat([]string{"export", "-o", figure}, learned)...).Seconds(), "export-s")
				for view := range model.EffectsView + 1 {
					name := view.String()
					b.ReportMetric(processorTime(b, binary, slices.Concat([]string{"show", "--view", name}, learned)...).Seconds(), name+"View-s")
					b.ReportMetric(firstFrame(b, file, view).Seconds(), name+"First-s")
				}
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkSweepOfOneInput gives the processor time of forecast and solve, with their learning, at a usual size and at ten times that.
func BenchmarkSweepOfOneInput(b *testing.B) {
	binary := build(b)
	for _, rows := range []int{600, 6000} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			hours, _ := writeHours(b, rows)
			readings := writeTable(b, rows, 1)
			for b.Loop() {
				b.ReportMetric(processorTime(b, binary, "forecast", hours, "--ahead", "168").Seconds(), "forecast-s")
				b.ReportMetric(processorTime(b, binary, "solve", readings, "--operator", "blur(0.1)").Seconds(), "solve-s")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// settingsIn returns the arguments that a model file holds.
func settingsIn(b *testing.B, name string) []string {
	b.Helper()
	var file struct{ Settings []string }
	text, err := os.ReadFile(name)
	if err = cmp.Or(err, json.Unmarshal(text, &file)); err != nil {
		b.Fatal(err)
	}
	return file.Settings
}
