package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"regpath/model/fit"
)

// seriesOf returns a table of a value at each of so many steps, with noise. Steps at which the value is NaN have no row.
func seriesOf(rows int, at func(i int) string, value func(i float64) float64, noise float64) string {
	random, lines := rand.New(rand.NewPCG(7, 8)), []string{"when,level"}
	for i := range rows {
		if v := value(float64(i)) + noise*random.NormFloat64(); !math.IsNaN(v) {
			lines = append(lines, fmt.Sprintf("%s,%.5f", at(i), v))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func newestFirst(table string) string {
	lines := strings.Fields(table)
	slices.Reverse(lines[1:])
	return strings.Join(lines, "\n")
}

func month(i int) string {
	return time.Date(2010, time.Month(i+1), 1, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}
func day(i int) string   { return time.Date(2020, 1, i+1, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
func count(i int) string { return fmt.Sprint(i) }

func wave(i, period float64) float64 { return math.Sin(2 * math.Pi * i / period) }

// sales rise by 1.2 a year, and have a yearly season.
func sales(i float64) float64 { return 50 + 0.1*i + 3*wave(i, 12) }

func TestASeriesIsNamedForWhatItHolds(t *testing.T) {
	gapped := func(i float64) float64 {
		if 40 < i && i < 55 || int(i)%7 == 3 {
			return math.NaN()
		}
		return sales(i)
	}
	for _, c := range []struct{ table, want string }{
		{seriesOf(120, month, sales, 0.3), "found trend + yearly season"},
		{newestFirst(seriesOf(120, month, gapped, 0.3)), "found trend + yearly season"},
		{seriesOf(140, day, func(i float64) float64 { return wave(i, 7) }, 0.2), "found trend + weekly season"},
		{seriesOf(200, count, func(i float64) float64 { return i/50 + wave(i, 17) }, 0.2), "found trend + cycle of 17"},
		{seriesOf(140, month, func(float64) float64 { return 5 }, 1), "kept one Gaussian with one width: there is little or no pattern to learn"},
		{seriesOf(140, month, func(i float64) float64 { return i * i / 1e4 }, 0.2), "found trend"},
	} {
		f := fitText(t, c.table, "--auto")
		if got := f.Settings.LearnedNotes()[0].Text; got != c.want || f.Report.DF > 25 {
			t.Errorf("got %q with df %.1f, want %q", got, f.Report.DF, c.want)
		}
	}
}

func forecastsOf(t *testing.T, table, flags string) (Forecasts, error) {
	t.Helper()
	d, err := loadText(t, table, flags)
	if err != nil {
		return Forecasts{}, err
	}
	return Extrapolate(t.Context(), World{}, d, settings(t, "- "+flags), nil)
}

func forecastOf(t *testing.T, table, flags string) (Forecast, error) {
	t.Helper()
	all, err := forecastsOf(t, table, flags)
	if err != nil {
		return Forecast{}, err
	}
	return all.List[0], nil
}

func TestAForecastFollowsTheCalendarAndHoldsTheTruth(t *testing.T) {
	growth := func(i float64) float64 { return 100 * math.Exp(0.02*i+0.3*wave(i, 12)) }
	for _, c := range []struct {
		truth func(float64) float64
		flags string
	}{{sales, "--auto --ahead 2y"}, {growth, "--auto --ahead 24 --log level"}} {
		f, err := forecastOf(t, newestFirst(seriesOf(96, month, c.truth, 0.3)), c.flags)
		if err != nil || len(f.Mean) != 24 {
			t.Fatalf("%s gives %d steps: %v", c.flags, len(f.Mean), err)
		}
		for k, at := range f.At {
			truth := c.truth(float64(96 + k))
			if got := time.Unix(int64(at), 0).UTC().Format(time.DateOnly); got != month(96+k) {
				t.Errorf("step %d is at %s, want %s", k+1, got, month(96+k))
			}
			if !(f.Lower[k] < truth && truth < f.Upper[k]) || math.Abs(f.Mean[k]/truth-1) > 0.02 {
				t.Errorf("%s, step %d: %v in [%v, %v], and the truth is %v", c.flags, k+1, f.Mean[k], f.Lower[k], f.Upper[k], truth)
			}
		}
		if f.Upper[23]-f.Lower[23] <= f.Upper[11]-f.Lower[11] || !strings.Contains(fmt.Sprint(f.Notes), "the seasonal naive forecast") {
			t.Errorf("%s: the band does not widen, or there is no backtest: %v", c.flags, f.Notes)
		}
	}
}

func TestWeekdaysGoOnWithoutWeekends(t *testing.T) {
	weekday := func(i int) string { return day(5 + i + i/5*2) } // from a Monday
	f, err := forecastOf(t, seriesOf(39, weekday, sales, 0.3), "--ahead 3")
	if err != nil {
		t.Fatal(err)
	}
	for k, at := range f.At {
		if got := time.Unix(int64(at), 0).UTC().Format(time.DateOnly); got != weekday(39+k) {
			t.Errorf("step %d is at %s, want %s", k+1, got, weekday(39+k))
		}
	}
}

func TestForecastsNameWhatIsAmiss(t *testing.T) {
	dated, counted := seriesOf(30, month, sales, 0.3), seriesOf(30, count, sales, 0.3)
	for _, c := range []struct{ table, flags, want string }{
		{numbers(1, 30, 2, func(x []float64, _ float64) float64 { return x[0] }), "--ahead 3", "x1 and x2"},
		{seriesOf(8, month, sales, 0.3), "--ahead 3", "at least 12 rows"},
		{dated, "--ahead 2.5", "a unit"},
		{dated, "--ahead 3d", "step of 1 month"},
		{dated, "--ahead 50y", "ten times"},
		{counted, "--ahead 2y", "does not hold dates"},
	} {
		_, err := forecastOf(t, c.table, c.flags)
		wantError(t, err, c.want)
	}
	f, err := forecastOf(t, seriesOf(30, func(i int) string { return fmt.Sprint(i * i) }, sales, 0.3), "--ahead 3")
	if err != nil || !strings.Contains(fmt.Sprint(f.Notes), "no regular step, so the forecast takes the median") {
		t.Errorf("uneven steps give %v and %v", f.Notes, err)
	}
}

func TestTheLatestRowsAreHeldOutWhateverTheirOrder(t *testing.T) {
	table := seriesOf(60, month, sales, 0.3)
	want := fitText(t, table, "--holdout last:10 --width 1 --gamma 0.01").Report
	got := fitText(t, newestFirst(table), "--holdout latest:10 --width 1 --gamma 0.01").Report
	if math.Abs(float64(got.HoldoutMSE/want.HoldoutMSE)-1) > 1e-9 || got.HoldoutCoverage != want.HoldoutCoverage || math.IsNaN(float64(got.HoldoutR2)) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	says(t, fitText(t, newestFirst(table), "--holdout last:10 --width 1 --gamma 0.01"), "latest:")
}

func TestThePartsSumToTheFitAndTheRateIsPerYear(t *testing.T) {
	s := settings(t, "- --auto --parts --rate")
	d, err := loadText(t, seriesOf(120, month, sales, 0.3), "--auto")
	if err != nil {
		t.Fatal(err)
	}
	e := watch(Explore(t.Context(), World{}, d, s), func(s *State) { s.Parts(); s.Rate() })
	wait(t, e)
	parts, rate, picture := e.State().Parts(), e.State().Rate(), e.State().Drawn
	if len(parts.Seasons) != 1 || rate.Per != "year" {
		t.Fatalf("there are %d seasons, and the rate is per %q", len(parts.Seasons), rate.Per)
	}
	for i, mean := range picture.Mean {
		if sum := parts.Trend.Mean[i] + parts.Seasons[0].Mean[i]; math.Abs(sum-mean) > 1e-6 || math.Abs(rate.Mean[i]-1.2) > 0.15 {
			t.Fatalf("at point %d the parts sum to %v of %v, and the rate is %v", i, sum, mean, rate.Mean[i])
		}
	}
}

// A line under slow variation has a slope that the data cannot pin down, however many degrees of freedom the fit has.
func TestTheRatesBandAllowsForShortTermVariation(t *testing.T) {
	const flags = "--kernel 1e-4*linear+laplace --width 0.1 --gamma 1e-9 --rate"
	d, err := loadText(t, seriesOf(900, count, func(i float64) float64 { return wave(i, 90) }, 0.01), flags)
	if err != nil {
		t.Fatal(err)
	}
	e := watch(Explore(t.Context(), World{}, d, settings(t, "- "+flags)), func(s *State) { s.Rate() })
	wait(t, e)
	s := e.State()
	prior := s.NoiseSD / math.Sqrt(900*s.Gamma) * math.Sqrt(1e-4) / s.Data.Design.Features[0].Unit
	within(t, "the rate's deviation", s.Rate().SD[0], prior, 0.02)
}

func TestALongSeriesIsExactOnScreen(t *testing.T) {
	const flags = "--kernel matern(1.5) --width 0.005"
	table := seriesOf(6000, count, func(i float64) float64 { return wave(i, 24+i/500) }, 0.2)
	f := fitText(t, table, flags)
	if f.Traits.Cost != fit.OnePass || !f.Report.Exact || f.Report.LOOMSE > 0.06 {
		t.Fatalf("got %+v", f.Report)
	}
	e := watch(Explore(t.Context(), World{}, f.Data, settings(t, "- "+flags)), func(*State) {})
	wait(t, e)
	if s := e.State(); s.Gamma != float64(f.Report.Gamma) || !s.Viewport.Envelope || slices.Max(s.Drawn.Mean) < slices.Max(f.Details().Fitted)-1e-9 {
		t.Errorf("the screen has γ = %v and a peak of %v; the command, %v and %v", s.Gamma, slices.Max(s.Drawn.Mean), f.Report.Gamma, slices.Max(f.Details().Fitted))
	}
}

func TestALongSeriesWithACalendarEffectStaysExact(t *testing.T) {
	hour := func(i int) string { return time.Date(2021, 1, 4, i, 0, 0, 0, time.UTC).Format(time.DateTime) }
	f := fitText(t, seriesOf(6000, hour, func(i float64) float64 { return 10*wave(i, 24) - 6*math.Floor(math.Mod(i, 168)/120) }, 2), "--auto")
	if kernel := f.Kernel.String(); !strings.Contains(kernel, "weekday(") || f.Traits.Route != "by recursion" {
		t.Errorf("the kernel is %s, and the route %q", kernel, f.Traits.Route)
	}
}
