package cli

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/data"
	"regpath/model/fit"
)

func solveCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "solve [DATA]",
		Short: "Solve an inverse problem, with a 95% band",
		Example: `  regpath solve peaks
  regpath solve spectrum.csv --operator 'blur(0.4)' --nonnegative --csv
  regpath solve decay.csv --operator 'exp(-s*t)' --domain 0,20 --steps 200`,
	})
	var format output
	steps := c.Flags().Int("steps", 0, "print `N` points, evenly spaced over the domain (default: 101, or more for fine detail)")
	format.register(c.Flags(), "write CSV", "write JSON")
	c.with(c.flags.Columns, c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.solve(ctx, *steps, format) })
}

func (c *command) solve(ctx context.Context, steps int, format output) error {
	if err := format.check(); err != nil {
		return err
	}
	if c.Flags().Changed("steps") && (steps < 2 || steps > mostSteps) {
		return usagef("--steps cannot be %d: give a whole number from 2 to %d", steps, mostSteps)
	}
	m := c.startMeter()
	defer m.stop()
	d, err := c.load(ctx, m)
	if err != nil {
		return err
	}
	if d.Forward == nil {
		return usageError{model.ErrNoOperator}
	}
	f, err := model.Fit(ctx, c.world(), d, c.settings, m.report)
	if err != nil {
		return err
	}
	solution, err := f.Solution(ctx)
	if err != nil {
		return err
	}
	m.stop()
	c.printNotes(f.Notes, c.widthNote(f.Problem), f.SolutionNotes(solution))
	if f.Report.Select != nil {
		c.printNotes(data.Note("gamma is %s, by %s; --gamma sets it", brief(f.Gamma), *f.Report.Select))
	}
	if !d.Spec.Matrix {
		solution = solution.Resampled(f.Data, cmp.Or(steps, pointsFor(f.DF)))
	} else if steps > 0 && steps != len(solution.T) {
		c.printNotes(data.Warning("a matrix has a value for each column, so --steps does nothing"))
	}
	return format.write(c.stdout(), solutionTable(f.Data, solution))
}

// pointsFor returns a round number of points that shows a solution's detail, with at least four to a degree of freedom.
func pointsFor(df float64) int { return 100*max(int(math.Ceil(4*df/100)), 1) + 1 }

// inverseColumns returns what a path adds for an inverse problem: the steps of a filter that iterates, and the error where the truth is known.
func inverseColumns(ctx context.Context, walk model.Walk) (t table, err error) {
	unknown, err := fit.UnknownOf(ctx, walk.Path)
	if unknown == nil || err != nil {
		return nil, err
	}
	var counts, misses []float64
	for _, step := range walk.Steps {
		if count, iterates := fit.Iterations(walk.Path, step.Gamma); iterates {
			counts = append(counts, count)
		}
		miss, err := unknown.ErrorAt(ctx, walk.Path, step.Gamma)
		if err != nil {
			return nil, err
		}
		misses = append(misses, miss)
	}
	if counts != nil {
		t = append(t, numbers("steps", counts))
	}
	if unknown.Truth != nil {
		t = append(t, numbers("true_error", misses))
	}
	return t, nil
}

func solutionTable(d *data.Data, s fit.Solution) table {
	at := d.T()
	at.Name, at.Values = "at", s.T
	if s.SD == nil {
		s.SD = slices.Repeat([]float64{math.NaN()}, len(s.T))
	}
	lower, upper := s.Band()
	t := table{variableColumn(at), numbers("value", s.Value), numbers("sd", s.SD), numbers("lower", lower), numbers("upper", upper)}
	if s.Truth != nil {
		t = append(t, numbers("truth", s.Truth))
	}
	if d.Spec.Matrix {
		positions := floats.Span(make([]float64, len(d.Inputs)), 0, float64(len(d.Inputs)-1))
		t = append(t, variableColumn(data.Variable{Name: "input", Kind: datasets.Text, Levels: d.InputNames(), Values: positions}))
	}
	return t
}
