package analysis

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
)

// Features holds the rows of two classes over two Inputs, and as they are Mapped to √λⱼψⱼ for two Modes, counted from 0.
// Unless they are the data's Own rows, they are two rings.
type Features struct {
	Inputs, Mapped [2]Curve
	Names          [2]string
	Modes          [2]int
	Own            bool
	// Coefficients holds the response's along the leading modes, of which those two are the greatest.
	Coefficients []float64
	// The fit in those two modes is Level + Slopes·features, with the classes taken as −1 and 1.
	Level  float64
	Slopes [2]float64
	// Wrong is the share of the rows that it puts on the wrong side, and WrongInAll that of the whole fit.
	Wrong, WrongInAll float64
}

// Features returns the page of that name.
func (s *State) Features() (Features, Section) { return read[Features](s) }

func (Features) prepare(ctx context.Context, l *line) (reader[Features], error) {
	d := l.observed
	if d.Response.ManyClasses() {
		d = l.data
	}
	if d.Response.TwoValued && len(d.Inputs) >= 2 && !d.Spec.Matrix && l.spectrum.Rank() >= 2 {
		rows, sample := d.Sample()
		// Inputs of text come last, since their levels have no place along an axis.
		isText := func(v data.Variable) bool { return v.Kind == datasets.Text }
		inputs := slices.DeleteFunc(slices.Clone(sample.Inputs), isText)
		inputs = append(inputs, slices.DeleteFunc(slices.Clone(sample.Inputs), func(v data.Variable) bool { return !isText(v) })...)
		part, mean := Features{Own: true, Names: [2]string{inputs[0].Name, inputs[1].Name}}, 0.0
		if l.intercept() {
			mean = stat.Mean(l.data.Response.Values, l.data.Weights)
		}
		classes := sample.Response
		if l.weight > 0 && !l.drawn.Response.TwoValued { // the log odds part them at 0
			classes.Values, classes.Min, classes.Max = make([]float64, len(rows)), -1, 1
			for i, v := range sample.Response.Values {
				classes.Values[i] = math.Copysign(1, v-d.Response.Threshold())
			}
		}
		return part.of(l.spectrum, rows, Curve{inputs[0].Values, inputs[1].Values}, classes, mean), nil
	}
	x, classes := rings()
	spectrum, err := solver.Decompose(ctx, solver.Problem{X: x, Y: classes.Values, Kernel: solver.Gaussian(1)}, solver.Options{Workers: 1})
	if err != nil {
		return nil, err
	}
	rows, plane := data.Spread(spectrum.Rows(), spectrum.Rows()), Curve{mat.Col(nil, 0, x), mat.Col(nil, 1, x)}
	return Features{Names: [2]string{"x1", "x2"}}.of(spectrum.Filtered(l.filter), rows, plane, classes, 0),
		errors.New("two rings stand in for your data: this page needs two classes, and a fit with at least two inputs and two modes")
}

// rings returns points near circles of radius 0.6 and 1.5, and as their classes −1 and 1.
func rings() (*mat.Dense, data.Variable) {
	const points = 80
	random, x := rand.New(rand.NewPCG(1, 5)), mat.NewDense(points, 2, nil)
	classes := data.Variable{Min: -1, Max: 1, TwoValued: true}
	for i := range points {
		class := float64(i%2*2 - 1)
		radius := 1.05 + 0.45*class + 0.06*random.NormFloat64()
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + random.Float64()) / points)
		x.SetRow(i, []float64{radius * cos, radius * sin})
		classes.Values = append(classes.Values, class)
	}
	return x, classes
}

// of maps some of a spectrum's rows to the two leading modes that hold the most of the response, whose mean the fit starts from.
func (part Features) of(s *solver.Spectrum, rows []int, plane Curve, response data.Variable, mean float64) reader[Features] {
	const leading = 20
	eigenvalues, coefficients := s.Eigenvalues(), s.Coefficients()
	modes := evenly(min(s.Rank(), leading), leading)
	slices.SortStableFunc(modes, func(a, b int) int { return cmp.Compare(coefficients[b], coefficients[a]) })
	part.Modes, part.Coefficients = [2]int(modes), coefficients[:len(modes)]
	mapped := Curve{s.Component(modes[0], rows), s.Component(modes[1], rows)}
	for i, v := range response.Values {
		class := 0
		if v == response.Max {
			class = 1
		}
		in, out := &part.Inputs[class], &part.Mapped[class]
		in.X, in.Y, out.X, out.Y = append(in.X, plane.X[i]), append(in.Y, plane.Y[i]), append(out.X, mapped.X[i]), append(out.Y, mapped.Y[i])
	}
	middle, half := response.Threshold(), response.Max/2-response.Min/2
	part.Level = (mean - middle) / half
	return func(now moment) Features {
		fit, part := fitAt(s, now.fit.Gamma), part
		factors, fitted := fit.Factors(), make([]float64, len(rows))
		for k, j := range part.Modes {
			part.Slopes[k] = factors[j] * coefficients[j] / math.Sqrt(eigenvalues[j]) / half
		}
		for i := range fitted {
			fitted[i] = mean + half*(part.Slopes[0]*mapped.X[i]+part.Slopes[1]*mapped.Y[i])
		}
		sample := data.Data{Response: response}
		part.Wrong, part.WrongInAll = sample.ErrorRate(fitted), sample.ErrorRate(fit.RowsAt(rows).Fitted)
		return part
	}
}
