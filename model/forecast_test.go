package model

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"regpath/model/analysis"
)

func mustForecast(t *testing.T, table, flags string) Forecast {
	t.Helper()
	f, err := forecastOf(t, table, flags)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// wantForecast checks a forecast that starts at some step against the truth.
func wantForecast(t *testing.T, f Forecast, first int, truth func(float64) float64, tolerance float64) {
	t.Helper()
	for k, got := range f.Mean {
		if want := truth(float64(first + k)); !(math.Abs(got-want) <= tolerance && f.Upper[k]-f.Lower[k] < 6*tolerance) {
			t.Fatalf("step %d is %v in [%v, %v], want %v: %v", k+1, got, f.Lower[k], f.Upper[k], want, f.Notes)
		}
	}
}

func TestWildRowsAreDiscountedAndNamed(t *testing.T) {
	for name, factors := range map[string]map[float64]float64{
		"a slipped decimal at the end": {59: 10},
		"an unfinished month":          {59: 0.4},
		"one in the middle":            {31: 10},
		"the first":                    {0: 0.1},
		"two together":                 {20: 9, 21: 10},
		"one that hides another":       {12: 100, 58: 0.7},
		"two about a good one":         {57: 10, 59: 0.3},
		"two late months":              {58: 0.6, 59: 0.2},
		"two that are empty":           {58: 1e-9, 59: 1e-9},
	} {
		t.Run(name, func(t *testing.T) {
			table := seriesOf(60, month, func(i float64) float64 { return sales(i) * cmp.Or(factors[i], 1) }, 0.3)
			table = regexp.MustCompile(`,-?0\.\d+`).ReplaceAllString(table, ",0")
			f := mustForecast(t, table, "--auto --ahead 12")
			wantForecast(t, f, 60, sales, 1)
			if got := time.Unix(int64(f.At[0]), 0).UTC().Format(time.DateOnly); got != month(60) || f.Data.Rows() != 60-len(factors) {
				t.Errorf("the forecast starts at %s, from %d rows", got, f.Data.Rows())
			}
			for i := range factors {
				if !mentions(f.Notes, fmt.Sprintf("at %s (row %v)", month(int(i)), i+1)) {
					t.Errorf("row %v is not named: %v", i+1, f.Notes)
				}
			}
			if kept := mustForecast(t, table, "--auto --ahead 12 --discount none"); kept.Data.Rows() != 60 {
				t.Errorf("--discount none fits %d rows", kept.Data.Rows())
			}
		})
	}
}

func TestAShiftOfLevelIsFollowed(t *testing.T) {
	for _, at := range []float64{58, 54, 30} {
		truth := func(i float64) float64 { return sales(i) + 20*min(max(i-at+1, 0), 1) }
		f := mustForecast(t, seriesOf(60, month, truth, 0.3), "--auto --ahead 12")
		wantForecast(t, f, 60, truth, 1)
		if f.Data.Discounted != nil || !mentions(f.Notes, "a shift of level at "+month(int(at))) {
			t.Errorf("a shift at %v gives %v", at, f.Notes)
		}
	}
}

func TestWhatIsInASeriesNatureIsNotDiscounted(t *testing.T) {
	var random *rand.Rand
	for name, value := range map[string]func(i float64) float64{
		"rare events":  func(float64) float64 { return math.Floor(random.Float64() + 0.02) },
		"lumpy demand": func(float64) float64 { return math.Floor(random.Float64()+0.06) * float64(10+random.IntN(50)) },
		"an outbreak":  func(i float64) float64 { return math.Floor(math.Exp((i-120)/4) * (1 + 0.02*random.NormFloat64())) },
		"no noise":     func(i float64) float64 { return 3 + i + wave(i, 7) },
	} {
		for seed := range uint64(3) {
			random = rand.New(rand.NewPCG(seed, 2))
			f := mustForecast(t, seriesOf(150, day, value, 0), "--auto --ahead 5")
			if f.Data.Discounted != nil || slices.Min(f.Lower) < 0 || !(f.Mean[0] > 0) {
				t.Errorf("%s, seed %d: %v from %v: %v", name, seed, f.Mean, f.Lower, f.Notes)
			}
		}
	}
}

func TestASeriesThatWasNeverNegativeStaysSo(t *testing.T) {
	fading := seriesOf(40, month, func(i float64) float64 { return 82 - 2*i }, 0.5)
	if f := mustForecast(t, fading, "--auto --ahead 12"); slices.Min(f.Lower) < 0 || f.Mean[11] != 0 || !mentions(f.Notes, "stops at 0") {
		t.Errorf("it goes on as %v from %v: %v", f.Mean, f.Lower, f.Notes)
	}
	if f := mustForecast(t, fading, "--auto --ahead 12 --response-scale none"); f.Mean[11] > -15 {
		t.Errorf("left free it goes on as %v", f.Mean)
	}
}

func TestCalendarEffectsAreLearned(t *testing.T) {
	for name, on := range map[string]func(time.Time) bool{
		"the 25th of the month": func(d time.Time) bool { return d.Day() == 25 },
		"the month's last day":  func(d time.Time) bool { return d.AddDate(0, 0, 1).Day() == 1 },
		"the 21st of the month, or the Friday before": func(d time.Time) bool {
			return d.Day() == 21 && d.Weekday()%6 != 0 || d.Weekday() == time.Friday && d.Day() >= 19 && d.Day() <= 21
		},
		"10 February to 14 February": func(d time.Time) bool {
			return d.Month() == time.February && d.Day() >= 10 && d.Day() <= 14
		},
	} {
		truth := func(i float64) float64 {
			if on(time.Date(2020, 1, 1+int(i), 0, 0, 0, 0, time.UTC)) {
				return 80
			}
			return 50
		}
		outOfSeason := func(i float64) float64 { // which keeps the test quick
			if math.Mod(i, 365.5) > 70 {
				return math.NaN()
			}
			return truth(i)
		}
		f := mustForecast(t, seriesOf(745, day, outOfSeason, 0.5), "--auto --ahead 50")
		wantForecast(t, f, 745, truth, 1.5)
		if f.Data.Discounted != nil || !mentions(f.Notes, name) {
			t.Errorf("%s gives %v", name, f.Notes)
		}
	}
}

func TestASeasonOfTwoSteps(t *testing.T) {
	truth := func(i float64) float64 { return 20 + 0.1*i + 4*math.Cos(math.Pi*i) }
	for want, at := range map[string]func(int) string{
		"yearly season": func(i int) string { return month(6 * i) }, "cycle of 2 days": day, "cycle of 2": count,
	} {
		f := mustForecast(t, seriesOf(40, at, truth, 0.3), "--auto --ahead 6")
		if wantForecast(t, f, 40, truth, 1); !mentions(f.Notes, want) {
			t.Errorf("got %v, want a %s", f.Notes, want)
		}
	}
}

func TestWeatherHasNoWeeklySeason(t *testing.T) {
	for seed := range uint64(3) {
		random, warmth, front := rand.New(rand.NewPCG(seed, 9)), 0.0, 0.0
		weather := func(i float64) float64 {
			front = 0.7*front + random.NormFloat64()
			warmth = 0.7*warmth + front
			return 10 + 0.03*i + warmth
		}
		if f := mustForecast(t, seriesOf(250, day, weather, 0.5), "--auto --ahead 7"); mentions(f.Notes, "season") && !mentions(f.Notes, "no season") {
			t.Errorf("seed %d: %v", seed, f.Notes)
		}
	}
}

func TestASeriesSlopeIsItsTrends(t *testing.T) {
	f := fitText(t, seriesOf(200, day, func(i float64) float64 { return 0.5*i + 40*wave(i-1.75, 7) + 25*wave(i, 3.5) }, 1), "--auto")
	effects, _, err := f.Influences(t.Context(), nil)
	if err != nil || math.Abs(effects[0].Slope-0.5) > 0.02 {
		t.Errorf("the slope is %v, want 0.5: %v", effects[0].Slope, err)
	}
}

// shopsOf returns a table of some series side by side: their labels, and their sales as so many times the usual.
func shopsOf(header string, sizes map[string]float64) string {
	lines := []string{"when," + header + ",level"}
	for labels, size := range sizes {
		for _, line := range strings.Fields(seriesOf(48, month, func(i float64) float64 { return size * sales(i) }, 0.2*size))[1:] {
			lines = append(lines, strings.Replace(line, ",", ","+labels+",", 1))
		}
	}
	slices.Sort(lines[1:])
	return strings.Join(lines, "\n") + "\n"
}

func TestStackedSeriesAreForecastOneByOne(t *testing.T) {
	for _, c := range []struct {
		table, flags string
		names        []string
		sizes        []float64
	}{
		{shopsOf("shop", map[string]float64{"s10": 1, "s9": 10}), "", []string{"s9", "s10"}, []float64{10, 1}},
		{shopsOf("shop", map[string]float64{"s10": 1, "s9": 10}), "--by shop", []string{"s9", "s10"}, []float64{10, 1}},
		{shopsOf("shop", map[string]float64{"s10": 1, "s9": 10}), "--series s10", []string{"s10"}, []float64{1}},
		{shopsOf("shop", map[string]float64{"a": 1}) + month(47) + ",b,3\n", "", []string{"a"}, []float64{1}},
		{shopsOf("depth", map[string]float64{"0.5": 1, "1.5": 10}), "", []string{"0.5", "1.5"}, []float64{1, 10}},
		{strings.ReplaceAll(shopsOf("shop", map[string]float64{"a": 1, "b": 10}), "01,b", "03,b"), "", []string{"a", "b"}, []float64{1, 10}},
		{shopsOf("shop,item", map[string]float64{"7,a": 1, "7,b": 2, "8,a": 3}), "", []string{"7/a", "7/b", "8/a"}, []float64{1, 2, 3}},
	} {
		all, err := forecastsOf(t, c.table, "--auto -y level --ahead 6 "+c.flags)
		if err != nil || len(all.List) != len(c.names) {
			t.Fatalf("%v %s: %d forecasts: %v", c.names, c.flags, len(all.List), err)
		}
		for i, f := range all.List {
			if stack := f.Data.Stack; stack.Names[stack.Shown] != c.names[i] {
				t.Errorf("series %d is %s, want %s", i, stack.Names[stack.Shown], c.names[i])
			}
			wantForecast(t, f, 48, func(k float64) float64 { return c.sizes[i] * sales(k) }, c.sizes[i])
		}
	}
}

func TestRepeatedTimesAndOtherInputsAreSpokenOf(t *testing.T) {
	twice := seriesOf(96, func(i int) string { return month(i / 2) }, func(i float64) float64 { return sales(math.Floor(i / 2)) }, 0.3)
	f := mustForecast(t, twice, "--auto --ahead 6")
	if wantForecast(t, f, 48, sales, 1); !mentions(f.Notes, "48 of 96 rows repeat a value of when") {
		t.Error(f.Notes)
	}

	// Neither a label that takes turns nor a measurement makes a stack, even beside one time that repeats.
	labelled := seriesOf(48, func(i int) string { return fmt.Sprintf("%s,%c,%d", month(i), 'a'+i*i/7%3, i*7%11) }, sales, 0.3)
	lines := strings.Fields(strings.Replace(labelled, "when", "when,sky,heat", 1) + fmt.Sprintf("%s,c,5,%v\n", month(0), sales(0)))
	rand.New(rand.NewPCG(3, 3)).Shuffle(len(lines)-1, func(i, j int) { lines[i+1], lines[j+1] = lines[j+1], lines[i+1] })
	for flags, unused := range map[string]string{"": "without sky, heat", "-x heat,when": "without heat;"} {
		f := mustForecast(t, strings.Join(lines, "\n"), "--auto -y level --ahead 6 "+flags)
		if wantForecast(t, f, 48, sales, 1); !mentions(f.Notes, unused) {
			t.Errorf("%q gives %v", flags, f.Notes)
		}
	}
}

func TestSeasonsStayBesideANamedInput(t *testing.T) {
	price := func(i float64) float64 { return math.Mod(i*i*0.37, 5) }
	table := seriesOf(84, func(i int) string { return fmt.Sprintf("%s,%.3f", month(i), price(float64(i))) }, func(i float64) float64 {
		return sales(i) - 4*price(i)
	}, 0.2)
	table = strings.Replace(table, "when", "when,price", 1)
	lines := strings.Fields(table)
	rand.New(rand.NewPCG(3, 3)).Shuffle(len(lines)-1, func(i, j int) { lines[i+1], lines[j+1] = lines[j+1], lines[i+1] })
	for flags, table := range map[string]string{"": table, "-x when,price": table, "--gaps fill": strings.Join(lines, "\n")} {
		f := fitText(t, table, "--auto -y level --holdout latest:12 "+flags)
		if f.HeldOutMSE > 0.2 || !f.says("yearly season") || f.Settings.Check() != nil {
			t.Errorf("%q: the latest year has the squared error %v: %v, %v", flags, f.HeldOutMSE, f.Notes, f.Settings.Check())
		}
	}
}

func TestIntervalsHoldAndWarningsAreRare(t *testing.T) {
	const series, rows, ahead = 40, 80, 8
	for name, c := range map[string]struct {
		swing func(i float64) float64
		least float64
	}{
		"steady":              {func(float64) float64 { return 1 }, 0.92},
		"that has grown wild": {func(i float64) float64 { return 1 + 2*min(max(i-60, 0), 1) }, 0.88},
	} {
		held, warned := 0.0, 0
		for seed := range uint64(series) {
			random, walk := rand.New(rand.NewPCG(seed, 1)), []float64{-100}
			for i := range rows + ahead {
				walk = append(walk, walk[i]+c.swing(float64(i))*random.NormFloat64())
			}
			f := mustForecast(t, seriesOf(rows, count, func(i float64) float64 { return walk[int(i)] }, 0), "--auto --ahead 8")
			for k, truth := range walk[rows:][:ahead] {
				if f.Lower[k] <= truth && truth <= f.Upper[k] {
					held++
				}
			}
			if f.Notes[len(f.Notes)-1].Warning {
				warned++
			}
		}
		if held /= series * ahead; held < c.least || held > 0.995 || warned > 2 {
			t.Errorf("on a random walk %s the intervals hold %.3f, and %d of %d backtests warn", name, held, warned, series)
		}
	}
}

func TestABacktestWarnsOfAPoorKernel(t *testing.T) {
	for _, flags := range []string{"", "--loss huber"} {
		f := mustForecast(t, seriesOf(60, month, func(i float64) float64 { return i }, 0.1), "--ahead 6 --width 0.02 --gamma 0.001 "+flags)
		if note := f.Notes[len(f.Notes)-1]; !note.Warning || !strings.HasPrefix(note.Text, "backtest") {
			t.Errorf("%q gives %v", flags, note)
		}
	}
}

func TestTheBandOnScreenIsTheTables(t *testing.T) {
	table, flags := shopsOf("shop", map[string]float64{"a": 1, "b": 10}), "--auto -y level --ahead 12"
	all, err := forecastsOf(t, table, flags)
	if err != nil {
		t.Fatal(err)
	}
	var drawn analysis.Prospect
	e := watch(Explore(t.Context(), World{}, mustLoad(t, table, flags), settings(t, "- "+flags)), func(s *State) { drawn = s.Prospect() })
	for i, f := range all.List {
		e.Set(e.Settings().WithSeries(f.Data.Stack.Names[i]))
		wait(t, e)
		for k, at := range f.At {
			lower := analysis.Profile{At: drawn.At, Mean: drawn.Lower}.Interpolate(at)
			upper := analysis.Profile{At: drawn.At, Mean: drawn.Upper}.Interpolate(at)
			if off := math.Hypot(lower-f.Lower[k], upper-f.Upper[k]); !(off < 0.01*(upper-lower)) {
				t.Errorf("series %d, step %d: [%v, %v] is drawn for [%v, %v]", i, k+1, lower, upper, f.Lower[k], f.Upper[k])
			}
		}
		if other := e.State().Neighbours.List[1-i]; !slices.Equal(other.Upper, all.List[1-i].Upper) {
			t.Errorf("beside series %d, %v is drawn for %v", i, other.Upper, all.List[1-i].Upper)
		}
	}
}

func TestAnUnfinishedMonthDoesNotRuleAFit(t *testing.T) {
	f := fitText(t, seriesOf(60, month, func(i float64) float64 { return sales(i) * cmp.Or(map[float64]float64{59: 0.3}[i], 1) }, 0.3), "--auto")
	effects, _, err := f.Influences(t.Context(), nil)
	if err != nil || f.Data.Rows() != 60 || !f.says("yearly season") || math.Abs(effects[0].Slope*30.44-0.1) > 0.02 {
		t.Errorf("%d rows have the slope %v: %v, %v", f.Data.Rows(), effects[0].Slope, f.Notes, err)
	}
}

func TestAShiftOfFewRowsIsInDoubt(t *testing.T) {
	raised := func(rows ...float64) Forecast {
		return mustForecast(t, seriesOf(60, month, func(i float64) float64 {
			if slices.Contains(rows, i) {
				return sales(i) + 30
			}
			return sales(i)
		}, 0.3), "--auto --ahead 3")
	}
	if f := raised(58, 59); !mentions(f.Notes, "rests on only 2 rows; if it will not last, give --discount 59-60") {
		t.Error(f.Notes)
	}
	wantForecast(t, raised(7, 27, 58, 59), 60, sales, 1) // it has come back before
}

func TestTwoDecembersAreNotWild(t *testing.T) {
	truth := func(i float64) float64 { return 100 + 80*math.Floor(math.Mod(i, 12)/11) }
	wantForecast(t, mustForecast(t, seriesOf(24, month, truth, 1), "--auto --ahead 12"), 24, truth, 3)
}

func TestRandomPromotionsAreNoCalendarEffect(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 5))
		f := mustForecast(t, seriesOf(150, day, func(float64) float64 { return 100 + 80*math.Floor(random.Float64()+0.08) }, 3), "--auto --ahead 40")
		if slices.Max(f.Mean) > 130 {
			t.Errorf("seed %d forecasts a promotion: %v", seed, f.Notes)
		}
	}
}

