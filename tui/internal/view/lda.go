package view

import (
	"errors"
	"fmt"
	"math"

	"regpath/model/data"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func ldaLeaf(s State) leaf {
	l := leaf{words: "The functions that best separate the classes. As γ falls, each class shrinks to a point; as it rises, they merge."}
	plane, err := s.Discriminants()
	l.absent = err
	if plane == nil {
		return l
	}
	c, ok := discriminantChart(s, selectedComponent(s))
	if !ok {
		l.absent = errors.New("the filter keeps no mode at this γ")
		return l
	}
	l.main, l.notes = []figure.Panel{c}, plane.Notes
	for k, value := range plane.Values {
		l.readings = append(l.readings, figure.Reading{Label: componentName(k), Value: correlationText(value), Remark: "corr.", Role: figure.Score})
	}
	l.readings = append(l.readings, reading("df", s.DF, "", figure.Plain))

	_, sample := s.Path.Problem().Data.Sample()
	var numeric []data.Variable
	for _, input := range sample.Inputs {
		if input.Levels == nil {
			numeric = append(numeric, input)
		}
	}
	if len(numeric) > 1 {
		x, y := numeric[0], numeric[1]
		before := figure.Chart{Title: label(y), X: dress(spanOf("", 0.04, x.Values), x), Y: dress(spanOf("", 0.04, y.Values), y), Bare: true}
		l.strip = []figure.Panel{with(before, byResponse(sample.Response, x.Values, y.Values)...)}
	}
	return l
}

// discriminantChart draws the rows by class along the first discriminant and another, which is the second unless upright names a later one.
// Two classes have only the first, and get a lane each. It reports false until the analysis is ready, and if there is none.
func discriminantChart(s State, upright int) (figure.Chart, bool) {
	const margin = 0.22
	plane, _ := s.Discriminants()
	if plane == nil || len(plane.Values) == 0 {
		return figure.Chart{}, false
	}
	// The axes hold the points that the classes shrink to, which hardly move with γ.
	j := min(max(upright, 1), len(plane.Values)-1)
	c := figure.Chart{Title: componentName(j) + " against c1", X: spanOf("c1", margin, plane.Scores[0]), Y: spanOf("", margin, plane.Scores[j])}
	groups, drawn := make([]curve, len(plane.Classes)), 0
	for k, class := range plane.Classes {
		groups[k], drawn = curve{X: class[0], Y: class[j]}, drawn+len(class[0])
		if j == 0 {
			groups[k].Y = lane(k, len(class[0]))
		}
	}
	if j == 0 {
		c.Title, c.Y = "discriminant", figure.Axis{Min: -0.5, Max: float64(len(groups)) - 0.5, Names: plane.Names}
	}
	if drawn < s.Data.Rows() {
		c.X.Label = fmt.Sprintf("c1, at %d of %s rows", drawn, text.Count(s.Data.Rows()))
	}
	return with(c, scatters(keysOfClasses(plane.Names), groups)...), true
}

// lane spreads so many points evenly, and in no order, about a whole number.
func lane(centre, points int) []float64 {
	return mapped(counting(points), func(i float64) float64 { return float64(centre) + 0.7*(math.Mod(i*math.Phi, 1)-0.5) })
}

func correlationText(v float64) string {
	if math.IsNaN(v) {
		return text.Number(v)
	}
	return fmt.Sprintf("%.3f", v)
}
