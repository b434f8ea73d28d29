package view

import (
	"fmt"
	"slices"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func ccaLeaf(s State) leaf {
	l := leaf{words: "The most correlated functions of two sets of columns. A small γ overfits, so trust the held-out correlation. Press = to choose the second set."}
	c, err := s.Canonical(s.Settings.Components.With)
	l.absent = err
	if c == nil {
		return l
	}
	k := max(s.cursor(len(c.Values)), 0)
	path := c.Paths[k]
	y := figure.Axis{Min: 0, Max: 1.02}
	if slices.ContainsFunc(path.HeldOut.Y, func(v float64) bool { return v < 0 }) {
		y.Min = -0.5
	}
	chart := overGamma(s, fmt.Sprint("pair ", k+1), y,
		line("with γ", figure.Baseline, figure.Dotted, path.Value),
		line("fitted", figure.Fit, figure.Thick, path.Fitted),
		line("held out", figure.HeldOut, figure.Thin, path.HeldOut))
	l.main, l.notes = []figure.Panel{chart}, c.Notes
	if len(c.Values) == 0 {
		return l
	}

	const reach = 3
	for side, title := range []string{"fitted", "held out"} {
		pair, role := c.Coordinates, figure.Fit
		if side == 1 {
			pair, role = c.Held, figure.HeldOut
		}
		l.strip = append(l.strip, figure.Chart{
			Title: "g(" + c.Names[1] + ")", Y: figure.Axis{Min: -reach, Max: reach},
			X:      figure.Axis{Label: "f(" + c.Names[0] + ")", Min: -reach, Max: reach},
			Layers: []figure.Layer{figure.Points{Key: figure.Key{Label: title, Role: role}, X: pair[0][k], Y: pair[1][k], Fine: true}},
		})
	}
	slices.Reverse(l.strip) // where only one fits, it is the one that tells
	l.readings = []figure.Reading{
		{Label: "corr.", Value: correlationText(c.Fitted[k]), Remark: "fitted", Role: figure.Fit},
		{Value: correlationText(c.HeldOut[k]), Remark: "held out", Role: figure.HeldOut},
		{Value: correlationText(c.Values[k]), Remark: "with γ"},
		{Label: "rows", Value: text.Count(c.Rows), Remark: "fitted"},
		{Value: text.Count(len(c.Held[0][k])), Remark: "held out"},
	}
	return l
}
