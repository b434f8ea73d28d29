package bench

import (
	"fmt"
	"testing"

	"regpath/model"
	"regpath/solver"
)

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
