package datasets

import (
	"math"
	"strings"
	"testing"
)

func TestAFormulaIsItsOwnTruth(t *testing.T) {
	const spec = "formula(max(0, x - 0.5)^2 + (x > 0.2),rows=30,noise=0,seed=4)"
	table, entry, err := Builtin(spec)
	if err != nil || !entry.Synthetic || table.Rows() != 30 {
		t.Fatal(entry, err)
	}
	for row, x := range table.Columns[0].Values {
		want := math.Pow(max(0, x-0.5), 2)
		if x > 0.2 {
			want++
		}
		if got := table.Columns[1].Values[row]; x < 0 || x > 1 || math.Abs(got-want) > 1e-9 || table.Truth.Func([]float64{x}) != want {
			t.Errorf("at %v it is %v, want %v", x, got, want)
		}
	}
	if recipe, ok := RecipeOf(spec); !ok || recipe.String() != spec {
		t.Errorf("its recipe is %v", recipe)
	}
	for args, want := range map[string]string{"sin(t)": "character 5", "1/(x-0.5)": "x = 0.5", "x,row=3": "unknown argument", strings.Repeat("x+", 300) + "x": "longer"} {
		if _, _, err := Builtin("formula(" + args + ")"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gives %v, want %q", args, err, want)
		}
	}
}
