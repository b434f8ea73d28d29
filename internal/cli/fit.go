package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"regpath/model"
	"regpath/solver"
)

func fitCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "fit [DATA]",
		Short: "Fit once, and report the scores or the fitted rows",
		Example: `  regpath fit engel
  regpath fit data.csv -x time -y level --width 0.3 --gamma 1e-4 --json
  regpath fit data.csv --csv > fitted.csv`,
	})
	var format output
	format.register(c.Flags(), "a line for each row used, with its fit and residuals", "the report as one object")
	c.with(c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.fit(ctx, format) })
}

func (c *command) fit(ctx context.Context, format output) error {
	if err := format.check(); err != nil {
		return err
	}
	solution, estimate, err := c.estimate(ctx)
	if err != nil {
		return err
	}
	var rows solver.Rows
	if format.csv || solution.Data.Response.TwoValued {
		if rows, err = estimate.Rows(ctx); err != nil {
			return err
		}
	}
	if format.csv {
		return format.write(os.Stdout, rowTable(solution.Data, rows))
	}
	report := newFitReport(c.settings, solution, estimate, rows)
	if format.json {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	}
	_, err = fmt.Print(report.text(solution.Data))
	return err
}

func rowTable(d *model.Data, rows solver.Rows) table {
	results := table{
		numbers("fitted", rows.Fitted), numbers("sd", rows.SD), numbers("residual", rows.Residual),
		numbers("loo_residual", rows.LOOResidual), numbers("leverage", rows.Leverage),
	}
	t := table{{name: "row", rows: d.Rows(), number: func(i int) float64 { return float64(d.RowNumber(i)) }}}
	for _, v := range append(slices.Clip(d.Inputs), d.Response) {
		// The results keep their names, so that a script can rely on them.
		for slices.ContainsFunc(slices.Concat(t, results), func(c column) bool { return c.name == v.Name }) {
			v.Name += "_"
		}
		t = append(t, variableColumn(v))
	}
	return append(t, results...)
}

// A score is a number that is null in JSON where it is undefined.
type score float64

func (s score) MarshalJSON() ([]byte, error) { return appendNumber(nil, float64(s), "null"), nil }

func (s score) String() string { return brief(float64(s)) }

func (s score) root() score { return score(math.Sqrt(float64(s))) }

type fitReport struct {
	Rows         int      `json:"rows"`
	Dropped      int      `json:"dropped"`
	X            []string `json:"x"`
	Y            string   `json:"y"`
	Kernel       string   `json:"kernel"`
	Width        score    `json:"width"`
	Gamma        score    `json:"gamma"`
	DF           score    `json:"df"`
	TrainMSE     score    `json:"train_mse"`
	LOOMSE       score    `json:"loo_mse"`
	LOOErrorRate score    `json:"loo_error_rate"`
	GCV          score    `json:"gcv"`
	Norm         score    `json:"norm"`
	Objective    score    `json:"objective"`
	Rank         int      `json:"rank"`
	Exact        bool     `json:"exact"`
	ErrorBound   score    `json:"error_bound"`

	chosen bool
}

func newFitReport(s model.Settings, solution *model.Solution, e model.Estimate, rows solver.Rows) fitReport {
	d := solution.Data
	return fitReport{
		Rows: d.Rows(), Dropped: d.Dropped, X: d.InputNames(), Y: d.Response.Name,
		Kernel: s.Kernel.String(), Width: score(solution.Width), Gamma: score(e.Gamma),
		DF: score(e.DF), TrainMSE: score(e.TrainMSE), LOOMSE: score(e.LOOMSE),
		LOOErrorRate: score(d.Response.ErrorRate(rows.LOOResidual)),
		GCV:          score(e.GCV), Norm: score(e.Norm), Objective: score(e.Objective),
		Rank: solution.Spectrum.Rank(), Exact: solution.Spectrum.Exact(), ErrorBound: score(e.ErrorBound),
		chosen: e.Chosen,
	}
}

func (r fitReport) text(d *model.Data) string {
	var out strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&out, "%-11s%s\n", label, inert(fmt.Sprintf(format, args...)))
	}
	line("data", "%s: %s rows%s", d.Source.Name, humanize.Comma(int64(r.Rows)), when(r.Dropped > 0, ", "+humanize.Comma(int64(r.Dropped))+" dropped"))
	line("model", "%s ~ %s", r.Y, strings.Join(r.X, " + "))
	line("kernel", "%s, width %v", r.Kernel, r.Width)
	line("gamma", "%v%s", r.Gamma, when(r.chosen, ", chosen by leave-one-out"))
	line("df", "%v", r.DF)
	line("RMSE", "%v leave-one-out, %v training, %v GCV", r.LOOMSE.root(), r.TrainMSE.root(), r.GCV.root())
	if d.Response.TwoValued {
		line("wrong", "%.1f%% leave-one-out", float64(100*r.LOOErrorRate))
	} else {
		line("R squared", "%v leave-one-out", 1-r.LOOMSE/score(d.Response.Variance))
	}
	line("norm", "%v", r.Norm)
	line("objective", "%v", r.Objective)
	if r.Exact {
		line("spectrum", "exact, rank %d", r.Rank)
	} else {
		line("spectrum", "approximate, rank %d, error bound %v", r.Rank, r.ErrorBound)
	}
	return out.String()
}

// when returns text if a condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
