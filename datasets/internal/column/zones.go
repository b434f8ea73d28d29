package column

import (
	"math"
	"slices"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
	"regpath/internal/clock"
)

// This file finds the clock that a column of dates was written by.

// zoning gathers what the cells of a column say of their clock.
type zoning struct {
	stamps []clock.Stamp
	// walls holds the rows that are wall times so far.
	walls []bool
	named map[string]clock.Zone // which is zero if there is none of the name
}

// SetZone declares the zone of a column of dates, by its name or its offset.
func (b *Builder) SetZone(name string) {
	zone, err := clock.Parse(name)
	if offset, rest := cell.CutOffset(name); err != nil && offset.Given && rest == "" {
		zone = clock.Fixed(offset.Seconds)
	} else if err != nil {
		zone = clock.UTC()
		b.Notes.Warn("the time zone %s is unknown, so days and hours go by UTC", plain.Quote(name))
	}
	b.Zone = zone
}

// SetDate sets a row to an instant that was written with an offset, or with none.
func (b *Builder) SetDate(row int, seconds float64, offset cell.Offset) {
	b.SetNumber(row, seconds)
	if offset.Given {
		b.stamps = append(b.stamps, clock.Stamp{At: seconds, Offset: offset.Seconds})
	}
}

// zoneNamed returns the zone of a name, or the zero Zone.
func (z *zoning) zoneNamed(name string) clock.Zone {
	const most = 1000 // which is more than there are
	zone, known := z.named[name]
	if !known && name != "" && len(z.named) < most {
		zone, _ = clock.Named(name)
		z.named[name] = zone
	}
	return zone
}

// setDate sets a row to a date, given the seconds that its cell spells.
func (r *reader) setDate(row int, seconds float64, zone cell.Zone) {
	switch named := r.zoning.zoneNamed(zone.Name); {
	case math.IsNaN(seconds):
	case zone.Offset.Given:
		r.zoning.stamps = append(grow(r.zoning.stamps, 1), clock.Stamp{At: seconds, Offset: zone.Offset.Seconds})
	case !named.IsZero():
		seconds = named.Instant(seconds)
		r.zoning.stamps = append(grow(r.zoning.stamps, 1), clock.Stamp{At: seconds, Offset: int(named.Offset(seconds))})
	case zone.Name != "":
		r.strays.Add(row, zone.Name)
		seconds = math.NaN()
	default:
		r.zoning.walls[row] = true
	}
	r.Values[row] = seconds
}

// settleZone gives the column its zone, and reads on that clock the dates that were written with none.
func (r *reader) settleZone() {
	z := r.zoning
	if r.zoning = (zoning{}); r.Zone.IsZero() {
		var ok bool
		if r.Zone, ok = z.oneClock(); !ok {
			r.Zone = clock.UTC()
			r.Notes.Say("the offsets are not those of one clock, so days and hours go by UTC")
		}
	}
	if r.Zone.IsZero() {
		return
	}
	var bare plain.Tally
	for row, isWall := range z.walls {
		if isWall {
			r.Values[row] = r.Zone.Instant(r.Values[row])
			bare.Add(row, "")
		}
	}
	if bare.N > 0 && len(z.stamps) > 0 {
		r.Notes.Say("read %s with no zone on the clock of the others (%s)", plain.Count(bare.N, "date"), r.table.where(bare))
	}
}

// oneClock returns the one zone that the cells name, if their offsets bear it out, and otherwise the offsets that they show.
func (z zoning) oneClock() (clock.Zone, bool) {
	for _, zone := range z.named {
		differs := func(s clock.Stamp) bool { return int(zone.Offset(s.At)) != s.Offset }
		if len(z.named) == 1 && !zone.IsZero() && !slices.ContainsFunc(z.stamps, differs) {
			return zone, true
		}
	}
	return clock.Shown(z.stamps)
}
