package view

import (
	"math"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func init() {
	register(View{
		ID:    model.EffectsView,
		Title: "Effects",
		Hint:  "Each curve is the mean fit as one input varies. The % is its importance.",
		About: "An input's effect is its partial dependence: the fit averaged over the rows, with that input set to each value in turn. " +
			"The dots are partial residuals. Importance is how much the fit changes when the input is shuffled, as a share of the " +
			"response's variance. Correlated inputs share what they explain together. Effects describe the fit, not causes.",
		Needs: fit.Inputs,
		Page:  perClass(effectsPage),
	})
}

func effectsPage(s State) figure.Page {
	page, all := figure.Page{Readout: effectsReadout(s)}, s.Effects()
	input := enlargedInput(s)
	switch {
	case all.Data == nil:
		page.Main = []figure.Panel{awaited("effects")}
	case input >= 0:
		page.Main, page.Strip = closeupPanels(s, all, input)
		page.Hint = "enter goes back to all the inputs. [ and ] show the others."
	default:
		grid := effectsGrid(s, all)
		grid.Selected = min(selectedRank(s, all)+1, len(grid.Charts))
		page.Main, page.Aside, page.Hint = []figure.Panel{grid}, rankingTable(s, all), effectsHint(all)
	}
	return page
}

func effectsHint(all analysis.Effects) string {
	if link := all.Link.String(); link != "" {
		return "Each curve is the mean " + link + " as one input varies. The % is its importance."
	}
	if slices.ContainsFunc(all.List, func(e analysis.Effect) bool { return e.Input.Gaps.Marked }) {
		return "Each curve is the mean fit as one input varies. The dot is for missing values."
	}
	if all.Correlated {
		return "The % is an input's importance. Correlated inputs share theirs."
	}
	return "Each curve is the mean fit as one input varies. The % is its importance."
}

// enlargedInput returns the index of the input that is drawn alone, or −1.
func enlargedInput(s State) int {
	if s.Settings.Along == "" {
		return -1
	}
	return s.Data.InputNamed(s.Settings.Along)
}

// selectedRank returns the place of the selected input among the effects.
func selectedRank(s State, all analysis.Effects) int {
	input := enlargedInput(s)
	if input < 0 {
		input = s.Settings.Cursor - 1
	}
	return max(slices.IndexFunc(all.List, func(e analysis.Effect) bool { return e.Index == input }), 0)
}

// InputAfter returns the index of the input so many places after the selected one, by importance. It reports false until that is known.
func InputAfter(s State, places int) (input int, ok bool) {
	s, _ = s.ofResponse()
	all := s.Effects()
	n := len(all.List)
	if n == 0 || !slices.Equal(all.Data.InputNames(), s.Data.InputNames()) {
		return 0, false
	}
	return all.List[((selectedRank(s, all)+places)%n+n)%n].Index, true
}

func effectsReadout(s State) []figure.Reading {
	readings := append(dials(s), sizeReading(s),
		figure.Reading{Label: "R²", Value: rSquared(1 - s.LOOMSE/s.Data.Response.Variance), Remark: s.Traits.Validation, Role: figure.Score})
	if m := s.Traits.Measures[0]; m != fit.RMSE {
		readings[len(readings)-1] = figure.Reading{Label: gaugeOf(s, m).label, Value: gaugeOf(s, m).spell(m.Of(s.Step).LeftOut), Remark: s.Traits.Validation, Role: figure.Score}
	}
	all := s.Effects()
	if len(all.List) == 0 {
		return readings
	}
	e := all.List[selectedRank(s, all)]
	name := text.AbridgeAll(all.Data.InputNames(), 14)[e.Index]
	readings = append(readings, figure.Reading{}, figure.Reading{Label: "input", Value: name, Role: figure.Fit},
		figure.Reading{Value: share(e.Importance), Remark: "importance"})
	if !math.IsNaN(e.Slope) {
		readings = append(readings, figure.Reading{Label: "slope", Value: signed(e.Slope), Remark: perUnit(e)})
	}
	if !math.IsNaN(e.SlopeSD) {
		readings = append(readings, figure.Reading{Value: "±" + text.Number(fit.Z95*e.SlopeSD), Role: figure.Muted})
	}
	if input := s.Data.InputNamed(e.Input.Name); input >= 0 {
		readings = append(readings, figure.Reading{Label: "width", Value: text.Short(s.Data.InputWidth(input)), Remark: "relative"})
	}
	return readings
}

func share(importance float64) string {
	if importance < 0.095 {
		return text.Short(math.Round(1000*importance)/10) + "%"
	}
	return text.Short(math.Round(100*importance)) + "%"
}

func signed(v float64) string {
	if v > 0 {
		return "+" + text.Number(v)
	}
	return text.Number(v)
}

func perUnit(e analysis.Effect) string {
	if e.Input.Kind == datasets.Time {
		return "per day"
	}
	return "per unit"
}

func rankingTable(s State, all analysis.Effects) figure.Table {
	const bar = 8
	t := figure.Table{
		Title: "effects on " + s.Data.Response.Name, Target: figure.Input, Selected: selectedRank(s, all) + 1,
		Columns: []figure.Column{{Name: "input", Widest: 18}, {Name: "importance"}, {Name: "slope", Numeric: true}},
	}
	ranks := importances(all).Bars
	for i, e := range all.List {
		slope, length := figure.Cell{Text: signed(e.Slope)}, int(math.Round(bar*ranks[i].Length))
		if math.IsNaN(e.Slope) {
			slope.Text = ""
		} else if math.Abs(e.Slope) <= fit.Z95*e.SlopeSD {
			slope.Role = figure.Muted
		}
		percent := share(e.Importance)
		percent = strings.Repeat(" ", max(4-len(percent), 0)) + percent
		t.Rows = append(t.Rows, []figure.Cell{
			{Text: e.Input.Name},
			{Text: percent + " " + strings.Repeat("━", length) + strings.Repeat(" ", bar-length), Role: figure.Score},
			slope,
		})
		t.Picks = append(t.Picks, e.Index)
	}
	return t
}
