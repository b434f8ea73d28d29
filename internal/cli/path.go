package cli

import (
	"cmp"
	"context"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model"
	"regpath/solver"
)

const mostSteps = 100_000

func pathCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "path [DATA]",
		Short: "List the scores along a range of gamma",
		Example: `  regpath path nile
  regpath path data.csv --width 0.3 --from 1e-8 --to 1 --steps 100 --csv`,
	})
	var span pathSpan
	var format output
	c.Flags().Float64Var(&span.from, "from", 0, "the least gamma `G` (default: 1e-12 of the top eigenvalue)")
	c.Flags().Float64Var(&span.to, "to", 0, "the greatest gamma `G` (default: 100 times the top eigenvalue)")
	c.Flags().IntVar(&span.steps, "steps", 29, "the number `N` of values, evenly spaced in the logarithm")
	format.register(c.Flags(), "write CSV", "write JSON")
	c.with(c.flags.Columns, c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.path(ctx, span, format) })
}

func (c *command) path(ctx context.Context, span pathSpan, format output) error {
	if err := cmp.Or(format.check(), span.check(c.Flags().Changed)); err != nil {
		return err
	}
	m := startMeter()
	defer m.stop()
	walk := c.filterPath
	if c.settings.Trained() {
		walk = c.trainedPath
	}
	t, notes, err := walk(ctx, span, m)
	if err != nil {
		return err
	}
	m.stop()
	printNotes(notes)
	return format.write(os.Stdout, t)
}

func stepTable(steps []solver.Step) table {
	return table{
		numbersOf("gamma", steps, func(s solver.Step) float64 { return s.Gamma }),
		numbersOf("df", steps, func(s solver.Step) float64 { return s.DF }),
		numbersOf("train_mse", steps, func(s solver.Step) float64 { return s.TrainMSE }),
		numbersOf("loo_mse", steps, func(s solver.Step) float64 { return s.LOOMSE }),
		numbersOf("gcv", steps, func(s solver.Step) float64 { return s.GCV }),
		numbersOf("norm", steps, func(s solver.Step) float64 { return s.Norm }),
	}
}

func (c *command) filterPath(ctx context.Context, span pathSpan, m *meter) (table, []datasets.Note, error) {
	solution, err := c.solve(ctx, m)
	if err != nil {
		return nil, nil, err
	}
	m.report(model.Progress{Task: "scoring the path"})
	gammas := span.gammas(solution.Spectrum.GammaRange())
	steps, err := solution.Spectrum.Path(ctx, gammas)
	if err != nil {
		return nil, nil, err
	}
	t := stepTable(steps)
	heldOut, err := solution.HeldOutMSE(ctx, gammas...)
	if heldOut != nil {
		t = append(t, numbers("holdout_mse", heldOut))
	}
	return t, slices.Concat(solution.Data.Notes, c.widthNote(solution.Width), solution.Notes()), err
}

func (c *command) trainedPath(ctx context.Context, span pathSpan, m *meter) (table, []datasets.Note, error) {
	data, err := c.load(ctx, m)
	if err != nil {
		return nil, nil, err
	}
	trainer, err := model.NewTrainer(ctx, world(), data, c.settings, m.report)
	if err != nil {
		return nil, nil, err
	}
	fits, err := trainer.Path(ctx, span.gammas(trainer.Gammas[0], trainer.Gammas[len(trainer.Gammas)-1]), m.report)
	if err != nil {
		return nil, nil, err
	}
	notes, nan := slices.Concat(data.Notes, c.widthNote(trainer.Width)), math.NaN()
	steps, hinge, heldOut := make([]solver.Step, len(fits)), c.settings.Loss == model.Hinge, "holdout_mse"
	for i, fit := range fits {
		steps[i] = solver.Step{Summary: solver.Summary{Gamma: fit.Gamma, DF: nan, TrainMSE: fit.TrainMSE, GCV: nan, Norm: fit.Norm}, LOOMSE: fit.Error}
		if notes = append(notes, fit.Notes...); hinge {
			steps[i].LOOMSE = nan
		}
	}
	t := append(stepTable(steps),
		numbersOf("objective", fits, func(f model.Training) float64 { return f.Objective }),
		numbersOf("units", fits, func(f model.Training) float64 { return float64(len(f.Active)) }))
	if hinge {
		heldOut = "holdout_error_rate"
		t = append(t,
			numbersOf("train_error_rate", fits, func(f model.Training) float64 { return f.ErrorRate }),
			numbersOf("loo_error_rate", fits, func(f model.Training) float64 { return f.Error }))
	}
	if data.HeldOut != nil {
		t = append(t, numbersOf(heldOut, fits, func(f model.Training) float64 { return f.HeldOutError }))
	}
	return t, notes, nil
}

// widthNote says what the width is, if the user did not: a table has no place for it.
func (c *command) widthNote(width float64) []datasets.Note {
	if _, given := c.settings.Width.Value(); given || math.IsNaN(width) {
		return nil
	}
	return []datasets.Note{{Text: "the width is " + brief(width) + "; --width sets it"}}
}

// A pathSpan is a range of γ. An end that is 0 is left to the spectrum.
type pathSpan struct {
	from, to float64
	steps    int
}

func (s pathSpan) check(given func(flag string) bool) error {
	valid := func(gamma float64) bool { return gamma > 0 && !math.IsInf(gamma, 0) }
	switch {
	case given("from") && !valid(s.from):
		return usagef("--from cannot be %v: give a finite gamma above 0", s.from)
	case given("to") && !valid(s.to):
		return usagef("--to cannot be %v: give a finite gamma above 0", s.to)
	case given("to") && s.from > s.to:
		return usagef("--from %v is above --to %v; swap them", s.from, s.to)
	case s.steps < 1 || s.steps > mostSteps:
		return usagef("--steps cannot be %d: give a whole number from 1 to %d", s.steps, mostSteps)
	case s.steps == 1 && (s.from == 0 || s.from != s.to):
		return usagef("--steps 1 cannot hold both ends: give 2 or more, or the same --from and --to")
	}
	return nil
}

// gammas returns the values, rising. An open end is the spectrum's, unless that would lie beyond the other.
func (s pathSpan) gammas(lo, hi float64) []float64 {
	from := cmp.Or(s.from, min(lo, cmp.Or(s.to, hi)/100))
	to := cmp.Or(s.to, max(hi, min(100*from, math.MaxFloat64)))
	if s.steps == 1 {
		return []float64{from}
	}
	gammas := floats.Span(make([]float64, s.steps), math.Log10(from), math.Log10(to))
	for i, exponent := range gammas {
		// Twelve digits make round values come out round.
		gammas[i], _ = strconv.ParseFloat(strconv.FormatFloat(math.Pow(10, exponent), 'e', 11, 64), 64)
	}
	gammas[0], gammas[s.steps-1] = from, to
	return gammas
}
