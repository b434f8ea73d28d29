package model

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/model/fit"
	"regpath/solver"
)

func solve(t *testing.T, line string) (*Fitted, fit.Solution) {
	t.Helper()
	s := settings(t, line)
	f := fitData(t, load(t, s), s)
	solution, err := f.Solution(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return f, solution
}

// A set works its data out by itself, so this holds its operator's text, and the quadrature, against that.
func TestBuiltInSolutionsGiveTheirData(t *testing.T) {
	sets := 0
	for _, entry := range datasets.Catalog() {
		if !strings.HasPrefix(entry.About, "inverse") {
			continue
		}
		sets++
		d := load(t, settings(t, entry.Name+"(rows=9,noise=0)"))
		domain := d.Forward.Domain()
		got, err := d.Forward.Apply(t.Context(), d.TrueSolution(floats.Span(make([]float64, 257), domain.Min, domain.Max)), d.Design.X)
		if err != nil || !floats.EqualApprox(got, d.Response.Values, 1e-5) {
			t.Errorf("%s: the operator gives %v (%v), and the set has %v", entry.Name, got, err, d.Response.Values)
		}
	}
	if sets != 8 {
		t.Errorf("there are %d inverse problems", sets)
	}
}

func TestTheLearnedKernelBeatsTheStandardFormAtItsBest(t *testing.T) {
	for _, name := range []string{"deriv2(rows=50)", "integral(rows=50)"} {
		learned, solution := solve(t, name)
		standard := explore(t, name+" --kernel white")
		wait(t, watch(standard, func(s *State) { s.TrueErrors() }))
		if best := standard.State().TrueErrors().Least; !(solution.Error() < best/2) || float64(learned.Report.Inverse.TrueError) != solution.Error() {
			t.Errorf("%s: the error is %g, against %g", name, solution.Error(), best)
		}
		_, again := solve(t, name+" "+strings.Join(learned.Report.Args, " "))
		if !floats.EqualApprox(again.Value, solution.Value, 1e-9) {
			t.Errorf("%s: %q gives another solution", name, learned.Report.Args)
		}
	}
}

func TestEveryWayToFitGivesASolutionThatMakesItsFit(t *testing.T) {
	for _, flags := range []string{
		"--filter tsvd", "--filter nu", "--select lcurve", "--df 9", "--penalty l2", "--loss huber", "--holdout 0.2", "--let w=1+s --weights w",
		"--nonnegative", "--nonnegative --select discrepancy", "--nonnegative --df 7", "--nonnegative --let w=1+s --weights w --holdout 0.2",
	} {
		f, solution := solve(t, "peaks(rows=40) --width 0.1 "+flags)
		observed, err := f.Data.Forward.Apply(t.Context(), solution.Value, f.Data.Design.X)
		if err != nil || !floats.EqualApprox(observed, f.Details().Fitted, 1e-7) || !(solution.Error() < 0.5) {
			t.Errorf("%s: the error is %g, and Af misses the fit by %g (%v)", flags, solution.Error(), floats.Distance(observed, f.Details().Fitted, 2), err)
		}
		lower, _ := solution.Resampled(f.Data, 1000).Band()
		if bounded := strings.Contains(flags, "nonnegative"); bounded != (slices.Min(lower) >= 0) || f.Data.HeldOut != nil && !(f.HeldOutMSE < 1e-4) {
			t.Errorf("%s: the band reaches %g, and the held-out error is %g", flags, slices.Min(lower), f.HeldOutMSE)
		}
	}
}

// A signal seldom stops where the readings do, and a running total seldom starts at 0.
func TestWhatLiesBeyondTheDomainIsLearned(t *testing.T) {
	const blurred = 0.8825 // what blur(0.5) leaves of a wave of length 2π
	for _, c := range []struct {
		flags          string
		data, solution func(float64) float64
		wider          bool
		intercept      float64
	}{
		{"--operator blur(0.5)", func(s float64) float64 { return 5 + blurred*math.Sin(s) }, func(t float64) float64 { return 5 + math.Sin(t) }, true, 0},
		{"--operator integral", math.Sin, math.Cos, false, 0},
		{"--operator integral", func(s float64) float64 { return 50 + math.Sin(s) }, math.Cos, false, 50},
		{"--operator integral --nonnegative", func(s float64) float64 { return s + math.Sin(s) - 9 }, func(t float64) float64 { return 1 + math.Cos(t) }, false, -9},
	} {
		table, random := "s,y\n", rand.New(rand.NewPCG(1, 2))
		for _, s := range floats.Span(make([]float64, 50), 0, 10) {
			table += formatFloat(s) + "," + formatFloat(c.data(s)+0.005*random.NormFloat64()) + "\n"
		}
		d, err := loadText(t, table, c.flags)
		if err != nil {
			t.Fatal(err)
		}
		f := fitData(t, d, settings(t, "- --auto "+c.flags))
		solution, err := f.Solution(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		domain, intercept := f.Data.Forward.Domain(), f.Report.Inverse.Intercept
		if (domain.Min < 0 && domain.Max > 10) != c.wider || math.Abs(intercept-c.intercept) > 0.02 || (intercept == 0) != (c.intercept == 0) {
			t.Errorf("%s: the domain is %v, and the intercept %g", c.flags, domain, intercept)
		}
		for at := range 11 {
			if got, want := domain.Interpolate(solution.Value, float64(at)), c.solution(float64(at)); math.Abs(got-want) > 0.06 {
				t.Errorf("%s: f(%d) is %g, want %g", c.flags, at, got, want)
			}
		}
		if before := f.Settings.Unlearned(); before.Intercept || before.Domain != (solver.Domain{}) {
			t.Errorf("%s: %q is left when the learning is undone", c.flags, before.Args())
		}
	}
}

func TestAMisfitUnderAnOperatorNamesItsRemedies(t *testing.T) {
	if f, _ := solve(t, "peaks(rows=40) --width 0.1 --domain 0,0.5"); !f.says("a wider --domain") {
		t.Errorf("the notes are %v", f.Notes)
	}
}

func TestTheBoundHelpsOnAMixtureOfDecays(t *testing.T) {
	_, free := solve(t, "decays --width 0.1 --select evidence")
	_, bounded := solve(t, "decays --width 0.1 --select evidence --nonnegative")
	if !(bounded.Error() < 0.7*free.Error()) {
		t.Errorf("the error is %g with the bound, and %g without", bounded.Error(), free.Error())
	}
}

func TestABuiltInSetHasItsTruthOnlyUnderItsOwnOperator(t *testing.T) {
	for flags, want := range map[string][2]bool{
		"": {true, true}, "--domain 0.2,2": {true, true}, "--operator integral": {true, false}, "--operator none": {}, "-x y -y s": {},
	} {
		d := load(t, settings(t, "peaks "+flags))
		if got := [2]bool{d.Forward != nil, d.TrueSolution([]float64{0.5}) != nil}; got != want {
			t.Errorf("%q: an operator and a truth are %v", flags, got)
		}
	}
}

func TestAMatrixKeepsItsColumnsWhenRowsGo(t *testing.T) {
	d, err := loadText(t, "p,q,r,b\n1,0,7,1\n2,0,5,2\n3,0,1,4\n5,0,2,3\n", "--operator matrix --omit 2")
	if err != nil || !mat.Equal(d.Design.X, mat.NewDense(3, 3, []float64{1, 0, 7, 3, 0, 1, 5, 0, 2})) {
		t.Errorf("got %v, %v", d, err)
	}
}

func TestAReadingFarOutIsKept(t *testing.T) {
	table := "year,y\n"
	for year := 1990; year < 2020; year++ {
		table += formatFloat(float64(year)) + "," + formatFloat(1/float64(year-1980)) + "\n"
	}
	if d, err := loadText(t, table+"9020,0\n", "--operator exp(-s*t) --domain 0,1"); err != nil || d.Rows() != 31 {
		t.Errorf("got %v, %v", d, err)
	}
}

func TestFaultyInverseProblemsAreRefusedByName(t *testing.T) {
	for line, words := range map[string]string{
		"surface --operator integral":                "x1, x2",
		"nile --nonnegative":                         "needs --operator",
		"nile --domain 0,1":                          "needs --operator",
		"sine --operator 0*s":                        "0 everywhere",
		"sine --operator log(t-1)":                   "log(t-1) is not finite at t =",
		"sine --operator 1/(s-t) --width 1":          "not finite",
		"sine --operator exp(-s*depth)":              `"depth"`,
		"sine --operator integral --domain 2,2":      "empty",
		"sine --operator integral --domain 2":        "start and its end",
		"peaks --penalty l1":                         "not with l1",
		"peaks --nonnegative --filter tsvd":          "--filter",
		"peaks --widths s=2":                         "--widths",
		"peaks --response-scale log":                 "--response-scale",
		"sine --operator matrix --kernel white":      "columns",
		"spirals -x x1 --operator integral":          "classes",
		"sine(rows=30001) --operator integral":       "30,000 rows",
		"peaks --width 1 --pin 1,1 --pin-loss hinge": "not with hinge",
	} {
		s, err := parse(strings.Fields(line)...)
		if err == nil {
			err = s.Check()
		}
		if err == nil {
			d, failed := Load(t.Context(), World{}, s)
			if err = failed; err == nil {
				err = Explore(t.Context(), World{}, d, s).Wait(nil)
			}
		}
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", line, err, words)
		}
	}
}

func TestQuadratureThatDoesNotSettleIsSaid(t *testing.T) {
	f, _ := solve(t, "sine(rows=5) --operator sin(1e7*s*t) --width 1")
	said := slices.ContainsFunc(f.Notes, func(n datasets.Note) bool { return n.Warning && strings.Contains(n.Text, "not settled") })
	if !said || f.Report.Exact || math.IsNaN(f.DF) {
		t.Errorf("the notes are %v, and exact is %v", f.Notes, f.Report.Exact)
	}
}
