package view

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func pcaLeaf(s State) leaf {
	l := leaf{words: "The rows on two principal components in feature space, each shrunk by φ = λ/(λ+γ). The keys , and . change the component on the y axis."}
	if l.absent = fit.Lacks(s.Path, fit.FixedModes); l.absent != nil {
		return l
	}
	m := s.Modes()
	if m == nil {
		return l
	}
	eigenvalues, factors := m.Eigenvalues, m.Factors
	if len(eigenvalues) == 0 {
		l.absent = errors.New("the kernel is constant on these rows, so it has no components")
		return l
	}
	j := min(selectedComponent(s), len(eigenvalues)-1)
	sample, x, y := m.Components(0, j)
	c := figure.Chart{Title: componentName(j) + " against c1", X: spanOf("c1", 0.04, x), Y: spanOf("", 0.04, y)}
	floats.Scale(factors[0], x)
	floats.Scale(factors[j], y)
	c.Layers = byResponse(sample.Response, x, y)
	if sample.Rows() < s.Data.Rows() {
		c.X.Label = fmt.Sprintf("c1, at %d of %s rows", sample.Rows(), text.Count(s.Data.Rows()))
	}
	l.main, l.strip = []figure.Panel{c}, []figure.Panel{screeChart(eigenvalues, factors, j)}

	total := floats.Sum(eigenvalues)
	for _, k := range slices.Compact([]int{0, j}) {
		l.strip = append(l.strip, modeCharts(m, k)[0])
		l.readings = append(l.readings,
			figure.Reading{Label: componentName(k), Value: text.Percent(eigenvalues[k] / total), Remark: "of variance", Role: figure.Score},
			figure.Reading{Value: text.Percent(factors[k]), Remark: "kept", Role: figure.Fit})
	}
	l.readings = append(l.readings, figure.Reading{Label: "all", Value: text.Percent(floats.Dot(eigenvalues, factors) / total), Remark: "kept"}, reading("df", s.DF, "", figure.Plain))
	return l
}

// screeChart draws the first eigenvalues, and how much of each the filter keeps.
func screeChart(eigenvalues, factors []float64, selected int) figure.Chart {
	shown := min(max(24, selected+1), len(eigenvalues))
	eigenvalues = eigenvalues[:min(2*shown, len(eigenvalues))] // a renderer may lengthen the axis
	kept := floats.MulTo(make([]float64, len(eigenvalues)), eigenvalues, factors[:len(eigenvalues)])
	c := figure.Chart{
		Title: "variance", Target: figure.Mode,
		X: figure.Axis{Min: 0.5, Max: float64(shown) + 0.5}, Y: figure.Axis{Max: 1.05 * eigenvalues[0]},
	}
	return with(c,
		pointer(figure.Pinned, float64(selected+1)),
		figure.Bars{Key: figure.Key{Label: "kept", Role: figure.Fit}, First: 1, Step: 1, Heights: kept},
		line("λ", figure.Score, figure.Thin, numbered(eigenvalues)))
}

// byResponse parts points by their class, or else into the lowest, middle and highest third of the response.
func byResponse(response data.Variable, x, y []float64) []figure.Layer {
	sorted := slices.Sorted(slices.Values(response.Values))
	low, high := sorted[len(sorted)/3], sorted[2*len(sorted)/3]
	keys := []figure.Key{{Role: figure.Faint}, {Label: "low " + response.Name, Role: figure.FirstClass}, {Label: "high " + response.Name, Role: figure.SecondClass}}
	if response.TwoValued {
		classes := classKeys(response)
		keys[1], keys[2], low, high = classes[0], classes[1], response.Min, response.Max
	}
	group := func(v float64) int {
		switch {
		case v <= low:
			return 1
		case v >= high:
			return 2
		}
		return 0
	}
	if len(response.Levels) > 2 {
		keys, group = keysOfClasses(response.Levels), func(v float64) int { return int(v) }
	}
	groups := make([]curve, len(keys))
	for i, v := range response.Values {
		g := &groups[group(v)]
		g.X, g.Y = append(g.X, x[i]), append(g.Y, y[i])
	}
	return scatters(keys, groups)
}

// scatters returns a layer for each group of points, with the faint ones beneath.
func scatters(keys []figure.Key, groups []curve) (layers []figure.Layer) {
	for k, g := range groups {
		if points := (figure.Points{Key: keys[k], X: g.X, Y: g.Y}); points.Role == figure.Faint {
			layers = slices.Insert(layers, 0, figure.Layer(points))
		} else {
			layers = append(layers, points)
		}
	}
	return layers
}

// keysOfClasses returns the legend's entries for any number of classes. Those for which no mark is left share a faint one.
func keysOfClasses(names []string) []figure.Key {
	roles := figure.ClassRoles
	keys := slices.Repeat([]figure.Key{{Role: figure.Faint}}, len(names))
	for k, role := range roles[:min(len(roles), len(names))] {
		keys[k] = figure.Key{Label: names[k], Role: role}
	}
	if more := len(names) - len(roles); more > 0 {
		keys[len(roles)].Label = fmt.Sprint(more, " more")
	}
	return keys
}
