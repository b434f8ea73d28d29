package tune

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/solver"
)

// A knob is a number above 0 that is being learned, with what is believed of it beforehand. It holds logarithms.
type knob struct {
	at float64
	// The prior is about centre: normal with the deviation spread, or if it is heavy, Cauchy with that scale.
	centre, spread float64
	heavy          bool
	// lift multiplies the prior by v/(1 + v) to the power lift/2, which keeps it away from 0.
	lift float64
	// held knobs do not move.
	held bool
}

// free returns a knob of which nothing is believed, but that it stays within reason.
func free(value float64) knob { return about(value, 12) }

func about(value, spread float64) knob {
	return knob{at: math.Log(value), centre: math.Log(value), spread: spread}
}

func held(value float64) knob { return knob{at: math.Log(value), held: true} }

func (k knob) value() float64 { return math.Exp(k.at) }

// penalty returns −2 times the logarithm of the prior, and its derivative.
func (k knob) penalty() (value, slope float64) {
	z := (k.at - k.centre) / k.spread
	if k.heavy {
		return 2 * math.Log1p(z*z), 4 * z / (1 + z*z) / k.spread
	}
	return z*z + k.lift*math.Log1p(1/k.value()), 2*z/k.spread - k.lift/(1+k.value())
}

// A guess is a kernel and a scaling of the inputs, with values for all that can be tuned.
type guess struct {
	formula solver.Formula
	// ridge is mγ, which unlike γ carries over from a sample to the whole.
	ridge knob
	// parameters are those of the formula's [solver.Tuner].
	parameters []knob
	// inputs is nil if they are used as they stand.
	inputs []scaling

	// score is the evidence's with the priors' penalties, at the rows that it was last tuned on. Lower is better.
	score, looMSE float64
}

// A scaling is how an input is warped and what it is divided by.
type scaling struct {
	width knob
	// knee is read only if side, which is the sign that it takes, is not 0.
	knee knob
	side float64
}

func (g guess) clone() guess {
	g.parameters, g.inputs = slices.Clone(g.parameters), slices.Clone(g.inputs)
	return g
}

// knobs returns every knob: the ridge, the parameters, and each input's width and knee.
func (g *guess) knobs() []*knob {
	all := []*knob{&g.ridge}
	for i := range g.parameters {
		all = append(all, &g.parameters[i])
	}
	for i := range g.inputs {
		all = append(all, &g.inputs[i].width, &g.inputs[i].knee)
	}
	return all
}

// optimism is Akaike's final prediction error factor, for the knobs that were tuned on so many rows.
func (g guess) optimism(rows int) float64 {
	tuned := len(slices.DeleteFunc(g.knobs(), func(k *knob) bool { return k.held }))
	tuned = min(tuned, rows/3)
	return float64(rows+tuned) / float64(rows-tuned)
}

func (g guess) values() []float64 {
	values := make([]float64, len(g.parameters))
	for i, k := range g.parameters {
		values[i] = k.value()
	}
	return values
}

// A judge tunes guesses on some rows.
type judge struct {
	data        *data.Data
	noIntercept bool
	workers     int
	// spent is told the work of each evaluation, as the cube of the rows.
	spent func(work float64)
}

// leastRidge keeps the matrix far from singular, however free of noise the data is.
const leastRidge = 1e-8

// tune returns the guess after at most so many evaluations. Its score is +Inf if it has none.
func (j judge) tune(ctx context.Context, g guess, evaluations int) guess {
	g = g.clone()
	tuner, knobs, best := solver.NewTuner(g.formula, 1, j.workers), g.knobs(), g.clone()
	best.score = math.Inf(1)
	var moving []int
	var start []float64
	for i, k := range knobs {
		if !k.held {
			moving, start = append(moving, i), append(start, k.at)
		}
	}
	f := func(at, gradient []float64) (float64, error) {
		for n, i := range moving {
			knobs[i].at = at[n]
		}
		slopes, err := j.score(ctx, tuner, &g)
		if err != nil {
			return 0, err
		}
		for n, i := range moving {
			gradient[n] = slopes[i]
		}
		if g.score < best.score {
			best = g.clone()
		}
		return g.score, nil
	}
	minimize(ctx, f, start, evaluations)
	return best
}

