package solver

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// An operator is K/m and the response, both centred if there is an intercept, worked on with gonum alone.
type operator struct {
	a      *mat.SymDense
	v      []float64
	mean   float64
	values []float64 // rising
	q      mat.Dense
}

func newOperator(p Problem) *operator {
	m, d := len(p.Y), &direct{Problem: p}
	k, centring := mat.NewDense(m, m, nil), mat.NewDense(m, m, nil)
	o := &operator{a: mat.NewSymDense(m, nil), v: append([]float64(nil), p.Y...)}
	for i := range m {
		k.SetRow(i, d.section(p.X.RawRowView(i))[:m])
		if centring.Set(i, i, 1); !p.NoIntercept {
			floats.AddConst(-1/float64(m), centring.RawRowView(i))
			o.mean = stat.Mean(p.Y, nil)
		}
	}
	k.Product(centring, mat.DenseCopyOf(k), centring)
	for i := range m {
		for j := range m {
			o.a.SetSym(i, j, k.At(i, j)/float64(m))
		}
	}
	floats.AddConst(-o.mean, o.v)
	var eigen mat.EigenSym
	eigen.Factorize(o.a, true)
	o.values = eigen.Values(nil)
	eigen.VectorsTo(&o.q)
	return o
}

func (o *operator) top() float64 { return floats.Max(o.values) }

func (o *operator) left(f []float64) *mat.VecDense {
	return mat.NewVecDense(len(f), floats.SubTo(make([]float64, len(f)), o.v, f))
}

// gradient returns A(v − f)/λ₁.
func (o *operator) gradient(f []float64) []float64 {
	var g mat.VecDense
	g.MulVec(o.a, o.left(f))
	g.ScaleVec(1/o.top(), &g)
	return g.RawVector().Data
}

// smooth returns A·B⁻¹(v − f).
func (o *operator) smooth(b mat.Matrix, f []float64) []float64 {
	var c, g mat.VecDense
	check(c.SolveVec(b, o.left(f)))
	g.MulVec(o.a, &c)
	return g.RawVector().Data
}

