package tune

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
)

func selected(t *testing.T, table *datasets.Table) *data.Data {
	t.Helper()
	d, err := data.Select(table, data.Spec{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func builtin(t *testing.T, name string) *data.Data {
	t.Helper()
	table, _, err := datasets.Builtin(name)
	if err != nil {
		t.Fatal(err)
	}
	return selected(t, table)
}

// twoScales is a slow wave with a fast ripple on it, whose variance is 0.045.
func twoScales(t *testing.T, rows int, cycles, noise float64) *data.Data {
	t.Helper()
	d, random := builtin(t, fmt.Sprintf("sine(rows=%d)", rows)), rand.New(rand.NewPCG(3, 4))
	x, y := d.Table.Columns[0].Values, d.Table.Columns[1].Values
	for i := range x {
		x[i] = random.Float64()
		y[i] = math.Sin(2*math.Pi*x[i]) + 0.3*math.Sin(2*math.Pi*cycles*x[i]) + noise*random.NormFloat64()
	}
	return selected(t, d.Table)
}

func searchOn(d *data.Data) Search {
	return Search{Machine: fit.Machine{Cache: jobs.NewCache(1 << 30)}, Problem: fit.Problem{Data: d}}
}

func score(ctx context.Context, s Search, at Rung) float64 {
	score, _ := s.Score(ctx, at, nil)
	return score
}

func TestTheSearchFindsTheBestRungWithinItsBudget(t *testing.T) {
	for name, d := range map[string]*data.Data{
		"two scales": twoScales(t, 200, 18, 0.1),
		"step":       builtin(t, "step"),
		"surface":    builtin(t, "surface(rows=150)"),
		"friedman":   builtin(t, "friedman(rows=150)"),
	} {
		search, reached := searchOn(d), 0.0
		width, err := Descent{searchOn(d), leadsOf(t, search)}.Run(t.Context(), func(p jobs.Progress) { reached = trialsAt(p) })
		if taken := math.Round(reached); err != nil || taken < 3 || taken > mostTrials {
			t.Errorf("%s: took %v decompositions (%v)", name, taken, err)
		}
		found := score(t.Context(), search, Nearest(width))
		for at := Rung(-26); at <= 22; at++ {
			if other := score(t.Context(), search, at); other < found/1.01 {
				t.Errorf("%s: width %v scores %v, but %v was chosen with %v", name, at.Width(), other, width, found)
			}
		}
	}
}

func TestATypedWidthStepsOntoTheLadder(t *testing.T) {
	d := builtin(t, "demo")
	for _, c := range []struct {
		from  float64
		steps int
		want  float64
	}{{1, 1, 1.2}, {1, -1, 0.83}, {1.15, 1, 1.2}, {1.15, -1, 1}, {1.05, -1, 1}, {1000, 1, 1000}} {
		if got := WidthAfter(d, c.from, c.steps); got != c.want {
			t.Errorf("%+d from %v is %v, want %v", c.steps, c.from, got, c.want)
		}
	}
}

func TestAStandInLeavesRoomForTheLowerGammaOfTheWhole(t *testing.T) {
	search := searchOn(builtin(t, "sine(rows=300)"))
	const wide = Rung(6) // at which only the very lowest γ lets the sine through
	alone := score(t.Context(), search, wide)
	search.thinning = 1000
	if standingIn := score(t.Context(), search, wide); !(standingIn > 1.1*alone) {
		t.Errorf("the score is %v alone and %v standing in", alone, standingIn)
	}
	if got := searchOn(builtin(t, "sine(rows=100000)")).standIn(t.Context()).thinning; got != 5 {
		t.Errorf("a fifth of the rows has thinning %v", got)
	}
}

func leadsOf(t *testing.T, s Search) []Rung {
	t.Helper()
	leads, err := s.Run(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return leads
}

func pick(t *testing.T, s Search, leads []Rung) Rung {
	t.Helper()
	width, err := Descent{s, leads}.Run(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return Nearest(width)
}

func TestDetailBeyondAStandInsRankIsStillFound(t *testing.T) {
	search := searchOn(twoScales(t, 1010, 200, 0.03))
	if at := pick(t, search, leadsOf(t, search)); score(t.Context(), search, at) > 0.045/4 {
		t.Errorf("width %v leaves the ripple unfitted", at.Width())
	}
}

// Beyond exactRows no descent follows on the whole problem, so the patch alone must place a fine width.
func TestFineDetailOnManyRowsGetsItsNarrowWidth(t *testing.T) {
	search := searchOn(twoScales(t, exactRows+200, 200, 0.1))
	at := pick(t, search, leadsOf(t, search))
	exact := search.round(t.Context(), mostTrials, func(float64) {})
	if got, want := exact.score(at), exact.score(exact.descend(at)); got > 1.02*want || got > 0.045/2 {
		t.Errorf("width %v scores %v, and the best one near it %v", at.Width(), got, want)
	}
}

func TestDetailBeyondAnyRankGivesNoLead(t *testing.T) {
	for cycles, wanted := range map[float64]bool{500: true, 3000: false} {
		leads := leadsOf(t, searchOn(twoScales(t, 20_000, cycles, 0.1)))
		if fine := slices.Min(leads).Width() < 0.01; fine != wanted {
			t.Errorf("%v cycles give the leads %v", cycles, leads)
		}
	}
}

func TestAStandInSparesDecompositionsAndPicksAsWell(t *testing.T) {
	for name, most := range map[string]int{"surface(rows=1010)": 1, "friedman(rows=1010,noise=8)": 1, "friedman(rows=1010,noise=0.1)": 6} {
		search := searchOn(builtin(t, name))
		leads := leadsOf(t, search)
		at, whole := pick(t, search, leads), 0
		for near := at - 8; near <= at+8; near++ {
			// Only a decomposition that is not in the cache reports progress, and so is cancelled.
			ctx, cancel := context.WithCancel(t.Context())
			_, err := search.Score(ctx, near, func(float64) { cancel() })
			cancel()
			if err == nil {
				whole++
			}
		}
		exact := search.round(t.Context(), mostTrials, func(float64) {})
		if got, want := exact.score(at), exact.score(exact.winner(leads)); whole < 1 || whole > most || got > 1.005*want {
			t.Errorf("%s: %d whole decompositions found a score of %v, and with no stand-in it is %v", name, whole, got, want)
		}
	}
}

// With little noise the error has a second, deeper minimum near interpolation, of which a capped rank shows nothing.
func TestTheSearchFindsAMinimumThatTheStandInHides(t *testing.T) {
	d, random := builtin(t, "friedman(rows=1500)"), rand.New(rand.NewPCG(4, 4))
	columns := d.Table.Columns
	for i := range d.Rows() {
		for _, c := range columns[:10] {
			c.Values[i] = 2*random.Float64() - 1
		}
		x := func(k int) float64 { return columns[k].Values[i] }
		columns[10].Values[i] = math.Sin(3*x(0)*x(1)) + x(2)*x(2) + x(3) + 0.02*random.NormFloat64()
	}
	search := searchOn(selected(t, d.Table))
	at := pick(t, search, []Rung{10})
	if found, wide := score(t.Context(), search, at), score(t.Context(), search, 18); found > 1.05*wide {
		t.Errorf("width %v scores %v, and a wide one %v", at.Width(), found, wide)
	}
}

func TestASmallMemoryStillGivesTheBestWidthWithinIt(t *testing.T) {
	search := searchOn(builtin(t, "friedman(rows=1010,noise=0.3)"))
	search.Memory = 8 << 20
	at := pick(t, search, leadsOf(t, search))
	found, err := search.try(t.Context(), at, nil)
	if err != nil || !found.capped {
		t.Fatalf("the memory does not cap the rank: %+v (%v)", found, err)
	}
	for other := Rung(6); other <= 22; other += 4 {
		if better := score(t.Context(), search, other); better < found.score/1.05 {
			t.Errorf("width %v scores %v, but %v was chosen with %v", other.Width(), better, at.Width(), found.score)
		}
	}
}

func TestACancelledDescentEndsInEitherRound(t *testing.T) {
	d := builtin(t, "friedman(rows=1010,noise=0.1)")
	trials := 0.0
	if _, err := (Descent{searchOn(d), []Rung{14}}).Run(t.Context(), func(p jobs.Progress) { trials = trialsAt(p) }); err != nil {
		t.Fatal(err)
	}
	for _, after := range [...]float64{0, trials - 2} {
		ctx, cancel := context.WithCancel(t.Context())
		reached := 0.0
		_, err := Descent{searchOn(d), []Rung{14}}.Run(ctx, func(p jobs.Progress) {
			if reached = trialsAt(p); reached > after {
				cancel()
			}
		})
		cancel()
		if !errors.Is(err, context.Canceled) || reached > after+1.01 {
			t.Errorf("cancelled after %.0f trials, it ends after %v with %v", after, reached, err)
		}
	}
}

// trialsAt returns how many trials a descent has made when it reports some progress.
func trialsAt(p jobs.Progress) float64 { return math.Log(1-p.Done) / math.Log(leftAfterATrial) }
