package view

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model"
	"regpath/model/fit"
	"regpath/solver"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func init() {
	register(View{
		ID:    model.PathView,
		Title: "Path",
		Hint:  "Each rule picks the γ at the minimum of its curve. Trust γ where they agree.",
		About: "Each strip shows the criterion that one rule for choosing γ minimizes, and ▲ marks its choice. " +
			"The L-curve plots the fit's norm against its training error: past its corner, the norm grows only to fit noise. " +
			"With several inputs, the large chart shows each one's standardized coefficient, or for a nonlinear kernel its mean slope. " +
			"The lasso (m) drops inputs as γ rises, and ◆ marks its simplest fit within one standard error of the best.",
		Page: func(s State) figure.Page { return withTraces(s, pathPage(s)) },
	})
}

func pathPage(s State) figure.Page {
	switch path := s.Path.(type) {
	case fit.Spectral:
		strip := slices.Concat([]figure.Panel{lCurveChart(s)}, solutionCharts(s), []figure.Panel{coefficientChart(s)})
		return figure.Page{Main: []figure.Panel{ruleChart(s), ruleTable(s)}, Strip: strip}
	case fit.Stationary:
		return figure.Page{
			Main: []figure.Panel{errorChart(s)}, Strip: []figure.Panel{lCurveChart(s), passBandChart(s, path)}, Readout: readout(s),
			Hint: "For a long series, γ is chosen by loo, gcv, evidence or discrepancy.",
		}
	default:
		return oneRulePage(s)
	}
}

// oneRulePage draws a path that has one way to choose γ: each of its measures, its freedom and its norm.
func oneRulePage(s State) figure.Page {
	steps := s.Steps()
	page := figure.Page{
		Main: []figure.Panel{scoreChart(s, s.Traits.Measures[0], steps)}, Readout: readout(s),
		Hint: "▲ marks the γ that cross-validation (" + cmp.Or(s.Scores.By, s.Traits.Validation) + ") chooses.",
	}
	title, size := "degrees of freedom", func(step fit.Step) float64 { return step.DF }
	if isSparse(s) {
		title, size = "units in use", func(step fit.Step) float64 { return step.Active }
	}
	if s.Method.Selects() {
		title, size = "inputs in use", func(step fit.Step) float64 { return step.InUse }
	}
	freedom := pathLine(steps, figure.Key{Role: figure.Fit}, figure.Thick, size)
	norms := pathLine(steps, figure.Key{Role: figure.Fit}, figure.Thin, func(step fit.Step) float64 { return step.Norm })
	_, most := extremes(freedom.Y)
	page.Strip = append(solutionCharts(s), overGamma(s, title, figure.Axis{Max: max(1.05*most, 4)}, freedom))
	if solution, inverse := s.Solution(); inverse {
		page.Readout, page.Hint = solutionReadout(s, solution), "For this fit, the error on rows that are left out is an estimate."
	}
	for _, m := range s.Traits.Measures[1:] {
		page.Strip = append(page.Strip, scoreChart(s, m, steps))
	}
	page.Strip = append(page.Strip, overGamma(s, "‖f‖", logSpan(extremes(norms.Y)), norms))
	return page
}

// ruleChart draws each selector's score in a lane of its own, the first on top.
func ruleChart(s State) figure.Chart {
	const foot, depth = -0.42, 0.8 // of a lane
	selectors := solver.Selectors()
	c := figure.Chart{Title: "what each rule minimizes", X: gammaAxis(s), Target: figure.Gamma, Layers: []figure.Layer{gammaCursor(s)}}
	c.Y = figure.Axis{Label: "criterion", Min: -0.5, Max: float64(len(selectors)) - 0.5, Lanes: true}
	for _, selector := range slices.Backward(selectors) {
		c.Y.Names = append(c.Y.Names, selector.String())
	}
	rules := s.Rules()
	for i, rule := range rules {
		key, floor := figure.Key{Role: ruleRole(s, rule.By)}, float64(len(rules)-1-i)+foot
		heights := mapped(rule.Heights, func(h float64) float64 { return floor + depth*h })
		c.Layers = append(c.Layers, figure.Line{Key: key, X: s.Path.Gammas(), Y: heights})
		if !rule.Missing {
			c.Layers = append(c.Layers, figure.Mark{Key: key, X: rule.Gamma, Y: floor, Glyph: '▲'})
		}
	}
	return c
}

func ruleRole(s State, selector solver.Selector) figure.Role {
	if selector == s.Settings.Select {
		return figure.Score
	}
	return figure.Baseline
}

