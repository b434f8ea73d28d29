package data

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"regpath/datasets"
	"regpath/internal/clock"
)

// A habit says whether a series has a row at a time.
type habit func(t time.Time) bool

func on(days ...time.Weekday) habit {
	return func(t time.Time) bool { return slices.Contains(days, t.Weekday()) }
}

var (
	always  habit = func(time.Time) bool { return true }
	working       = on(1, 2, 3, 4, 5)
)

func daysLeft(t time.Time) int {
	return time.Date(t.Year(), t.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day() - t.Day()
}

func dates(days ...int) habit {
	return func(t time.Time) bool {
		return slices.Contains(days, t.Day()) || daysLeft(t) == 0 && slices.Max(days) > t.Day()
	}
}

// moved returns the habit of going on from another's days to a working day, forwards or backwards.
func moved(h habit, direction int) habit {
	return func(t time.Time) bool {
		for at := t; working(t) && (at.Equal(t) || !working(at)); at = at.AddDate(0, 0, -direction) {
			if h(at) {
				return true
			}
		}
		return false
	}
}

func dayNumber(t time.Time) int {
	return int(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix() / Day)
}

// timesOf returns the times of a habit among those so many minutes apart, for some days from a day of 2019.
func timesOf(h habit, place *time.Location, minutes, day, days int) (times []float64) {
	for i := range days * 24 * 60 / minutes {
		wall := time.Date(2019, 1, day, 0, i*minutes, 0, 0, time.UTC)
		if at := time.Date(2019, 1, day, 0, i*minutes, 0, 0, place); at.Hour() == wall.Hour() && h(at) {
			times = append(times, float64(at.Unix()))
		}
	}
	return times
}

func berlin(tb testing.TB) (*time.Location, Variable) {
	tb.Helper()
	place, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		tb.Fatal(err)
	}
	zone, _ := clock.Named(place.String())
	return place, Variable{Name: "date", Kind: datasets.Time, Zone: zone}
}

func wantNext(t *testing.T, name string, input Variable, past, future []float64) Cadence {
	t.Helper()
	c := cadenceOf(input, past)
	for i, got := range c.Next(len(future)) {
		if got != future[i] || !c.Regular {
			t.Errorf("%s, %d rows to %v (regular: %t): step %d is at %v, want %v",
				name, len(past), input.Zone.Time(past[len(past)-1]), c.Regular, i+1, input.Zone.Time(got), input.Zone.Time(future[i]))
			break
		}
	}
	return c
}

const wholeDay, trials = 24 * 60, 12

var habits = []struct {
	name          string
	has           habit
	minutes, days int
	step          float64
}{
	{"every day", always, wholeDay, 60, Day},
	{"Monday to Friday", working, wholeDay, 90, Day},
	{"Monday to Saturday", on(1, 2, 3, 4, 5, 6), wholeDay, 90, Day},
	{"Sunday to Thursday", on(0, 1, 2, 3, 4), wholeDay, 90, Day},
	{"weekends", on(6, 0), wholeDay, 150, 0},
	{"three days a week", on(1, 3, 5), wholeDay, 120, 2 * Day},
	{"Sundays", on(0), wholeDay, 300, Week},
	{"fortnights", func(t time.Time) bool { return dayNumber(t)%14 == 1 }, wholeDay, 500, 2 * Week},
	{"every ten days", func(t time.Time) bool { return dayNumber(t)%10 == 1 }, wholeDay, 400, 10 * Day},
	{"every thirty days", func(t time.Time) bool { return dayNumber(t)%30 == 1 }, wholeDay, 1000, 30 * Day},
	{"four days on and four off", func(t time.Time) bool { return dayNumber(t)%8 < 4 }, wholeDay, 120, Day},
	{"the first", dates(1), wholeDay, 1000, Month},
	{"the 30th", dates(30), wholeDay, 1500, Month},
	{"the 30th if there is one", func(t time.Time) bool { return t.Day() == 30 }, wholeDay, 2200, Month},
	{"the last", dates(31), wholeDay, 1000, Month},
	{"the 15th and the last", dates(15, 31), wholeDay, 800, Month / 2},
	{"the 1st and the 15th", dates(1, 15), wholeDay, 800, Month / 2},
	{"three times a month", dates(1, 11, 21), wholeDay, 800, Month / 3},
	{"the first working day", moved(dates(1), 1), wholeDay, 1200, Month},
	{"the last working day", moved(dates(31), -1), wholeDay, 1200, Month},
	{"pay days", moved(dates(15, 31), -1), wholeDay, 1200, Month / 2},
	{"the 1st or the working day before", moved(dates(1), -1), wholeDay, 1200, Month},
	{"the second Tuesday", func(t time.Time) bool { return t.Weekday() == 2 && (t.Day()-1)/7 == 1 }, wholeDay, 1000, Month},
	{"the last Friday", func(t time.Time) bool { return t.Weekday() == 5 && daysLeft(t) < 7 }, wholeDay, 1000, Month},
	{"quarters' ends", func(t time.Time) bool { return t.Month()%3 == 0 && daysLeft(t) == 0 }, wholeDay, 3000, 3 * Month},
	{"years", func(t time.Time) bool { return t.YearDay() == 1 }, wholeDay, 9000, Year},
	{"15 January and 1 July", func(t time.Time) bool { return t.YearDay() == 15 || t.Month() == 7 && t.Day() == 1 }, wholeDay, 6000, 6 * Month},
	{"summers", func(t time.Time) bool { return t.Month() >= 5 && t.Month() <= 9 }, wholeDay, 1200, Day},
	{"opening hours", func(t time.Time) bool { return t.Hour() >= 9 && t.Hour() <= 17 }, 60, 20, Hour},
	{"with lunch and a short Saturday", func(t time.Time) bool {
		return t.Hour() >= 8 && (t.Hour() < 12 && t.Weekday() != 0 || t.Hour() >= 14 && t.Hour() < 18 && working(t))
	}, 30, 42, Hour / 2},
	{"a market", func(t time.Time) bool { m := 60*t.Hour() + t.Minute(); return working(t) && m >= 570 && m < 960 }, 5, 30, 300},
	{"night shifts", func(t time.Time) bool { return working(t.Add(-7*time.Hour)) && (t.Hour() >= 22 || t.Hour() < 6) }, 60, 42, Hour},
	{"three times a day", func(t time.Time) bool { return t.Hour() == 7 || t.Hour() == 14 || t.Hour() == 21 }, 60, 30, 7 * Hour},
	{"every six hours", always, 360, 30, 6 * Hour},
}

