package model

import (
	"math"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/spf13/pflag"
	"gonum.org/v1/gonum/floats"

	"regpath/model/analysis"
	"regpath/model/fit"
)

// statedObjectives says, apart from the code that minimizes it, what each objective is:
// the loss of a fitted value at a response of ±1 if it classifies, and the penalty on a fit.
var statedObjectives = map[string]struct {
	loss    func(fitted, y float64) float64
	penalty func(norm float64, weights []float64) float64
}{
	"square":   {squared, squaredNorm},
	"units":    {squared, squaredNorm},
	"hinge":    {func(fitted, y float64) float64 { return max(0, 1-fitted*y) }, squaredNorm},
	"huber":    {func(fitted, y float64) float64 { r := math.Abs(fitted - y); return r*r - math.Pow(max(r-0.25, 0), 2) }, squaredNorm},
	"logistic": {func(p, y float64) float64 { return -math.Log(0.5 + y*(p-0.5)) }, squaredNorm},
	"poisson":  {func(rate, y float64) float64 { return rate - y*math.Log(rate) }, squaredNorm},
	"lasso":    {squared, func(_ float64, beta []float64) float64 { return floats.Norm(beta, 1) }},
	"elastic":  {squared, func(norm float64, beta []float64) float64 { return (floats.Norm(beta, 1) + norm*norm) / 2 }},
	"l1":       {squared, func(_ float64, c []float64) float64 { return floats.Norm(c, 1) }},
	"l2":       {squared, func(_ float64, c []float64) float64 { return floats.Dot(c, c) }},
}

func squared(fitted, y float64) float64             { return (fitted - y) * (fitted - y) }
func squaredNorm(norm float64, _ []float64) float64 { return norm * norm }

// eachObjective visits some settings under every objective. Their data has two classes, which all can fit.
func eachObjective(t *testing.T, flags string, visit func(*testing.T, *fit.Objective, Settings)) {
	t.Helper()
	for _, o := range fit.Objectives() {
		t.Run(o.Name+" "+flags, func(t *testing.T) {
			s := settings(t, "moons(rows=70) --kernel laplace "+flags)
			s = s.WithMethod(o, 9).WithGamma(s.Gamma)
			_ = s.Loss.Set(o.Name + "(0.25)") // which changes only a loss that takes a δ
			visit(t, o, s)
		})
	}
}

