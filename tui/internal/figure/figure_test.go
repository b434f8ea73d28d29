package figure

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func labels(ticks []Tick) string {
	var all []string
	for _, tick := range ticks {
		all = append(all, tick.Label)
	}
	return strings.Join(all, "|")
}

func TestTicksAreRoundAndInTheDataUnits(t *testing.T) {
	between := func(from, to string) Axis {
		start, _ := time.Parse(time.DateTime, from)
		end, _ := time.Parse(time.DateTime, to)
		return Axis{Min: float64(start.Unix()), Max: float64(end.Unix()), Scale: Time}
	}
	for want, axis := range map[string]Axis{
		"-0.5|0|0.5|1.0":                   {Min: -0.6, Max: 1.1},
		"1900|1920|1940|1960":              {Min: 1885, Max: 1970},
		"200k|400k":                        {Min: 14999, Max: 500001},
		"10000000.0|10000000.2|10000000.4": {Min: 1e7, Max: 1e7 + 0.5},
		"2e-9|4e-9|6e-9":                   {Min: 1e-9, Max: 7e-9},
		"1e-12|1e-8|1e-4|1":                {Min: 5e-13, Max: 20, Scale: Log},
		"1|10|20|30":                       {Min: 0.5, Max: 32.5, Scale: Ordinal},
		"no|yes":                           {Min: -0.3, Max: 1.3, Names: []string{"no", "yes"}},
		"1960|1980|2000":                   between("1958-03-29 00:00:00", "2001-12-29 00:00:00"),
		"00:01:00.2|00:01:00.4":            {Min: 60.1, Max: 60.55, Scale: Time},
		"Oct 2023|2024|Apr":                between("2023-08-15 00:00:00", "2024-05-20 00:00:00"),
		"Feb 28 18:00|Feb 29|06:00":        between("2024-02-28 15:00:00", "2024-02-29 08:00:00"),
	} {
		if got := labels(axis.Ticks(4)); got != want {
			t.Errorf("%+v has the ticks %s, want %s", axis, got, want)
		}
	}
}

func TestTicksRiseWithinAnyAxis(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		lo := random.NormFloat64() * math.Pow(10, 40*random.Float64()-20)
		axis := Axis{Min: lo, Max: lo + math.Abs(lo)*math.Pow(10, 20*random.Float64()-12), Scale: Scale(random.IntN(4))}
		limit := 1 + random.IntN(12)
		ticks := axis.Ticks(limit)
		for i, tick := range ticks {
			at := axis.Position(tick.Value)
			if len(ticks) > limit || at < -1e-3 || at > 1+1e-3 || i > 0 && tick.Value <= ticks[i-1].Value {
				t.Fatalf("%+v, limit %d: %v", axis, limit, ticks)
			}
		}
	}
}

func TestTraceClipsAndBreaks(t *testing.T) {
	c := Chart{X: Axis{Max: 8}, Y: Axis{Max: 1}}
	runs := c.Trace(Line{
		X: []float64{0, 1, 2, 3, 4, 5, 6, 7, 8},
		Y: []float64{0.5, 1.5, 1e300, 0.5, math.NaN(), 0, 0.25, math.Inf(-1), math.Inf(-1)},
	})
	if len(runs) != 3 || runs[0][1] != (Point{1.0 / 16, 1}) || runs[1][1] != (Point{3.0 / 8, 0.5}) || len(runs[2]) != 3 {
		t.Errorf("got %v", runs)
	}
}

func TestFieldInterpolates(t *testing.T) {
	f := Field{Columns: 3, Values: []float64{0, 1, 2, 10, 11, 12}}
	if got := [...]float64{f.At(0, 0), f.At(0.25, 0.5), f.At(1, 1)}; got != [...]float64{0, 5.5, 12} {
		t.Errorf("got %v", got)
	}
}
