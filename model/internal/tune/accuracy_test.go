package tune

import (
	"cmp"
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

// A source draws the rows of one made-up data set in turn: the inputs, and then the response.
type source func(row int) []float64

// madeUp returns so many rows of a source, with some more held out. The response is named y.
func madeUp(t *testing.T, draw source, rows, fresh int) *data.Data {
	t.Helper()
	var text strings.Builder
	for i := range rows + fresh {
		row := draw(i)
		if i == 0 {
			for k := range len(row) - 1 {
				fmt.Fprintf(&text, "%c,", 'a'+k)
			}
			text.WriteString("y\n")
		}
		text.WriteString(strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ",") + "\n")
	}
	table := must(datasets.Read(t.Context(), strings.NewReader(text.String()), datasets.Options{}))
	spec := data.Spec{Y: "y", Holdout: data.Holdout{Last: fresh}}
	for _, column := range table.Columns[:len(table.Columns)-1] {
		spec.X = append(spec.X, column.Name)
	}
	return must(data.Select(table, spec))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// onFreshRows fits what was learned. It returns the error at the held-out rows, and the share that the 95% intervals hold.
func onFreshRows(t *testing.T, d *data.Data, learned Learned) (rmse, coverage float64) {
	t.Helper()
	ctx, spec, truth := t.Context(), d.Spec, d.HeldOut.Response.Values
	spec.Widths, spec.Warps = learned.Widths, learned.Warps
	if learned.Log {
		spec.Log = []string{"y"}
	}
	d = must(data.Select(d.Table, spec))
	p := must(withWidth(ctx, fit.Machine{}, fit.Problem{Data: d, Kernel: learned.Kernel, Width: learned.Width}))
	spectrum, selector := must(fit.Machine{}.Spectrum(ctx, p, nil)), solver.Evidence
	if learned.Simple && !learned.Noise {
		selector = solver.LOO
	}
	f := must(spectrum.Fit(cmp.Or(learned.Gamma, must(spectrum.Pick(ctx, selector, 0)).Gamma)))
	mean, sd, err := must(f.Predictor(ctx)).Predict(ctx, d.HeldOut.Design.X)
	if err != nil {
		t.Fatal(err)
	}
	n := float64(len(truth))
	for i, y := range d.HeldOut.Response.Values {
		if math.Abs(y-mean[i]) <= 1.96*math.Hypot(sd[i], f.NoiseSD)*math.Sqrt(max(learned.Optimism, 1)) {
			coverage += 1 / n
		}
		if learned.Log {
			mean[i] = math.Exp(mean[i])
		}
		rmse = math.Hypot(rmse, (truth[i]-mean[i])/math.Sqrt(n))
	}
	return rmse, coverage
}

// tableOf returns sources of so many normal inputs, and a response that may draw its own noise.
func tableOf(inputs int, response func(x []float64, r *rand.Rand) float64) func(*rand.Rand) source {
	return func(r *rand.Rand) source {
		return func(int) []float64 {
			x := make([]float64, inputs)
			for k := range x {
				x[k] = r.NormFloat64()
			}
			return append(x, response(x, r))
		}
	}
}

// seriesOf returns sources of a count of steps, and a response that is a level, which may drift, with noise.
func seriesOf(level func(i float64) float64, drift, noise float64) func(*rand.Rand) source {
	return func(r *rand.Rand) source {
		walk := 0.0
		return func(row int) []float64 {
			walk += drift * r.NormFloat64()
			return []float64{float64(row), level(float64(row)) * (1 + walk + noise*r.NormFloat64())}
		}
	}
}

func wave(i, period float64) float64 { return math.Sin(2 * math.Pi * i / period) }

// Each kind is drawn from several seeds. Its bounds are on the geometric mean of the error and on the mean coverage.
// Where it depends on one part of the learning, they lie between the results with that part and without it.
func TestAccuracyOnFreshRows(t *testing.T) {
	for _, kind := range []struct {
		name, dependsOn          string
		draw                     func(*rand.Rand) source
		seeds, rows, ahead       int
		mostError, leastCoverage float64
	}{
		{
			name: "few rows", dependsOn: "the noise prior", seeds: 60, rows: 20, mostError: 0.495, leastCoverage: 0.9,
			draw: tableOf(4, func(x []float64, r *rand.Rand) float64 { return math.Sin(x[0]) + x[1] + 0.3*r.NormFloat64() }),
		},
		{
			name: "kinks", dependsOn: "the Gaussian's handicap", seeds: 60, rows: 40, mostError: 0.212, leastCoverage: 0.93,
			draw: tableOf(3, func(x []float64, r *rand.Rand) float64 { return math.Abs(x[0]) + max(x[1], 0) + 0.1*r.NormFloat64() }),
		},
		{
			name: "uneven noise", dependsOn: "the leave-one-out guard", seeds: 60, rows: 60, mostError: 0.568, leastCoverage: 0.87,
			draw: tableOf(3, func(x []float64, r *rand.Rand) float64 {
				noise := 0.03
				if x[0] > 0.7 {
					noise = 1
				}
				return x[0] + x[1] + x[2] + noise*r.NormFloat64()
			}),
		},
		{
			name: "idle inputs", dependsOn: "the widths", seeds: 5, rows: 100, mostError: 0.45, leastCoverage: 0.91,
			draw: tableOf(8, func(x []float64, r *rand.Rand) float64 { return math.Sin(2*x[0]) + x[1]*x[2] + 0.2*r.NormFloat64() }),
		},
		{
			name: "skewed input", dependsOn: "the warps", seeds: 10, rows: 60, mostError: 0.2, leastCoverage: 0.92,
			draw: func(r *rand.Rand) source {
				return func(int) []float64 {
					a, b := r.NormFloat64(), r.NormFloat64()
					return []float64{math.Exp(2 * a), b, math.Sin(2*a) + b + 0.1*r.NormFloat64()}
				}
			},
		},
		{
			name: "two seasons", dependsOn: "the periodogram", seeds: 3, rows: 200, ahead: 30, mostError: 0.8, leastCoverage: 0.9,
			draw: seriesOf(func(i float64) float64 { return 100 + 0.1*i + 5*wave(i, 7) + 3*wave(i, 17) }, 0, 0.005),
		},
		{
			name: "growth", dependsOn: "the logarithm", seeds: 10, rows: 72, ahead: 24, mostError: 0.7, leastCoverage: 0.9,
			draw: seriesOf(func(i float64) float64 { return math.Exp(0.03*i + 0.3*wave(i, 12)) }, 0, 0.03),
		},
		{
			name: "random walk", dependsOn: "the trend and the short-term variation", seeds: 20, rows: 80, ahead: 10, mostError: 1.6, leastCoverage: 0.9,
			draw: seriesOf(func(float64) float64 { return 100 }, 0.01, 0),
		},
	} {
		t.Run(kind.name, func(t *testing.T) {
			var logError, coverage float64
			for seed := range kind.seeds {
				d := madeUp(t, kind.draw(rand.New(rand.NewPCG(uint64(seed), 1))), kind.rows, cmp.Or(kind.ahead, 200))
				learned := must(Learning{Problem: fit.Problem{Data: d}, Forecasting: kind.ahead > 0}.Run(t.Context(), nil))
				rmse, held := onFreshRows(t, d, learned)
				logError += math.Log(rmse) / float64(kind.seeds)
				coverage += held / float64(kind.seeds)
			}
			rmse := math.Exp(logError)
			t.Logf("the error is %.4f and the coverage %.3f", rmse, coverage)
			if !(rmse <= kind.mostError && coverage >= kind.leastCoverage) {
				t.Errorf("want an error of at most %v and a coverage of at least %v; look at %s", kind.mostError, kind.leastCoverage, kind.dependsOn)
			}
		})
	}
}