func TestASeriesGoesOnByItsOwnCalendar(t *testing.T) {
	place, input := berlin(t)
	random := rand.New(rand.NewPCG(1, 2))
	for _, h := range habits {
		for trial := range trials {
			times := timesOf(h.has, place, h.minutes, 1+random.IntN(2000), h.days*3/2)
			cut := len(times)*2/3 - random.IntN(4)
			past := slices.Clone(times[:cut])
			if trial%2 == 1 { // one row in thirty is missing
				past = append(slices.DeleteFunc(past[:cut-1], func(float64) bool { return random.IntN(30) == 0 }), times[cut-1])
			}
			if c := wantNext(t, h.name, input, past, times[cut:]); h.step > 0 && c.Step != h.step {
				t.Errorf("%s has the step %s", h.name, c.Length(c.Step))
			}
		}
	}
}

func TestTheRecentPatternCounts(t *testing.T) {
	place, input := berlin(t)
	open := func(from, to int) habit {
		return func(t time.Time) bool { return working(t) && from <= t.Hour() && t.Hour() < to }
	}
	for name, c := range map[string]struct {
		before, after     habit
		minutes, old, new int
	}{
		"Saturdays are added":     {working, on(1, 2, 3, 4, 5, 6), wholeDay, 700, 35},
		"weekends are dropped":    {always, working, wholeDay, 700, 28},
		"the weekend moves":       {on(0, 1, 2, 3, 4), working, wholeDay, 300, 35},
		"days give way to weeks":  {always, on(1), wholeDay, 300, 60},
		"months give way to days": {dates(1), always, wholeDay, 3000, 10},
		"weeks to months":         {on(1), dates(31), wholeDay, 1000, 250},
		"the day of the month":    {dates(1), dates(15), wholeDay, 3000, 200},
		"longer hours":            {open(9, 17), open(8, 20), 60, 200, 8},
		"hours to opening hours":  {always, open(9, 17), 60, 100, 28},
		"a finer step":            {func(t time.Time) bool { return t.Minute() == 0 }, always, 10, 40, 1},
	} {
		past := slices.Concat(timesOf(c.before, place, c.minutes, 1, c.old), timesOf(c.after, place, c.minutes, 1+c.old, c.new))
		found := wantNext(t, name, input, past, timesOf(c.after, place, c.minutes, 1+c.old+c.new, 3*c.new))
		if notes := found.Notes(); len(notes) != 1 || !strings.Contains(notes[0].Text, "changed its pattern") {
			t.Errorf("%s: the notes are %v", name, notes)
		}
	}
	if got := cadenceOf(Variable{}, []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 20, 25, 30, 35, 40, 45, 50}).Next(2); got[1] != 60 {
		t.Errorf("numbers go on to %v", got)
	}
}

func TestHolidaysAreNoPatternUntilTheyRecur(t *testing.T) {
	place, input := berlin(t)
	shop := func(t time.Time) bool {
		christmas := t.Month() == 12 && (t.Day() == 25 || t.Day() == 26) || t.YearDay() == 1
		return working(t) && !christmas
	}
	for days := 33; days < 50; days++ { // to just after the holidays
		wantNext(t, "once", input, timesOf(shop, place, wholeDay, 335, days), timesOf(shop, place, wholeDay, 335+days, 60)[:20])
	}
	wantNext(t, "each year", input, timesOf(shop, place, wholeDay, 1, 2100), timesOf(shop, place, wholeDay, 2101, 800))
	shut := slices.Concat(timesOf(working, place, wholeDay, 1, 60), timesOf(working, place, wholeDay, 260, 4))
	wantNext(t, "a long closure", input, shut, timesOf(working, place, wholeDay, 264, 400))
}

