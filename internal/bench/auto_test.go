package bench

import (
	"encoding/json"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"regpath/model"
)

// BenchmarkAuto sets the whole process of fit --auto against scikit-learn's Gaussian process with a
// Matérn width for each input. Our leave-one-out error must not be over 2% above the peer's.
func BenchmarkAuto(b *testing.B) {
	program, file := build(b), writeTable(b, 1000, 8)
	var r race
	for b.Loop() {
		theirs, text := peer(b, "learn", file)
		var out []byte
		var err error
		ours := timed(func() { out, err = exec.Command(program, "fit", file, "--auto", "--json").Output() })
		var report model.Report
		if err != nil || json.Unmarshal(out, &report) != nil {
			b.Fatal(err)
		}
		if want, _ := strconv.ParseFloat(strings.TrimSpace(text), 64); !(float64(report.LOOMSE) <= 1.02*want) {
			b.Fatalf("the leave-one-out error is %v, and the peer's %v", report.LOOMSE, want)
		}
		r.ours, r.theirs = append(r.ours, ours), append(r.theirs, theirs)
	}
	r.report(b, "regpath", "peer")
}

// BenchmarkSearch sets the processor time of a plain fit against that of one that is given a width of full rank.
// The less the noise, the more of the rank the fit uses.
func BenchmarkSearch(b *testing.B) {
	program := build(b)
	for _, noise := range []string{"2", "1", "0.5", "0.1"} {
		b.Run("noise"+noise, func(b *testing.B) {
			data := "friedman(rows=2000,noise=" + noise + ")"
			var r race
			for b.Loop() {
				r.ours = append(r.ours, processorTime(b, program, "fit", data, "--auto=false", "--width", "10"))
				r.theirs = append(r.theirs, processorTime(b, program, "fit", data, "--auto=false"))
			}
			r.report(b, "given", "searched")
		})
	}
}

// processorTime runs a program, and returns the time that it took on all cores together.
func processorTime(b *testing.B, program string, args ...string) time.Duration {
	b.Helper()
	cmd := exec.Command(program, args...)
	if err := cmd.Run(); err != nil {
		b.Fatal(err)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// BenchmarkKeyInEffects sets a γ key in the effects view against one in the fit view, on eight inputs.
func BenchmarkKeyInEffects(b *testing.B) {
	x := open(b, writeTable(b, 1000, 8), model.Settings{Width: model.Fixed(4)})
	var r race
	for b.Loop() {
		r.ours, r.theirs = append(r.ours, x.in(b, model.FitView).sweep(b)), append(r.theirs, x.in(b, model.EffectsView).sweep(b))
	}
	r.report(b, "fit", "effects")
}
