package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"

	"github.com/spf13/pflag"
)

// parse reads a command line as the commands do.
func parse(args ...string) (Settings, error) {
	var s Settings
	flags := s.Flags().All()
	flags.Init("", pflag.ContinueOnError)
	err := flags.Parse(args)
	s.Data = flags.Arg(0)
	return s, err
}

// settings reads a command line that learns only if it says so.
func settings(t *testing.T, line string) Settings {
	t.Helper()
	s, err := parse(strings.Fields("--auto=false " + line)...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// loadText loads a table given as text, with some flags.
func loadText(t *testing.T, table, flags string) (*data.Data, error) {
	t.Helper()
	return Load(t.Context(), World{Stdin: strings.NewReader(table)}, settings(t, "- "+flags))
}

func load(t *testing.T, s Settings) *data.Data {
	t.Helper()
	d, err := Load(t.Context(), World{}, s)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// start begins an exploration of built-in data.
func start(t *testing.T, line string) *Exploration {
	t.Helper()
	s := settings(t, line)
	return watch(Explore(t.Context(), World{Cache: NewCache(1 << 28)}, load(t, s), s), func(*State) {})
}

func watch(e *Exploration, look func(*State)) *Exploration {
	e.Watch(look)
	return e
}

// twoScales is a slow wave with a fast ripple on it.
func twoScales(t *testing.T, rows int, ripples float64) *data.Data {
	t.Helper()
	var table strings.Builder
	random := rand.New(rand.NewPCG(3, 4))
	table.WriteString("x,y\n")
	for range rows {
		x := random.Float64()
		fmt.Fprintf(&table, "%v,%v\n", x, math.Sin(2*math.Pi*x)+0.3*math.Sin(2*math.Pi*ripples*x)+0.1*random.NormFloat64())
	}
	d, err := loadText(t, table.String(), "")
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// explore returns an exploration with its picture finished.
func explore(t *testing.T, line string) *Exploration {
	t.Helper()
	e := start(t, line)
	wait(t, e)
	return e
}

// wait finishes the picture, and returns the tasks that it took.
func wait(t *testing.T, e *Exploration) map[string]bool {
	t.Helper()
	reported := make(chan string, 1<<16)
	if err := e.Wait(func(p Progress) { reported <- p.Task }); err != nil {
		t.Fatal(err)
	}
	close(reported)
	tasks := map[string]bool{}
	for task := range reported {
		tasks[task] = true
	}
	return tasks
}

// deliver runs one job, without its delay, and delivers it.
func deliver(t *testing.T, e *Exploration, job *Job) {
	t.Helper()
	job.RunNow(nil)
	if err := e.Finish(job); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got error %v, want one that mentions %q", err, word)
		}
	}
}

func each(values []float64, f func(float64) float64) []float64 {
	mapped := make([]float64, len(values))
	for i, v := range values {
		mapped[i] = f(v)
	}
	return mapped
}

// spectralFit returns the solver's own fit behind a state.
func spectralFit(t *testing.T, s *analysis.State) *solver.Fit {
	t.Helper()
	f, err := fit.SpectrumOf(s.Path).Fit(s.Gamma)
	if err != nil {
		t.Fatal(err)
	}
	return f
}
