package figure

import (
	"cmp"
	"math"
	"slices"
)

// A Tag is the name of a line, set beside its left end.
type Tag struct {
	Key
	// Row counts the lines of text from the foot of the chart. It lies near End, which is the height of the line's end, from 0 to 1.
	Row int
	End float64
}

// Tags names the lines of a [Chart.Tagged] that is so many lines of text high. They keep the order of the ends.
// Where they crowd, those of the lines on top come first, and any that would push one far from its end is left out.
func (c Chart) Tags(rows int) (tags []Tag) {
	reach := 1.5 + float64(rows)/10
	for _, layer := range slices.Backward(c.Layers) {
		line, ok := layer.(Line)
		if !ok || !c.Tagged || line.Label == "" || len(tags) == rows {
			continue
		}
		runs := c.Trace(line)
		if len(runs) == 0 {
			continue
		}
		more := stacked(append(slices.Clone(tags), Tag{Key: line.Key, End: runs[0][0].V}), rows)
		if !slices.ContainsFunc(more, func(t Tag) bool { return math.Abs(float64(t.Row)+0.5-t.End*float64(rows)) > reach }) {
			tags = more
		}
	}
	return tags
}

// stacked gives each tag a row of its own, as near to its end as can be. Neighbours that collide move as one pile.
func stacked(tags []Tag, rows int) []Tag {
	type pile struct {
		first, size int
		// sum is that of where each of its tags would have the lowest one.
		sum float64
	}
	foot := func(p pile) int { return min(max(int(math.Floor(p.sum/float64(p.size))), 0), rows-p.size) }
	slices.SortStableFunc(tags, func(a, b Tag) int { return cmp.Compare(a.End, b.End) })
	var piles []pile
	for i, tag := range tags {
		top := pile{i, 1, tag.End * float64(rows)}
		for n := len(piles) - 1; n >= 0 && foot(piles[n])+piles[n].size > foot(top); n-- {
			under := piles[n]
			top, piles = pile{under.first, under.size + top.size, under.sum + top.sum - float64(under.size*top.size)}, piles[:n]
		}
		piles = append(piles, top)
	}
	for _, p := range piles {
		for k := range p.size {
			tags[p.first+k].Row = foot(p) + k
		}
	}
	return tags
}
