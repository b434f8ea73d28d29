package view

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// mostOmitted is how many of the rows left out are listed.
const mostOmitted = 40

func init() {
	register(View{
		ID:    model.ResidualsView,
		Title: "Residuals",
		Hint:  "Good residuals show no pattern, and their Q-Q plot follows the line.",
		About: "A residual is a row's response minus its prediction by a fit that left it out. " +
			"A curve in the residuals is structure that the fit missed, and a funnel is noise of unequal variance. " +
			"Points off the line of the Q-Q plot mean heavy tails or skew. A row of high leverage pulls the fit towards itself. " +
			"For classes there are the ROC curve, and the predicted probabilities against the observed frequencies.",
		Page: perClass(residualsPage),
	})
}

// ListedRows returns the numbers of the rows in the residuals view's table: those left out, then the worst.
func ListedRows(s State) []int {
	s, _ = s.ofResponse()
	var rows []int
	for row := range s.Settings.Omit.All() {
		if rows = append(rows, row); len(rows) == mostOmitted {
			break
		}
	}
	d := s.Details()
	for _, i := range d.Worst {
		if row := d.Data.RowNumber(i); !s.Settings.Omit.Has(row) {
			rows = append(rows, row)
		}
	}
	if row := s.Settings.Cursor; 0 < row && !slices.Contains(rows, row) {
		rows = slices.Insert(rows, 0, row)
	}
	return slices.DeleteFunc(rows, func(row int) bool { return row > s.Data.Source.Rows()+len(s.Settings.Add) })
}

// SelectedRow returns the number of the row under the cursor, or 0 if there is none.
func SelectedRow(s State) int {
	rows := ListedRows(s)
	if slices.Contains(rows, s.Settings.Cursor) {
		return s.Settings.Cursor
	}
	return append(rows, 0)[0]
}

func residualsPage(s State) figure.Page {
	d, response, along := s.Details(), s.Data.Response, s.Viewport.Extents[0].Input
	reach := 4.5 * typicalMiss(s)
	upright := figure.Axis{Min: -reach, Max: reach}
	if response.OnLogScale && s.Traits.Measures[0] == fit.RMSE {
		upright.Scale = figure.Exponent
	}
	selected, isUsed := d.Data.Index(SelectedRow(s))
	against := func(title string, axis figure.Axis, x []float64) figure.Chart {
		c := figure.Chart{Title: title, X: axis, Y: upright, Target: figure.Row}
		c.Layers = []figure.Layer{
			figure.Line{Key: figure.Key{Role: figure.Faint}, X: []float64{axis.Min, axis.Max}, Y: []float64{0, 0}},
			figure.Points{Key: figure.Key{Label: sampleLabel(d), Role: figure.Data}, X: x, Y: d.Deviance, Fine: len(x) > 40},
		}
		beyond := figure.Key{Label: "off the scale", Role: figure.Warning}
		for _, i := range d.Worst { // those off the chart stand at its edge
			if r := d.Deviance[i]; math.Abs(r) > reach {
				c.Layers = append(c.Layers, figure.Mark{Key: beyond, X: x[i], Y: math.Copysign(reach, r), Glyph: '!'})
				beyond.Label = ""
			}
		}
		if isUsed {
			c.Layers = append(c.Layers, figure.Mark{Key: figure.Key{Role: figure.Pinned, Pointer: true}, X: x[selected], Y: min(max(d.Deviance[selected], -reach), reach), Glyph: '◆'})
		}
		return c
	}
	fitted := responseAxis(response, analysis.Range{Min: response.Min, Max: response.Max})
	fitted.Label, fitted.Names = "fitted", nil
	leverage := figure.Axis{Label: "leverage", Min: 0.7 / float64(s.Data.Rows()), Max: 1.2, Scale: figure.Log}

	readings := append(append(dials(s), errorReadings(s, s.Traits.Measures[0])...), figure.Reading{Label: "corr.", Value: text.Number(s.Correlation()), Remark: "at lag 1"})
	title, values := s.Traits.LeftOut()+" residual", d.Fitted
	if s.Traits.Measures[0] != fit.RMSE {
		title = "deviance residual"
	} else if response.OnLogScale {
		title = "observed / " + s.Traits.LeftOut() + " prediction"
	}
	upright.Label = title
	if s.Method.Classifies { // whose own values are on another scale than the response's
		values = d.Predicted
	}
	page := figure.Page{
		Main: []figure.Panel{
			against(title, dress(figure.Span(along.Min, along.Max, 0.03), along), d.Data.Values(along.Column)),
			against("residuals vs fitted", fitted, values),
		},
		Strip:   []figure.Panel{worstTable(s, along), quantileChart(d, upright)},
		Readout: readings,
	}
	if charts := chanceCharts(s); charts != nil { // whose residuals make no even band
		page.Main, page.Strip[1] = charts, page.Main[0]
		page.Readout = append(page.Readout[:len(readings)-1], chanceReadings(s)[1:]...)
		page.Hint = "A good ROC curve is high, and good calibration is on the diagonal."
	}
	if hasLeverages(s) {
		page.Strip = append(page.Strip, against("residuals vs leverage", leverage, d.Leverage))
	}
	return page
}

