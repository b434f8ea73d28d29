package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// A Tuner gives the evidence for a formula as its weights and widths vary, and the gradient that an optimizer needs.
type Tuner struct {
	loose *kernel.Loose
	team  parallel.Team
}

// tunerRooms holds the m×m matrices of finished trials for the next, since fresh memory is slow to touch.
var tunerRooms = sync.Pool{New: func() any { return new(tunerRoom) }}

type tunerRoom struct{ solving, kernel []float64 }

// grown returns so many numbers of some room, which it replaces if it is too small.
func grown(room *[]float64, size int) []float64 {
	if len(*room) < size {
		*room = dense.New(1, size).Data
	}
	return (*room)[:size]
}

// A Parameter is a number in a formula that can be tuned.
type Parameter struct {
	Start float64
	// Width is whether it is a width, and not a weight.
	Width bool
	// Term is the index of the term that it is in, of the outermost sum. That term's weight is its first parameter.
	Term int
}

// NewTuner makes a parameter of the weight of each term of a sum, and of the width of each
// kernel that follows the free one, which starts at width. workers is as in [Options].
func NewTuner(f Formula, width float64, workers int) *Tuner {
	return &Tuner{loose: kernel.Loosen(f.term(), width), team: parallel.Team(workers)}
}

// Parameters returns the parameters, in the order of the formula.
func (t *Tuner) Parameters() (all []Parameter) {
	for _, p := range t.loose.Parameters {
		all = append(all, Parameter(p))
	}
	return all
}

// Formula returns the formula with values for its parameters written in. If free is the index of a width, that one stays free.
func (t *Tuner) Formula(values []float64, free int) (Formula, error) {
	if err := t.check(values); err != nil {
		return Formula{}, err
	}
	if free < 0 || free >= len(values) || !t.loose.Parameters[free].Width {
		free = -1
	}
	return ParseFormula(t.loose.Fix(values, free).String())
}

func (t *Tuner) check(values []float64) error {
	if len(values) != len(t.loose.Parameters) || slices.ContainsFunc(values, func(v float64) bool { return !(v > 0 && finite(v)) }) {
		return fmt.Errorf("the kernel has %d parameters, each a finite number above 0, and was given %g", len(t.loose.Parameters), values)
	}
	return nil
}

// A Trial is data, and values for γ and a tuner's parameters.
type Trial struct {
	// X, Y and NoIntercept are as in a [Problem], and Inputs as for [Formula.Bind].
	X           *mat.Dense
	Y           []float64
	NoIntercept bool
	Inputs      []Input
	// Classes, unless it is 0, says that Y holds indices of so many classes. Their indicators are then the responses,
	// with one amplitude, so that the score is Classes − 1 times that of one.
	Classes int
	// Weights, unless it is nil, divides mγ at each row. It is not scaled.
	Weights []float64
	Gamma   float64
	Values  []float64
	// FixedX leaves out the derivatives by X, which halves the work of the others. FixedValues leaves out all but that by γ.
	FixedX, FixedValues bool
}

// A Verdict is the evidence at a [Trial].
type Verdict struct {
	// Score is n·log(vᵀA⁻¹v) + log det A for A = K + mγI, with the intercept taken out and n the
	// dimensions that are left. That is −2 times the log likelihood, less a constant, so lower is better.
	Score float64
	// LOOMSE is the mean squared leave-one-out residual, summed over any classes.
	LOOMSE float64
	// Residuals holds those residuals. It is nil for classes.
	Residuals []float64
	// ByGamma and ByValues are the score's derivatives by the logarithms of γ and of the parameters.
	ByGamma  float64
	ByValues []float64
	// ByX holds its derivatives by the entries of X, through the terms that do not read inputs in their
	// own units. It is nil if one of those is neither linear nor a function of distance.
	ByX *mat.Dense
}

// ErrNoEvidence says that a trial's score is undefined or lost in rounding.
var ErrNoEvidence = errors.New("the evidence is undefined: the response is constant, γ is too small, or the kernel is not finite")

