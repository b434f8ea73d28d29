package figure

import (
	"cmp"
	"slices"
)

// A series is the layers that stand out together: those of one label, and the unlabelled ones in its role.
// Any other is known by its role, and by its place among the chart's layers of that role.
type series struct {
	Key
	place int
}

// rank puts series in the legend's order, and the unlabelled ones after them.
func (s series) rank() Role {
	if s.Label == "" {
		return Roles
	}
	return s.Role
}

// seriesOf returns the series of each of a chart's layers. What only sets the scene has the zero series.
func seriesOf(c Chart) []series {
	of, seen := make([]series, len(c.Layers)), map[Role]int{}
	for i, layer := range c.Layers {
		key := layer.Legend()
		named := slices.IndexFunc(c.Layers, func(l Layer) bool { return l.Legend().Role == key.Role && l.Legend().Label != "" })
		_, heat := layer.(Heat)
		_, cursor := layer.(Cursor)
		_, mark := layer.(Mark)
		switch {
		case heat:
		case key.Label != "":
			of[i] = series{Key: key}
		case cursor:
		case named >= 0:
			of[i] = series{Key: c.Layers[named].Legend()}
		case !mark && key.Role != Faint:
			seen[key.Role]++
			of[i] = series{key, seen[key.Role]}
		}
	}
	return of
}

// highlightable returns the first of the main panels and then the strip that has several series, and those in order.
func (p Page) highlightable() (at int, all []series) {
	for at, panel := range slices.Concat(p.Main, p.Strip) {
		all = nil
		for _, c := range ChartsOf(panel) {
			for _, s := range seriesOf(c) {
				if s != (series{}) && !slices.Contains(all, s) {
					all = append(all, s)
				}
			}
		}
		if len(all) > 1 {
			slices.SortStableFunc(all, func(a, b series) int { return cmp.Compare(a.rank(), b.rank()) })
			return at, all
		}
	}
	return 0, nil
}

// Series returns the labels, some perhaps empty, of the series that [Page.Highlight] counts.
func (p Page) Series() (labels []string) {
	_, all := p.highlightable()
	for _, s := range all {
		labels = append(labels, s.Label)
	}
	return labels
}

// Highlight returns the page with its nth series, counted from 1, or its last if it has fewer, standing out from
// the others of that panel. Those turn grey and dotted, and leave the legend. 0 changes nothing.
func (p Page) Highlight(n int) Page {
	if n < 1 {
		return p
	}
	at, all := p.highlightable()
	if all == nil {
		return p
	}
	panels, main := slices.Concat(p.Main, p.Strip), len(p.Main)
	panels[at] = withCharts(panels[at], func(c Chart) Chart { return c.highlight(all[min(n, len(all))-1]) })
	p.Main, p.Strip = panels[:main:main], panels[main:]
	return p
}

// highlight raises only lines: a fill would hide the rest, and a click is resolved by the order of the points.
func (c Chart) highlight(chosen series) Chart {
	var layers, raised []Layer
	for i, s := range seriesOf(c) {
		layer := c.Layers[i]
		if _, band := layer.(Band); band && s != chosen && s != (series{}) {
			continue // no fill is fainter than a band's own
		}
		if s != (series{}) {
			layer = restyled(layer, s == chosen)
		}
		if _, line := layer.(Line); line && s == chosen {
			raised = append(raised, layer)
		} else {
			layers = append(layers, layer)
		}
	}
	c.Layers = slices.Concat(layers, raised)
	return c
}

func restyled(layer Layer, bright bool) Layer {
	key, stroke := Key{Role: Faint}, Dotted
	if bright {
		key, stroke = layer.Legend(), Thick
		if slices.Contains([]Role{Muted, Faint, Data, Baseline}, key.Role) {
			key.Role = Plain // grey would not stand out from grey
		}
	}
	switch l := layer.(type) {
	case Line:
		l.Key, l.Stroke = key, stroke
		return l
	case Contour:
		l.Key, l.Stroke = key, stroke
		return l
	case Points:
		l.Key, l.Behind = key, !bright
		return l
	case Bars:
		l.Key = key
		return l
	case Cursor:
		l.Key = key
		return l
	case Mark:
		l.Key = key
		return l
	default:
		return layer
	}
}
