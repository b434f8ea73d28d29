package cli

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/data"
	"regpath/model/fit"
)

const mostSteps = 100_000

func pathCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "path [DATA]",
		Short: "List the scores or the coefficients along a range of gamma",
		Example: `  regpath path nile
  regpath path data.csv --width 0.3 --from 1e-8 --to 1 --steps 100 --csv
  regpath path data.csv --penalty lasso --coefficients --csv`,
	})
	var span pathSpan
	var format output
	c.Flags().Float64Var(&span.from, "from", 0, "the least gamma `G` (default: 1e-12 of the top eigenvalue)")
	c.Flags().Float64Var(&span.to, "to", 0, "the greatest gamma `G` (default: 100 times the top eigenvalue)")
	c.Flags().IntVar(&span.steps, "steps", 29, "list `N` values of gamma, evenly spaced in the logarithm")
	coefficients := c.Flags().Bool("coefficients", false, "list each input's coefficient, or its mean slope, in place of the scores")
	c.Flags().StringVar(&c.settings.Class, "class", "", "with --coefficients and three or more classes, list those of `NAME` alone")
	format.register(c.Flags(), "write CSV", "write JSON")
	c.with(c.flags.Columns, c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.path(ctx, span, format, *coefficients) })
}

func (c *command) path(ctx context.Context, span pathSpan, format output, coefficients bool) error {
	if err := cmp.Or(format.check(), span.check(c.Flags().Changed)); err != nil {
		return err
	}
	if c.settings.Class != "" && !coefficients {
		return usagef("--class goes with --coefficients; the scores are of all the classes together")
	}
	m := c.startMeter()
	defer m.stop()
	d, err := c.load(ctx, m)
	if err != nil {
		return err
	}
	if coefficients {
		paths, err := model.Coefficients(ctx, c.world(), d, c.settings, span.gammas, m.report)
		if err != nil {
			return err
		}
		m.stop()
		c.printNotes(paths.Request().Data.Notes, c.widthNote(paths.Request().Problem), paths.Notes)
		return format.write(c.stdout(), coefficientTable(paths))
	}
	walk, err := model.Path(ctx, c.world(), d, c.settings, span.gammas, m.report)
	if err != nil {
		return err
	}
	m.stop()
	c.printNotes(walk.Request().Data.Notes, c.widthNote(walk.Request().Problem), walk.Notes)
	more, err := inverseColumns(ctx, walk)
	if err != nil {
		return err
	}
	return format.write(c.stdout(), append(stepTable(walk), more...))
}

func coefficientTable(c model.CoefficientPaths) table {
	gamma, class := table{numbers("gamma", c.Gammas)}, classColumn(c.Request().Data, c.Class)
	var terms []data.Variable
	for _, path := range c.Paths {
		terms = append(terms, data.Variable{Name: path.Name, Values: path.Values})
	}
	return slices.Concat(gamma, variableColumns(terms, slices.Concat(gamma, class)), class)
}

func stepTable(walk model.Walk) (t table) {
	r, measures := walk.Request(), walk.Traits().Measures
	deviance, classifies, heldOut := slices.Contains(measures, fit.Deviance) || r.Data.Response.OnLogScale, slices.Contains(measures, fit.ErrorRate), r.Data.HeldOut != nil
	add := func(when bool, name string, of func(fit.Step) float64) {
		if when {
			t = append(t, numbersOf(name, walk.Steps, of))
		}
	}
	add(true, "gamma", func(s fit.Step) float64 { return s.Gamma })
	add(true, "df", func(s fit.Step) float64 { return s.DF })
	add(true, "train_mse", func(s fit.Step) float64 { return s.TrainMSE })
	add(true, "loo_mse", func(s fit.Step) float64 { return s.LOOMSE })
	add(true, "gcv", func(s fit.Step) float64 { return s.GCV })
	add(true, "norm", func(s fit.Step) float64 { return s.Norm })
	add(!r.Method.Spectral(), "objective", func(s fit.Step) float64 { return s.Objective })
	add(!math.IsNaN(walk.Steps[0].Active), "units", func(s fit.Step) float64 { return s.Active })
	add(r.Method.Selects(), "in_use", func(s fit.Step) float64 { return s.InUse })
	add(deviance, "train_deviance", func(s fit.Step) float64 { return s.TrainDeviance })
	add(deviance, "loo_deviance", func(s fit.Step) float64 { return s.LOODeviance })
	add(heldOut && deviance, "holdout_deviance", func(s fit.Step) float64 { return s.HeldOutDeviance })
	add(classifies, "train_error_rate", func(s fit.Step) float64 { return s.TrainErrorRate })
	add(classifies, "loo_error_rate", func(s fit.Step) float64 { return s.LOOErrorRate })
	add(heldOut && classifies, "holdout_error_rate", func(s fit.Step) float64 { return s.HeldOutErrorRate })
	add(heldOut && !classifies, "holdout_mse", func(s fit.Step) float64 { return s.HeldOutMSE })
	return t
}

// widthNote says what the width is, if the user did not: a table has no place for it.
func (c *command) widthNote(p fit.Problem) []datasets.Note {
	if _, given := c.settings.Width.Value(); given || p.Width == 0 {
		return nil
	}
	unit := ", in units of the scaled inputs"
	if p.Data.Forward != nil {
		unit = " of the domain's length"
	}
	return []datasets.Note{{Text: "the width is " + brief(p.Width) + unit + "; --width sets it"}}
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