// withEigenvalues returns A with each eigenvalue changed.
func (o *operator) withEigenvalues(change func(float64) float64) *mat.Dense {
	changed := make([]float64, len(o.values))
	for j, v := range o.values {
		changed[j] = change(v)
	}
	var b mat.Dense
	b.Product(&o.q, mat.NewDiagDense(len(changed), changed), o.q.T())
	return &b
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// procedures holds what each filter stands for, carried out in full.
func procedures() map[string]func(o *operator, gamma float64, f []float64) {
	return map[string]func(*operator, float64, []float64){
		"tsvd": func(o *operator, gamma float64, f []float64) {
			for j, lambda := range o.values {
				if q := mat.Col(nil, j, &o.q); lambda >= gamma {
					floats.AddScaled(f, floats.Dot(q, o.v), q)
				}
			}
		},
		"cutoff": func(o *operator, gamma float64, f []float64) {
			copy(f, o.smooth(o.withEigenvalues(func(v float64) float64 { return max(v, gamma) }), f))
		},
		"iterated(4)": func(o *operator, gamma float64, f []float64) {
			for range 4 {
				floats.Add(f, o.smooth(o.withEigenvalues(func(v float64) float64 { return v + gamma }), f))
			}
		},
		"landweber": func(o *operator, gamma float64, f []float64) {
			for range int(math.Ceil(o.top() / gamma)) {
				floats.Add(f, o.gradient(f))
			}
		},
		"nu": func(o *operator, gamma float64, f []float64) { // Brakhage's recurrence at ν = ½
			step := make([]float64, len(f))
			for k := 1.0; k <= math.Ceil(math.Sqrt(o.top()/gamma)); k++ {
				floats.Scale((2*k-3)/(2*k+1), step)
				floats.AddScaled(step, 4*(2*k-1)/(2*k+1), o.gradient(f))
				floats.Add(f, step)
			}
		},
	}
}

func TestEachFilterIsTheProcedureItStandsFor(t *testing.T) {
	onEveryRoute(t, "line", line(40, 0.2), func(t *testing.T, p Problem, s *Spectrum) {
		t.Helper()
		o := newOperator(p)
		for name, procedure := range procedures() {
			var filter Filter
			check(filter.UnmarshalText([]byte(name)))
			for _, gamma := range []float64{1e-4, 3e-3, 5} {
				want := make([]float64, len(p.Y))
				procedure(o, gamma, want)
				floats.AddConst(o.mean, want)
				fit := must(s.Filtered(filter).Fit(gamma))
				if got := must(fit.Rows(t.Context())).Fitted; !floats.EqualApprox(got, want, 1e-10) || !math.IsNaN(fit.ErrorBound) {
					t.Errorf("%s at %g is off by %g", name, gamma, floats.Distance(got, want, math.Inf(1)))
				}
			}
		}
	})
}

func TestWeightPenaltyIsRidgeOnTheUnits(t *testing.T) {
	onEveryRoute(t, "line", line(40, 0.2), func(t *testing.T, p Problem, s *Spectrum) {
		t.Helper()
		const gamma = 1e-3
		o, m := newOperator(p), float64(len(p.Y))
		var normal mat.Dense // K²/m + γI, whose right-hand side is Kv/m
		normal.Mul(o.a, o.a)
		normal.Scale(m, &normal)
		for i := range p.Y {
			normal.Set(i, i, normal.At(i, i)+gamma)
		}
		var right, c, fitted mat.VecDense
		right.MulVec(o.a, mat.NewVecDense(len(o.v), o.v))
		check(c.SolveVec(&normal, &right))
		fitted.MulVec(o.a, &c)
		fitted.ScaleVec(m, &fitted)
		want := meanSquare(o.left(fitted.RawVector().Data).RawVector().Data) + gamma*mat.Dot(&c, &c)
		near(t, "objective", must(s.Filtered(WeightPenalty()).Fit(gamma)).Objective, want, 1e-10)
	})
}

func TestFilterNames(t *testing.T) {
	for _, want := range Filters() {
		var got Filter
		if err := got.UnmarshalText(must(want.MarshalText())); err != nil || got != want {
			t.Errorf("%v reads back as %v (%v)", want, got, err)
		}
	}
	for text, words := range map[string]string{"ridge": "iterated(k), landweber", "iterated": "iterated(3)", "iterated(0)": "from 1", "nu(2)": "no argument"} {
		wantError(t, new(Filter).UnmarshalText([]byte(text)), words)
	}
}

func TestModesSumToTheFitAndTestMatchesTheProbe(t *testing.T) {
	onEveryRoute(t, "line", line(40, 0.2), func(t *testing.T, p Problem, s *Spectrum) {
		t.Helper()
		probe, fit := must(s.Probe(t.Context(), p.X)), must(s.Filtered(Filters()[2]).Fit(1e-3))
		sum, coefficients, factors := probe.Partial(fit, 0), s.Coefficients(), fit.Factors()
		for j := range 5 {
			floats.AddScaled(sum, factors[j]*coefficients[j], probe.Mode(j))
			near(t, "a mode's mean square", meanSquare(probe.Mode(j)), 1, 1e-9)
			near(t, "a component", s.Component(j, []int{7})[0], math.Sqrt(s.values[j])*probe.Mode(j)[7], 1e-9)
		}
		allNear(t, "five modes", probe.Partial(fit, 5), sum, 1e-12)

		other := cloud(2100, 1, 1)
		mean, _ := must(s.Probe(t.Context(), other.X)).Predict(must(s.Fit(0.01)))
		want := meanSquare(floats.SubTo(mean, mean, other.Y))
		near(t, "the test error", must(s.Test(t.Context(), other.X, other.Y, []float64{1, 0.01}))[1], want, 1e-12)
	})
}
