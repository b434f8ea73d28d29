package model

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/solver"
)

// Columns are ranked on a sample of the rows, and only the first so many.
const (
	rankingRows    = 2000
	rankingColumns = 500
	rankingLevels  = 50
)

// A Ranking holds, for each column of a table, how well it alone predicts the
// response: the leave-one-out R² of the best of a few widths. It is NaN for the
// response and for columns that cannot serve as an input.
type Ranking []float64

// A Survey is what the data view shows. Its parts are nil until they are ready.
type Survey struct {
	Profiles []Profile
	Ranking  Ranking
}

// survey returns what is known so far of the columns of some data.
func (e *Exploration) survey(d *Data) (survey Survey) {
	survey.Profiles, _ = e.profiles.get(d.Source)
	if e.settings.View == DataView && d == e.data.last() {
		survey.Ranking, _ = e.ranking.get(e.settings.rankingOf(d).dataIdentity())
	}
	return survey
}

func (e *Exploration) needSurvey(d *Data, s Settings) {
	w := e.world
	e.profiles.need(&e.queue, d.Source, func(context.Context, Reporter) ([]Profile, error) {
		return d.Source.Profiles(), nil
	})
	e.ranking.need(&e.queue, s.rankingOf(d).dataIdentity(), func(ctx context.Context, report Reporter) (Ranking, error) {
		return Rank(ctx, w, d, s, report)
	})
}

// rankingOf returns just the settings that a ranking against d's response depends on.
func (s Settings) rankingOf(d *Data) Settings {
	return Settings{Data: s.Data, Read: s.Read, Y: d.Source.Columns[d.Response.Column].Name, Log: s.Log, Omit: s.Omit.upTo(d.Source.Rows())}
}

// Rank scores each column of the table as the only input to d's response.
func Rank(ctx context.Context, w World, d *Data, s Settings, report Reporter) (Ranking, error) {
	s = s.rankingOf(d)
	columns := d.Source.Columns
	ranking := make(Ranking, len(columns))
	for i, column := range columns {
		report.on("ranking the inputs")(float64(i) / float64(min(len(columns), rankingColumns)))
		ranking[i] = math.NaN()
		if i >= rankingColumns || column.Kind == datasets.Text && len(column.Levels) > rankingLevels {
			continue
		}
		s.X = []string{column.Name}
		alone, err := d.Source.Select(s)
		if err != nil {
			continue // the column is the response, is constant, or the like
		}
		if ranking[i], err = explained(ctx, w, alone.thinned(rankingRows)); err != nil {
			return nil, err
		}
	}
	return ranking, nil
}

// explained returns the best leave-one-out R² over a few widths.
func explained(ctx context.Context, w World, d *Data) (float64, error) {
	search, least := Settings{}.widthSearch(d), math.Inf(1)
	for _, finer := range [...]rung{-6, 0, 6, 12} {
		score, err := search.score(ctx, w, nearestRung(d.design.radius)-finer, nil)
		if err != nil {
			return 0, err
		}
		least = min(least, score)
	}
	return 1 - least/stat.PopVariance(d.Response.Values, nil), nil
}

// linearR2 returns the leave-one-out R² of a linear fit, with its own best
// ridge, as a yardstick. Of very many rows it takes a sample.
func linearR2(ctx context.Context, w World, d *Data) (float64, error) {
	if d.matrix {
		return math.NaN(), nil
	}
	d = d.thinned(standInRows)
	options, done, err := w.admit(ctx, d.Rows(), spec{rank: min(len(d.design.features), standInRank)}, nil)
	if err != nil {
		return math.NaN(), err
	}
	defer done()
	spectrum, err := solver.Decompose(ctx, solver.Problem{X: d.design.centred(), Y: d.Response.Values, Kernel: solver.Linear()}, options)
	if err != nil {
		return math.NaN(), ctx.Err() // a yardstick that cannot be had is no reason to fail
	}
	scan, err := spectrum.Scan(ctx)
	if err != nil {
		return math.NaN(), err
	}
	best, err := scan.Choose(ctx, solver.LOO)
	if err != nil {
		return math.NaN(), ctx.Err()
	}
	return 1 - best.LOOMSE/stat.PopVariance(d.Response.Values, nil), nil
}
