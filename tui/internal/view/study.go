package view

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file holds what the pages of the kernel and theory views share.

// A topic is one idea. A page holds one, or two that belong together.
type topic struct {
	title string
	draw  func(State) sheet
}

// A sheet is what a topic has to show: one picture, a smaller one, and the words for them.
type sheet struct {
	main []figure.Panel
	side figure.Panel
	// words, after absent, fit one half of the strip of an 80×24 frame. The formulas fit the other, with the gloss: a line for each symbol.
	words, gloss string
	formulas     []string
	// try suggests a key.
	try string
	// absent says why some or all of it is missing.
	absent   string
	readings []figure.Reading
}

func topicsOf(page model.Page) []topic {
	return [...][]topic{
		model.ModifiedPage: {{"The modified kernel", modifiedSheet}},
		model.FourierPage:  {{"A low-pass filter", fourierSheet}, {"The norm measures roughness", smoothnessSheet}},
		model.GramPage:     {{"The Gram matrix", gramSheet}},
		model.WeightsPage:  {{"Weights and the norm", weightsSheet}, {"The norm bounds every value", evaluationSheet}},
		model.MercerPage:   {{"The kernel's eigenvalues", mercerSheet}, {"Mercer's theorem", rebuiltSheet}},
		model.FeaturesPage: {{"The feature map", featuresSheet}},

		model.InversePage:     {{"The inverse problem", inverseSheet}, {"The limit as γ → 0", limitSheet}},
		model.StabilityPage:   {{"Stability", stabilitySheet}},
		model.PicardPage:      {{"The Picard condition", picardSheet}},
		model.RepresenterPage: {{"The representer theorem", representerSheet}, {"A few units may be enough", unitsSheet}},
		model.BiasPage:        {{"Bias and variance", biasSheet}, {"The population solution", populationSheet}},
		model.RowsPage:        {{"Learning curve, double descent", rowsSheet}},
		model.LossesPage:      {{"Loss functions", lossesSheet}},
	}[page]
}

// Topics returns the titles of what a page holds.
func Topics(page model.Page) string {
	var titles []string
	for _, t := range topicsOf(page) {
		titles = append(titles, t.title)
	}
	return strings.Join(titles, "; ")
}

// studyPage lays out a page's topics. A narrow screen shows the first picture and its two columns of text.
func studyPage(s State) figure.Page {
	shown, pages := s.Settings.Shown(), s.Settings.View.Pages()
	topics := topicsOf(shown)
	title, sh, next := topics[0].title, topics[0].draw(s), sheet{}
	if len(topics) > 1 {
		next = topics[1].draw(s)
	}
	if sh.main == nil && sh.absent != "" && next.main != nil {
		next.absent = sh.absent
		title, sh, next = topics[1].title, next, sheet{}
	}
	page := figure.Page{Main: slices.Concat(sh.main, next.main), Readout: append(dials(s), sh.readings...), Hint: sh.try}
	if next.readings != nil && s.Settings.Panel == len(page.Main) {
		page.Readout = append(dials(s), next.readings...)
	}
	if sh.main == nil {
		page.Main, page.Absent = []figure.Panel{fitChart(s, pictureOf(s.Snapshot))}, sh.absent
	}
	words := figure.Prose{Title: fmt.Sprintf("%d/%d %s", slices.Index(pages, shown)+1, len(pages), title), Aside: contents(pages, shown)}
	words.Paragraphs = slices.Concat(paragraphs(figure.Score, sentence(sh.absent)), paragraphs(figure.Plain, sh.words))
	page.Strip = []figure.Panel{words}
	if sh.formulas != nil {
		symbols := figure.Prose{Title: "In symbols", Paragraphs: sh.symbols()}
		if len(page.Main) > 1 || sh.side != nil {
			symbols.Aside = "Z shows each chart and text in turn."
		}
		page.Strip = append(page.Strip, symbols)
	}
	if next.main != nil {
		more := slices.Concat(paragraphs(figure.Plain, next.words, inline(next.readings)), next.symbols(), paragraphs(figure.Muted, next.try))
		page.Strip = append(page.Strip, figure.Prose{Title: topics[1].title, Paragraphs: more})
	}
	page.Strip = slices.DeleteFunc(append(page.Strip, sh.side, next.side), func(p figure.Panel) bool { return p == nil })
	return page
}

// inline writes readings as running text. Those of a second topic stand with its words, since its chart may be out of sight.
func inline(readings []figure.Reading) string {
	var all strings.Builder
	for i, r := range readings {
		switch {
		case i == 0:
		case readings[i-1].Value == "":
			all.WriteString(": ")
		case r.Label != "":
			all.WriteString("; ")
		default:
			all.WriteString(", ")
		}
		if r.Label != "" && r.Value != "" {
			r.Label += " ="
		}
		all.WriteString(strings.Join(strings.Fields(r.Label+" "+r.Value+" "+r.Remark), " "))
	}
	return all.String()
}

func (sh sheet) symbols() []figure.Cell {
	return slices.Concat(paragraphs(figure.Fit, sh.formulas...), paragraphs(figure.Muted, strings.Split(sh.gloss, "\n")...))
}

func paragraphs(role figure.Role, texts ...string) (cells []figure.Cell) {
	for _, paragraph := range texts {
		if paragraph != "" {
			cells = append(cells, figure.Cell{Text: paragraph, Role: role})
		}
	}
	return cells
}

