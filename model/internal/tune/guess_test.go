package tune

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
)

func TestEveryKnobsSlopeMatchesDifferences(t *testing.T) {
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
		l := &learner{data: d, rows: d.Rows()}
		j, g := l.on(d), l.guess(formula(kernel), 2)
		g.inputs = l.scalings(t.Context(), j, g)
		for i, k := range g.knobs() {
			k.at += 0.1 * float64(i%4)
		}
		score := func() []float64 {
			slopes, err := j.score(t.Context(), solver.NewTuner(g.formula, 1, 0), &g)
			if err != nil {
				t.Fatal(err)
			}
			return slopes
		}
		const h = 1e-5
		for i, slope := range score() {
			k := g.knobs()[i]
			k.at += h
			score()
			above := g.score
			k.at -= 2 * h
			score()
			if want := (above - g.score) / (2 * h); !k.held && !(math.Abs(slope-want) < 1e-5*(1+math.Abs(want))) {
				t.Errorf("%s: the slope by knob %d is %v, want %v", kernel, i, slope, want)
			}
			k.at += h
		}
	}
}