// hasLeverages reports whether rows are left out by a formula, and not by folds.
func hasLeverages(s State) bool { return !isSparse(s) && !s.Method.Selects() }

func worstTable(s State, along data.Variable) figure.Table {
	d, source, selected := s.Details(), s.Data.Source, SelectedRow(s)
	t := figure.Table{Title: "worst rows", Target: figure.Row, Picks: ListedRows(s), Columns: []figure.Column{
		{Name: "row", Numeric: true}, {Name: along.Name, Numeric: true, Widest: 10},
		{Name: s.Data.Response.Name, Numeric: true, Widest: 10}, {Name: s.Traits.LeftOut() + " res", Numeric: true}, {Name: "leverage", Numeric: true},
	}}
	spell := text.Number
	switch {
	case s.Traits.Measures[0] != fit.RMSE:
		t.Columns[3].Name = "residual"
	case s.Data.Response.OnLogScale:
		t.Columns[3].Name, spell = "ratio", func(r float64) string { return text.Number(math.Exp(r)) }
	case !hasLeverages(s):
		t.Columns[3].Name = "residual"
	}
	if !hasLeverages(s) {
		t.Columns = t.Columns[:4]
	}
	if !d.Whole {
		t.Title += " of a sample"
	}
	value := func(column, row int) string {
		if column == data.NoColumn {
			return strconv.Itoa(row)
		}
		if added := row - source.Rows() - 1; added >= 0 && column == s.Data.Response.Column {
			return text.Short(s.Settings.Add[added].Y)
		} else if added >= 0 {
			return text.Short(s.Settings.Add[added].X)
		}
		c := source.Columns[column]
		if c.Kind == datasets.Number {
			return text.Short(c.Values[row-1])
		}
		return cellText(c.Kind, c.Zone, c.Levels, c.Values[row-1])
	}
	for _, row := range t.Picks {
		cells := []figure.Cell{{Text: strconv.Itoa(row), Role: figure.Muted}, {Text: value(along.Column, row)}, {Text: value(s.Data.Response.Column, row)}, {}, {}}
		i, used := d.Data.Index(row)
		if s.Settings.Omit.Has(row) {
			cells[3] = figure.Cell{Text: "left out", Role: figure.Warning}
		} else if used {
			cells[3] = figure.Cell{Text: spell(d.Deviance[i]), Role: figure.Score}
			cells[4].Text = strconv.FormatFloat(d.Leverage[i], 'f', 2, 64)
		}
		t.Rows = append(t.Rows, cells[:len(t.Columns)])
		if row == selected {
			t.Selected = len(t.Rows)
		}
	}
	return t
}

// quantileChart sets the residuals' quantiles against the normal's, with the line through their quartiles.
func quantileChart(d *fit.Details, upright figure.Axis) figure.Chart {
	const (
		edge     = 3.6
		quartile = 0.6745
	)
	c := figure.Chart{Title: "normal Q-Q plot", X: figure.Axis{Label: "normal", Min: -edge, Max: edge}, Y: upright}
	n := len(d.Sorted)
	if n == 0 {
		return c
	}
	points := figure.Points{Key: figure.Key{Role: figure.Data}, Fine: true}
	for i := 0; i < n; i += max(min(i, n-1-i)/25, 1) { // every one in the tails, and fewer in the middle
		points.X = append(points.X, distuv.UnitNormal.Quantile((float64(i)+0.5)/float64(n)))
		points.Y = append(points.Y, d.Sorted[i])
	}
	lower, upper := d.Sorted[n/4], d.Sorted[3*n/4]
	middle, rise := lower/2+upper/2, (upper-lower)/(2*quartile)*edge
	c.Layers = []figure.Layer{
		figure.Line{Key: figure.Key{Role: figure.Score}, X: []float64{-edge, edge}, Y: []float64{middle - rise, middle + rise}},
		points,
	}
	return c
}

// RowAt returns the number of the i-th row that is drawn in a chart of rows, or 0.
func RowAt(s State, i int) int {
	s, _ = s.ofResponse()
	if d := s.Details().Data; i < d.Rows() {
		return d.RowNumber(i)
	}
	return 0
}