// score fills in the guess's scores, and returns the derivative by each of its knobs.
func (j judge) score(ctx context.Context, tuner *solver.Tuner, g *guess) ([]float64, error) {
	m := float64(j.data.Rows())
	j.spent(m * m * m)
	x, inputs, byKnee := j.scaled(*g)
	ridge := g.ridge.value() + leastRidge
	verdict, err := tuner.Judge(ctx, solver.Trial{
		X: x, Y: j.data.Response.Values, Classes: j.data.Response.ClassCount(), Weights: j.data.Weights, NoIntercept: j.noIntercept, Inputs: inputs, Gamma: ridge / m, Values: g.values(),
	})
	if err != nil {
		return nil, err
	}
	slopes := slices.Concat([]float64{verdict.ByGamma * g.ridge.value() / ridge}, verdict.ByValues, make([]float64, 2*len(g.inputs)))
	if byInput := slopes[1+len(g.parameters):]; g.inputs != nil && verdict.ByX != nil {
		for i := range j.data.Rows() {
			by, at := verdict.ByX.RawRowView(i), x.RawRowView(i)
			for c, f := range j.data.Design.Features {
				if byInput[2*f.Input] -= by[c] * at[c]; byKnee[c] != nil {
					byInput[2*f.Input+1] += by[c] * byKnee[c][i]
				}
			}
		}
	}
	g.score, g.looMSE = verdict.Score, verdict.LOOMSE
	for i, k := range g.knobs() {
		if !k.held {
			penalty, slope := k.penalty()
			g.score, slopes[i] = g.score+penalty, slopes[i]+slope
		}
	}
	return slopes, nil
}

// scaled returns the rows as a guess has the kernel see them, and the derivative of each warped column by its knee's logarithm.
func (j judge) scaled(g guess) (x *mat.Dense, inputs []solver.Input, byKnee [][]float64) {
	design := j.data.Design
	x, inputs, byKnee = design.X, design.Describe(j.data.Inputs), make([][]float64, len(design.Features))
	if g.inputs == nil {
		return x, inputs, byKnee
	}
	x, shrink := mat.DenseCopyOf(x), make([]float64, len(inputs))
	for c, f := range design.Features {
		s := g.inputs[f.Input]
		shrink[c], inputs[c].Unit = 1/s.width.value(), inputs[c].Unit*s.width.value()
		if s.side != 0 {
			var column []float64
			column, byKnee[c], _ = warped(j.data.Inputs[f.Input], s)
			x.SetCol(c, column)
			floats.Scale(shrink[c], byKnee[c])
		}
	}
	for i := range j.data.Rows() {
		floats.Mul(x.RawRowView(i), shrink)
	}
	return x, inputs, byKnee
}

// warped returns an input warped and standardized, its derivative by the knee's logarithm, and the deviation that it was divided by.
func warped(v data.Variable, s scaling) (z, slope []float64, deviation float64) {
	w := data.WarpOf(v, s.side*s.knee.value())
	z, slope = make([]float64, len(v.Values)), make([]float64, len(v.Values))
	for i, value := range v.Values {
		t := (value - w.Origin) / w.Knee
		z[i], slope[i] = w.At(value), -t/math.Sqrt(1+t*t)
	}
	mean, deviation := stat.PopMeanStdDev(z, nil)
	if deviation == 0 { // a sample may miss a rare value
		deviation = 1
	}
	floats.AddConst(-mean, z)
	floats.Scale(1/deviation, z)
	floats.AddConst(-stat.Mean(slope, nil), slope)
	floats.AddScaled(slope, -floats.Dot(slope, z)/float64(len(z)), z)
	floats.Scale(1/deviation, slope)
	return z, slope, deviation
}
