package view

import (
	"regpath/model"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func init() {
	register(View{
		ID:    model.MapView,
		Title: "Map",
		Hint:  "Bright is a low error. A wider kernel needs a smaller γ to fit as well.",
		About: "The validation score at every width and γ, brightest (or densest) where it is best. " +
			"The arrow keys move over it, enter jumps to the best cell, and a click jumps anywhere. " +
			"Large data is mapped from a sample, and the title then says approximate.",
		Page: mapPage,
	})
}

func mapPage(s State) figure.Page {
	page := figure.Page{Readout: append(append(dials(s), sizeReading(s)), errorReadings(s, s.Traits.Measures[0])...)}
	m := s.Map()
	if !s.Kernel.HasWidth() {
		page.Main, page.Hint = []figure.Panel{errorChart(s)}, "The best γ has the lowest error on rows that are left out."
		page.Strip = []figure.Panel{figure.Prose{Title: "no width", Paragraphs: []figure.Cell{{Text: "This kernel has no width, so there is only γ to vary.", Role: figure.Muted}}}}
	}
	if m == nil {
		return page
	}
	c := figure.Chart{
		Title: "width", Target: figure.GammaAndWidth,
		X: figure.Axis{Label: "γ", Min: m.Gammas[0], Max: m.Gammas[len(m.Gammas)-1], Scale: figure.Log},
		Y: figure.Axis{Min: m.Widths[0], Max: m.Widths[len(m.Widths)-1], Scale: figure.Log},
	}
	if m.Approximate {
		c.Title += " (approximate)"
	}
	name := m.By.String()
	if !s.Method.Spectral() {
		name = s.Traits.Validation
	}
	heat := figure.Heat{
		Key: figure.Key{Label: name}, Field: figure.Field{Columns: len(m.Gammas), Values: m.Scores},
		Low: m.BestScore, High: max(m.FlatScore, 1.05*m.BestScore), Errors: true,
	}
	spell := text.Number
	if s.Traits.Measures[0] == fit.ErrorRate && !s.Method.Spectral() {
		heat.Label, spell = "error rate", text.Percent
	}
	now := figure.Mark{
		Key: figure.Key{Label: "this fit", Role: figure.Fit, Pointer: true}, Glyph: '●',
		X: min(max(s.Gamma, c.X.Min), c.X.Max), Y: min(max(s.Width, c.Y.Min), c.Y.Max),
	}
	score, gamma, width := m.BestScore, m.BestGamma, m.BestWidth
	if own := m.ScoreOf(s.State.State); own <= score { // the dials can stand between the map's cells
		score, gamma, width, now.Key = own, s.Gamma, s.Width, figure.Key{Label: "best", Role: figure.Fit}
		c = with(c, heat, now)
	} else {
		c = with(c, heat, figure.Mark{Key: figure.Key{Label: "best", Role: figure.Score}, X: gamma, Y: width, Glyph: '▲'}, now)
	}
	page.Main = []figure.Panel{c}
	page.Readout = append(page.Readout,
		figure.Reading{Label: "best", Value: spell(score), Remark: name, Role: figure.Score},
		figure.Reading{Remark: "γ " + gammaText(gamma)},
		figure.Reading{Remark: "width " + text.Short(width)})
	return page
}

// AtBest reports whether the dials do as well as any cell of a map.
func AtBest(s State) bool { m := s.Map(); return m != nil && m.ScoreOf(s.State.State) <= m.BestScore }
