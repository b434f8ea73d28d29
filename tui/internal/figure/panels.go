package figure

import (
	"cmp"
	"slices"
)

// IsProse reports whether a panel is only words.
func IsProse(p Panel) bool {
	_, is := p.(Prose)
	return is
}

// Panels returns a page's panels in the order that numbers them: the main ones, the aside and the strip, with prose last.
func (p Page) Panels() []Panel {
	all := slices.Clone(p.Main)
	if p.Aside.Rows != nil {
		all = append(all, p.Aside)
	}
	all = append(all, p.Strip...)
	prose := slices.DeleteFunc(slices.Clone(all), func(p Panel) bool { return !IsProse(p) })
	return append(slices.DeleteFunc(all, IsProse), prose...)
}

// Enlarge returns the page with only its nth panel, counted from 1, or its last if it has fewer. 0 leaves it whole.
func (p Page) Enlarge(n int) Page {
	panels := p.Panels()
	if n = min(n, len(panels)); n < 1 {
		return p
	}
	if n > len(p.Main) {
		p.Absent = ""
	}
	return Page{Main: panels[n-1 : n], Readout: p.Readout, Hint: cmp.Or(p.Absent, p.Hint), Enlarged: true, Absent: p.Absent}
}

// ChartsOf returns the charts that a panel is made of.
func ChartsOf(p Panel) []Chart {
	switch p := p.(type) {
	case Chart:
		return []Chart{p}
	case Grid:
		return p.Charts
	case Stack:
		return p
	default:
		return nil
	}
}

// withCharts returns a copy of a panel with each of its charts changed.
func withCharts(p Panel, change func(Chart) Chart) Panel {
	charts := slices.Clone(ChartsOf(p))
	for i, c := range charts {
		charts[i] = change(c)
	}
	switch p := p.(type) {
	case Chart:
		return charts[0]
	case Grid:
		p.Charts = charts
		return p
	case Stack:
		return Stack(charts)
	default:
		return p
	}
}
