package solver

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
)

// recorded returns a built-in set whose inputs are standardized over its first rows.
func recorded(t *testing.T, name string, rows int) (x *mat.Dense, y []float64, inputs []Input) {
	t.Helper()
	table, _, err := datasets.Builtin(name)
	if err != nil {
		t.Fatal(err)
	}
	chosen := must(table.Select(nil, ""))
	y = table.Columns[chosen.Y].Values
	x = mat.NewDense(len(y), len(chosen.X), nil)
	for k, index := range chosen.X {
		c := table.Columns[index]
		in := Input{Name: c.Name, Min: floats.Min(c.Values[:rows]), Max: floats.Max(c.Values[:rows]), Time: c.Kind == datasets.Time, Standardized: true}
		in.Centre, in.Unit = stat.PopMeanStdDev(c.Values[:rows], nil)
		x.SetCol(k, scaledBy(in, c.Values...).RawMatrix().Data)
		inputs = append(inputs, in)
	}
	return x, y, inputs
}

func TestLongleyHasItsCertifiedResidual(t *testing.T) {
	const certified = 836424.055505915 // NIST's residual sum of squares
	x, y, _ := recorded(t, "longley", 16)
	for _, r := range routes {
		f := must(r.decompose(t, Problem{X: x, Y: y, Kernel: Linear()}).Fit(0))
		near(t, r.name+" residual", 16*f.TrainMSE, certified, 1e-9)
		near(t, r.name+" df", f.DF, 7, 1e-14)
	}
}

func TestSeasonsCarryPastTheEndOfTheData(t *testing.T) {
	const weeks, rows = 3 * 52, 2225 - 3*52
	x, y, inputs := recorded(t, "co2", rows)
	p := Problem{X: mat.DenseCopyOf(x.Slice(0, rows, 0, 1)), Y: y[:rows]}
	p.Kernel = must(must(ParseFormula("poly(2) + periodic(1y)")).Bind(inputs, 1))
	s := must(Decompose(t.Context(), p, Options{}))
	choice := must(must(s.Scan(t.Context())).Choose(t.Context(), LOO))
	mean, _ := must(s.Probe(t.Context(), mat.DenseCopyOf(x.Slice(rows, rows+weeks, 0, 1)))).Predict(must(s.Fit(choice.Gamma)))

	// The seasons alone have a deviation of over 2 ppm.
	missed := floats.SubTo(make([]float64, weeks), y[rows:], mean)
	if rms := floats.Norm(missed, 2) / math.Sqrt(weeks); !(rms < 1.3) {
		t.Errorf("the three years held out are missed by %.2f ppm", rms)
	}
	for year := range slices.Chunk(missed, 52) {
		if shape := stat.StdDev(year, nil); !(shape < 0.7) {
			t.Errorf("a year's shape is missed by %.2f ppm", shape)
		}
	}
}
