package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// twoScales is a slow wave with a fast ripple on it.
func twoScales(t *testing.T, rows int, ripples float64) *Data {
	t.Helper()
	var table strings.Builder
	random := rand.New(rand.NewPCG(3, 4))
	table.WriteString("x,y\n")
	for range rows {
		x := random.Float64()
		fmt.Fprintf(&table, "%v,%v\n", x, math.Sin(2*math.Pi*x)+0.3*math.Sin(2*math.Pi*ripples*x)+0.1*random.NormFloat64())
	}
	d, err := loadText(t, table.String(), "")
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTheSearchFindsTheBestRungWithinItsBudget(t *testing.T) {
	for name, d := range map[string]*Data{
		"two scales": twoScales(t, 200, 18),
		"step":       load(t, settings(t, "step")),
		"surface":    load(t, settings(t, "surface(rows=150)")),
		"friedman":   load(t, settings(t, "friedman(rows=150)")),
	} {
		w, search := World{Cache: NewCache(1 << 30)}, Settings{}.widthSearch(d)
		leads, err := search.leads(t.Context(), World{})
		if err != nil {
			t.Fatal(err)
		}
		width, err := search.refine(t.Context(), w, leads, func(float64) {})
		if taken := len(w.Cache.entries); err != nil || taken > descentBudget {
			t.Errorf("%s: took %d decompositions (%v)", name, taken, err)
		}
		found, _ := search.score(t.Context(), w, nearestRung(width), nil)
		for at := rung(-26); at <= 22; at++ {
			if score, _ := search.score(t.Context(), w, at, nil); score < found/1.01 {
				t.Errorf("%s: width %v scores %v, but %v was chosen with %v", name, at.width(), score, width, found)
			}
		}
	}
}

func TestTheSearchSeesDetailThatThinnedRowsHide(t *testing.T) {
	d := twoScales(t, 1000, 120)
	solution, err := Solve(t.Context(), World{}, d, Settings{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	// The noise alone leaves 0.01, and a fit that misses the ripple 0.055.
	if e, _, err := solution.Estimate(t.Context(), Settings{}, nil); err != nil || e.LOOMSE > 0.03 {
		t.Errorf("width %v leaves %v (%v)", solution.Width, e.LOOMSE, err)
	}
}

func TestATypedWidthStepsOntoTheLadder(t *testing.T) {
	d := load(t, Settings{})
	for _, c := range []struct {
		from  float64
		steps int
		want  float64
	}{{1, 1, 1.2}, {1, -1, 0.83}, {1.15, 1, 1.2}, {1.15, -1, 1}, {1.05, -1, 1}, {1000, 1, 1000}} {
		if got := d.widthAfter(c.from, c.steps); got != c.want {
			t.Errorf("%+d from %v is %v, want %v", c.steps, c.from, got, c.want)
		}
	}
}

func TestAStandInLeavesRoomForTheLowerGammaOfTheWhole(t *testing.T) {
	d := load(t, settings(t, "sine(rows=300)"))
	search := Settings{}.widthSearch(d)
	const wide = rung(6) // at which only the very lowest γ lets the sine through
	alone, _ := search.score(t.Context(), World{}, wide, nil)
	search.thinning = 1000
	if standingIn, _ := search.score(t.Context(), World{}, wide, nil); !(standingIn > 1.1*alone) {
		t.Errorf("the score is %v alone and %v standing in", alone, standingIn)
	}
	if got := (Settings{}).widthSearch(load(t, settings(t, "sine(rows=100000)"))).standIn().thinning; got != 5 {
		t.Errorf("a fifth of the rows has thinning %v", got)
	}
}
