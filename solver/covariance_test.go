package solver

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestEachOriginIsTheFitToTheRowsBeforeIt(t *testing.T) {
	const rows, ridge = 40, 0.3
	random := rand.New(rand.NewPCG(4, 2))
	p := Problem{X: mat.NewDense(rows, 1, nil), Kernel: Matern(1.5, 2), NoIntercept: true}
	for i := range rows {
		p.X.Set(i, 0, float64(i)/5+random.Float64()/10)
		p.Y, p.Weights = append(p.Y, math.Sin(p.X.At(i, 0))+random.NormFloat64()/5), append(p.Weights, 0.5+random.Float64())
	}
	a, err := Gram(p.Kernel, p.X, p.X)
	if err != nil {
		t.Fatal(err)
	}
	for i, w := range p.Weights {
		a.Set(i, i, a.At(i, i)+ridge/w)
	}
	c, err := NewCovariance(t.Context(), p, ridge, 0)
	if err != nil {
		t.Fatal(err)
	}

	origins := 0
	for o := range c.Origins() {
		origins++
		var gains mat.Dense
		if err := gains.Solve(a.Slice(0, o.Known, 0, o.Known), a.Slice(0, o.Known, o.Known, rows)); err != nil {
			t.Fatal(err)
		}
		for k := range o.Errors {
			row := o.Known + k
			miss := p.Y[row] - mat.Dot(gains.ColView(k), mat.NewVecDense(o.Known, p.Y[:o.Known]))
			variance := a.At(row, row) - mat.Dot(gains.ColView(k), mat.NewVecDense(o.Known, a.RawRowView(row)[:o.Known]))
			if math.Abs(o.Errors[k]-miss) > 1e-10 || math.Abs(o.Variances[k]-variance) > 1e-10 {
				t.Fatalf("row %d from %d has the error %v and the variance %v, want %v and %v", row, o.Known, o.Errors[k], o.Variances[k], miss, variance)
			}
		}
	}
	if origins != rows-1 {
		t.Errorf("%d rows have %d origins", rows, origins)
	}

	precision, pv, err := c.Precision(t.Context())
	var inverse mat.Dense
	var want mat.VecDense
	if err != nil || inverse.Inverse(a) != nil {
		t.Fatal(err)
	}
	want.MulVec(&inverse, mat.NewVecDense(rows, p.Y))
	if !mat.EqualApprox(precision, &inverse, 1e-10) || !mat.EqualApprox(mat.NewVecDense(rows, pv), &want, 1e-10) {
		t.Error("the precision is not the inverse")
	}
}
