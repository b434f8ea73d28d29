package expr

import (
	"errors"
	"testing"
	"time"

	"regpath/internal/clock"
)

func TestDatesGoByTheNearestColumnsClock(t *testing.T) {
	zones := Zones{"east": clock.Fixed(3600), "west": clock.Fixed(-3600)}
	at := float64(time.Date(2024, 2, 29, 23, 0, 0, 0, time.UTC).Unix())
	for text, want := range map[string]float64{
		"month(east)": 3, "day(west)": 29, "daysleft(east)": 30, "hour(east) - hour(west)": -22, "weekday(east + 1d)": 6,
		"east == 2024-03-01": 1, "'2024-03-01' == east": 1, "east == 2024-02-29 + 1d": 1, "(west - 2024-02-29)/1h": 22,
		"east >= 2024-03-01 and west < 2024-02-29T22:30": 1, "east == 2024-02-29T23:00Z": 1, "west == 2024-03-01T00:00+01:00": 1,
	} {
		for range 2 { // the second time, from the canonical text
			b, err := Bind(text, func(name string) (Column, error) {
				if zone, ok := zones[name]; ok {
					return Column{Name: name, Type: Times, Zone: zone}, nil
				}
				return Column{}, errors.New("no column")
			})
			if err != nil || b.At(at) != want {
				t.Fatalf("%s is not %g: %v", text, want, err)
			}
			text = b.String()
		}
	}
}
