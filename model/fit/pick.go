package fit

import (
	"context"
	"errors"
	"fmt"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
)

// A Pick is the γ that a selector chooses.
type Pick struct {
	solver.Choice
	// By is the selector that was asked. If Missing is set it has no answer,
	// and the choice is that of leave-one-out.
	By      solver.Selector
	Missing bool
}

type pickKey struct {
	filter   solver.Filter
	selector solver.Selector
	noise    float64
}

// Pick returns a selector's choice of γ.
func (s *Spectrum) Pick(ctx context.Context, selector solver.Selector, noise float64) (Pick, error) {
	return s.projection.picks.Get(ctx, pickKey{s.Filter, selector, noise}, func() (Pick, error) {
		p := Pick{By: selector}
		scan, err := s.Scan(ctx)
		if err != nil {
			return p, err
		}
		if selector == solver.Discrepancy && noise > 0 {
			p.Step, err = scan.ForNoise(ctx, noise)
			return p, nameTarget("noise", noise, err)
		}
		if p.Choice, err = scan.Choose(ctx, selector); errors.Is(err, solver.ErrNoChoice) {
			p.Missing = true
			p.Choice, err = scan.Choose(ctx, solver.LOO)
		}
		return p, err
	})
}

// nameTarget names the flag behind a target that is out of range.
func nameTarget(flag string, target float64, err error) error {
	if OutOfReach(err) {
		return fmt.Errorf("--%s %g cannot be reached at this width: %w", flag, target, err)
	}
	return err
}

// OutOfReach reports whether an error says that no γ meets a target.
func OutOfReach(err error) bool { return errors.As(err, new(*solver.RangeError)) }

// Decider returns the selector whose choice it is.
func (p Pick) Decider() solver.Selector {
	if p.Missing {
		return solver.LOO
	}
	return p.By
}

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

// notes says the same in full, of the rule of some name that made the choice.
func (p Pick) notes(rule string) []datasets.Note {
	switch {
	case p.Missing:
		return data.Warning("%v finds %s here, so leave-one-out chose γ instead", p.By, p.Doubt())
	case p.Edge == solver.LowEdge:
		return data.Warning("%v's γ is at the low edge of the range: the data may be noise-free, or the width too large", rule)
	case p.Edge == solver.HighEdge:
		return data.Warning("%v's γ is at the high edge of the range: at this width nothing beats a flat fit", rule)
	case p.Rival > 0:
		return data.Note("%v has a rival minimum at γ = %.2g, nearly as good", rule, p.Rival)
	default:
		return nil
	}
}
