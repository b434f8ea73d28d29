package data

import (
	"math"
	"strconv"
	"time"

	"regpath/datasets"
)

// Spell returns one of a variable's values as its column would have it. A time is on the column's own clock.
func (v Variable) Spell(value float64) string {
	switch {
	case math.IsNaN(value):
		return MissingLevel
	case v.Kind == datasets.Text:
		return v.Levels[int(value)]
	case v.Kind != datasets.Time:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case math.Mod(v.Zone.Wall(value), Day) == 0:
		return v.Zone.Time(value).Format(time.DateOnly)
	default:
		return v.Zone.Time(value).Format("2006-01-02 15:04:05.999999")
	}
}
