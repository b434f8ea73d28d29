package clock

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// This file spells zones, as people and model files do.

const offsetLayout = "-07:00"

// String returns "none", "UTC", a name such as "Europe/Berlin", or offsets such as "+01:00 until 2024-03-31T01:00:00Z, +02:00".
func (z Zone) String() string {
	switch {
	case z.IsZero():
		return "none"
	case z == UTC():
		return "UTC"
	case z.name != "":
		return z.name
	}
	var text strings.Builder
	for i, c := range z.Changes() {
		if i > 0 {
			text.WriteString(" until " + time.Unix(c.From, 0).UTC().Format(time.RFC3339) + ", ")
		}
		text.WriteString(time.Unix(0, 0).In(time.FixedZone("", c.Offset)).Format(offsetLayout))
	}
	return text.String()
}

// Parse is the inverse of [Zone.String].
func Parse(text string) (Zone, error) {
	switch {
	case text == "none":
		return Zone{}, nil
	case !strings.HasPrefix(text, "+") && !strings.HasPrefix(text, "-"):
		return Named(text)
	}
	var changes []Change
	var from time.Time
	for stretch := range strings.SplitSeq(text, ", ") {
		offset, until, ends := strings.Cut(stretch, " until ")
		shown, err := time.Parse(offsetLayout, offset)
		_, seconds := shown.Zone()
		changes = append(changes, Change{from.Unix(), seconds})
		if err == nil && ends {
			from, err = time.Parse(time.RFC3339, until)
		}
		if err != nil {
			return Zone{}, fmt.Errorf("there is no time zone %q", text)
		}
	}
	return Offsets(changes...), nil
}

// ISO returns a way to write some instants in ISO 8601, with their offsets. In UTC they are written as dates, if they all are.
func (z Zone) ISO(instants ...float64) func(seconds float64) string {
	layout := time.DateOnly
	hasTime := func(seconds float64) bool { return math.Abs(math.Mod(seconds, day)) > 0 }
	if !z.IsZero() && z != UTC() || slices.ContainsFunc(instants, hasTime) {
		layout = time.RFC3339Nano
	}
	return func(seconds float64) string {
		switch {
		case math.IsNaN(seconds):
			return ""
		case math.Mod(z.Offset(seconds), 60) != 0: // local mean time, which the standard cannot spell
			return UTC().Time(seconds).Format(layout)
		default:
			return z.Time(seconds).Format(layout)
		}
	}
}
