package solver_test

import (
	"context"
	"fmt"
	"math"

	"regpath/solver"
)

// A support vector machine along its path, each γ started from the one before.
func ExampleTrainer() {
	ctx := context.Background()
	problem := noisySine()
	for i, y := range problem.Y {
		problem.Y[i] = math.Copysign(1, y)
	}
	trainer, err := solver.NewTrainer(ctx, problem, solver.Hinge(), solver.Options{})
	check(err)
	gammas := []float64{1e-1, 1e-3, 1e-5}
	heldOut, err := trainer.CrossValidate(ctx, gammas, nil)
	check(err)

	var network *solver.Network
	for i, gamma := range gammas {
		network, err = trainer.Train(ctx, gamma, network)
		check(err)
		fmt.Printf("gamma %-5g  %3d support vectors  errors %.1f%%, held out %.1f%%  converged %t\n",
			gamma, len(network.Active), 100*network.ErrorRate, 100*heldOut[i], network.Converged)
	}
	// Output:
	// gamma 0.1    144 support vectors  errors 1.0%, held out 1.5%  converged true
	// gamma 0.001   18 support vectors  errors 1.5%, held out 1.5%  converged true
	// gamma 1e-05    7 support vectors  errors 1.0%, held out 1.0%  converged true
}

// The objective falls with each unit.
func ExampleUnits() {
	ctx := context.Background()
	trainer, err := solver.NewTrainer(ctx, noisySine(), solver.Units(6), solver.Options{})
	check(err)
	network, err := trainer.Train(ctx, 1e-3, nil)
	check(err)
	fmt.Printf("%.4f\n", network.Trace)
	// Output:
	// [0.0552 0.0262 0.0152 0.0144 0.0144 0.0139]
}
