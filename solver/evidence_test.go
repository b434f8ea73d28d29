package solver

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func trialOf(p Problem, t *Tuner) Trial {
	trial := Trial{X: p.X, Y: p.Y, NoIntercept: p.NoIntercept, Inputs: inputsOf(p.X), Gamma: 1e-3}
	for i, parameter := range t.Parameters() {
		trial.Values = append(trial.Values, parameter.Start*(1+0.1*float64(i)))
	}
	return trial
}

func tunedFormulas() []string {
	formulas := []string{
		"laplace", "matern(1.5)", "matern(0.8) + linear", "poly(2) + sinc[x1]", "3 + periodic(2)[x1]*(matern(2.5) + 0.3*linear[x2])",
		"normalized(gaussian + poly(2)) + rational(2)[x2]",
	}
	for _, d := range definitions {
		formulas = append(formulas, d.formula)
	}
	return formulas
}

func TestEvidenceMatchesTheSpectrum(t *testing.T) {
	for n, formula := range tunedFormulas() {
		p, tuner := cloud(110, 2, 1), NewTuner(must(ParseFormula(formula)), 0.7, 0) // more rows than a strip
		p.NoIntercept = n%3 == 0
		trial := trialOf(p, tuner)
		got := must(tuner.Judge(t.Context(), trial))

		free := slices.IndexFunc(tuner.Parameters(), func(p Parameter) bool { return p.Width })
		p.Kernel = must(must(tuner.Formula(trial.Values, free)).Bind(trial.Inputs, append(trial.Values, 0)[max(free, 0)]))
		s := must(Decompose(t.Context(), p, Options{}))
		step, dimensions := must(s.Path(t.Context(), []float64{trial.Gamma}))[0], float64(p.freedom())
		near(t, formula+"'s leave-one-out error", got.LOOMSE, step.LOOMSE, 1e-6)
		near(t, formula+"'s evidence", math.Exp(got.Score/dimensions)/dimensions, s.Score(Evidence, step), 1e-6)
	}
}

func TestEvidenceGradientsMatchDifferences(t *testing.T) {
	const h = 1e-5
	for n, formula := range tunedFormulas() {
		p, f := cloud(40, 2, 1), must(ParseFormula(formula))
		p.NoIntercept = n%3 == 1
		p.X.SetRow(1, p.X.RawRowView(0))
		tuner := NewTuner(f, 1.7, 0)
		trial := trialOf(p, tuner)
		got := must(tuner.Judge(t.Context(), trial))
		check := func(name string, derivative float64, value *float64, move func(v, h float64) float64) {
			was, scores := *value, [2]float64{}
			for i, step := range []float64{-h, h} {
				*value = move(was, step)
				scores[i] = must(tuner.Judge(t.Context(), trial)).Score
			}
			*value = was
			if want := (scores[1] - scores[0]) / (2 * h); !(math.Abs(derivative-want) <= 1e-4*(1+math.Abs(want))) {
				t.Errorf("%s: the derivative by %s is %g, want %g", formula, name, derivative, want)
			}
		}
		scaled := func(v, h float64) float64 { return v * math.Exp(h) }
		check("γ", got.ByGamma, &trial.Gamma, scaled)
		for i := range trial.Values {
			check("a parameter", got.ByValues[i], &trial.Values[i], scaled)
		}
		trial.FixedX = true
		if fixed := must(tuner.Judge(t.Context(), trial)); fixed.ByX != nil || !floats.EqualApprox(fixed.ByValues, got.ByValues, 1e-6) {
			t.Errorf("%s: half of the matrix gives the derivatives %v, and the whole %v", formula, fixed.ByValues, got.ByValues)
		}
		if got.ByX == nil || f.Traits().Native {
			continue
		}
		for _, i := range []int{4, 5, 79} {
			check("a coordinate", got.ByX.RawMatrix().Data[i], &p.X.RawMatrix().Data[i], func(v, h float64) float64 { return v + h })
		}
	}
}

func TestATunerWritesItsFormulaOut(t *testing.T) {
	for formula, want := range map[string]string{
		"gaussian":                            "gaussian",
		"0.5*gaussian + laplace(2) + sinc":    "gaussian + 3*laplace(2) + 4*sinc(5)",
		"(linear + matern(1.5))[x1]*gaussian": "(linear + matern(1.5))[x1]*gaussian(3)",
	} {
		tuner := NewTuner(must(ParseFormula(formula)), 1, 0)
		free := slices.IndexFunc(tuner.Parameters(), func(p Parameter) bool { return p.Width })
		if got := must(tuner.Formula([]float64{1, 2, 3, 4, 5}[:len(tuner.Parameters())], free)); got != must(ParseFormula(want)) {
			t.Errorf("%s becomes %v, want %s", formula, got, want)
		}
	}
}

func TestEvidenceDoesNotDependOnTheWorkers(t *testing.T) {
	p, f := cloud(300, 3, 1), must(ParseFormula("matern(1.5) + linear"))
	judge := func(workers int) Verdict {
		tuner := NewTuner(f, 1, workers)
		return must(tuner.Judge(t.Context(), trialOf(p, tuner)))
	}
	if a, b := judge(1), judge(3); a.Score != b.Score || !slices.Equal(a.ByValues, b.ByValues) || !mat.Equal(a.ByX, b.ByX) {
		t.Errorf("one worker gives %v, and three %v", a.Score, b.Score)
	}
}

func TestEvidenceThatIsUndefinedIsRefused(t *testing.T) {
	tuner := NewTuner(Formula{}, 1, 0)
	for name, spoil := range map[string]func(*Trial){
		"a constant response": func(t *Trial) { clear(t.Y) },
		"γ = 0":               func(t *Trial) { t.Gamma = 0 },
	} {
		trial := trialOf(cloud(20, 1, 1), tuner)
		spoil(&trial)
		if _, err := tuner.Judge(t.Context(), trial); !errors.Is(err, ErrNoEvidence) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	_, err := tuner.Judge(t.Context(), Trial{})
	refused(t, err, "1 parameters")
}

func TestManyInputsGiveTheEvidenceThatFewDo(t *testing.T) {
	const rows, few, many = 70, 3, 20
	for _, formula := range []string{"laplace", "matern(1.5) + linear", "gaussian*linear + rational(2)"} {
		narrow := cloud(rows, few, 1)
		narrow.X.SetRow(1, narrow.X.RawRowView(0))
		wide := narrow
		wide.X = mat.NewDense(rows, many, nil) // whose further inputs are 0
		wide.X.Copy(narrow.X)
		tuner := NewTuner(must(ParseFormula(formula)), 1.7, 0)
		for _, fixed := range []bool{false, true} {
			judge := func(p Problem) Verdict {
				trial := trialOf(p, tuner)
				trial.FixedX = fixed
				return must(tuner.Judge(t.Context(), trial))
			}
			got, want := judge(wide), judge(narrow)
			near(t, formula+"'s evidence", got.Score, want.Score, 1e-8)
			if !floats.EqualApprox(got.ByValues, want.ByValues, 1e-7) || !fixed && !mat.EqualApprox(got.ByX.Slice(0, rows, 0, few), want.ByX, 1e-7) {
				t.Errorf("%s: the derivatives differ: %v, want %v", formula, got.ByValues, want.ByValues)
			}
		}
	}
}