// Judge works out the evidence, in time cubic in the rows.
func (t *Tuner) Judge(ctx context.Context, trial Trial) (Verdict, error) {
	x := matrixOf(trial.X)
	m := x.Rows
	trial.FixedX = trial.FixedX || trial.FixedValues
	if err := cmp.Or(t.check(trial.Values), trial.check()); err != nil {
		return Verdict{}, err
	}
	responses, units, err := trial.responses(ctx, t.team)
	if err != nil {
		return Verdict{}, err
	}
	k, err := t.loose.Matrix(trial.Inputs, x, trial.Values)
	if err != nil {
		return Verdict{}, err
	}
	room := tunerRooms.Get().(*tunerRoom)
	defer tunerRooms.Put(room)
	if err := k.Prepare(ctx, t.team, func(size int) []float64 { return grown(&room.kernel, size) }); err != nil {
		return Verdict{}, err
	}
	both := dense.Over(2*m, m, grown(&room.solving, 2*m*m))
	a, ridge, weights := rowRange(both, 0, m), float64(m)*trial.Gamma, rowWeights{each: trial.Weights}
	gradients, byX := make([]kernel.Gradient, gradientGroups), dense.New(m, x.Cols)
	if trial.FixedX {
		byX = dense.Matrix{}
	}
	for g := range gradients {
		gradients[g].Parameters, gradients[g].X = make([]float64, len(trial.Values)), byX
	}
	eachRow := func(visit func(i int, g *kernel.Gradient)) error {
		return t.team.For(ctx, len(gradients), func(_, g int) {
			for i := g; i < m && ctx.Err() == nil; i += len(gradients) {
				visit(i, &gradients[g])
			}
		})
	}

	err = eachRow(func(i int, g *kernel.Gradient) {
		k.Upper(a.Row(i)[i:], i, g)
		a.Row(i)[i] += ridge / weights.at(i)
	})
	if err != nil {
		return Verdict{}, err
	}
	s, err := t.solve(ctx, a, rowRange(both, m, 2*m), responses, !trial.NoIntercept, ridge)
	if err != nil {
		return Verdict{}, err
	}
	slack, diagonal, times := make([]float64, m), make([]float64, m), float64(max(trial.Classes-1, 1))
	err = eachRow(func(i int, g *kernel.Gradient) {
		w := a.Row(i)
		slack[i] = s.differentiate(w, i, times)
		diagonal[i] = w[i] / weights.at(i)
		if !trial.FixedValues {
			k.Pull(w, i, g)
		}
	})
	err = cmp.Or(err, k.Finish(ctx, t.team, byX))

	out := Verdict{Score: times * (s.freedom*(math.Log(s.misfit)+2*math.Log(units.scale)) + s.logDet), ByGamma: ridge * simd.Sum(diagonal), ByValues: gradients[0].Parameters}
	for _, g := range gradients[1:] {
		simd.Axpy(1, g.Parameters, out.ByValues)
	}
	out.leaveOut(s.weights, slack, weights, units)
	if trial.Classes > 0 {
		out.Residuals = nil
	}
	if k.Movable && !trial.FixedX {
		out.ByX = mat.NewDense(m, x.Cols, byX.Data)
	}
	if err == nil && !(finite(out.Score) && finite(out.ByGamma) && allFinite(out.ByValues) && allFinite(byX.Data)) {
		err = ErrNoEvidence
	}
	return out, err
}

// leaveOut fills in the leave-one-out residuals and their error, given Pv for each response and the diagonal of P.
func (v *Verdict) leaveOut(solved [][]float64, slack []float64, weights rowWeights, u units) {
	for _, each := range solved {
		for i, c := range each {
			v.LOOMSE += weights.at(i) * u.squared(c/slack[i]*c/slack[i]) / float64(len(each))
			v.Residuals = append(v.Residuals, u.scale*c/slack[i])
		}
	}
}

// gradientGroups is the number of partial sums, which must not depend on the workers.
const gradientGroups = 16

func (t Trial) check() error {
	p := Problem{X: t.X, Y: t.Y, Kernel: Linear()}
	if columns := matrixOf(t.X).Cols; columns != len(t.Inputs) {
		return fmt.Errorf("there are %d inputs but the rows have %d", len(t.Inputs), columns)
	}
	return cmp.Or(p.validate(), checkGamma(t.Gamma), checkWeights(t.Weights, len(t.Y)))
}

// responses returns the working response, or each class's indicator.
func (t Trial) responses(ctx context.Context, team parallel.Team) ([][]float64, units, error) {
	if t.Classes == 0 {
		v, u, err := workingResponse(ctx, team, t.Y, !t.NoIntercept)
		return [][]float64{v}, u, err
	}
	indicators := make([][]float64, max(t.Classes, 0))
	for class := range indicators {
		indicators[class] = make([]float64, len(t.Y))
	}
	for i, class := range t.Y {
		if !(0 <= class && class < float64(t.Classes)) {
			return nil, units{}, fmt.Errorf("row %d is of class %g, and there are %d", i+1, class, t.Classes)
		}
		indicators[int(class)][i] = 1
	}
	return indicators, units{scale: 1}, nil
}

// solved is a ridge regression, with the intercept taken out: P = A⁻¹ − level·levelᵀ.
type solved struct {
	weights        [][]float64 // Pv for each response
	level          []float64
	misfit, logDet float64 // the sum of vᵀPv, and the log determinant that goes with P
	freedom        float64
}

// differentiate turns row i of A⁻¹ into that of ∂Score/∂A, for so many times one score. It returns Pᵢᵢ.
func (s solved) differentiate(row []float64, i int, times float64) (slack float64) {
	simd.Axpy(-s.level[i], s.level, row)
	slack = row[i]
	for _, c := range s.weights {
		simd.Axpy(-s.freedom/s.misfit*c[i], c, row)
	}
	if times > 1 {
		simd.Scale(times, row)
	}
	return slack
}

// solve overwrites a, of which it reads the upper triangle, with its inverse. room is as large.
func (t *Tuner) solve(ctx context.Context, a, room dense.Matrix, responses [][]float64, intercept bool, ridge float64) (solved, error) {
	m := a.Rows
	s := solved{level: make([]float64, m), freedom: float64(m)}
	var top float64
	for i := range m {
		top = max(top, a.At(i, i))
	}
	if !(ridge > 4*float64(m)*epsilon*top) {
		return s, ErrNoEvidence
	}
	if err := triangle.Cholesky(ctx, t.team, a); err != nil {
		return s, err
	}
	for i := range m {
		s.logDet += 2 * math.Log(a.At(i, i))
	}
	if err := triangle.Invert(ctx, t.team, a, room); err != nil {
		return s, err
	}
	if intercept {
		simd.Dots(s.level, a.Data, m, slices.Repeat([]float64{1}, m))
		total := simd.Sum(s.level)
		simd.Scale(1/math.Sqrt(total), s.level)
		s.logDet, s.freedom = s.logDet+math.Log(total/float64(m)), s.freedom-1
	}
	for _, v := range responses {
		c := make([]float64, m)
		simd.Dots(c, a.Data, m, v)
		simd.Axpy(-simd.Dot(s.level, v), s.level, c)
		s.weights, s.misfit = append(s.weights, c), s.misfit+simd.Dot(c, v)
	}
	return s, nil
}
