package tune

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

func TestEveryHyperparametersSlopeMatchesDifferences(t *testing.T) {
	random, text := rand.New(rand.NewPCG(1, 1)), "a,b,c,y\n"
	for range 30 {
		a, b, c := math.Exp(random.NormFloat64()), -math.Exp(random.NormFloat64()), random.IntN(3)
		text += fmt.Sprintf("%v,%v,%c,%v\n", a, b, 'p'+c, math.Log(a)+float64(c)+0.3*random.NormFloat64())
	}
	table, err := datasets.Read(t.Context(), strings.NewReader(text), datasets.Options{})
	if err != nil {
		t.Fatal(err)
	}
	d, err := data.Select(table, data.Spec{X: []string{"a,b,c"}, BareText: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, kernel := range []string{"matern(1.5) + linear", "laplace[a, c]*periodic(3)[b]"} {
		l := Learning{Problem: fit.Problem{Kernel: formula(kernel)}, KernelGiven: true}.learner(d, d.Rows(), solver.Options{})
		l.proposeTable(t.Context(), d.InputNames())
		c := l.start
		for i, h := range c.hyperparameters() {
			h.log += 0.1 * float64(i%4)
		}
		evaluate := func() []float64 { return must(l.evaluate(t.Context(), d, c.terms.tuner(0), &c, true)) }
		const step = 1e-5
		for i, slope := range evaluate() {
			h := c.hyperparameters()[i]
			h.log += step
			evaluate()
			above := c.evidence
			h.log -= 2 * step
			evaluate()
			h.log += step
			if want := (above - c.evidence) / (2 * step); !h.held && !(math.Abs(slope-want) < 1e-5*(1+math.Abs(want))) {
				t.Errorf("%s: the slope by hyperparameter %d is %v, want %v", kernel, i, slope, want)
			}
		}
	}
}
