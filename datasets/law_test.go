package datasets

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestNodesFollowTheLawThatTheRowsAreDrawnFrom(t *testing.T) {
	for _, entry := range Catalog() {
		recipe, synthetic := RecipeOf(entry.Name)
		if synthetic != entry.Synthetic {
			t.Errorf("%s has a recipe: %t", entry.Name, synthetic)
		}
		if !hasTruth(entry) {
			continue
		}
		recipe.Rows = 20000
		table, _, err := Builtin(recipe.String())
		if err != nil {
			t.Fatal(err)
		}
		nodes := table.Truth.Nodes(1000)
		for k, column := range nodes {
			rows := table.Columns[k].Values
			sd := stat.StdDev(rows, nil)
			for what, miss := range map[string]float64{
				"mean": (stat.Mean(column, nil) - stat.Mean(rows, nil)) / sd, "deviation": stat.StdDev(column, nil)/sd - 1,
				"correlation with the first": stat.Correlation(column, nodes[0], nil) - stat.Correlation(rows, table.Columns[0].Values, nil),
			} {
				if !(math.Abs(miss) < 0.04) {
					t.Errorf("%s: the %s of input %d is off by %g", entry.Name, what, k+1, miss)
				}
			}
		}
	}
	if nodes := (&Truth{X: []string{"x"}}).Nodes(5); nodes != nil {
		t.Errorf("a truth without a law has the nodes %g", nodes)
	}
}

func TestARecipeIsSpelledWithoutItsDefaults(t *testing.T) {
	for spec, want := range map[string]string{
		"Sine ( seed=1, rows = 7)": "sine(rows=7)", "sine(noise=0.2)": "sine", "moons(seed=3,noise=0)": "moons(noise=0,seed=3)",
		"sine(rows=1)": "", "nile": "", "sine.csv": "",
	} {
		if recipe, ok := RecipeOf(spec); ok != (want != "") || ok && recipe.String() != want {
			t.Errorf("%q gives %v (%t), want %q", spec, recipe, ok, want)
		}
	}
}