func TestPartsOfADateAreNoStack(t *testing.T) {
	weeks := seriesOf(104, func(i int) string { return fmt.Sprintf("%d,%d", 2020+i/52, 1+i%52) }, sales, 0.3)
	wantForecast(t, mustForecast(t, strings.Replace(weeks, "when", "year,week", 1), "--auto --ahead 6"), 104, sales, 1)
}

func TestAMistypedYearDoesNotMoveAForecast(t *testing.T) {
	f := mustForecast(t, strings.Replace(seriesOf(48, month, sales, 0.3), month(40), month(64), 1), "--auto --ahead 6")
	if wantForecast(t, f, 48, sales, 1); !mentions(f.Notes, "left out line 42") {
		t.Error(f.Notes)
	}
}

func TestAFitToAStackHasEachSeriesSeason(t *testing.T) {
	f := fitText(t, shopsOf("shop", map[string]float64{"a": 1, "b": 3, "c": 0.2}), "--auto -y level --holdout latest:36")
	if !f.says("yearly season") || f.HeldOutMSE > 0.5 {
		t.Errorf("the latest year has the squared error %v: %v", f.HeldOutMSE, f.Notes)
	}
}

func TestAYearOfBuildingIsNoSeries(t *testing.T) {
	houses := tableOf("built,area,price", 200, func(_ int, random *rand.Rand) []float64 {
		built, area := float64(1950+random.IntN(60)), 50+100*random.Float64()
		return []float64{built, area, 2*area + built/2 + 20*wave(built, 9) + random.NormFloat64()}
	})
	if f := fitText(t, houses, "--auto -x built,area -y price"); f.says("trend") {
		t.Error(f.Notes)
	}
}
