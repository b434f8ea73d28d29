package paper

import (
	"testing"

	"regpath/tui/internal/figure"
)

func TestANarrowAxisHasTwoTicks(t *testing.T) {
	for _, of := range []figure.Axis{{Min: -4.9, Max: 4.1}, {Min: 0.1, Max: 0.99}, {Min: 2, Max: 90, Scale: figure.Log}} {
		for limit := 1; limit < 5; limit++ {
			if ticks := ticksOf(of, limit); len(ticks) < 2 {
				t.Errorf("%v with room for %d has the ticks %v", of, limit, ticks)
			}
		}
	}
}
