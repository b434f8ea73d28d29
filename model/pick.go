package model

import (
	"context"
	"errors"
	"fmt"

	"regpath/datasets"
	"regpath/solver"
)

// tuning is the settings that read a spectrum, apart from γ itself.
type tuning struct {
	filter    solver.Filter
	selector  solver.Selector
	noise, df float64
}

func (s Settings) tuning() tuning { return tuning{s.filter(), s.Select, s.Noise, s.DF} }

// A Pick is the γ that a selector chooses.
type Pick struct {
	solver.Choice
	// By is the selector that was asked. If Missing is set it has no answer,
	// and the choice is that of leave-one-out.
	By      solver.Selector
	Missing bool
}

// pick returns a selector's choice of γ.
func (s *Solution) pick(ctx context.Context, selector solver.Selector, noise float64) (Pick, error) {
	return s.derived.pick.get(ctx, tuning{filter: s.Filter, selector: selector, noise: noise}, func() (Pick, error) {
		p := Pick{By: selector}
		scan, err := s.scan(ctx)
		if err != nil {
			return p, err
		}
		if selector == solver.Discrepancy && noise > 0 {
			p.Step, err = scan.ForNoise(ctx, noise)
			return p, unreachable("noise", noise, err)
		}
		if p.Choice, err = scan.Choose(ctx, selector); errors.Is(err, solver.ErrNoChoice) {
			p.Missing = true
			p.Choice, err = scan.Choose(ctx, solver.LOO)
		}
		return p, err
	})
}

// forDF returns the step that has so many degrees of freedom.
func (s *Solution) forDF(ctx context.Context, df float64) (solver.Step, error) {
	scan, err := s.scan(ctx)
	if err != nil {
		return solver.Step{}, err
	}
	step, err := scan.ForDF(ctx, df)
	return step, unreachable("df", df, err)
}

// unreachable names the flag behind a target that is out of range.
func unreachable(flag string, target float64, err error) error {
	if outside(err) {
		return fmt.Errorf("--%s %g cannot be reached at this width: %w", flag, target, err)
	}
	return err
}

func outside(err error) bool { return errors.As(err, new(*solver.RangeError)) }

// Doubt says in a few words what is amiss with a pick, if anything is.
func (p Pick) Doubt() string {
	switch {
	case p.Missing && p.By == solver.LCurve:
		return "no corner"
	case p.Missing:
		return "no minimum"
	case p.Edge == solver.LowEdge:
		return "low edge"
	case p.Edge == solver.HighEdge:
		return "high edge"
	case p.Rival > 0:
		return fmt.Sprintf("rival %.0e", p.Rival)
	default:
		return ""
	}
}

// notes says the same in full.
func (p Pick) notes() []datasets.Note {
	switch {
	case p.Missing:
		return warning("%v finds %s here, so leave-one-out chose γ instead", p.By, p.Doubt())
	case p.Edge == solver.LowEdge:
		return warning("%v's γ is at the low edge of the range: the data may be noise-free, or the width too large", p.By)
	case p.Edge == solver.HighEdge:
		return warning("%v's γ is at the high edge of the range: at this width nothing beats a flat fit", p.By)
	case p.Rival > 0:
		return []datasets.Note{{Text: fmt.Sprintf("%v has a rival minimum at γ = %.2g, nearly as good", p.By, p.Rival)}}
	default:
		return nil
	}
}

func warning(format string, args ...any) []datasets.Note {
	return []datasets.Note{{Warning: true, Text: fmt.Sprintf(format, args...)}}
}
