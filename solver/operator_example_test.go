package solver_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver"
)

// The data is s², so the function whose integral it is has the value 2t.
func ExampleForward() {
	ctx, s := context.Background(), floats.Span(make([]float64, 20), 0.05, 1)
	x, y := mat.NewDense(len(s), 1, s), floats.MulTo(make([]float64, len(s)), s, s)

	integral, err := solver.ParseOperator("integral")
	if err != nil {
		log.Fatal(err)
	}
	forward, err := solver.NewForward(integral, solver.Domain{Min: 0, Max: 1}, x)
	if err != nil {
		log.Fatal(err)
	}
	problem := solver.Problem{X: x, Y: y, Kernel: forward.Kernel(solver.Gaussian(1)), NoIntercept: true}
	spectrum, err := solver.Decompose(ctx, problem, solver.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fit, err := spectrum.Fit(1e-10)
	if err != nil {
		log.Fatal(err)
	}
	solution, err := spectrum.Solution(ctx)
	if err != nil {
		log.Fatal(err)
	}
	f, _ := solution.Predict(fit)
	fmt.Printf("f(0.3) = %.2f\n", forward.Domain().Interpolate(f, 0.3))
	// Output: f(0.3) = 0.60
}
