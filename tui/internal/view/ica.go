package view

import (
	"math"
	"slices"

	"regpath/tui/internal/figure"
)

func icaLeaf(s State) leaf {
	l := leaf{words: "The columns are whitened, then rotated until they are as independent as possible. The contrast measures the dependence that is left."}
	u, err := s.Unmixed()
	l.absent = err
	if u == nil {
		if err != nil && s.Summary() != nil {
			l.words = "Press C for a kernel that suits this page, in place of the learned one."
		}
		return l
	}
	names := make([]string, len(u.Names))
	for k := range names {
		names[k] = componentName(k)
	}
	l.main = []figure.Panel{figure.Stack{
		signalsChart("before", u.Names, u.Numbers, u.Before, figure.Score),
		signalsChart("after", names, u.Numbers, u.After, figure.Fit),
	}}
	l.strip = []figure.Panel{
		contrastChart(u.Profiles, u.Angles),
		pairChart("before", u.Names, u.Before, figure.Score),
		pairChart("after", names, u.After, figure.Fit),
	}
	l.notes = u.Notes
	l.readings = []figure.Reading{
		reading("least", u.Contrast, "contrast", figure.Fit),
		reading("most", slices.Max(slices.Concat(u.Profiles...)), "contrast", figure.Score),
	}
	return l
}

// signalsChart draws the start of each signal in a lane of its own, the first at the top.
func signalsChart(title string, names []string, rows []float64, signals [][]float64, role figure.Role) figure.Chart {
	const drawn = 150
	rows = rows[:min(len(rows), drawn)]
	c := figure.Chart{Title: title, X: spanOf("row", 0, rows), Y: figure.Axis{Min: -0.5, Max: float64(len(names)) - 0.5, Lanes: true}}
	for k, signal := range slices.Backward(signals) {
		centre, reach := float64(len(c.Y.Names)), max(magnitude(signal[:len(rows)]), 1e-9)
		c.Y.Names = append(c.Y.Names, names[k])
		c = with(c, line("", role, figure.Thin, curve{X: rows, Y: mapped(signal[:len(rows)], func(v float64) float64 { return centre + 0.44*v/reach })}))
	}
	return c
}

// contrastChart draws the contrast over a quarter turn in each plane, about the rotation that was found.
func contrastChart(profiles [][]float64, angles []float64) figure.Chart {
	finite := slices.DeleteFunc(slices.Concat(profiles...), func(v float64) bool { return math.IsInf(v, 0) })
	c := figure.Chart{Title: "contrast", X: figure.Axis{Label: "degrees", Min: -45, Max: 45}, Y: figure.Axis{Max: max(1.05*magnitude(finite), 1e-300)}}
	for k, profile := range profiles {
		var turn curve
		for n, i := len(profile), -len(profile)/2; i <= n/2; i++ {
			turn.X, turn.Y = append(turn.X, 90*float64(i)/float64(n)), append(turn.Y, profile[(i+n)%n])
		}
		c.Layers = slices.Insert(c.Layers, 0, figure.Layer(figure.Cursor{Key: figure.Key{Role: figure.Fit}, X: angles[k] * 180 / math.Pi}))
		c = with(c, line("", figure.Score, figure.Thin, turn))
	}
	return c
}

// pairChart draws the second signal against the first.
func pairChart(title string, names []string, signals [][]float64, role figure.Role) figure.Chart {
	return figure.Chart{
		Title: names[1] + " " + title, X: spanOf(names[0], 0.04, signals[0]), Y: spanOf("", 0.04, signals[1]),
		Layers: []figure.Layer{figure.Points{Key: figure.Key{Role: role}, X: signals[0], Y: signals[1], Fine: true}},
	}
}
