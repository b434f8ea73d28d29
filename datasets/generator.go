package datasets

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

const (
	maxGeneratedRows = 10_000_000
	maxNoise         = 1e6
)

// generator is a synthetic set.
type generator struct {
	inputs  int
	noise   float64 // the default
	classes bool    // the response is 1 with probability mean(x), else 0; noise then blurs the inputs
	law     func(noise float64) law
}

// law is a distribution of inputs and the mean response at each.
type law struct {
	draw func(r *rand.Rand, x []float64)
	mean func(x []float64) float64
}

// fixed is a law that does not depend on the noise.
func fixed(draw func(*rand.Rand, []float64), mean func([]float64) float64) func(float64) law {
	return func(float64) law { return law{draw, mean} }
}

// uniform draws every input evenly from lo to hi.
func uniform(lo, hi float64) func(*rand.Rand, []float64) {
	return func(r *rand.Rand, x []float64) {
		for i := range x {
			x[i] = lo + (hi-lo)*r.Float64()
		}
	}
}

// recipe holds a generator's arguments.
type recipe struct {
	rows  int
	noise float64
	seed  uint64
}

func (g generator) table(e Entry, args string) (*Table, error) {
	p := recipe{rows: e.Rows, noise: g.noise, seed: 1}
	for arg := range strings.SplitSeq(args, ",") {
		if err := p.set(arg); err != nil {
			return nil, fmt.Errorf("%s: %w", e.Name, err)
		}
	}
	l := g.law(p.noise)
	t := &Table{
		Format: fmt.Sprintf("synthetic, noise %g, seed %d", p.noise, p.seed),
		Truth:  &Truth{X: g.inputNames(), Y: "y", Func: l.mean, Noise: p.noise, inputs: l.draw},
	}
	for _, name := range append(g.inputNames(), "y") {
		t.Columns = append(t.Columns, Column{Name: name, Values: make([]float64, p.rows)})
	}
	g.drawInputs(t, rand.New(rand.NewPCG(p.seed, 1)))
	g.drawResponses(t, rand.New(rand.NewPCG(p.seed, 2)))
	return t, nil
}

func (p *recipe) set(arg string) error {
	key, value, _ := strings.Cut(arg, "=")
	value = strings.TrimSpace(value)
	var err error
	switch strings.ToLower(strings.TrimSpace(key)) {
	case "rows":
		if p.rows, err = strconv.Atoi(value); err != nil || p.rows < 2 || p.rows > maxGeneratedRows {
			return fmt.Errorf("rows must be a whole number from 2 to %d, not %q", maxGeneratedRows, value)
		}
	case "noise":
		if p.noise, err = strconv.ParseFloat(value, 64); err != nil || math.IsNaN(p.noise) || p.noise < 0 || p.noise > maxNoise {
			return fmt.Errorf("noise must be a number from 0 to %g, not %q", maxNoise, value)
		}
	case "seed":
		if p.seed, err = strconv.ParseUint(value, 10, 64); err != nil {
			return fmt.Errorf("seed must be a whole number from 0 up, not %q", value)
		}
	default:
		if strings.TrimSpace(arg) != "" {
			return fmt.Errorf("unknown argument %q: the arguments are rows=N, noise=SD and seed=N", arg)
		}
	}
	return nil
}

func (g generator) inputNames() []string {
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
	x := make([]float64, g.inputs)
	for row := range t.Rows() {
		t.Truth.inputs(r, x)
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
