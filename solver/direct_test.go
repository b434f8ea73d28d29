package solver

import (
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// direct solves the estimator's linear system by LU factorization. It shares no
// code with the solver.
type direct struct {
	Problem
	penalty float64 // mγ
	lu      mat.LU
	weights []float64 // c, and then b if there is an intercept
}

func solveDirectly(p Problem, penalty float64) *direct {
	d := &direct{Problem: p, penalty: penalty}
	m, y := len(p.Y), slices.Clone(p.Y)
	if !p.NoIntercept {
		y = append(y, 0)
	}
	a := mat.NewDense(len(y), len(y), nil)
	for i := range m {
		column := d.section(p.X.RawRowView(i))
		column[i] += penalty
		a.SetRow(i, column)
		a.SetCol(i, column)
	}
	d.lu.Factorize(a)
	d.weights = d.solve(y)
	return d
}

// section returns K(x, uᵢ), bordered with a 1 if there is an intercept.
func (d *direct) section(x []float64) []float64 {
	k := make([]float64, len(d.Y))
	width := reflect.ValueOf(d.Kernel.inner()).FieldByName("width").Float() // of a Gaussian
	for i := range k {
		r := floats.Distance(x, d.X.RawRowView(i), 2) / width
		k[i] = math.Exp(-r * r)
	}
	if !d.NoIntercept {
		k = append(k, 1)
	}
	return k
}

func (d *direct) solve(b []float64) []float64 {
	var x mat.VecDense
	if err := d.lu.SolveVecTo(&x, false, mat.NewVecDense(len(b), b)); err != nil {
		panic(err)
	}
	return x.RawVector().Data
}

func (d *direct) predict(x []float64) float64 { return floats.Dot(d.section(x), d.weights) }

// variance returns sd² at x, in units of the noise's.
func (d *direct) variance(x []float64) float64 {
	k := d.section(x)
	return (1 - floats.Dot(k, d.solve(k))) / d.penalty
}

// results returns everything but the leave-one-out residuals and the error bound.
func (d *direct) results() (Summary, Rows) {
	m := len(d.Y)
	rows := rowsOver(make([]float64, rowsFields*m))
	var free, rss, normSquared float64
	for i := range m {
		unit := make([]float64, len(d.weights))
		unit[i] = 1
		slack, k := d.penalty*d.solve(unit)[i], d.section(d.X.RawRowView(i))
		rows.Residual[i], rows.Leverage[i] = d.penalty*d.weights[i], 1-slack
		rows.Fitted[i] = d.Y[i] - rows.Residual[i]
		free += slack
		rss += rows.Residual[i] * rows.Residual[i]
		normSquared += d.weights[i] * floats.Dot(k[:m], d.weights[:m])
	}
	n := float64(m)
	s := Summary{
		DF: n - free, TrainMSE: rss / n, GCV: n * rss / (free * free), Norm: math.Sqrt(normSquared),
		Objective: (rss + d.penalty*normSquared) / n, NoiseSD: math.Sqrt(rss / free),
	}
	for i, h := range rows.Leverage {
		rows.SD[i] = s.NoiseSD * math.Sqrt(h)
	}
	return s, rows
}

// leaveEachOut refits without each row in turn.
func leaveEachOut(p Problem, penalty float64) []float64 {
	m, d := p.X.Dims()
	residuals := make([]float64, m)
	for i := range m {
		rest := p
		rest.X = mat.NewDense(m-1, d, slices.Delete(slices.Clone(p.X.RawMatrix().Data), i*d, (i+1)*d))
		rest.Y = slices.Delete(slices.Clone(p.Y), i, i+1)
		residuals[i] = p.Y[i] - solveDirectly(rest, penalty).predict(p.X.RawRowView(i))
	}
	return residuals
}

func meanSquare(x []float64) float64 { return floats.Dot(x, x) / float64(len(x)) }
