package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// longestName is the most cells that a name takes in a legend or a list.
const longestName = 22

// verticalScale returns the chart's axis and its ticks. A linear axis gets a little more range,
// so that its ticks fall on the middles of evenly spaced lines, or else keeps only two ticks.
func verticalScale(chart figure.Chart, height int) (figure.Axis, []figure.Tick) {
	const leastTall = 13 // lines, of a plot that can spare more range than it can ticks
	axis := chart.Y.Abridged(12)
	ticks := verticalTicks(axis, height)
	switch {
	case axis.Names != nil:
		return axis, axis.Ticks(height)
	case has[figure.Heat](chart) || axis.Scale != figure.Linear:
		return axis, ticks
	case has[figure.Bars](chart) && axis.Min == 0 && ticks != nil:
		return barScale(axis, ticks, height)
	case len(ticks) < 3:
		return axis, ticks
	}
	slacks := []float64{0.16}
	if height >= leastTall {
		slacks = append(slacks, 0.35)
	}
	for _, mostSlack := range slacks {
		for try := ticks; len(try) >= 3; try = axis.Ticks(len(try) - 1) {
			span, step := axis.Max-axis.Min, try[1].Value-try[0].Value
			line := step / math.Floor(step/span*float64(height-1))
			if slack := line*float64(height) - span; slack <= mostSlack*span {
				axis.Min = try[0].Value - line*(math.Round((try[0].Value-axis.Min+slack/2)/line-0.5)+0.5)
				axis.Max = axis.Min + line*float64(height)
				return axis, try
			}
		}
	}
	return axis, twoOf(ticks)
}

// twoOf returns the tick nearest to 0, and the end that is farthest from it.
func twoOf(ticks []figure.Tick) []figure.Tick {
	near := slices.MinFunc(ticks, func(a, b figure.Tick) int { return cmp.Compare(math.Abs(a.Value), math.Abs(b.Value)) })
	first, end := ticks[0], ticks[len(ticks)-1]
	if near.Value-first.Value > end.Value-near.Value {
		return []figure.Tick{first, near}
	}
	return []figure.Tick{near, end}
}

// barScale puts 0 on the middle of the lowest line, where the bars start, and the other ticks whole lines apart.
func barScale(axis figure.Axis, ticks []figure.Tick, height int) (figure.Axis, []figure.Tick) {
	step := ticks[min(1, len(ticks)-1)].Value
	lines := math.Floor(step / axis.Max * (float64(height) - 0.5))
	if lines < 1 {
		ticks, step, lines = ticks[:1], axis.Max, float64(height-1)
	}
	axis.Min, axis.Max = -0.5*step/lines, (float64(height)-0.5)*step/lines
	return axis, ticks
}

// has reports whether a chart has a layer of some kind.
func has[L figure.Layer](chart figure.Chart) bool {
	return slices.ContainsFunc(chart.Layers, func(layer figure.Layer) bool {
		_, is := layer.(L)
		return is
	})
}

// horizontalScale returns the chart's axis, lengthened if it has bars so that each is a whole number of columns wide.
func horizontalScale(chart figure.Chart, width int) figure.Axis {
	axis := chart.X.Within(width)
	for _, layer := range chart.Layers {
		if bars, ok := layer.(figure.Bars); ok && axis.Scale != figure.Log {
			if pitch := math.Floor(float64(width) * bars.Step / (axis.Max - axis.Min)); pitch >= 1 {
				axis.Max = axis.Min + float64(width)/pitch*bars.Step
			}
		}
	}
	return axis
}

// verticalTicks returns ticks for a plot of so many lines: airy if it is tall,
// and two at least if that can be had.
func verticalTicks(axis figure.Axis, height int) []figure.Tick {
	limit := min(height/3+1+height/12, 9)
	ticks := axis.Ticks(limit)
	for len(ticks) < 2 && limit < height {
		limit++
		ticks = axis.Ticks(limit)
	}
	return ticks
}

// verticalAxis draws the axis down the right edge of c, with labels before it.
func (p plot) verticalAxis(c screen.Canvas, ticks []figure.Tick) {
	edge := c.W - 1
	c.Part(edge, 0, 1, c.H).Fill(runes.LineVertical, screen.In(figure.Faint))
	for _, tick := range ticks {
		y := p.cell(figure.Point{V: p.Y.Position(tick.Value)}).Y
		if glyph, _ := c.At(edge-1, y); glyph == 0 {
			c.TextRight(edge, y, tick.Label, screen.In(figure.Muted))
			c.Set(edge, y, runes.LineVerticalLeft, screen.In(figure.Faint))
		}
	}
}

// horizontalAxis draws the axis and its labels on the two lines of c. The
// axis' name sits on the line itself, where it costs no room.
func (p plot) horizontalAxis(c screen.Canvas, margin int) {
	faint := screen.In(figure.Faint)
	c.Set(margin, 0, runes.LineUpRight, faint)
	c.Part(margin+1, 0, c.W-margin-1, 1).Fill(runes.LineHorizontal, faint)
	labels := p.spacedLabels(c, c.W-p.W)
	for _, label := range labels {
		c.Set(label.tick, 0, runes.LineHorizontalDown, faint)
		c.Text(label.start, 1, label.text, screen.In(figure.Muted))
	}
	name, room := figure.PartlyNamed(p.X.Label, len(labels), p.X.NamesWithin()), p.W
	if name == p.X.Label {
		room /= 2
	}
	if name != "" {
		c.Part(c.W-room, 0, room, 1).TextRight(room, 0, " "+name, screen.In(figure.Muted))
	}
}

// A label is a tick's text, with the columns of the tick and of its first letter.
type label struct {
	text        string
	tick, start int
}

// spacedLabels returns the most ticks whose labels keep well apart. Names are shortened to the room that each then has.
func (p plot) spacedLabels(c screen.Canvas, offset int) []label {
	const leastOfAll, leastOfSome = 3, 6 // letters
	gap, most, names := 2, min(p.W/8+2, 12), len(p.X.Names)
	if names > 0 {
		gap, most = 1, min(names, max(p.W/(leastOfAll+1), 1))
	}
search:
	for limit := most; limit > 0; limit-- {
		axis := p.X
		if stride := (names + limit - 1) / limit; stride > 1 {
			axis = axis.Abridged(max(int(float64(stride*p.W)/(axis.Max-axis.Min))-2, leastOfSome))
		} else {
			axis = axis.Abridged(max(int(float64(p.W)/(axis.Max-axis.Min))-1, leastOfAll))
		}
		var labels []label
		free := 0
		for _, tick := range axis.Ticks(limit) {
			x, width := offset+place(p.X.Position(tick.Value), p.W), c.Width(tick.Label)
			start := min(max(x-width/2, 0), c.W-width)
			if start < free {
				continue search
			}
			labels, free = append(labels, label{tick.Label, x, start}), start+width+gap
		}
		return labels
	}
	return nil
}
