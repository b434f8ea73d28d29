// Package clock tells the time of day and the date of an instant, on the clock that a column was written by.
// An instant is in seconds since 1970 UTC. A wall time is the instant at which a clock in UTC shows the same.
// The package imports nothing of the project, so every layer may use it.
package clock

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"
	_ "time/tzdata" // Windows and small containers have none of their own
)

const (
	day = 24 * 60 * 60
	// cycle is 400 years, after which dates fall on the same days of the week, and so daylight saving repeats.
	cycle = 146097 * day
	// A named zone's changes are listed from 1800 to 2500.
	firstListed, lastListed = -5364662400, 16725225600
)

// A Zone gives the offset from UTC at every instant. It is a named zone, or the offsets that a column showed, of which
// the past keeps the first and the future the last. The zero Zone is that of times which told none, and goes by UTC.
// Zones are immutable, and can be compared with ==.
type Zone struct {
	name    string
	changes string // packed, since a slice could not be compared
}

// A Change is the instant from which an offset holds. The offset is in seconds east of Greenwich.
type Change struct {
	From   int64
	Offset int
}

const changeBytes = 12

// Offsets returns the zone that makes some changes, which must be in order. The first offset has always held.
func Offsets(changes ...Change) Zone {
	changes = slices.CompactFunc(slices.Clone(changes), func(a, b Change) bool { return a.Offset == b.Offset })
	packed := make([]byte, 0, changeBytes*len(changes))
	for i, c := range changes {
		if i == 0 {
			c.From = 0
		}
		packed = binary.LittleEndian.AppendUint64(packed, uint64(c.From))
		packed = binary.LittleEndian.AppendUint32(packed, uint32(c.Offset))
	}
	return Zone{changes: string(packed)}
}

// Fixed returns the zone that is always so many seconds east of Greenwich.
func Fixed(offset int) Zone { return Offsets(Change{Offset: offset}) }

// UTC returns the zone of times that were written to be in UTC.
func UTC() Zone { return Fixed(0) }

// Named returns a zone of the IANA database, such as Europe/Berlin.
func Named(name string) (Zone, error) {
	location, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" || name == "localtime" {
		return Zone{}, fmt.Errorf("there is no time zone %q", name)
	}
	var changes []Change
	for at := int64(firstListed); at < lastListed; {
		t := time.Unix(at, 0).In(location)
		_, offset := t.Zone()
		changes = append(changes, Change{at, offset})
		_, end := t.ZoneBounds()
		if end.IsZero() {
			break
		}
		if end.Unix() > at {
			at = end.Unix()
		} else {
			at += day // on the last day of a leap year, the end that is reported has passed
		}
	}
	z := Offsets(changes...)
	if z != UTC() {
		z.name = name
	}
	return z, nil
}

// IsZero reports whether z is the zone of times that were written with none.
func (z Zone) IsZero() bool { return z == Zone{} }

// Name returns the zone's name in the IANA database, or "".
func (z Zone) Name() string { return z.name }

// Changes returns what [Offsets] makes the zone from.
func (z Zone) Changes() []Change {
	changes := make([]Change, z.count())
	for i := range changes {
		changes[i] = z.change(i)
	}
	return changes
}

func (z Zone) count() int { return len(z.changes) / changeBytes }

func (z Zone) change(i int) Change {
	packed := []byte(z.changes[i*changeBytes : (i+1)*changeBytes])
	return Change{int64(binary.LittleEndian.Uint64(packed)), int(int32(binary.LittleEndian.Uint32(packed[8:])))}
}

// Varies reports whether the zone has more than one offset.
func (z Zone) Varies() bool { return z.count() > 1 }

// Offset returns the seconds by which the clock is ahead of UTC at an instant.
func (z Zone) Offset(seconds float64) float64 {
	if z.changes == "" {
		return 0
	}
	if z.name != "" && seconds >= lastListed {
		seconds = lastListed - cycle + math.Mod(seconds-lastListed, cycle)
	}
	passed := sort.Search(z.count()-1, func(i int) bool { return float64(z.change(i+1).From) > seconds })
	return float64(z.change(passed).Offset)
}

// Wall returns the wall time at an instant.
func (z Zone) Wall(seconds float64) float64 { return seconds + z.Offset(seconds) }

// Instant is the inverse of [Zone.Wall]. A time that the clock shows twice is the first of them, and one that it
// skips is read as if the clock had not yet been put forward.
func (z Zone) Instant(wall float64) float64 {
	early, late := wall-z.Offset(wall-day), wall-z.Offset(wall+day)
	if z.Wall(early) != wall && z.Wall(late) == wall {
		return late
	}
	return early
}

// Time returns an instant, to the microsecond, as the clock shows it. The result has a fixed offset, so to step along
// the calendar, go by wall times and [Zone.Instant].
func (z Zone) Time(seconds float64) time.Time {
	whole := math.Floor(seconds)
	t := time.Unix(int64(whole), 1000*int64(math.Round(1e6*(seconds-whole))))
	if z.IsZero() {
		return t.UTC()
	}
	return t.In(time.FixedZone("", int(z.Offset(seconds))))
}
