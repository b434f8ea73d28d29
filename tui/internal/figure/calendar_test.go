package figure

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"regpath/internal/clock"
)

func TestTicksGoByTheClockAcrossItsChanges(t *testing.T) {
	zone, err := clock.Named("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		change := time.Date(2024, [...]time.Month{3, 10}[i%2], [...]int{31, 27}[i%2], 1, 0, 0, 0, time.UTC)
		span := math.Pow(10, 1+7*random.Float64())
		first := float64(change.Unix()) + span*(3*random.Float64()-2)
		axis := Axis{Min: first, Max: first + span, Scale: Time, Zone: zone}
		ticks := axis.Ticks(8)
		for k, tick := range ticks {
			shown := zone.Time(tick.Value).Format("Jan 2 2006|Jan 2 15:04:05|Jan 2006")
			if tick.Value < axis.Min || tick.Value > axis.Max || k > 0 && tick.Value <= ticks[k-1].Value || !strings.Contains(shown, tick.Label) {
				t.Fatalf("%g from %v: %v", span, zone.Time(first), ticks)
			}
		}
		if len(ticks) == 0 {
			t.Fatalf("%g from %v has no ticks", span, zone.Time(first))
		}
	}
}
