package cell

import (
	"fmt"
	"testing"
	"time"
)

func TestISOFormsNameTheSameDay(t *testing.T) {
	for at := time.Date(2019, 12, 20, 0, 0, 0, 0, time.UTC); at.Year() < 2025; at = at.AddDate(0, 0, 1) {
		year, week := at.ISOWeek()
		day := (int(at.Weekday())+6)%7 + 1
		for _, s := range []string{
			at.Format("2006-002"), at.Format("2006002T00"), at.Format("20060102T0000Z"),
			fmt.Sprintf("%d-W%02d-%d", year, week, day), fmt.Sprintf("%dW%02d%d", year, week, day),
		} {
			d, ok := ParseDate(s)
			if got, _ := d.Unix(YMD); !ok || got != float64(at.Unix()) {
				t.Fatalf("%s is %v, %v; want %v", s, got, ok, at)
			}
		}
	}
}

func TestISOTimes(t *testing.T) {
	const none = -1
	midnight, _ := Midnight(2024, 1, 31)
	for s, hours := range map[string]float64{
		"2024-01-31T12": 12, "2024-01-31T1230": 12.5, "2024-01-31T12,25": 12.25, "2024-01-31T12:07.5": 12.125,
		"2024-01-31t12+02:00": 10, "2024-031T12:30:00Z": 12.5, "2024-W05-3T06:00": 6, "2024W053T060000-0100": 7,
		"20240131T123000.0": 12.5, "20240131 1230": 12.5, "2024-01-31Z": 0, "2024-01-31T24": 24, "2024W05": -48,
		"2024-01-31T25": none, "2024-01-31T1260": none, "2024-01-31T123": none, "2024-01-31 12": none, "2024-01-31 1230.5": none,
		"2023-366": none, "2024-000": none, "2023-W53": none, "2024-W05-8": none, "2024-W05-0": none,
		"2024/005": none, "005-2024": none, "2024-Q001": none, "2024031": none, "20240131": none, "1234-005": none,
	} {
		d, ok := ParseDate(s)
		if got, _ := d.Unix(YMD); ok != (hours != none) || ok && got != midnight+3600*hours {
			t.Errorf("%s is %v hours in, %v; want %v", s, (got-midnight)/3600, ok, hours)
		}
	}
}

func TestClocks(t *testing.T) {
	const none = -1
	for s, want := range map[string]float64{
		"1200:30:00": 4321800, "-0:45:00": -2700, "T09:30": 34200,
		"1200:30": none, "T1230": none, "-05:00": none,
	} {
		if got, ok := ParseClock(s); ok != (want != none) || ok && got != want {
			t.Errorf("%s is %v, %v; want %v", s, got, ok, want)
		}
	}
}