func ruleTable(s State) figure.Table {
	t := figure.Table{Title: "each rule's γ", Target: figure.Selector, Columns: []figure.Column{
		{Name: "rule"}, {Name: "γ", Numeric: true}, {Name: "df", Numeric: true}, {Name: s.Traits.Validation, Numeric: true},
	}}
	solution, _ := s.Solution()
	if solution.Truth != nil { // the error of the solution takes the place of that of the data, which hardly tells the rules apart
		t.Columns[3].Name = "error"
	}
	if s.Data.HeldOut != nil {
		t.Columns = append(t.Columns, figure.Column{Name: "held", Numeric: true})
	}
	add := func(role figure.Role, name string, step solver.Step, heldOut, trueError float64) {
		cells := []string{name, text.Exponent(step.Gamma, 2), text.Number(step.DF), text.Number(math.Sqrt(step.LOOMSE)), text.Number(math.Sqrt(heldOut))}
		if solution.Truth != nil {
			cells[3] = relativeError(trueError)
		}
		row := make([]figure.Cell, len(t.Columns))
		for i := range row {
			row[i] = figure.Cell{Text: cells[i], Role: role}
		}
		t.Rows = append(t.Rows, row)
	}
	nan := math.NaN()
	for _, rule := range s.Rules() {
		if rule.Missing {
			rule.Step, rule.HeldOutMSE = solver.Step{Summary: solver.Summary{Gamma: nan, DF: nan}, LOOMSE: nan}, nan
			rule.TrueError = nan
		}
		t.Picks = append(t.Picks, int(rule.By))
		add(ruleRole(s, rule.By), rule.By.String(), rule.Step, rule.HeldOutMSE, rule.TrueError)
		if doubt := rule.Doubt(); doubt != "" { // under the name, since a column for it would squeeze the chart
			row := make([]figure.Cell, len(t.Columns))
			row[0] = figure.Cell{Text: " " + doubt, Role: figure.Warning}
			t.Rows, t.Picks = append(t.Rows, row), append(t.Picks, int(rule.By))
		}
	}
	if errors := s.TrueErrors(); errors.X != nil {
		add(figure.Truth, "optimal", errors.Best.Step, errors.Best.HeldOutMSE, errors.Least)
	}
	add(figure.Fit, "this fit", s.Step.Step, s.HeldOutMSE, solution.Error())
	return t
}

func lCurveChart(s State) figure.Chart {
	residuals := mapped(s.Scores.Steps, gaugeOf(s, fit.RMSE).train)
	norms := mapped(s.Scores.Steps, func(step fit.Step) float64 { return step.Norm })
	// The curve's ends run off for decades, so the axes keep to the part around the picks.
	norm, residual := s.Scores.Pick.Norm, math.Sqrt(s.Scores.Pick.TrainMSE)
	least, _ := extremes(norms)
	flat, _ := extremes(norms[:len(norms)-19]) // about the norm where γ is the top eigenvalue. Beyond that, tsvd's is 0.
	c := figure.Chart{
		Title: "L-curve: ‖f‖",
		X:     logSpan(max(floats.Min(residuals), residual/30), floats.Max(residuals)),
		Y:     logSpan(max(least, min(norm, flat)/3), min(floats.Max(norms), 1e3*max(norm, flat))),
	}
	c.X.Label, c.Y.Label = "train RMSE", "‖f‖"
	c.Layers = []figure.Layer{figure.Line{Key: figure.Key{Role: figure.Baseline}, X: residuals, Y: norms}}
	for _, rule := range s.Rules() {
		if rule.By == solver.LCurve && !rule.Missing {
			c.Layers = append(c.Layers, figure.Mark{Key: figure.Key{Label: "corner", Role: figure.Score}, X: math.Sqrt(rule.TrainMSE), Y: rule.Norm, Glyph: '▲'})
		}
	}
	c.Layers = append(c.Layers, figure.Mark{
		Key: figure.Key{Label: "this fit", Role: figure.Fit, Pointer: true}, Glyph: '●',
		X: min(max(math.Sqrt(s.TrainMSE), c.X.Min), c.X.Max), Y: min(max(s.Norm, c.Y.Min), c.Y.Max),
	})
	return c
}

// logSpan returns a log axis that holds lo to hi with a margin.
func logSpan(lo, hi float64) figure.Axis {
	if !(hi > 0) || math.IsInf(hi, 0) {
		return figure.Axis{Min: 0.1, Max: 10, Scale: figure.Log}
	}
	if !(lo > 0 && lo < hi) {
		lo = hi / 10
	}
	margin := math.Pow(hi/lo, 0.04)
	return figure.Axis{Min: lo / margin, Max: hi * margin, Scale: figure.Log}
}

func coefficientChart(s State) figure.Chart {
	c := figure.Chart{Title: "mode weights", X: gammaAxis(s), Target: figure.Gamma, Layers: []figure.Layer{gammaCursor(s)}}
	roles := []figure.Role{figure.Fit, figure.Truth, figure.Pinned, figure.Score}
	strokes := []figure.Stroke{figure.Thick, figure.Thin, figure.Dashed, figure.Dotted}
	lo, hi := 0.0, 0.0
	for i, path := range slices.Backward(s.Coefficients()) {
		l := figure.Line{Key: figure.Key{Role: figure.Faint}, X: s.Path.Gammas(), Y: path.Values, Stroke: figure.Dotted}
		if i < len(roles) {
			l.Key, l.Stroke = figure.Key{Label: path.Name, Role: roles[i]}, strokes[i]
		}
		c.Layers = append(c.Layers, l)
		lo, hi = min(lo, floats.Min(path.Values)), max(hi, floats.Max(path.Values))
	}
	c.Y = figure.Span(lo, hi, 0.04)
	return c
}