// centred returns what a gloss must add if the modes are those of the centred kernel.
func centred(s State) string {
	if s.Settings.NoIntercept {
		return ""
	}
	return " K is centred."
}

func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return strings.ToUpper(clause[:1]) + clause[1:] + "."
}

// contents names the pages, with the one on show in brackets.
func contents(pages []model.Page, shown model.Page) string {
	names := make([]string, len(pages))
	for i, page := range pages {
		names[i] = page.String()
		if page == shown {
			names[i] = "[" + names[i] + "]"
		}
	}
	return strings.Join(names, " ")
}

type curve = analysis.Curve

func line(label string, role figure.Role, stroke figure.Stroke, c curve) figure.Line {
	if len(c.X) == 0 {
		label = ""
	}
	return figure.Line{Key: figure.Key{Label: label, Role: role}, X: c.X, Y: c.Y, Stroke: stroke}
}

// bundle joins curves into one that breaks between them, which is quicker to draw than many.
func bundle(curves []curve) (all curve) {
	for _, c := range curves {
		all.X, all.Y = append(append(all.X, c.X...), math.NaN()), append(append(all.Y, c.Y...), math.NaN())
	}
	return all
}

// dashes returns a curve in long pieces. A cell has one colour, so
// only then do both show where it lies on another curve.
func dashes(c curve) curve {
	const pieces, inked, leastPoints = 7, 0.4, 20
	if len(c.X) < leastPoints {
		return c
	}
	y := slices.Clone(c.Y)
	for i := range y {
		if _, at := math.Modf(pieces * float64(i) / float64(len(y))); at > inked {
			y[i] = math.NaN()
		}
	}
	return curve{X: c.X, Y: y}
}

// over lays a chart on the ground under a curve. Its edge still shows where a line runs along it, as a second line would not.
func over(label string, ground curve, c figure.Chart) figure.Chart {
	if len(ground.X) < 2 {
		return c
	}
	foot := c.Y.Value(-1) // a renderer may stretch the axis
	band := figure.Band{
		Key: figure.Key{Label: label, Role: figure.Spread}, X: ground.X,
		Low: slices.Repeat([]float64{foot}, len(ground.X)), High: mapped(ground.Y, func(y float64) float64 { return max(y, foot) }),
	}
	c.Layers = append([]figure.Layer{band}, c.Layers...)
	return c
}

// numbered returns values over 1, 2, 3, …
func numbered(values []float64) curve { return curve{X: counting(len(values)), Y: values} }

// across returns a level line over an axis, which a renderer may lengthen.
func across(axis figure.Axis, level float64) curve {
	return curve{X: []float64{axis.Min, 2 * axis.Max}, Y: []float64{level, level}}
}

func scaled(c curve, factor float64) curve {
	return curve{X: c.X, Y: mapped(c.Y, func(y float64) float64 { return y * factor })}
}

// extremes returns the least and the greatest of the values that a log axis can hold.
func extremes(lists ...[]float64) (lo, hi float64) {
	lo = math.Inf(1)
	for _, v := range slices.Concat(lists...) {
		if v > 0 && !math.IsInf(v, 0) {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	return lo, hi
}

func magnitude(values []float64) (most float64) {
	for _, v := range values {
		most = max(most, math.Abs(v))
	}
	return most
}

// sectionAxis is the input that a section runs along.
func sectionAxis(on analysis.Section) figure.Axis {
	return inputAxis(on.Along)
}

// dataChart draws the rows along a section, for functions to be laid over.
func dataChart(on analysis.Section) figure.Chart {
	along, response := on.Along.Input, on.Data.Response
	c := figure.Chart{Title: label(response), X: sectionAxis(on), Y: responseAxis(response, on.Response)}
	if len(on.Data.Inputs) > 1 && along.Column != data.NoColumn {
		c.Title += ", other inputs at medians"
	}
	x := on.Data.Values(along.Column)
	c.Layers = []figure.Layer{figure.Points{Key: figure.Key{Role: figure.Data}, X: x, Y: response.Values}}
	return c
}

func fitLine(on analysis.Section) figure.Line { return line("fit", figure.Fit, figure.Thick, on.Fit) }

func with(c figure.Chart, layers ...figure.Layer) figure.Chart {
	c.Layers = append(c.Layers, layers...)
	return c
}

// overGamma returns a chart along the path, with a cursor at γ.
func overGamma(s State, title string, y figure.Axis, layers ...figure.Layer) figure.Chart {
	return with(figure.Chart{Title: title, X: gammaAxis(s), Y: y, Target: figure.Gamma, Layers: []figure.Layer{gammaCursor(s)}}, layers...)
}

func reading(label string, value float64, remark string, role figure.Role) figure.Reading {
	return figure.Reading{Label: label, Value: rounded(value), Remark: remark, Role: role}
}

// rounded writes three digits, where more would claim too much.
func rounded(value float64) string {
	if math.Abs(value) >= 1e4 {
		return text.Exponent(value, 3)
	}
	return text.Number(value)
}

// caption is a line of the readout that says what the figures under it are.
func caption(label, rest string) figure.Reading { return figure.Reading{Label: label, Remark: rest} }
