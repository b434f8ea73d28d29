//go:build unix

package bench

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
)

// writeHours writes an hourly series with a trend, a daily and a weekly season, and weather. It also returns the week that follows.
func writeHours(b *testing.B, rows int) (name string, next []float64) {
	b.Helper()
	text, random, weather := []byte("time,y\n"), rand.New(rand.NewPCG(1, 2)), 0.0
	for i := range rows + 168 {
		weather = 0.95*weather + 0.6*random.NormFloat64()
		day, week := 2*math.Pi*float64(i)/24, 2*math.Pi*float64(i)/168
		y := 100 + 0.002*float64(i) + 10*math.Sin(day) + 4*math.Sin(2*day+1) + 5*math.Tanh(3*math.Sin(week)) + weather + random.NormFloat64()
		if i >= rows {
			next = append(next, y)
			continue
		}
		text = fmt.Appendf(text, "%s,%.3f\n", time.Date(2020, 1, 1, i, 0, 0, 0, time.UTC).Format(time.RFC3339), y)
	}
	name = filepath.Join(b.TempDir(), "hours.csv")
	if err := os.WriteFile(name, text, 0o600); err != nil {
		b.Fatal(err)
	}
	return name, next
}

// BenchmarkForecast sets the whole process that forecasts a week against statsforecast's MSTL, which is run twice for the sake of a backtest.
func BenchmarkForecast(b *testing.B) {
	binary := build(b)
	for _, rows := range []int{4500, 45_000} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			file, next := writeHours(b, rows)
			var r race
			var errorRatio float64
			for b.Loop() {
				theirs, want := script(b, "peer_forecast.py", file, "168")
				var got string
				r.theirs = append(r.theirs, theirs)
				r.ours = append(r.ours, timed(func() { got, _ = run(b, binary, "forecast", file, "--ahead", "168", "--csv") }))
				errorRatio = floats.Distance(column(b, got, "forecast"), next, 2) / floats.Distance(column(b, want, "forecast"), next, 2)
			}
			if r.report(b, "regpath", "peer"); !(errorRatio < 1.25) {
				b.Fatalf("the error is %.2f of the peer's", errorRatio)
			}
			b.ReportMetric(errorRatio, "error/peer's")
		})
	}
}

// BenchmarkBoosting sets the whole process that learns a table against one default fit of CatBoost.
// DATA names a CSV file and RESPONSE its column; without them the table is made up.
func BenchmarkBoosting(b *testing.B) {
	binary, file, response := build(b), os.Getenv("DATA"), os.Getenv("RESPONSE")
	if file == "" {
		file, response = writeTable(b, 3000, 8), "y"
	}
	var r race
	for b.Loop() {
		theirs, _ := script(b, "peer_boosting.py", file, response)
		var got string
		r.theirs = append(r.theirs, theirs)
		r.ours = append(r.ours, timed(func() { got, _ = run(b, binary, "fit", file, "-y", response, "--json") }))
		var report struct {
			R2     float64 `json:"loo_r2"`
			Linear float64 `json:"linear_r2"`
		}
		if err := json.NewDecoder(strings.NewReader(got)).Decode(&report); err != nil || !(report.R2 > report.Linear) {
			b.Fatalf("the fit is no better than a linear one: %+v, %v", report, err)
		}
	}
	r.report(b, "regpath", "peer")
}
