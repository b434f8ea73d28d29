package expr

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
)

// table has three rows, the last of them with gaps.
var table = map[string]struct {
	Column
	values []float64
}{
	"x":       {Column{Type: Numbers}, []float64{1, 2, math.NaN()}},
	"flow 2":  {Column{Type: Numbers}, []float64{5, 0, 5}},
	"day":     {Column{Type: Times}, []float64{0, 86400 * 31, math.NaN()}},
	"kind":    {Column{Type: Texts, Levels: []string{"oak", "x"}}, []float64{0, 1, math.NaN()}},
	"my tree": {Column{Type: Texts, Levels: []string{"elm", "oak"}}, []float64{1, 0, 0}},
}

func valuesOf(text string) (Bound, []float64, error) {
	b, err := Bind(text, func(name string) (Column, error) {
		c, ok := table[name]
		if c.Name = name; !ok {
			return c.Column, errors.New("no column")
		}
		return c.Column, nil
	})
	values := make([]float64, 3)
	if err == nil {
		b.Evaluate(values, func(name string) []float64 { return table[name].values })
	}
	return b, values, err
}

var meanings = map[string]string{
	`kind == "oak"`: "[1 0 NaN]", `'oak' != kind`: "[0 1 NaN]", `kind == "x"`: "[0 1 NaN]", `"x" == kind`: "[0 1 NaN]",
	`"my tree" == "elm"`: "[0 1 1]", `"elm" == "my tree"`: "[0 1 1]", "kind == `my tree`": "[1 0 NaN]", `kind < "p"`: "[1 0 NaN]",
	`"flow 2" > x`: "[1 0 NaN]", `x < "flow 2"`: "[1 0 NaN]", `x == "2"`: "[0 1 NaN]",
	`day >= 1970-02-01`: "[0 1 NaN]", `"1970-01-15" > day`: "[1 0 NaN]", `day + 31d == 1970-02-01`: "[1 0 NaN]", `month(day)`: "[1 2 NaN]",
	`day - 1970-01-01 > 1w`: "[0 1 NaN]", "x > 1 or `flow 2` > 1": "[1 1 1]", "x > 0 and `flow 2` < 1": "[0 1 0]",
	`not x > 1`: "[1 0 NaN]", `missing(kind)`: "[0 0 1]", `x^0`: "[1 1 NaN]",
}

func TestConditionsMeanWhatTheySay(t *testing.T) {
	for text, want := range meanings {
		if _, got, err := valuesOf(text); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s gives %v (%v), want %s", text, got, err, want)
		}
	}
	if b, _, _ := valuesOf(`kind != "oka"`); fmt.Sprint(b.Doubts) != `[kind is never "oka" (did you mean "oak"?)]` {
		t.Errorf("the doubts are %v", b.Doubts)
	}
}

// faults marks the place of each with ‸.
var faults = map[string]string{
	"x >‸": "expected a number", "1 < x ‸< 2": "with and", "x + ‸y": "no column", "kind == ‸oak": "between quotes", "2*‸kind": "holds text",
	"day ‸> 2000": "write a date", "kind ‸> 1": "cannot be compared", "day > ‸2021-02-29": "no such date", `day > ‸"soon"`: "nor a date",
	"‸year(x)": "needs a date", "‸sqr(x)": `"sqrt"`, "my ‸tree": "backticks", `kind == ‸"oak`: "not closed", "x‸; y": "no meaning",
	strings.Repeat("not ", MaxDepth+1) + "‸x": "nested", strings.Repeat("x+", MaxText/2) + "‸x": "longer",
}

func TestAFaultIsPointedAt(t *testing.T) {
	for marked, reason := range faults {
		_, _, err := valuesOf(strings.Replace(marked, "‸", "", 1))
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Offset != strings.Index(marked, "‸") || !strings.Contains(fault.Reason, reason) {
			t.Errorf("%.40s gives %v, want %q", marked, err, reason)
		}
	}
}

func TestADefinitionIsPartedAtItsName(t *testing.T) {
	for text, want := range map[string]string{"r = a==b": "r|a==b", "per head=a/b": "per head|a/b", "`a=b` = 1": "a=b|1", "a>=b": "|", "a==b": "|", "=1": "|", "a": "|"} {
		if name, expression, err := Definition(text); name+"|"+expression != want || (err != nil) != (want == "|") {
			t.Errorf("%s gives %q, %q and %v", text, name, expression, err)
		}
	}
}

func TestOnlyANearNameIsSuggested(t *testing.T) {
	for typed, want := range map[string]string{"wieght": "weight", "Hight": "height", "mass": "body_mass", "z": "", "colour": ""} {
		if got := Suggest(typed, []string{"x", "body_mass", "weight", "height"}); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s gives %q, want %q", typed, got, want)
		}
	}
}

// FuzzExpression checks that any text is either refused in one line, or has a canonical form that reads back as itself.
// Binding and evaluating it must not panic, and text must stay within its levels.
func FuzzExpression(f *testing.F) {
	for text := range meanings {
		f.Add(text)
	}
	for marked := range faults {
		if len(marked) < 200 {
			f.Add(strings.Replace(marked, "‸", "", 1))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _, _ = Definition(text)
		b, values, err := valuesOf(text)
		if err != nil && strings.ContainsAny(err.Error(), "\n\x1b") {
			t.Fatalf("%q gives the error %q", text, err)
		}
		if err == nil && b.Type == Texts && int(values[0]) >= len(b.Levels) {
			t.Fatalf("%q gives %v of %v", text, values, b.Levels)
		}
		e, err := Parse(text)
		if err != nil || len(e.String()) > MaxText {
			return
		}
		again, err := Parse(e.String())
		if err != nil || again.String() != e.String() || fmt.Sprint(again.At(3)) != fmt.Sprint(e.At(3)) {
			t.Fatalf("%q reads as %v, and that as %v with the error %v", text, e, again, err)
		}
	})
}
