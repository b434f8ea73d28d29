package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"regpath/model"
	"regpath/tui/internal/action"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/text"
	"regpath/tui/internal/view"
)

// drawStatus says how far the picture can be trusted and what is being done, and then lists keys.
// Work is mentioned only once it has lasted, so that quick work does not flicker.
func drawStatus(c screen.Canvas, e *model.Exploration, s view.State, l live) {
	const leastWithBoth = 110 // columns, for the picture's detail beside the role in a class, or the word on a guess
	progress, working := e.Progress()
	working = working && l.waited >= 2
	x := 0
	if l.role.Text != "" {
		x = c.Text(x, 0, l.role.Text, screen.Strong(l.role.Role)) + 2
	}
	if s.State != nil {
		quality, detail := standing(s, l)
		x = c.Text(x, 0, quality.Text, screen.In(quality.Role))
		guessed := l.opening && l.role.Text == "" && s.Data.Guessed && !s.Settings.Unlabelled()
		if !working && (l.role.Text == "" && !guessed || c.W >= leastWithBoth) {
			x = c.Text(x, 0, detail, screen.In(figure.Muted))
		}
		if guessed {
			x = c.Text(x+2, 0, "response guessed: y changes it", screen.In(figure.Score))
		}
		x += 2
	}
	if working {
		x = drawProgress(c, x, progress) + 2
	}
	drawKeyHints(c.Part(x, 0, c.W-x, 1), l.actions)
}

// standing returns one word on the picture, and some detail.
func standing(s view.State, l live) (quality figure.Cell, detail string) {
	const telling = 0.5 // a bound above this says nothing
	detail = separator + s.Traits.Route
	percent := func(v float64) string { return text.Percent(math.Ceil(1000*v) / 1000) }
	switch {
	case !s.Approximate:
	case s.ErrorEstimate < telling:
		detail += separator + "error est. " + percent(s.ErrorEstimate)
	case s.ErrorBound < telling:
		detail += separator + "error ≤ " + percent(s.ErrorBound)
	}
	if l.interactive() {
		detail += separator + text.Duration(s.Traits.Took.Seconds())
	}
	switch {
	case s.Stale && l.waited > 0:
		return figure.Cell{Text: "stale", Role: figure.Score}, ""
	case s.Traits.Draft:
		return figure.Cell{Text: "draft", Role: figure.Score}, ""
	case s.Traits.Preview:
		return figure.Cell{Text: "preview", Role: figure.Score}, ""
	case !s.Approximate:
		return figure.Cell{Text: "exact", Role: figure.Truth}, detail
	default:
		return figure.Cell{Text: "approximate", Role: figure.Warning}, detail
	}
}

func drawProgress(c screen.Canvas, x int, p model.Progress) int {
	const length = 12
	x = c.Text(x, 0, p.Task, screen.In(figure.Muted)) + 1
	c.Part(x, 0, length, 1).Fill('─', screen.In(figure.Faint))
	c.Part(x, 0, int(p.Done*length+0.5), 1).Fill('━', screen.In(figure.Score))
	return c.Text(x+length, 0, fmt.Sprintf("%3.0f%%", 100*min(p.Done, 0.99)), screen.In(figure.Muted))
}

// drawKeyHints draws, at the right, the hinted keys that fit. Help and quit, which are last, go last.
func drawKeyHints(c screen.Canvas, active actions) {
	const gap, kept = 2, 2
	hints := slices.DeleteFunc(active, func(a action.Action[*Explorer]) bool { return a.Hint == "" })
	width := func() int {
		total := -gap
		for _, a := range hints {
			total += c.Width(a.Label+" "+a.Hint) + gap
		}
		return total
	}
	for len(hints) > 0 && width() > c.W {
		drop := max(len(hints)-kept-1, 0)
		hints = slices.Delete(hints, drop, drop+1)
	}
	x := c.W - width()
	for _, a := range hints {
		x = c.Text(x, 0, a.Label, screen.In(figure.Plain)) + 1
		x = c.Text(x, 0, a.Hint, screen.In(figure.Muted)) + gap
	}
}

// drawFoot draws a view's hint and the remarks. Where both do not fit, the hint gives way
// to a warning, but to a note only in the fit view, which is the first to be seen.
func drawFoot(c screen.Canvas, current model.View, remarks []figure.Cell, hint string) {
	if len(remarks) > 0 && remarks[0].Role != figure.Warning && current != model.FitView && !bothFit(c, remarks, hint) {
		count := moreRemarks(len(remarks))
		if c.Width(hint+count) > c.W {
			count = " ? notes"
		}
		if c.Width(hint+count) <= c.W {
			c.TextRight(c.W, 0, count, screen.In(figure.Muted))
		}
		remarks = nil
	}
	drawRemarks(c, remarks, hint)
}

func moreRemarks(n int) string {
	if n == 0 {
		return ""
	}
	return "  ? " + english.Plural(n, "more note", "")
}

func bothFit(c screen.Canvas, remarks []figure.Cell, hint string) bool {
	const gap = 4
	return c.Width(remarks[0].Text+hint+moreRemarks(len(remarks)-1))+gap <= c.W
}

// drawRemarks draws the first remark and counts the rest. The hint goes beside it if there is room.
func drawRemarks(c screen.Canvas, remarks []figure.Cell, hint string) {
	if len(remarks) == 0 {
		c.Text(0, 0, hint, screen.In(figure.Muted))
		return
	}
	more := moreRemarks(len(remarks) - 1)
	if bothFit(c, remarks, hint) {
		c.TextRight(c.W, 0, hint, screen.In(figure.Muted))
		c.Text(c.Text(0, 0, remarks[0].Text, screen.In(remarks[0].Role)), 0, more, screen.In(figure.Muted))
		return
	}
	first := remarks[0]
	c = c.Part(0, 0, c.TextRight(c.W, 0, more, screen.In(figure.Muted)), 1)
	// A remark often ends in the flag that settles it, so a long one is cut in the middle.
	if flag := strings.LastIndex(first.Text, " --"); flag > 0 && c.Width(first.Text) > c.W && c.Width(first.Text[flag:]) < c.W/3 {
		c = c.Part(0, 0, c.TextRight(c.W, 0, first.Text[flag:], screen.In(first.Role)), 1)
	}
	c.Text(0, 0, first.Text, screen.In(first.Role))
}

// drawMessage draws a message in full at the foot of c, over whatever is there.
func drawMessage(c screen.Canvas, message figure.Cell) {
	lines := c.Wrap(message.Text, c.W)
	top := max(c.H-len(lines), 0)
	for i, line := range lines {
		c.Row(top+i).Fill(' ', screen.Style{})
		c.Text(0, top+i, line, screen.In(message.Role))
	}
}
