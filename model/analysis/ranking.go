package analysis

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/model/internal/tune"
)

// Columns are ranked on a sample of the rows, and only the first so many.
const (
	rankingRows    = 2000
	rankingColumns = 500
	rankingLevels  = 50
)

// Ranking returns, for each column of the table, how well it alone predicts the response, or nil until that is known.
func (s *State) Ranking() []float64 {
	scores, _ := askOn(s, &s.cache.ofData, true, RankingOf(s.Machine, s.Data))
	return scores
}

// A Ranking asks for each column's leave-one-out R² as the only input, at the best of a few widths.
// That is NaN for the response, and for columns that cannot serve.
type Ranking struct {
	machine fit.Machine
	table   *datasets.Table
	spec    data.Spec
}

// RankingOf returns the ranking against d's response, on the table's own rows that d does not leave out.
func RankingOf(m fit.Machine, d *data.Data) Ranking {
	spec := data.Spec{Y: d.Table.Columns[d.Response.Column].Name, Log: d.Spec.Log, Omit: d.Spec.Omit.Within(d.Table.Rows()), Room: d.RoomBeside()}
	return Ranking{m, d.Table, spec}
}

// Run scores the columns in turn.
func (t Ranking) Run(ctx context.Context, report jobs.Reporter) ([]float64, error) {
	scores := make([]float64, len(t.table.Columns))
	for i, column := range t.table.Columns {
		report.On("ranking the inputs")(float64(i) / float64(min(len(scores), rankingColumns)))
		scores[i] = math.NaN()
		if i >= rankingColumns || column.Kind == datasets.Text && len(column.Levels) > rankingLevels {
			continue
		}
		t.spec.X = []string{column.Name}
		alone, err := data.Select(t.table, t.spec)
		if err != nil {
			continue // the column is the response, is constant, or the like
		}
		if scores[i], err = t.explained(ctx, alone.Thinned(rankingRows)); err != nil {
			return nil, err
		}
	}
	return scores, nil
}

func (t Ranking) explained(ctx context.Context, d *data.Data) (float64, error) {
	search, least := tune.Search{Machine: t.machine, Problem: fit.Problem{Data: d}}, math.Inf(1)
	for _, finer := range [...]tune.Rung{-6, 0, 6, 12} {
		score, err := search.Score(ctx, tune.Middle(d)-finer, nil)
		if err != nil {
			return 0, err
		}
		least = min(least, score)
	}
	return 1 - least/stat.PopVariance(d.Response.Values, nil), nil
}
