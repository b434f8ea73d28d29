package tui

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheLassoIsReachedFromTheObjectives(t *testing.T) {
	u := sitDown(t, nil, "friedman(rows=80) --width 3").press("3").settle().sees("mean slope × sd", "x4")
	u.press(":lasso").settle().sees("coefficient × sd", "1. x4", "of 10", "1 SE", "inputs in use")
	best := u.exploration.State().Gamma
	if simplest := u.press("s").settle().exploration.State(); simplest.Gamma != simplest.Scores.Simplest || simplest.Gamma <= best {
		t.Errorf("s goes from γ = %v to %v", best, simplest.Gamma)
	}
	if back := u.press("s").settle().exploration.State().Gamma; back != best {
		t.Errorf("s goes back to γ = %v, and not to %v", back, best)
	}
	u.press(append([]string{"m"}, strings.Split("elastic(2)", "")...)...).press("enter").sees("from 0 to 1")
	u.press(append([]string{"m"}, strings.Split("elastic(0.2)", "")...)...).press("enter").settle()
	u.has("friedman(rows=80) --kernel linear --penalty elastic(0.2) --view path")
}

func TestASpectrumsCoefficientsAreDrawnByPosition(t *testing.T) {
	table := "y"
	for k := range 30 {
		table += fmt.Sprintf(",%d nm", 1500-10*k)
	}
	for i := range 25 {
		table += fmt.Sprint("\n", math.Sin(float64(i)))
		for k := range 30 {
			table += fmt.Sprint(",", math.Sin(float64(i)*(1+float64(k-12)/40)))
		}
	}
	for _, flags := range []string{"--penalty lasso", "--kernel linear", "--width 9"} {
		sitDown(t, fstest.MapFS{"t.csv": {Data: []byte(table)}}, "t.csv --response y --view path "+flags).settle().sees("by position", "1300")
	}
}
