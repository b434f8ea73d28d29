package solver

import (
	"errors"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

var spellings = []struct {
	text, canonical string
	width           bool
}{
	{" ( Gaussian() ) ", "gaussian", true},
	{"gaussian+.50 * linear", "gaussian + 0.5*linear", true},
	{"gaussian(2.0)*periodic(0.4)", "gaussian(2)*periodic(0.4)", true},
	{"matern(3/2,1)+(poly(2,1)+sobolev)", "matern(3/2, 1) + poly(2, 1) + sobolev", false},
	{"((1+linear['x1']))*(laplace*2)", "(1 + linear[x1])*laplace*2", true},
	{"(sinc+linear)[x1,`body mass`]", `(sinc + linear)[x1, "body mass"]`, true},
	{"(2*sinc(1)[x1])[x1,x2]", "(2*sinc(1)[x1])[x1, x2]", false},
	{"normalized((bessel(4)))[größe]", "normalized(bessel(4))[größe]", true},
	{"periodic(24.0h,1)", "periodic(24h, 1)", false},
	{"features(x1,exp(-x1*x1),(1))", "features(x1, exp(-x1*x1), 1)", false},
	{"(precomputed)", "precomputed", false},
}

func TestCanonicalText(t *testing.T) {
	for _, c := range spellings {
		var f Formula
		if err := f.UnmarshalText([]byte(c.text)); err != nil {
			t.Errorf("%s: %v", c.text, err)
		}
		if got := string(must(f.MarshalText())); got != c.canonical || f.HasWidth() != c.width {
			t.Errorf("%s reads as %s with width %t, want %s and %t", c.text, got, f.HasWidth(), c.canonical, c.width)
		}
		if (f == Formula{}) != (c.canonical == "gaussian") || f.Precomputed() != (c.canonical == "precomputed") {
			t.Errorf("%s reads as %#v", c.text, f)
		}
	}
}

// faults has a ‸ at each fault.
var faults = map[string]string{
	"‸":                            "is empty",
	"gaussian + ‸":                 `after "gaussian + ": expected a kernel`,
	"linear + ‸gausian":            `at "gausian" (character 10): there is no such kernel; use gaussian, laplace`,
	"gaussian + ‸-1*linear":        "weight must be above 0",
	"‸0*linear":                    "weight must be above 0",
	"gaussian ‸- linear":           "only be added and multiplied",
	"gaussian ‸linear":             `expected "+", "*" or the end`,
	"‸2linear":                     "put * after a factor",
	"‸2*3":                         "needs a kernel",
	"‸1e999*linear":                "too large",
	"(gaussian‸":                   `expected ")"`,
	"normalized‸":                  `expected "("`,
	"‸matern":                      "matern(order) or matern(order, width), such as matern(1.5)",
	"‸linear(2)":                   "write it as linear",
	"‸features()":                  "such as features(",
	"matern(‸0)":                   "order of matern must be a number above 0",
	"matern(1, ‸x)":                "width of matern",
	"gaussian(‸1/0)":               "width of gaussian",
	"gaussian(‸7d)":                "width of gaussian",
	"poly(‸2.5)":                   "whole number",
	"periodic(‸-1y)":               "period of periodic",
	"gaussian[‸]":                  "name of a column",
	"gaussian[é ‸b]":               `(character 12): expected "]"`,
	"gaussian[‸'a]":                "not closed",
	"gaussian[‸'a\nb']":            "cannot be shown",
	"features(‸system(x))":         "no such function; use abs, acos",
	"features(min(x‸))":            `expected ","`,
	"features(x +‸)":               "expected a number",
	"features(x‸;\n\x1b[2J)":       "no meaning here",
	"linear + ‸precomputed":        "must stand alone",
	"normalized(‸precomputed)":     "must stand alone",
	strings.Repeat("(", 33) + "‸(": "nested more than 32",
	"features(" + strings.Repeat("-", 33) + "‸-x)":  "nested more than 32",
	strings.Repeat("linear +", 512) + "‸ linear":    "longer than 4096",
	strings.Repeat("linear+", 500) + "linear" + "‸": "longer than 4096",
}

func TestFaultsAreLocated(t *testing.T) {
	for marked, want := range faults {
		before, after, _ := strings.Cut(marked, "‸")
		_, err := ParseFormula(before + after)
		refused(t, err, want)
		if fault, ok := errors.AsType[*SyntaxError](err); !ok || fault.Offset != len(before) {
			t.Errorf("%.40q: got %#v, want offset %d", marked, err, len(before))
		}
	}
}

func TestEveryFamilyHasAWorkingExample(t *testing.T) {
	x := mat.NewDense(1, 1, []float64{0.5})
	for _, family := range Families() {
		f := must(ParseFormula(family.Example))
		k := must(f.Bind([]Input{{Name: "x", Unit: 1, Min: -2, Max: 2, Standardized: true}}, 1))
		if value := must(Gram(k, x, x)).At(0, 0); !(value > 0) || f.String() != family.Example || !strings.HasPrefix(f.String(), family.Name) {
			t.Errorf("%s: %v binds to %v, which is %g", family.Name, f, k, value)
		}
	}
}

func TestBindRefusesWhatDoesNotSuitTheInputs(t *testing.T) {
	inputs := []Input{
		{Name: "dose", Unit: 1, Max: 5}, {Name: "date", Unit: 1, Min: 1e9, Max: 2e9, Time: true},
		{Name: "site", Unit: 1, Max: 1}, {Name: "site", Unit: 1, Max: 1},
	}
	for text, want := range map[string]string{
		"gaussian[age]":           `"age", which is not among its inputs: dose, date, site`,
		"features(date)[dose]":    "not among its inputs: dose",
		"features(2*site)":        `"site" holds text`,
		"bessel(2)[site]":         "bessel(2) must exceed its number of inputs, 2",
		"sobolev":                 `"dose" runs from 0 to 5`,
		"periodic(1y)":            `"dose" does not hold dates`,
		"periodic(365)[date]":     "give the period a unit",
		"periodic(1e-20)[dose]":   "too many periods",
		"normalized(linear[age])": "not among",
	} {
		_, err := must(ParseFormula(text)).Bind(inputs, 1)
		refused(t, err, want)
	}
	_, err := Formula{}.Bind(inputs, 0)
	refused(t, err, "width must be")
	_, err = Formula{}.Bind(nil, 1)
	refused(t, err, "at least one input")
	_, err = must(ParseFormula("sobolev")).Bind([]Input{{Name: "x"}}, 1)
	refused(t, err, "a unit above 0")
}

// FuzzFormula checks that any text is either refused in one line, or has a
// canonical form that reads back as itself and can be bound and solved with.
func FuzzFormula(f *testing.F) {
	for _, c := range spellings {
		f.Add(c.text)
	}
	for marked := range faults {
		if len(marked) < 100 {
			f.Add(strings.Replace(marked, "‸", "", 1))
		}
	}
	for _, c := range definitions {
		f.Add(c.formula)
	}
	f.Fuzz(func(t *testing.T, text string) {
		formula, err := ParseFormula(text)
		if err != nil {
			refused(t, err, "kernel")
			return
		}
		if again, err := ParseFormula(formula.String()); err != nil || again != formula {
			t.Fatalf("%q reads as %v, and that as %v with the error %v", text, formula, again, err)
		}
		p := cloud(6, 2, 1)
		if p.Kernel, err = formula.Bind(inputsOf(p.X), 1); err == nil {
			_, err = Decompose(t.Context(), p, Options{Workers: 1})
		}
		if errors.Is(err, errIndefinite) {
			t.Fatalf("%v is indefinite", formula)
		}
		if err != nil {
			refused(t, err, "kernel")
		}
	})
}
