package saved

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"regpath/model"
	"regpath/model/data"
)

func settings(t *testing.T, line string) model.Settings {
	t.Helper()
	s := model.Settings{Auto: model.AutoOff}
	flags := s.Flags().All()
	if err := flags.Parse(strings.Fields(line)); err != nil {
		t.Fatal(err)
	}
	s.Data = flags.Arg(0)
	return s
}

// loadText loads a table given as text, with some flags.
func loadText(t *testing.T, table, flags string) (*data.Data, error) {
	t.Helper()
	return model.Load(t.Context(), model.World{Stdin: strings.NewReader(table)}, settings(t, "- "+flags))
}

// fitLine fits a command line, whose standard input is a table. It learns only under --auto.
func fitLine(t *testing.T, table, line string) *model.Fitted {
	t.Helper()
	s := settings(t, line)
	d, err := model.Load(t.Context(), model.World{Stdin: strings.NewReader(table)}, s)
	if err != nil {
		t.Fatal(err)
	}
	f, err := model.Fit(t.Context(), model.World{}, d, s, nil)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func fitText(t *testing.T, table, flags string) *model.Fitted {
	t.Helper()
	return fitLine(t, table, "- "+flags)
}

// observed returns a table of x on [0, 1] and of what row makes of it.
func observed(seed uint64, rows int, header string, row func(x float64, random *rand.Rand) string) string {
	random, lines := rand.New(rand.NewPCG(seed, 2)), []string{"x," + header}
	for range rows {
		x := random.Float64()
		lines = append(lines, fmt.Sprintf("%.5f,%s", x, row(x, random)))
	}
	return strings.Join(lines, "\n") + "\n"
}

func mentions(f *model.Fitted, words string) bool {
	return strings.Contains(fmt.Sprint(f.Notes), words)
}

func says(t *testing.T, f *model.Fitted, words string) {
	t.Helper()
	if !mentions(f, words) {
		t.Errorf("the notes lack %q: %v", words, f.Notes)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want one that mentions %q", err, words)
	}
}