func TestEveryObjectiveReportsWhatItClaimsToMinimize(t *testing.T) {
	manual, err := os.ReadFile("../docs/objectives.md")
	if err != nil {
		t.Fatal(err)
	}
	eachObjective(t, "--width 1 --gamma 0.01", func(t *testing.T, o *fit.Objective, s Settings) {
		t.Helper()
		stated, ok := statedObjectives[o.Name]
		if !ok || o.About == "" || !strings.Contains(string(manual), o.Name) {
			t.Fatal("it needs a line in statedObjectives, a word on what it is, and a place in docs/objectives.md")
		}
		f := fitData(t, load(t, s), s)
		predictors, err := f.Fit.Predictors(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		penalized := predictors[0].Weights
		if f.Method.Selects() {
			penalized = predictors[0].Centres.RawRowView(0)
		}
		want := 0.01 * stated.penalty(float64(f.Report.Norm), penalized)
		for i, y := range f.Data.Response.Values {
			if f.Method.Classifies {
				y = math.Copysign(1, y-f.Data.Response.Threshold())
			}
			want += stated.loss(f.Details().Fitted[i], y) / float64(f.Data.Rows())
		}
		within(t, "the objective", float64(f.Report.Objective), want, 1e-8)
	})
}

// scoresOf lists a step's numbers by name.
func scoresOf(s fit.Step) map[string]float64 {
	scores := map[string]float64{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[fit.Step]()) {
		if !field.Anonymous {
			scores[field.Name] = reflect.ValueOf(s).FieldByIndex(field.Index).Float()
		}
	}
	return scores
}

// agree holds two steps to a relative tolerance. Where known is set, it passes over what got leaves undefined.
func agree(t *testing.T, what string, got, want fit.Step, tolerance float64, known bool) {
	t.Helper()
	wanted := scoresOf(want)
	for name, g := range scoresOf(got) {
		if w := wanted[name]; math.IsNaN(g) != math.IsNaN(w) && (!known || !math.IsNaN(g)) || math.Abs(g-w) > tolerance*math.Abs(w) {
			t.Errorf("%s has %s = %v, want %v", what, name, g, w)
		}
	}
}

func TestTheExplorerAndTheCommandsAgreeUnderEveryObjective(t *testing.T) {
	for _, flags := range []string{"", "--width 1 --gamma 0.00123", "--width 1 --holdout 0.3"} {
		eachObjective(t, flags, func(t *testing.T, _ *fit.Objective, s Settings) {
			t.Helper()
			tolerance := 1e-9
			if !s.Method().Spectral() { // which converges to within this of the objective, from another start
				tolerance = 1e-4
			}
			d := load(t, s)
			f, e := fitData(t, d, s), watch(Explore(t.Context(), World{}, d, s), func(*State) {})
			wait(t, e)
			shown := e.State()
			agree(t, "the explorer", shown.Step, f.Step, tolerance, false)
			if shown.Width != f.Width || shown.Chosen() != (f.Report.Select != nil) || !slices.Equal(slices.Concat(d.Notes, shown.Notes()), f.Notes) {
				t.Errorf("the explorer has width %v and %v, the command %+v and %v", shown.Width, shown.Notes(), f.Report, f.Notes)
			}
			walk, err := Path(t.Context(), World{}, d, s, func(float64, float64) []float64 { return []float64{shown.Gamma} }, nil)
			if err != nil {
				t.Fatal(err)
			}
			agree(t, "the path", walk.Steps[0], f.Step, tolerance, true)
		})
	}
}

// changes gives, for each flag, the flags that it needs and then a value that is not its default.
var changes = map[string]string{
	"inputs": "a", "response": "c", "log": "a", "omit": "2-4", "discount": "2-4", "series": "-x a --by sick --ahead 2 1", "add": "-x a 1.5,9", "holdout": "0.3", "group": "site", "scale": "none",
	"where": "a>1.5", "let": "r=a/b", "drop": "c", "by": "site", "weights": "b", "sigma": "auto", "classes": "true", "pin-loss": "--pin 1,0.1 huber",
	"exposure": "-y sick b", "gaps": "fill", "response-scale": "-y b -x a log", "widths": "a=3", "warps": "a=0.1", "auto": "true",
	"kernel": "laplace", "width": "0.3", "gamma": "0.5", "df": "3", "select": "gcv", "noise": "--select discrepancy 2", "filter": "tsvd",
	"loss": "-y sick hinge", "penalty": "l1", "units": "3", "no-intercept": "true", "rank": "8", "memory": "100kB",
	"view": "path", "band": "none", "pin": "1,0.1", "pin-filter": "--pin 1,0.1 tsvd", "along": "b", "zoom": "2", "pan": "0.25",
	"cursor": "2", "scroll": "2", "panel": "2", "highlight": "1", "page": "bias", "at": "0.2", "theme": "light", "ascii": "true",
	"parts": "-x a true", "rate": "-x a true", "ahead": "-x a 5", "crosshair": "-x a 2",
	"operator": "-x a integral", "domain": "-x a --operator integral 0,5", "nonnegative": "-x a --operator integral true",
	"pin-nonnegative": "-x a --operator integral --pin 1,0.1 true", "intercept": "-x a --operator integral true",
	"class": "1", "method": "cca", "with": "c",
	"format": "csv", "delimiter": "comma", "decimal": ".", "header": "yes", "skip": "3", "sheet": "1", "dates": "dmy", "na": "3", "not-na": "NA",
}

// pictureOf gathers all of a state that the settings can change.
func pictureOf(s *analysis.State) (numbers []float64) {
	if s == nil {
		return nil
	}
	numbers = slices.Concat([]float64{s.Gamma, s.Width, s.Objective, s.LOOMSE, s.HeldOutMSE, s.Asked.Share}, s.Viewport.Along, s.Drawn.Mean, s.Data.Response.Values)
	return slices.DeleteFunc(numbers, math.IsNaN)
}

func TestAfterAnyChangeTheExplorerIsAsIfFreshlyLoaded(t *testing.T) {
	table := "a,b,c,site,sick,y\n"
	for i := range 40 {
		a, b := 1+math.Mod(0.37*float64(i), 3), float64(i%7)+0.5
		for _, v := range []float64{a, b, math.Cos(a * b), float64(i % 5), float64(i / 3 % 2)} {
			table += formatFloat(v) + ","
		}
		table += strconv.Itoa(int(4*math.Sin(2*a)+b)+i%3) + "\n"
	}
	world := World{Files: fstest.MapFS{"t": {Data: []byte(table)}}}
	open := func(s Settings) (*Exploration, error) {
		d, err := Load(t.Context(), world, s)
		if err != nil {
			return nil, err
		}
		e := watch(Explore(t.Context(), world, d, s), func(*State) {})
		return e, e.Wait(nil)
	}
	new(Settings).Flags().All().VisitAll(func(flag *pflag.Flag) {
		words := strings.Fields(changes[flag.Name])
		if len(words) == 0 {
			t.Fatalf("--%s needs a line in changes", flag.Name)
		}
		before := settings(t, "t -y y "+strings.Join(words[:len(words)-1], " "))
		if before.X == nil && flag.Name != "inputs" {
			before.X = []string{"a,b"}
		}
		after, err := before.With(flag.Name, words[len(words)-1])
		e, errOpen := open(before)
		if err != nil || errOpen != nil {
			t.Fatalf("--%s: %v, %v", flag.Name, err, errOpen)
		}
		fresh, want := open(after)
		e.Set(after)
		if got := e.Wait(nil); (got == nil) != (want == nil) {
			t.Errorf("--%s gives the error %v, and afresh %v", flag.Name, got, want)
		} else if got == nil && !floats.EqualApprox(picturesOf(e), picturesOf(fresh), 1e-6) {
			t.Errorf("--%s gives %+v, and afresh %+v", flag.Name, e.State().Step, fresh.State().Step)
		}
	})
}

func TestAnotherResponseCostsNoDecomposition(t *testing.T) {
	for _, data := range []string{"longley -x 1,2 -y 3", "friedman(rows=700) -x x1,x2,x3 -y y"} {
		s := settings(t, data+" --width 1")
		e := watch(Explore(t.Context(), World{}, load(t, s), s), func(*State) {})
		if !wait(t, e)[fit.Decomposing] {
			t.Fatal("the first response is not seen to decompose, so this test proves nothing")
		}
		s.Y = "5"
		watch(e, func(s *State) {
			if s.Traits.Preview {
				t.Errorf("%s: it was previewed", data)
			}
		})
		if e.Set(s); wait(t, e)[fit.Decomposing] {
			t.Errorf("%s: it was decomposed again", data)
		}
		agree(t, data, e.State().Step, fitData(t, load(t, s), s).Step, 1e-9, false)
	}
}

func picturesOf(e *Exploration) []float64 {
	return append(pictureOf(e.State().State), pictureOf(e.State().Pinned)...)
}
