package solver_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"regpath/solver"
)

// noisySine returns 200 rows of sin(2πx) on [0, 1], with noise of deviation 0.1.
func noisySine() solver.Problem {
	random := rand.New(rand.NewPCG(1, 1))
	x, y := make([]float64, 200), make([]float64, 200)
	for i := range x {
		x[i] = random.Float64()
		y[i] = math.Sin(2*math.Pi*x[i]) + 0.1*random.NormFloat64()
	}
	return solver.Problem{X: mat.NewDense(len(x), 1, x), Y: y, Kernel: solver.Gaussian(0.25)}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Decompose once, choose γ by leave-one-out error, and predict.
func Example() {
	ctx := context.Background()
	spectrum, err := solver.Decompose(ctx, noisySine(), solver.Options{})
	check(err)
	scan, err := spectrum.Scan(ctx)
	check(err)
	choice, err := scan.Choose(ctx, solver.LOO)
	check(err)
	fit, err := spectrum.Fit(choice.Gamma)
	check(err)
	fmt.Printf("df %.0f, noise %.2f\n", fit.DF, fit.NoiseSD)

	at := []float64{0.25, 0.75, 1.5}
	probe, err := spectrum.Probe(ctx, mat.NewDense(len(at), 1, at))
	check(err)
	mean, sd := probe.Predict(fit)
	for i, x := range at {
		fmt.Printf("f(%.2f) = %5.2f ± %.2f\n", x, mean[i], 1.96*sd[i])
	}
	// Output:
	// df 8, noise 0.11
	// f(0.25) =  1.01 ± 0.04
	// f(0.75) = -1.02 ± 0.04
	// f(1.50) = -0.01 ± 0.96
}

func ExampleSpectrum_Path() {
	ctx := context.Background()
	spectrum, err := solver.Decompose(ctx, noisySine(), solver.Options{})
	check(err)
	steps, err := spectrum.Path(ctx, []float64{1e-9, 1e-6, 1e-3, 1})
	check(err)
	for _, step := range steps {
		fmt.Printf("gamma %-5g  df %4.1f  train %.4f  LOO %.4f\n", step.Gamma, step.DF, step.TrainMSE, step.LOOMSE)
	}
	// Output:
	// gamma 1e-09  df 15.3  train 0.0102  LOO 0.0119
	// gamma 1e-06  df 11.7  train 0.0105  LOO 0.0118
	// gamma 0.001  df  7.4  train 0.0109  LOO 0.0117
	// gamma 1      df  1.5  train 0.3410  LOO 0.3461
}

// A capped rank gives an approximation, and says how far off it can be.
func ExampleOptions() {
	spectrum, err := solver.Decompose(context.Background(), noisySine(), solver.Options{MaxRank: 12})
	check(err)
	fit, err := spectrum.Fit(1e-3)
	check(err)
	fmt.Println("rank:", spectrum.Rank(), "exact:", spectrum.Exact(), "within 1%:", fit.ErrorBound < 0.01)
	// Output:
	// rank: 12 exact: false within 1%: true
}
