package datasets

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
)

// generator is a synthetic set.
type generator struct {
	inputs  int
	noise   float64 // the default
	classes bool    // the response is 1 with probability mean(x), else 0; noise then blurs the inputs
	written bool    // the law is that of the recipe's formula
	law     func(noise float64) law
	inverse *Inverse // unless it is nil, the one input is its s, and is evenly spaced
}

// law is a distribution of inputs and the mean response at each.
type law struct {
	inputs inputLaw
	mean   func(x []float64) float64
}

// fixed is a law that does not depend on the noise.
func fixed(inputs inputLaw, mean func([]float64) float64) func(float64) law {
	return func(float64) law { return law{inputs, mean} }
}

func (g generator) table(e Entry, args string) (*Table, error) {
	p, err := g.recipe(e, args)
	if err != nil {
		return nil, err
	}
	if g.inverse != nil && p.Rows > mostInverseRows {
		return nil, fmt.Errorf("an inverse problem takes up to %d rows", mostInverseRows)
	}
	var l law
	if !g.written {
		l = g.law(p.Noise)
	} else if l, err = writtenLaw(p.Formula); err != nil {
		return nil, err
	}
	t := &Table{
		Format: fmt.Sprintf("synthetic, noise %g, seed %d", p.Noise, p.Seed),
		Truth:  &Truth{X: g.inputNames(), Y: "y", Func: l.mean, Noise: p.Noise, Inverse: g.inverse, inputs: l.inputs},
	}
	for _, name := range append(g.inputNames(), "y") {
		t.Columns = append(t.Columns, Column{Name: name, Values: make([]float64, p.Rows)})
	}
	g.drawInputs(t, rand.New(rand.NewPCG(p.Seed, 1)))
	g.drawResponses(t, rand.New(rand.NewPCG(p.Seed, 2)))
	if row := slices.IndexFunc(t.Columns[g.inputs].Values, func(y float64) bool { return !isUsable(y) }); row >= 0 {
		return nil, unusableAt(t.Columns[0].Values[row])
	}
	return t, nil
}

func (g generator) inputNames() []string {
	if g.inverse != nil {
		return []string{"s"}
	}
	if g.inputs == 1 {
		return []string{"x"}
	}
	names := make([]string, g.inputs)
	for i := range names {
		names[i] = "x" + strconv.Itoa(i+1)
	}
	return names
}

// drawInputs fills the input columns. A single input is sorted, so that the rows read from left to right.
func (g generator) drawInputs(t *Table, r *rand.Rand) {
	if g.inverse != nil {
		for row, s := range t.Truth.Nodes(t.Rows())[0] {
			t.Columns[0].Values[row] = portable(s)
		}
		return
	}
	x := make([]float64, g.inputs)
	for row := range t.Rows() {
		t.Truth.inputs.draw(r, x)
		for i, v := range x {
			t.Columns[i].Values[row] = portable(v)
		}
	}
	if g.inputs == 1 {
		slices.SortFunc(t.Columns[0].Values, cmp.Compare)
	}
}

func (g generator) drawResponses(t *Table, r *rand.Rand) {
	x, y := make([]float64, g.inputs), t.Columns[g.inputs].Values
	variance := 0.0
	for row := range y {
		for i := range x {
			x[i] = t.Columns[i].Values[row]
		}
		mean := t.Truth.Func(x)
		if !g.classes {
			y[row] = portable(mean + t.Truth.Noise*r.NormFloat64())
		} else if r.Float64() < mean {
			y[row] = 1
		}
		variance += mean * (1 - mean)
	}
	if g.classes {
		t.Truth.Noise = math.Sqrt(variance / float64(len(y)))
	}
}

// portable rounds to nine decimals, which hides the last bits in which processors differ.
func portable(v float64) float64 { return math.Round(v*1e9) / 1e9 }
