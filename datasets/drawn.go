package datasets

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// A drawing is a synthetic set with no [Truth], since no one regression function is what it shows.
type drawing struct {
	names []string
	// levels, unless nil, make the last column text. Only the first so many columns are the default inputs.
	levels []string
	inputs int
	row    func(r *rand.Rand, i int, noise float64) []float64
}

func (d *drawing) table(p Recipe) *Table {
	t := &Table{Format: fmt.Sprintf("synthetic, noise %g, seed %d", p.Noise, p.Seed)}
	for _, name := range d.names {
		t.Columns = append(t.Columns, Column{Name: name, Values: make([]float64, p.Rows)})
	}
	r := rand.New(rand.NewPCG(p.Seed, 1))
	for i := range p.Rows {
		for k, v := range d.row(r, i, p.Noise) {
			t.Columns[k].Values[i] = portable(v)
		}
	}
	last := &t.Columns[len(d.names)-1]
	if d.levels != nil {
		last.Kind, last.Levels = Text, d.levels[:min(len(d.levels), p.Rows)]
	}
	return t
}

// rings is two circles about the origin, a class to a circle.
func rings() *drawing {
	return &drawing{[]string{"x1", "x2", "ring"}, []string{"inner", "outer"}, 2, func(r *rand.Rand, i int, noise float64) []float64 {
		ring := float64(i % 2)
		sin, cos := math.Sincos(2 * math.Pi * r.Float64())
		radius := 0.35 + 0.65*ring + noise*r.NormFloat64()
		return []float64{radius * cos, radius * sin, ring}
	}}
}

// spirals is three arms that wind about each other, a class to an arm.
func spirals() *drawing {
	return &drawing{[]string{"x1", "x2", "arm"}, []string{"first", "second", "third"}, 2, func(r *rand.Rand, i int, noise float64) []float64 {
		arm, along := float64(i%3), r.Float64()
		sin, cos := math.Sincos(2 * math.Pi * (arm/3 + 0.6*along))
		radius := 0.15 + 0.85*along
		return []float64{radius*cos + noise*r.NormFloat64(), radius*sin + noise*r.NormFloat64(), arm}
	}}
}

// linked is two views of one hidden angle: a circle, and a circle that is gone round twice. No column of one is correlated with any of the other.
func linked() *drawing {
	return &drawing{[]string{"x1", "x2", "y1", "y2"}, nil, 2, func(r *rand.Rand, _ int, noise float64) []float64 {
		angle := 2 * math.Pi * r.Float64()
		row := []float64{math.Cos(angle), math.Sin(angle), math.Cos(2 * angle), math.Sin(2 * angle)}
		for k := range row {
			row[k] += noise * r.NormFloat64()
		}
		return row
	}}
}

// signals is two mixes of a sine and a sawtooth, whose periods have no common measure.
func signals() *drawing {
	return &drawing{[]string{"time", "a", "b"}, nil, 1, func(r *rand.Rand, i int, noise float64) []float64 {
		t := float64(i + 1)
		_, phase := math.Modf(t / 37.3)
		sine, saw := math.Sin(t/3.7)+noise*r.NormFloat64(), 2.4*phase-1.2+noise*r.NormFloat64()
		return []float64{t, sine + 0.8*saw, saw - 0.55*sine}
	}}
}
