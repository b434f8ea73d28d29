package bench

import (
	"fmt"
	"testing"

	"regpath/model"
	"regpath/solver"
)

// BenchmarkKeyWithABound sets a γ key under --nonnegative, with the job that it starts, against an ordinary one.
func BenchmarkKeyWithABound(b *testing.B) {
	const presses, turn = 200, 10
	blur, err := solver.ParseOperator("blur(0.1)")
	if err != nil {
		b.Fatal(err)
	}
	file := writeTable(b, 100, 1)
	ordinary := open(b, file, model.Settings{Width: model.Fixed(0.3)})
	bounded := open(b, file, model.Settings{Width: model.Fixed(0.08), InverseSettings: model.InverseSettings{Operator: blur, Nonnegative: true}})
	var r race
	for b.Loop() {
		elapsed := timed(func() {
			for i := range presses {
				bounded.exploration.Set(bounded.exploration.StepGamma(i/turn%2 == 0, false))
				bounded.in(b, model.FitView)
			}
		})
		r.ours, r.theirs = append(r.ours, elapsed/presses), append(r.theirs, ordinary.sweep(b))
	}
	r.report(b, "bounded", "ordinary")
}

// BenchmarkKeyWithAnOperator sets a γ key in the fit view of a deconvolution against an ordinary one, on the same table.
func BenchmarkKeyWithAnOperator(b *testing.B) {
	blur, err := solver.ParseOperator("blur(0.1)")
	if err != nil {
		b.Fatal(err)
	}
	for _, rows := range []int{100, 2000} {
		b.Run(fmt.Sprint(rows, "-rows"), func(b *testing.B) {
			file := writeTable(b, rows, 1)
			ordinary := open(b, file, model.Settings{Width: model.Fixed(0.3)})
			inverse := open(b, file, model.Settings{Width: model.Fixed(0.08), InverseSettings: model.InverseSettings{Operator: blur}})
			var r race
			for b.Loop() {
				r.ours, r.theirs = append(r.ours, inverse.sweep(b)), append(r.theirs, ordinary.sweep(b))
			}
			r.report(b, "operator", "ordinary")
		})
	}
}
