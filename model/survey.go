package model

import (
	"context"

	"regpath/model/analysis"
	"regpath/model/data"
)

// A Profile sums up one column of a table.
type Profile struct {
	Missing int
	// Min, Max, Mean and SD are NaN for text and for a column with no values.
	Min, Max, Mean, SD float64
	// Counts is a histogram, of the first levels if the column is text.
	// Its bins are BinWidth wide, and the first is centred on FirstBin.
	Counts             []int
	FirstBin, BinWidth float64
}

// Profiles returns a profile of each column.
func (source *Source) Profiles() []Profile { return each(data.Profiles(source.Table), profileOf) }

func profileOf(p data.Profile) Profile { return Profile(p) }

// each converts a list, and leaves nil as it is.
func each[A, B any](items []A, convert func(A) B) (converted []B) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// A Ranking holds, for each column of a table, how well it alone predicts the
// response: the leave-one-out R² of the best of a few widths. It is NaN for the
// response and for columns that cannot serve as an input.
type Ranking []float64

// Rank scores each column of the table as the only input to d's response.
func Rank(ctx context.Context, w World, d *Data, _ Settings, report Reporter) (Ranking, error) {
	return analysis.RankingOf(w.machine(), d.prepared).Run(ctx, report.forJobs())
}
