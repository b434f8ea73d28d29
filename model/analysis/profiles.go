package analysis

import (
	"context"
	"math"
	"slices"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/internal/jobs"
)

// Profiles returns a profile of each column of the table, or nil until they are ready.
func (s *State) Profiles() []data.Profile {
	profiles, _ := askOn(s, &s.cache.ofData, true, profiling{s.Data.Table})
	return profiles
}

type profiling struct{ table *datasets.Table }

func (t profiling) Run(context.Context, jobs.Reporter) ([]data.Profile, error) {
	return data.Profiles(t.table), nil
}

// Kept returns one of the table's columns with gaps at the rows that the table does not keep, or nil until it is ready.
func (s *State) Kept(column int) []float64 {
	values, _ := askOn(s, &s.cache.ofData, true, keeping{s.Data.Table, column})
	return values
}

type keeping struct {
	table  *datasets.Table
	column int
}

func (t keeping) Run(context.Context, jobs.Reporter) ([]float64, error) {
	values := slices.Clone(t.table.Columns[t.column].Values)
	for row := range values {
		if !t.table.Keeps(row) {
			values[row] = math.NaN()
		}
	}
	return values, nil
}
