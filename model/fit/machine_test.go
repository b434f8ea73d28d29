package fit

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/internal/jobs"
)

func shaped(rows, features int) Problem {
	return Problem{Data: &data.Data{
		Response: data.Variable{Values: make([]float64, rows)},
		Design:   data.Design{Features: make([]data.Feature, features)},
	}}
}

func TestModestWorkPassesCostlyWork(t *testing.T) {
	repeated := func(p Problem, times float64) func(context.Context, Machine) (func(), error) {
		return func(ctx context.Context, m Machine) (func(), error) {
			_, leave, err := m.AdmitRepeated(ctx, p, times, nil)
			return leave, err
		}
	}
	for name, costly := range map[string]func(context.Context, Machine) (func(), error){
		"many indicators":  repeated(shaped(1200, 2000), 1),
		"a wide yardstick": repeated(shaped(5000, 2000).Capped(500), 1),
		"a learning":       repeated(shaped(1000, 3), 100),
		"effects": func(ctx context.Context, m Machine) (func(), error) {
			return m.AdmitPoints(ctx, shaped(200, 2000).Data, 8000, 1200)
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			m := Machine{Budget: jobs.NewBudget(1, 4<<30)} // which runs the oldest job and the smallest
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			for _, admit := range []func(context.Context, Machine) (func(), error){costly, repeated(shaped(1000, 3), 1)} {
				leave, err := admit(ctx, m)
				if err != nil {
					t.Fatalf("beside %s: %v", name, err)
				}
				defer leave()
			}
		})
	}
}

func TestManyRowsOfLowRankPassLargeWorkThatHoldsTheMemory(t *testing.T) {
	table, _, err := datasets.Builtin("sine(rows=5000)")
	if err != nil {
		t.Fatal(err)
	}
	d, err := data.Select(table, data.Spec{})
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		m := Machine{Budget: jobs.NewBudget(2, 4<<30)}
		for range 12 { // each is the newest once, and takes memory while there is any to be had so
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			if _, leave, err := m.Admit(ctx, shaped(4000, 10), nil); err == nil {
				defer leave()
			}
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if s, err := m.Spectrum(ctx, Problem{Data: d, Width: 1}, nil); err != nil || !s.Exact() {
			t.Errorf("it did not pass (%v)", err)
		}
	})
}
