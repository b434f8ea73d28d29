package saved

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
)

// A Score is the error of predictions, over the rows that have both one and the response. What does not apply is NaN.
type Score struct {
	Rows int
	// RMSE is in the units of the predictions. Coverage is the share of the rows within their intervals.
	RMSE, Coverage float64
	// A class that the model lacks counts in ErrorRate, and not in LogLoss.
	ErrorRate, LogLoss float64
}

// addScore measures predictions against the response, if the table has it, and says what it finds.
func (m *Model) addScore(ctx context.Context, p *Predictions, source *data.Source) {
	response := m.file.Response
	source, _, err := derive(ctx, source, m.file.DerivedResponse)
	if err != nil || !data.Has(source.Table, response.Name) {
		return
	}
	found, err := data.Match(source.Table, response.Name, m.Response)
	if err != nil {
		p.Notes = append(p.Notes, data.Note("the error is not measured, since %s cannot be read as the model's response was", response.Name)...)
		return
	}
	y := data.Variable{Kind: m.Response, Levels: response.Levels, Logged: response.Log}.Recode(found).Values
	var rows []int
	for row, value := range y {
		if !math.IsNaN(value) && !math.IsNaN(p.Mean[row]) {
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return
	}
	p.Notes = append(p.Notes, data.NotesOn(source.Columns[found.Column])...)
	if unseen := levelsBeyond(found, response.Levels); unseen != nil {
		p.Notes = append(p.Notes, data.Warning("%s: the model never saw %s, and so never predicts it", response.Name, someOf(unseen))...)
	}
	if p.Class != nil {
		p.Score = m.scoreClasses(p, y, rows)
	} else {
		p.Score = scoreNumbers(p, y, rows)
	}
	p.Notes = append(p.Notes, datasets.Note{Text: m.describe(p.Score)})
}

func scoreNumbers(p *Predictions, y []float64, rows []int) *Score {
	var squares, within []float64
	for _, row := range rows {
		miss := y[row] - p.Mean[row]
		squares = append(squares, miss*miss)
		if !math.IsNaN(p.Lower[row]) {
			within = append(within, indicator(p.Lower[row] <= y[row] && y[row] <= p.Upper[row]))
		}
	}
	nan := math.NaN()
	return &Score{Rows: len(rows), RMSE: math.Sqrt(stat.Mean(squares, nil)), Coverage: stat.Mean(within, nil), ErrorRate: nan, LogLoss: nan}
}

func (m *Model) scoreClasses(p *Predictions, y []float64, rows []int) *Score {
	const leastProbability = 1e-15
	response, names := m.file.Response, p.Classes
	if names == nil {
		names = []string{m.className(false), m.className(true)}
	}
	var wrong, losses []float64
	for _, row := range rows {
		class := int(y[row])
		if p.Classes == nil {
			class = slices.Index([]float64{response.Min, response.Max}, y[row])
		}
		wrong = append(wrong, indicator(class < 0 || p.Class[row] != names[class]))
		if class >= 0 && m.givesProbabilities() {
			losses = append(losses, -math.Log(max(p.probability(class, row), leastProbability)))
		}
	}
	nan := math.NaN()
	return &Score{Rows: len(rows), RMSE: nan, Coverage: nan, ErrorRate: stat.Mean(wrong, nil), LogLoss: stat.Mean(losses, nil)}
}

func (m *Model) givesProbabilities() bool {
	return m.link == fit.LogOdds || m.calibration.Scale == data.Probability
}

func (p *Predictions) probability(class, row int) float64 {
	switch {
	case p.Classes != nil:
		return p.Scores[class][row]
	case class == 0:
		return 1 - p.Mean[row]
	}
	return p.Mean[row]
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// describe words a score, beside what the model's report expects.
func (m *Model) describe(s *Score) string {
	name, r := m.file.Response.Name, m.Report
	if m.file.Response.Log {
		name = data.LogName(name)
	}
	text := fmt.Sprintf("against %s in %s: ", name, english.Plural(s.Rows, "row", ""))
	add := func(format string, value float64) {
		if !math.IsNaN(value) {
			text += fmt.Sprintf(format, value)
		}
	}
	if math.IsNaN(s.ErrorRate) {
		add("RMSE %.4g", s.RMSE)
		add(", where the model expects %.4g", math.Sqrt(float64(r.NewMSE)))
		add(" (new_mse %.4g)", float64(r.NewMSE))
		add("; %.1f%% within the 95%% intervals", 100*s.Coverage)
		return text
	}
	add("error rate %.1f%%", 100*s.ErrorRate)
	add(", where the model expects %.1f%%", 100*float64(r.LOOErrorRate))
	if !math.IsNaN(s.LogLoss) {
		add("; log loss %.3g", s.LogLoss)
		add(", where it expects %.3g", float64(r.LogLoss))
	}
	return text
}
