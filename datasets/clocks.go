package datasets

import (
	"fmt"
	"math"
	"slices"

	"regpath/internal/clock"
)

// This file puts the times of one table on the clocks of another.

// recordZone adds the clock of a column of times to its convention.
func (c *Column) recordZone(convention *Convention) {
	convention.Zone = c.Zone.String()
	if c.Zone.IsZero() || c.Zone == clock.UTC() || c.Zone.Name() != "" {
		return
	}
	if times := slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN); len(times) > 0 {
		convention.ZoneSpan = &[2]float64{slices.Min(times), slices.Max(times)}
	}
}

// OnClocks returns the table with each column of times on the clock of its convention. One that has no clock goes by UTC.
func (t *Table) OnClocks(conventions []Convention) (*Table, error) {
	moved := *t
	moved.Columns = slices.Clone(t.Columns)
	for i := range moved.Columns {
		moved.Columns[i].Zone = clock.Zone{}
	}
	for _, known := range conventions {
		i, err := t.findName(known.Name)
		if err != nil || known.Zone == "" || t.Columns[i].Kind != Time {
			continue
		}
		zone, err := clock.Parse(known.Zone)
		if err != nil {
			return nil, fmt.Errorf("the model's %q: %w", known.Name, err)
		}
		moved.Columns[i] = t.Columns[i].onClock(zone, known.ZoneSpan)
	}
	return &moved, nil
}

// onClock returns the column on a model's clock. Where both tell their zones, the instants stay. Where either does not, or the
// column shows how the model's clock went on, the wall times do. span is the stretch over which the model's offsets were seen, or nil.
func (c *Column) onClock(zone clock.Zone, span *[2]float64) Column {
	out, own := *c, c.Zone
	out.Zone = zone
	differs := func(at float64) bool { return present(at) && own.Offset(at) != zone.Offset(at) }
	var note string
	switch {
	case !own.IsZero() && !slices.ContainsFunc(c.Values, differs), own.IsZero() && (zone.IsZero() || zone == clock.UTC()):
		return out
	case own.IsZero():
		note = "the times have no zone, so they are read on the clock of the model's data"
	case zone.IsZero():
		note = "the model's data had no zone, so the times are taken as they are written, without their offsets"
	case span != nil && c.carriesOn(zone, *span):
		note = "the offsets are taken to show daylight saving on the clock of the model's data"
	default:
		out.Notes = append(slices.Clip(c.Notes), Note{Text: "the times are in another zone; days and hours go by the clock of the model's data"})
		return out
	}
	out.Notes, out.Values = append(slices.Clip(c.Notes), Note{Text: note}), slices.Clone(c.Values)
	for row, at := range c.Values {
		if own.IsZero() || differs(at) {
			out.Values[row] = zone.Instant(own.Wall(at))
		}
	}
	return out
}

// carriesOn reports whether the column was written by the same clock as some offsets that were seen over a span. It must agree
// with them there, and elsewhere have one of them, or be an hour off if the span is too short to have shown daylight saving.
func (c *Column) carriesOn(zone clock.Zone, span [2]float64) bool {
	const hour, longestSeason = 3600, 250 * 86400
	var offsets []float64
	for _, change := range zone.Changes() {
		offsets = append(offsets, float64(change.Offset))
	}
	if len(offsets) == 1 && span[1]-span[0] < longestSeason {
		offsets = append(offsets, offsets[0]-hour, offsets[0]+hour)
	}
	return c.Zone != clock.UTC() && !slices.ContainsFunc(c.Values, func(at float64) bool {
		if span[0] <= at && at <= span[1] {
			return c.Zone.Offset(at) != zone.Offset(at)
		}
		return present(at) && !slices.Contains(offsets, c.Zone.Offset(at))
	})
}
