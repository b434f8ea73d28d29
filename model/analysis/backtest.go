package analysis

import (
	"context"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// This file forecasts a series' later rows from its earlier ones, and widens the intervals by what that shows.

// A Backtest is how a fit's kernel and γ did at forecasting, from many origins.
type Backtest struct {
	// Origins is 0 if the series is too short for any. Steps is how far the errors below look ahead.
	Origins, Steps int
	// RMSE is in the data's units. NaiveRMSE is that of repeating the last season if Seasonal, or else the last value.
	RMSE, NaiveRMSE float64
	Seasonal        bool
	// Coverage is the share of the rows that lay within the intervals before those were widened, or NaN.
	Coverage float64

	// stretches widens the intervals at each of the times. It is nil if they are left as they are.
	times, stretches []float64
}

// A Backtesting asks for the [Backtest] of a fit along one input, for a forecast of so many steps.
type Backtesting struct {
	Path  fit.Path
	Gamma float64
	Steps int
	// Optimism is 0 if the intervals are to be left as they are. Otherwise it is as in [Asked].
	Optimism float64
}

// A window is the rows that a backtest sees: the latest, in order of time. They are thinned if the forecast goes far.
type window struct {
	rows     []int
	times, y []float64
	// first is the fewest that a forecast starts from, and stride the series' steps for each of the window's.
	first  int
	stride float64
}

func windowOf(d *data.Data, steps int) window {
	const mostRows, horizons = 1200, 4
	order := d.Inputs[0].Order()
	n := min(d.Rows(), max(mostRows, horizons*steps))
	var w window
	for _, i := range data.Spread(n, mostRows) {
		w.rows = append(w.rows, order[d.Rows()-n+i])
	}
	w.times, w.y = data.Pick(d.Inputs[0].Values, w.rows), data.Pick(d.Response.Values, w.rows)
	w.first, w.stride = max(len(w.rows)/2, data.LeastForecastRows), float64(n)/float64(len(w.rows))
	return w
}

// Run holds the kernel and γ as they are.
func (t Backtesting) Run(ctx context.Context, report jobs.Reporter) (b Backtest, err error) {
	report.On("backtesting")(0)
	p := t.Path.Problem()
	w := windowOf(p.Data, t.Steps)
	later := len(w.rows) - w.first
	if later < 1 {
		return b, nil
	}
	origins, err := t.origins(ctx, w)
	if err != nil {
		return b, err
	}
	period, inUnits := slices.Max(append(p.Kernel.Periods(), 0)), unitsOf(p.Data.Response)
	ahead := min(int(math.Ceil(float64(t.Steps)/w.stride)), later)
	b.Steps, b.Seasonal = min(t.Steps, int(float64(ahead)*w.stride)), period > 0
	misses, tested := newMisses(later), 0.0
	for o := range origins {
		b.Origins++
		misses.add(o, len(w.rows))
		for k, miss := range o.Errors[:min(ahead, len(o.Errors))] {
			row := o.Known + k
			b.RMSE += math.Pow(inUnits(w.y[row])-inUnits(w.y[row]-miss), 2)
			b.NaiveRMSE += math.Pow(inUnits(w.y[row])-inUnits(w.y[w.naive(o.Known, row, period)]), 2)
			if math.IsNaN(o.Variances[k]) {
				b.Coverage = math.NaN()
			} else if miss*miss <= fit.Z95*fit.Z95*o.Variances[k] {
				b.Coverage++
			}
			tested++
		}
	}
	b.RMSE, b.NaiveRMSE, b.Coverage = math.Sqrt(b.RMSE/tested), math.Sqrt(b.NaiveRMSE/tested), b.Coverage/tested
	if t.Optimism > 0 && !math.IsNaN(b.Coverage) {
		last, n := w.times[len(w.rows)-1], float64(len(w.rows)-1)
		b.stretches = misses.stretches(t.Optimism)
		for k := range b.stretches {
			b.times = append(b.times, last+float64(k+1)*(last-w.times[0])/n)
		}
	}
	return b, ctx.Err()
}

// Widening returns the mean factor by which the intervals are widened, over the steps that were tested.
func (b Backtest) Widening() float64 {
	if b.stretches == nil {
		return 1
	}
	return stat.Mean(b.stretches[:min(b.Steps, len(b.stretches))], nil)
}

// unitsOf returns what takes a response's fitted values to those of a forecast.
func unitsOf(y data.Variable) func(float64) float64 {
	switch {
	case y.Logged || y.OnLogScale:
		return math.Exp
	case y.Nonnegative:
		return func(v float64) float64 { return max(v, 0) }
	default:
		return func(v float64) float64 { return v }
	}
}

// naive returns the row among the known ones that is nearest to a later row's place in the last period. With no period it is the last.
func (w window) naive(known, row int, period float64) int {
	last := known - 1
	if period == 0 {
		return last
	}
	t := w.times[row] - period*math.Ceil((w.times[row]-w.times[last]/2-w.times[known]/2)/period)
	i, _ := slices.BinarySearch(w.times[:known], t)
	if i = min(i, last); i > 0 && t-w.times[i-1] < w.times[i]-t {
		i--
	}
	return i
}

// origins returns the forecasts within a window, with their variances in the response's units.
// Under Tikhonov's filter one factorization gives every origin. Any other method is fitted again at a few.
func (t Backtesting) origins(ctx context.Context, w window) (iter.Seq[solver.Origin], error) {
	r := t.Path.Request()
	if r.Method != fit.Usual(solver.Filter{}) || t.Gamma == 0 {
		return t.refits(ctx, w)
	}
	own, err := t.Path.Fit(ctx, t.Gamma)
	if err != nil {
		return nil, err
	}
	d, ridge := r.Data, t.Gamma*float64(r.Data.Rows())
	p := solver.Problem{X: data.PickRows(d.Design.X, w.rows), Y: w.y, NoIntercept: r.NoIntercept}
	if d.Weights != nil {
		p.Weights = data.Pick(d.Weights, w.rows)
	}
	if p.Kernel, err = r.Bind(); err != nil {
		return nil, err
	}
	options, leave, err := r.Machine.Admit(ctx, r.On(d.Thinned(len(w.rows))), nil)
	if err != nil {
		return nil, err
	}
	defer leave()
	covariance, err := solver.NewCovariance(ctx, p, ridge, options.Workers)
	amplitude := math.Pow(own.Result().NoiseSD, 2) / ridge
	return func(yield func(solver.Origin) bool) {
		for o := range covariance.Origins() {
			o.Variances = floats.ScaleTo(make([]float64, len(o.Variances)), amplitude, o.Variances)
			if o.Known < w.first || !yield(o) {
				return
			}
		}
	}, err
}

func (t Backtesting) refits(ctx context.Context, w window) (iter.Seq[solver.Origin], error) {
	const count = 4
	var origins []solver.Origin
	whole, later := t.Path.Request(), len(w.rows)-w.first
	for known := w.first; known < len(w.rows); known += 1 + (later-1)/count {
		r := whole
		r.Data = whole.Data.Subset(slices.Sorted(slices.Values(w.rows[:known])))
		path, err := r.Run(ctx, nil)
		if err != nil {
			return nil, err
		}
		f, err := path.Fit(ctx, t.Gamma*float64(whole.Data.Rows())/float64(known))
		if err != nil {
			return nil, err
		}
		o, err := forecastOf(ctx, path, f, data.PickRows(whole.Data.Design.X, w.rows[known:]), w.y[known:])
		if err != nil {
			return nil, err
		}
		o.Known = known
		origins = append(origins, o)
	}
	return slices.Values(origins), nil
}

// forecastOf returns a fit's errors at some later rows, and their variances or NaN.
func forecastOf(ctx context.Context, path fit.Path, f fit.Fit, x *mat.Dense, y []float64) (o solver.Origin, err error) {
	values, err := fit.ValuesAt(ctx, path, f, solver.Reading{Points: x})
	if err != nil {
		return o, err
	}
	o.Errors, o.Variances = floats.SubTo(make([]float64, len(y)), y, values.Mean), slices.Repeat([]float64{math.NaN()}, len(y))
	low, high := f.Result().Band(data.Variable{}, values, 1, slices.Repeat([]float64{1}, len(y)))
	for i := range low {
		sd := (high[i] - low[i]) / (2 * fit.Z95)
		o.Variances[i] = sd * sd
	}
	return o, nil
}

// misses sums, for each number of steps ahead, the squared errors over their variances. Recent rows weigh more.
type misses struct{ squares, weights []float64 }

func newMisses(steps int) misses { return misses{make([]float64, steps), make([]float64, steps)} }

func (m misses) add(o solver.Origin, rows int) {
	memory := float64(len(m.squares)) / 4
	for k, miss := range o.Errors {
		if o.Variances[k] > 0 {
			weight := math.Exp(float64(o.Known+k+1-rows) / memory)
			m.squares[k] += weight * miss * miss / o.Variances[k]
			m.weights[k] += weight
		}
	}
}

// stretches returns what the intervals are widened by at each step. Its square is the mean of the squares there, drawn toward that
// of the step before as if by one more test, and never falls. It also allows for the kernel's having been tuned on the same rows.
func (m misses) stretches(optimism float64) []float64 {
	stretches, square := make([]float64, len(m.squares)), 1.0
	for k := range stretches {
		overlap := float64(k + 1) // forecasts so many steps ahead share their errors that often
		square = max(square, (m.squares[k]/overlap+square)/(m.weights[k]/overlap+1))
		stretches[k] = math.Sqrt(square * optimism)
	}
	return stretches
}

// A Prospect is a fit at some times beyond its data, with the 95% interval for a new row or NaN, in the data's units.
type Prospect struct{ At, Mean, Lower, Upper []float64 }

// Prospect completes a fit's values at some times. noise gives that at each, as a multiple of the fit's.
func (b Backtest) Prospect(r fit.Result, y data.Variable, at []float64, v fit.Values, noise []float64) Prospect {
	v.SD, noise = slices.Clone(v.SD), slices.Clone(noise)
	for i := 0; i < len(v.SD) && b.stretches != nil; i++ {
		stretch := interpolate(b.times, b.stretches, at[i])
		v.SD[i], noise[i] = stretch*v.SD[i], stretch*noise[i]
	}
	p := Prospect{At: at, Mean: slices.Clone(v.Mean)}
	if p.Lower, p.Upper = r.Band(y, v, 1, noise); v.SD == nil {
		p.Lower = slices.Repeat([]float64{math.NaN()}, len(at))
		p.Upper = slices.Clone(p.Lower)
	}
	inUnits := unitsOf(y)
	for i := range at {
		p.Mean[i], p.Lower[i], p.Upper[i] = inUnits(p.Mean[i]), inUnits(p.Lower[i]), inUnits(p.Upper[i])
	}
	return p
}

// Backtesting returns the task for a forecast of so many steps. The intervals of a kernel that was given are left as they are.
func (s *State) Backtesting(steps int) Backtesting {
	return Backtesting{s.Path, s.Gamma, steps, s.Asked.Optimism}
}

// Prospect returns the forecast at the points of a viewport that reaches ahead. Its band is widened once the backtest is known.
func (s *State) Prospect() Prospect {
	v := s.Viewport
	b := latest(s, s.Backtesting(v.Steps))
	return b.Prospect(s.Result, s.Data.Response, v.Along, s.Drawn, v.Noise)
}
