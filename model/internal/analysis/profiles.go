package analysis

import (
	"context"

	"regpath/datasets"
	"regpath/model/internal/jobs"
	"regpath/model/internal/prep"
)

// Profiles returns a profile of each column of the table, or nil until they are ready.
func (s *State) Profiles() []prep.Profile {
	profiles, _ := askOn(s, &s.desk.ofData, true, profiling{s.Path.Asked.Data.Table})
	return profiles
}

type profiling struct{ table *datasets.Table }

func (t profiling) Run(context.Context, jobs.Reporter) ([]prep.Profile, error) {
	return prep.Profiles(t.table), nil
}
