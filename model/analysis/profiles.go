package analysis

import (
	"context"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/internal/jobs"
)

// Profiles returns a profile of each column of the table, or nil until they are ready.
func (s *State) Profiles() []data.Profile {
	profiles, _ := askOn(s, &s.desk.ofData, true, profiling{s.Path.Asked.Data.Table})
	return profiles
}

type profiling struct{ table *datasets.Table }

func (t profiling) Run(context.Context, jobs.Reporter) ([]data.Profile, error) {
	return data.Profiles(t.table), nil
}