func TestAMachineKeepsItsStepWhenTheClocksChange(t *testing.T) {
	_, input := berlin(t)
	for _, c := range []struct{ minutes, day, days int }{{60, 280, 15}, {15, 80, 5}, {7, 298, 1}, {300, 70, 15}, {wholeDay, 30, 200}, {360, 70, 40}} {
		times := timesOf(always, time.UTC, c.minutes, c.day, c.days+100)
		cut := c.days * wholeDay / c.minutes
		wantNext(t, "a machine", input, slices.Delete(slices.Clone(times[:cut]), 5, 6), times[cut:])
	}
}

func TestTimesThatAreALittleLateKeepTheirPattern(t *testing.T) {
	place, input := berlin(t)
	random := rand.New(rand.NewPCG(1, 2))
	times := timesOf(func(t time.Time) bool { return working(t) && t.Hour() >= 9 && t.Hour() < 17 }, place, 60, 1, 60)
	past := slices.Clone(times[:200])
	for i := range past {
		past[i] += float64(random.IntN(20))
	}
	wantNext(t, "late", input, past, times[200:])
}

func TestChanceIsNoPattern(t *testing.T) {
	place, input := berlin(t)
	random := rand.New(rand.NewPCG(1, 2))
	fooled := 0
	for trial := range 4 * trials {
		unit, times := []float64{1, 600, Day, 9 * Day}[trial%4], []float64{1.5e9}
		if trial%8 >= 4 { // there was one, which has lapsed
			times = timesOf(working, place, wholeDay, 1, 300)
		}
		for range 25 + random.IntN(200) {
			times = append(times, times[len(times)-1]+unit*math.Ceil(6*random.ExpFloat64()))
		}
		c := cadenceOf(input, times)
		if c.Regular {
			fooled++
		} else if notes := c.Notes(); !notes[0].Warning || c.Next(1)[0] <= times[len(times)-1] {
			t.Errorf("trial %d has the step %s, and the notes %v", trial, c.Length(c.Step), notes)
		}
	}
	if fooled > 1 {
		t.Errorf("found a pattern in %d of %d", fooled, 4*trials)
	}
}

func TestAnyTimesGoOnRising(t *testing.T) {
	_, input := berlin(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 * trials {
		unit := []float64{0.001, 1, 60, Hour, 8 * Hour, Day, Week, 30 * Day, 365 * Day, 40 * Year}[random.IntN(10)]
		times := []float64{Day * float64(random.IntN(60000)-40000)}
		for spread, rows := 1+random.IntN(3), random.IntN(1<<random.IntN(7)); rows > 0; rows-- {
			times = append(times, times[len(times)-1]+unit*float64(1+random.IntN(spread)))
		}
		c := cadenceOf(input, times)
		next := append([]float64{times[len(times)-1]}, c.Next(30)...)
		if len(next) != 31 || !(slices.Min(stepsBetween(next)) > 0 && c.Step > 0 && c.Pace > 0) {
			t.Fatalf("%v go on as %v", times, next)
		}
	}
}

func TestASpanCountsTheSeriesOwnTimes(t *testing.T) {
	place, input := berlin(t)
	for _, c := range []struct {
		has           habit
		minutes, want int
		span          float64
	}{
		{always, wholeDay, 365, Year}, {working, wholeDay, 10, 2 * Week}, {on(1), wholeDay, 52, Year},
		{moved(dates(31), -1), wholeDay, 12, Year}, {moved(dates(1), 1), wholeDay, 1, Month}, {dates(15, 31), wholeDay, 24, Year},
		{dates(1), wholeDay, 1, 45 * Day}, {func(t time.Time) bool { return working(t) && t.Hour()/8 == 1 }, 60, 40, Week},
	} {
		for days := 700; days < 1100; days += 31 {
			input.Values = timesOf(c.has, place, c.minutes, 1, days)
			d := (&Data{Inputs: []Variable{input.summarized()}}).sealed()
			if got, err := d.StepsTo(Horizon{Span: c.span, Timed: true}); got != c.want {
				t.Errorf("%s holds %d steps, want %d: %v", d.Cadence().Length(c.span), got, c.want, err)
			}
		}
	}
}

func BenchmarkCadence(b *testing.B) {
	place, input := berlin(b)
	random := rand.New(rand.NewPCG(1, 2))
	some := func(time.Time) bool { return random.IntN(20) > 0 }
	for name, times := range map[string][]float64{
		"days": timesOf(some, place, wholeDay, 1, 3000), "minutes": timesOf(some, place, 1, 1, 400),
		"months": timesOf(func(t time.Time) bool { return t.Day() == 1 && some(t) }, place, wholeDay, 1, 20000),
		"events": timesOf(func(time.Time) bool { return random.IntN(40) == 0 }, place, wholeDay, 1, 40000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				cadenceOf(input, times)
			}
		})
	}
}
