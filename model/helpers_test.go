package model

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// parse reads a command line as the commands do.
func parse(args ...string) (Settings, error) {
	var s Settings
	flags := s.Flags().all()
	flags.Init("", pflag.ContinueOnError)
	err := flags.Parse(args)
	s.Data = flags.Arg(0)
	return s, err
}

func settings(t *testing.T, line string) Settings {
	t.Helper()
	s, err := parse(strings.Fields(line)...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// loadText loads a table given as text, with some flags.
func loadText(t *testing.T, table, flags string) (*Data, error) {
	t.Helper()
	return Load(t.Context(), World{Stdin: strings.NewReader(table)}, settings(t, "- "+flags))
}

func load(t *testing.T, s Settings) *Data {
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
	return Explore(t.Context(), World{Cache: NewCache(1 << 28)}, load(t, s), s)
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

// finish runs one job, without its delay, and delivers it.
func finish(t *testing.T, e *Exploration, job *Job) {
	t.Helper()
	job.work()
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
