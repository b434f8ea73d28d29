package datasets

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
)

func mustBuiltin(t *testing.T, spec string) *Table {
	t.Helper()
	table, _, err := Builtin(spec)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestCatalogMatchesItsTables(t *testing.T) {
	for _, e := range Catalog() {
		table := mustBuiltin(t, e.Name)
		if table.Rows() != e.Rows || (table.Truth != nil) != hasTruth(e) || !e.Synthetic && table.Credit == "" {
			t.Errorf("%s: %d rows, truth %v and credit %q do not match %+v", e.Name, table.Rows(), table.Truth, table.Credit, e)
		}
		if s, err := table.Select(nil, ""); err != nil || len(s.X) != len(table.Columns)-1 && hasTruth(e) == e.Synthetic {
			t.Errorf("%s: selected %v, %v", e.Name, s, err)
		}
		for _, c := range table.Columns {
			if len(c.Notes)+len(table.Notes) > 0 || count(c.Values, present) != e.Rows {
				t.Errorf("%s: column %s has gaps or notes: %v %v", e.Name, c.Name, c.Notes, table.Notes)
			}
		}
	}
}

func TestResponsesScatterAboutTheTruth(t *testing.T) {
	for _, e := range Catalog() {
		if !hasTruth(e) {
			continue
		}
		table := mustBuiltin(t, e.Name+"(rows=8000, seed=3)")
		x := make([]float64, len(table.Truth.X))
		var sum, squares float64
		for row, y := range table.Columns[len(x)].Values {
			for i := range x {
				x[i] = table.Columns[i].Values[row]
			}
			z := (y - table.Truth.Func(x)) / table.Truth.Noise
			sum, squares = sum+z, squares+z*z
		}
		if mean, sd := sum/8000, math.Sqrt(squares/8000); !(math.Abs(mean) < 0.05 && math.Abs(sd-1) < 0.08) {
			t.Errorf("%s: standardized residuals have mean %.3f and sd %.3f", e.Name, mean, sd)
		}
	}
}

func TestSeedFixesTheData(t *testing.T) {
	y := func(spec string) []float64 { return mustBuiltin(t, spec).Columns[1].Values }
	if !slices.Equal(y("sine"), y("Sine( seed = 1 )")) || slices.Equal(y("sine"), y("sine(seed=2)")) {
		t.Error("the data does not follow the seed")
	}
}

func TestBadSpecs(t *testing.T) {
	for spec, want := range map[string]string{
		"sine(n=3)": "rows=N, noise=SD and seed=N", "sine(rows=1)": "from 2", "sine(rows=99999999999)": "from 2",
		"sine(noise=NaN)": "noise", "sine(noise=-1)": "noise", "sine(seed=x)": "seed", "sine(rows=5": "bracket",
		"co2(rows=5)": "no arguments", "cosine": "sunspots",
	} {
		_, _, err := Builtin(spec)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrUnknown) != (spec == "cosine") {
			t.Errorf("%s: got %v, want a message with %q", spec, err, want)
		}
	}
}

func TestSetsWithNoTruthTakeArguments(t *testing.T) {
	for name, inputs := range map[string]int{"rings": 2, "spirals": 2, "linked": 2, "signals": 1} {
		table := mustBuiltin(t, name+"(rows=9,seed=2)")
		if s, err := table.Select(nil, ""); err != nil || len(s.X) != inputs || table.Rows() != 9 || table.Truth != nil {
			t.Errorf("%s: %d rows, selected %v, %v", name, table.Rows(), s, err)
		}
		for _, other := range []string{"(rows=9)", "(rows=9,seed=2,noise=0)"} {
			if slices.Equal(table.Columns[1].Values, mustBuiltin(t, name+other).Columns[1].Values) {
				t.Errorf("%s%s is no different", name, other)
			}
		}
	}
}

// hasTruth reports whether a set is synthetic and has one regression function.
func hasTruth(e Entry) bool {
	return e.Synthetic && !slices.Contains([]string{"rings", "spirals", "linked", "signals"}, e.Name)
}
