package clock

import (
	"cmp"
	"math"
	"slices"
)

// A Stamp is an instant, and the offset that it was written with.
type Stamp struct {
	At     float64
	Offset int
}

// Shown returns the zone that gives each stamp its offset, and sorts the stamps. The offset is taken to change halfway between
// two that differ. It reports false if no one clock could have shown them, as when they come from several places.
func Shown(stamps []Stamp) (_ Zone, ok bool) {
	const (
		year = cycle / 400
		// Clocks are changed up to four times a year, and may be moved a few times besides.
		yearly, moves = 4, 4
	)
	if len(stamps) == 0 {
		return Zone{}, true
	}
	slices.SortFunc(stamps, func(a, b Stamp) int { return cmp.Compare(a.At, b.At) })
	changes := []Change{{Offset: stamps[0].Offset}}
	for i, next := range stamps[1:] {
		last := stamps[i]
		if next.Offset == last.Offset {
			continue
		}
		from := math.Floor(last.At/2+next.At/2) + 1
		if from = min(from, math.Floor(next.At)); from <= last.At {
			return Zone{}, false
		}
		changes = append(changes, Change{int64(from), next.Offset})
		if n := len(changes) - 1 - yearly - moves; n > 0 && from-float64(changes[n].From) < year {
			return Zone{}, false
		}
	}
	return Offsets(changes...), true
}
