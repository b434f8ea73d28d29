package component

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
)

// Classes is a response as labels.
type Classes struct {
	Names []string
	// Rows lists the rows of each class.
	Rows [][]int
	// data gives their weights, and totals holds each class's sum of those.
	data   *data.Data
	totals []float64
}

// ClassesOf returns a response's classes, or why LDA cannot have it.
func ClassesOf(d *data.Data) (Classes, error) {
	y := d.Response
	c, class := Classes{Names: y.Levels, data: d}, func(v float64) int { return int(v) }
	switch {
	case y.Levels != nil:
	case y.TwoValued:
		c.Names = []string{strconv.FormatFloat(y.Min, 'g', -1, 64), strconv.FormatFloat(y.Max, 'g', -1, 64)}
		class = func(v float64) int { return slices.Index([]float64{y.Min, y.Max}, v) }
	default:
		return c, fmt.Errorf("LDA needs classes, and the response %q is neither text nor two values; choose another with -y, or give --classes", y.Name)
	}
	c.Rows, c.totals = make([][]int, len(c.Names)), make([]float64, len(c.Names))
	for row, v := range y.Values {
		c.Rows[class(v)] = append(c.Rows[class(v)], row)
		c.totals[class(v)] += d.Weight(row)
	}
	if k := slices.IndexFunc(c.Rows, func(rows []int) bool { return len(rows) < 2 }); k >= 0 {
		return c, fmt.Errorf("the class %q of %q has only one row, and LDA needs two of each; --omit leaves a row out", c.Names[k], y.Name)
	}
	return c, nil
}

// An LDA is classes along the modes of their inputs.
type LDA struct {
	Classes
	modes
	// along is (YᵀY)^−½·YᵀQ, a class to a row.
	along *mat.Dense
}

// NewLDA projects each class's indicator on a spectrum's modes.
func NewLDA(ctx context.Context, s *solver.Spectrum, classes Classes) (*LDA, error) {
	m, err := modesOf(s, s.Rank())
	if err != nil {
		return nil, err
	}
	l, labels := &LDA{classes, m, mat.NewDense(len(classes.Rows), s.Rank(), nil)}, make([]int, s.Rows())
	for k, rows := range classes.Rows {
		for _, row := range rows {
			labels[row] = k
		}
	}
	err = m.eachBatch(ctx, func(rows []int) {
		psi := m.at(rows)
		for j := range m.values {
			for i, value := range psi.RawRowView(j) {
				l.along.RawRowView(labels[rows[i]])[j] += value * classes.data.Weight(rows[i])
			}
		}
	})
	for k, total := range classes.totals {
		floats.Scale(1/math.Sqrt(total*floats.Sum(classes.totals)), l.along.RawRowView(k))
	}
	return l, err
}

// Discriminants is an LDA at one γ.
type Discriminants struct {
	// Values are the square roots of the eigenvalues of (YᵀY)⁻¹YᵀSY, falling.
	Values []float64
	// Scores holds each eigenvector θ, a value to a class, scaled so that Yθ has mean square 1.
	Scores [][]float64
	Notes  []datasets.Note

	// weights give each SYθ as a sum of the eigenfunctions.
	weights [][]float64
}

// At solves for up to so many discriminants, in time proportional to the rank.
func (l *LDA) At(gamma float64, most int) (d Discriminants) {
	roots, df, _ := l.filter(gamma)
	var filtered mat.Dense
	filtered.Apply(func(_, j int, v float64) float64 { return v * roots[j] }, l.along)
	rows := float64(l.spectrum.Rows())
	d.Values, d.Scores = singular(&filtered, most)
	for _, scores := range d.Scores {
		weights := sums([][]float64{scores}, &filtered)[0]
		floats.Mul(weights, roots)
		sign := l.sign(weights)
		floats.Scale(sign, weights)
		for k, total := range l.totals {
			scores[k] *= sign * math.Sqrt(floats.Sum(l.totals)/total)
		}
		d.weights = append(d.weights, weights)
	}
	if df > rows/2 {
		d.Notes = data.Warning("with %.0f degrees of freedom on %s rows, the fit overfits and could separate even random classes; raise gamma", df, count(int(rows)))
	}
	return d
}

// Coordinates returns the first so many discriminant coordinates SYθ at every row.
func (l *LDA) Coordinates(ctx context.Context, d Discriminants, most int) ([][]float64, error) {
	return l.everywhere(ctx, d.weights[:min(most, len(d.weights))])
}

// A ClassSample is about so many of an LDA's rows, with some of every class, ready to be placed at any γ.
type ClassSample struct {
	*LDA
	psi []*mat.Dense // by class
}

// Sample returns a fixed sample of about n rows.
func (l *LDA) Sample(n int) *ClassSample {
	const leastOfEach = 8
	s := &ClassSample{LDA: l}
	for _, rows := range l.Rows {
		picked := data.Spread(len(rows), max(len(rows)*n/l.spectrum.Rows(), leastOfEach))
		for i, at := range picked {
			picked[i] = rows[at]
		}
		s.psi = append(s.psi, l.at(picked))
	}
	return s
}

// Place returns, for each class, each discriminant coordinate of its rows in the sample.
func (s *ClassSample) Place(d Discriminants) (classes [][][]float64) {
	for _, psi := range s.psi {
		classes = append(classes, sums(d.weights, psi))
	}
	return classes
}
