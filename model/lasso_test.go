package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"regpath/model/analysis"
	"regpath/model/fit"
)

// sparseTable has a signal in x3, x1 and x2, in that order of size.
func sparseTable(rows, inputs int) string {
	return numbers(5, rows, inputs, func(x []float64, noise float64) float64 { return 10 + 2*x[0] - x[1] + 4*x[2] + noise })
}

func coefficientsOf(t *testing.T, table, flags string, gammas ...float64) CoefficientPaths {
	t.Helper()
	d, err := loadText(t, table, flags)
	if err != nil {
		t.Fatal(err)
	}
	c, err := Coefficients(t.Context(), World{}, d, settings(t, "- "+flags), func(float64, float64) []float64 { return gammas }, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheLassoFindsTheSignalAmongMoreInputsThanRows(t *testing.T) {
	for _, flags := range []string{"--penalty lasso", "--penalty elastic(0.9)", "--penalty lasso --loss huber"} {
		f := fitText(t, sparseTable(50, 200), flags)
		r := f.Report.Lasso
		first := []string{r.Coefficients[0].Input, r.Coefficients[1].Input, r.Coefficients[2].Input}
		if !slices.Equal(first, []string{"x3", "x1", "x2"}) || r.InUse != len(r.Coefficients) || f.Report.LOOR2 < 0.75 {
			t.Errorf("%s uses %d inputs, first %v, with R² %v", flags, r.InUse, first, f.Report.LOOR2)
		}
	}
}

func TestTheSimplestPickIsTheLastWithinOneStandardError(t *testing.T) {
	f := fitText(t, sparseTable(80, 12), "--penalty lasso")
	squares := each(f.Details().LOOResidual, func(r float64) float64 { return r * r })
	mean := floats.Sum(squares) / 80
	within(t, "the five-fold error", f.LOOMSE, mean, 1e-12)
	floats.AddConst(-mean, squares)
	limit := mean + floats.Norm(squares, 2)/math.Sqrt(80*79)
	for _, step := range f.Scores.Steps {
		if beyond := step.Gamma > f.Scores.Simplest; step.LOOMSE < mean || step.Gamma >= f.Scores.Simplest && beyond != (step.LOOMSE > limit) {
			t.Errorf("γ = %v has the error %v, against %v at the pick and the limit %v at %v", step.Gamma, step.LOOMSE, mean, limit, f.Scores.Simplest)
		}
	}
	if f.Scores.Simplest <= f.Gamma || !slices.Contains(f.Scores.Stops, f.Scores.Simplest) {
		t.Errorf("the pick is %v, and the keys do not stop above it at %v", f.Gamma, f.Scores.Simplest)
	}
}

func TestTheReportedCoefficientsAreAFormulaForTheFit(t *testing.T) {
	table := "day,soil,water,y\n"
	for i := range 40 {
		table += fmt.Sprintf("2024-03-%02d,%s,%d,%v\n", 1+i*7%30, []string{"clay", "loam", "sand"}[i%3], 1000+i*i%17, i*7%30+5*(i%3)+i*i%17+i%2)
	}
	f := fitText(t, table, "-x day,soil,water --penalty lasso --gamma 0.1")
	for i, fitted := range f.Details().Fitted {
		in := f.Data.Inputs
		values := map[string]float64{"day": in[0].Values[i] / 86400, "soil=" + in[1].Levels[int(in[1].Values[i])]: 1, "water": in[2].Values[i]}
		sum := float64(f.Report.Lasso.Intercept)
		for _, c := range f.Report.Lasso.Coefficients {
			sum += float64(c.Value) * values[c.Input]
		}
		within(t, "the formula", sum, fitted, 1e-9)
	}
	if f.InUse != 3 {
		t.Errorf("%v inputs are in use", f.InUse)
	}
}

func TestCoefficientsAreTheSlopesOfTheEffects(t *testing.T) {
	table := numbers(3, 60, 3, func(x []float64, noise float64) float64 { return math.Exp(x[0]/2 + math.Sin(x[1]) + noise/9) })
	for _, flags := range []string{
		"--penalty lasso", "--penalty lasso --warps x1=1 --widths x2=3", "--penalty lasso --loss poisson", "--kernel linear --response-scale log",
		"--kernel linear --loss huber", "--width 2", "--width 2 --loss poisson", "--width 2 --units 5", "--kernel linear --penalty l1",
	} {
		c := coefficientsOf(t, table, flags, 0.001, 0.02)
		effects, _, err := fitText(t, table, flags+" --gamma 0.02").Influences(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range effects {
			if got := c.Paths[e.Index].Values[1]; c.Paths[e.Index].Name != e.Input.Name || !(math.Abs(got-e.Slope) < 1e-4) {
				t.Errorf("%s gives %s the coefficient %v, and the slope %v", flags, e.Input.Name, got, e.Slope)
			}
		}
	}
}

func TestEachClassHasTheLassoOfItsIndicator(t *testing.T) {
	table := numbers(4, 90, 6, func(x []float64, noise float64) float64 {
		return float64(floats.MaxIdx([]float64{x[0], x[1], noise / 9}))
	})
	c := coefficientsOf(t, table, "--classes --penalty lasso", 0.05)
	for class := range 3 {
		one := coefficientsOf(t, table, fmt.Sprintf("-x x1:x6 --let is=y==%d -y is --penalty lasso", class), 0.05)
		for k, path := range one.Paths {
			if got := c.Paths[k].Values[class]; math.Abs(got-path.Values[0]) > 1e-9 {
				t.Errorf("class %s gives %s the coefficient %v, and alone %v", c.Class[class], path.Name, got, path.Values[0])
			}
		}
	}
	if r := fitText(t, table, "--classes --penalty lasso").Report; !(r.LOOErrorRate < 0.25 && r.LogLoss < 0.6) || r.Lasso.InUse < 2 {
		t.Errorf("the classes have the error rate %v and the log loss %v, on %d inputs", r.LOOErrorRate, r.LogLoss, r.Lasso.InUse)
	}
}

func TestTheLassoIsOfferedEveryColumnThatCanHelp(t *testing.T) {
	table := "day,id,soil,plot,water,w,y\n"
	for i := range 30 {
		table += fmt.Sprintf("2024-03-%02d,%d,%s,p%d,%v,%d,%v\n", 1+i, 100+i, []string{"clay", "loam"}[i%2], i/5, math.Sin(float64(i)), 1+i%4, i*i%13)
	}
	f := fitText(t, table, "-y y --weights w --group plot --penalty lasso")
	if !slices.Equal(f.Report.X, []string{"day", "soil", "water"}) {
		t.Errorf("the inputs are %v", f.Report.X)
	}
	says(t, f, "left out id")
}

func TestCopiesOfARowDoNotFlatterTheLasso(t *testing.T) {
	table := numbers(2, 30, 60, func(_ []float64, noise float64) float64 { return noise })
	_, rows, _ := strings.Cut(table, "\n")
	if f := fitText(t, table+rows+rows, "--penalty lasso"); f.Report.LOOR2 > 0.3 {
		t.Errorf("noise has R² %v", f.Report.LOOR2)
	}
}

func TestTheNotesOnALassoSpeakOfWhatItHas(t *testing.T) {
	table, random := "x,z,noise,wave,wild\n", rand.New(rand.NewPCG(1, 2))
	for i := range 80 {
		x, noise := float64(i)/10, random.NormFloat64()
		wild := x + noise
		if i == 30 {
			wild = 500
		}
		table += fmt.Sprintf("%g,%g,%g,%g,%g\n", x, random.NormFloat64(), noise, x+math.Sin(2*x)+noise/10, wild)
	}
	for flags, want := range map[string]string{
		"-x x,z -y noise": "5-fold R²", "-x x -y wave": "leave out --penalty", "-x x,z -y wild": "(the worst is row 31)", "-x x,z,noise -y wave": "correlated",
	} {
		d, err := loadText(t, table, flags+" --penalty lasso")
		if err != nil {
			t.Fatal(err)
		}
		f := fitData(t, d, settings(t, "- --penalty lasso "+flags))
		if !f.says(want) || slices.ContainsFunc([]string{"LOO", "leave-one-out", "width", "--sigma"}, f.says) {
			t.Errorf("%s: the notes are %v, want %q", flags, f.Notes, want)
		}
	}
}

func TestTheElasticNetEndsInTheLassoAndInRidge(t *testing.T) {
	table := sparseTable(30, 5)
	for _, pair := range [][2]string{{"elastic(1)", "--penalty lasso"}, {"elastic(0)", "--kernel linear"}, {"elastic(1e-9)", "--kernel linear"}} {
		got, want := fitText(t, table, "--gamma 0.3 --penalty "+pair[0]), fitText(t, table, "--gamma 0.3 "+pair[1])
		if !floats.EqualApprox(got.Details().Fitted, want.Details().Fitted, 1e-7) || math.Abs(got.DF-want.DF) > 1e-7 {
			t.Errorf("%s has df %v and the objective %v, and %s %v and %v", pair[0], got.DF, got.Objective, pair[1], want.DF, want.Objective)
		}
	}
}

func TestTheLassoRefusesByName(t *testing.T) {
	for _, penalty := range []string{"elastic(1.5)", "elastic(-0.1)", "elastic(nan)", "elastic()", "elastic(0.5"} {
		_, err := parse("--penalty", penalty)
		wantError(t, err, "α", "0 to 1")
	}
	for flags, word := range map[string]string{
		"--penalty lasso --kernel gaussian": "linear", "--kernel laplace --penalty elastic(0.3)": "linear", "--penalty lasso --loss hinge": "logistic",
		"--penalty lasso --units 3": "--units", "--penalty lasso --loss huber --df 2": "--penalty lasso", "--penalty lasso --operator integral": "--operator",
	} {
		wantError(t, settings(t, flags).Check(), word)
	}
	says(t, fitText(t, sparseTable(30, 4), "--kernel linear --penalty l1"), "rows, not inputs", "--penalty lasso")
}

func TestTheLassoAndALossAreChosenInEitherOrder(t *testing.T) {
	named := func(name string) *fit.Objective {
		return fit.Objectives()[slices.IndexFunc(fit.Objectives(), func(o *fit.Objective) bool { return o.Name == name })]
	}
	for picks, want := range map[string]string{
		"lasso huber": "huber lasso", "huber elastic": "huber elastic(0.5)", "hinge lasso": "lasso", "lasso hinge": "hinge loss", "huber lasso square": "square loss",
	} {
		var s Settings
		for name := range strings.FieldsSeq(picks) {
			s = s.WithMethod(named(name), 0)
		}
		again, err := parse(s.Args()...)
		if s.Method().String() != want || s.Check() != nil || err != nil || again.Method() != s.Method() {
			t.Errorf("%s gives %v (%v), spelled %q", picks, s.Method(), s.Check(), s.Args())
		}
	}
}

func tracesOf(t *testing.T, table, flags string) (*Exploration, *analysis.Traces) {
	t.Helper()
	d, err := loadText(t, table, flags)
	if err != nil {
		t.Fatal(err)
	}
	e := watch(Explore(t.Context(), World{}, d, settings(t, "- "+flags)), func(s *State) { s.Traces() })
	wait(t, e)
	return e, e.State().Traces()
}

func TestTracesComeInTheOrderOfEntry(t *testing.T) {
	table := sparseTable(200, 20)
	e, all := tracesOf(t, table, "--penalty lasso")
	for rank, name := range []string{"x3", "x1", "x2"} {
		trace := all.List[rank]
		around := coefficientsOf(t, table, "--penalty lasso", 0.999*trace.Entry, 1.001*trace.Entry).Paths[trace.Input].Values
		if trace.Name != name || around[0] == 0 || around[1] != 0 {
			t.Errorf("%s is said to enter in place %d at γ = %v, around which it is %v", trace.Name, rank+1, trace.Entry, around)
		}
	}
	if len(all.Ordered) != 20 || all.Run.Label != "x" || all.Ordered[19].Position != 20 {
		t.Errorf("the run is %+v", all.Run)
	}
	before := e.State().Gamma
	e.Set(e.StepGamma(true, false))
	if jobs := e.Jobs(); len(jobs) > 0 || !(e.State().Gamma > before) || e.State().Stale {
		t.Errorf("a γ key starts %d jobs, and moves from %v to %v", len(jobs), before, e.State().Gamma)
	}
}

func TestTracesSpanOnlyWhereSomethingHappens(t *testing.T) {
	e, all := tracesOf(t, sparseTable(200, 4), "--kernel linear")
	if grid := e.State().Path.Gammas(); all.Span.Min < 1e5*grid[0] || all.Span.Min > e.State().Gamma || all.Span.Max < 5 || all.Ordered != nil {
		t.Errorf("the span is %v, of a grid from %v", all.Span, grid[0])
	}
}
