package model

import (
	"slices"

	"regpath/model/fit"
	"regpath/solver"
)

// An Objective is one of the things that a fit can minimize.
type Objective struct {
	Name, About string
	// Loss, Penalty and Units are the settings that choose it. Units is 1 where any number will do.
	Loss    Loss
	Penalty Penalty
	Units   int
}

// Objectives returns every objective, the usual one first.
func Objectives() []Objective {
	var all []Objective
	for _, o := range fit.Objectives() {
		entry, value := Objective{Name: o.Name, About: o.About}, slices.Index(fit.Choices(o.Flag), o)
		switch o.Flag {
		case fit.NoFlag:
		case fit.LossFlag:
			entry.Loss = Loss(value)
		case fit.PenaltyFlag:
			entry.Penalty = Penalty(value)
		case fit.UnitsFlag:
			entry.Units = 1
		}
		all = append(all, entry)
	}
	return all
}

// WithObjective returns the settings with another objective, and γ left to the data.
func (s Settings) WithObjective(o Objective) Settings {
	s.Loss, s.Delta, s.Penalty, s.Units, s.Filter, s.Select = o.Loss, 0, o.Penalty, o.Units, solver.Filter{}, solver.LOO
	return s.WithGamma(Dial{})
}

// Trained reports whether the settings' objective is no filter of the spectrum, and so is minimized afresh at each γ.
func (s Settings) Trained() bool { return !s.method().Spectral() }

// Smooth reports whether the settings' loss is minimized among the modes, so that its fits have a band and effects, and can be pinned.
func (s Settings) Smooth() bool { return s.method().Smooth }
