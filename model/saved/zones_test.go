package saved

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
)

const bare = "2006-01-02T15:04:05"

// hours returns a table with a row every five hours, from a day of 2024 on Berlin's clock, and a peak at noon there.
func hours(t *testing.T, day int, spell func(time.Time) string) string {
	t.Helper()
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	table := "at,y\n"
	for i := range 100 {
		at := time.Date(2024, 1, day, 5*i, 0, 0, 0, berlin)
		table += fmt.Sprintf("%s,%g\n", spell(at), math.Cos(float64(at.Hour()-12)*math.Pi/12))
	}
	return table
}

func spelled(layout string) func(time.Time) string {
	return func(at time.Time) string { return at.Format(layout) }
}

func shifted(hours int) func(time.Time) string {
	return func(at time.Time) string { return at.In(time.FixedZone("", 3600*hours)).Format(time.RFC3339) }
}

func fileOf(t *testing.T, table, flags string) string {
	t.Helper()
	var out bytes.Buffer
	if _, err := Write(t.Context(), &out, fitText(t, table, flags)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestPredictionsGoByTheModelsClock(t *testing.T) {
	const march, may, november = 80, 125, 310 // the clocks change on day 91, and back on day 301
	offsets, named := spelled(time.RFC3339), spelled(bare+" Europe/Berlin")
	for name, c := range map[string]struct {
		fitted, given func(time.Time) string
		from, on      int
	}{
		"the same offsets":                     {offsets, offsets, march, march},
		"UTC":                                  {offsets, shifted(0), march, march},
		"an offset that the model has too":     {offsets, shifted(2), march, march},
		"another zone, later":                  {offsets, shifted(-5), march, may},
		"no zone":                              {offsets, spelled(bare), march, march},
		"an offset that comes back":            {offsets, offsets, march, november},
		"daylight saving that it has not seen": {offsets, offsets, may, november},
		"a named zone knows its future":        {named, shifted(0), may, november},
		"a model with no zone":                 {spelled(bare), offsets, march, november},
	} {
		for _, flags := range []string{"-x at --kernel periodic(1d)", "-x at --kernel features(cos((hour(at)-12)*pi/12))", "--let h=hour(at) -x h"} {
			file := fileOf(t, hours(t, c.from, c.fitted), flags+" -y y --width 1 --gamma 1e-9")
			given := hours(t, c.on, c.given)
			p := mustPredict(t, file, given)
			want, err := loadText(t, given, "-x at -y y")
			if err != nil {
				t.Fatal(err)
			}
			if gap := floats.Distance(p.Mean, want.Response.Values, math.Inf(1)); gap > 0.01 {
				t.Errorf("%s, %s: the predictions are off by %g", name, flags, gap)
			}
			in, first := p.Inputs[0], strings.Split(given, "\n")[1]
			if shown := in.Zone.Time(in.Values[0]).Format(bare); in.Name == "at" && !strings.HasPrefix(first, shown) {
				t.Errorf("%s: %s is shown as %s", name, first, shown)
			}
		}
	}
}

func TestAFileThatTellsNoZoneGoesByUTC(t *testing.T) {
	for _, flags := range []string{"-x at --kernel features(hour(at))", "--let h=hour(at) -x h"} {
		utc := hours(t, 80, shifted(0))
		f, err := readFile(strings.NewReader(fileOf(t, utc, flags+exactly)))
		if err != nil {
			t.Fatal(err)
		}
		f.Columns[0].Zone, f.Inputs[0].Zone = "", ""
		earlier, err := f.sealed()
		if err != nil {
			t.Fatal(err)
		}
		got, want := mustPredict(t, string(earlier), hours(t, 80, spelled(time.RFC3339))), mustPredict(t, string(earlier), utc)
		if !floats.Equal(got.Mean, want.Mean) {
			t.Errorf("%s: the offsets change the predictions", flags)
		}
	}
}

func TestAKernelsDatesGoByTheInputsClock(t *testing.T) {
	table := "at,y\n"
	for day := 20; day < 40; day++ {
		at := time.Date(2024, 1, day, 0, 0, 0, 0, time.FixedZone("", 9*3600))
		y := 10 * (at.Month() - 1)
		if at.Day() == 25 {
			y++
		}
		table += fmt.Sprintf("%s,%d\n", at.Format(time.RFC3339), y)
	}
	for _, date := range []string{"2024-02-01", "'2024-02-01'", "2024-01-31T15:00Z", "2024-01-31T16:00+01:00"} {
		file := fileOf(t, table, "-x at --gamma 1e-12 --kernel features(day(at)==25,at>="+date+")")
		p := mustPredict(t, file, "at\n2024-01-25\n2024-01-31 23:59\n2024-02-01\n2025-03-25\n")
		if !floats.EqualApprox(p.Mean, []float64{1, 0, 10, 11}, 1e-6) {
			t.Errorf("from %s: got %v", date, p.Mean)
		}
	}
}
