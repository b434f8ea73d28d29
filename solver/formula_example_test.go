package solver_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"regpath/solver"
)

func ExampleFormula_Bind() {
	formula, err := solver.ParseFormula("laplace[age]+.5*linear[dose]")
	if err != nil {
		log.Fatal(err)
	}
	inputs := []solver.Input{{Name: "age", Unit: 1, Min: 30, Max: 40}, {Name: "dose", Unit: 1, Min: 1, Max: 2}}
	kernel, err := formula.Bind(inputs, 10)
	if err != nil {
		log.Fatal(err)
	}
	x := mat.NewDense(2, 2, []float64{30, 1, 40, 2})
	gram, err := solver.Gram(kernel, x, x)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v\n%.3f\n", formula, mat.Formatted(gram))
	// Output:
	// laplace[age] + 0.5*linear[dose]
	// ⎡1.500  1.368⎤
	// ⎣1.368  3.000⎦
}
