package model

import (
	"cmp"

	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/tune"
	"regpath/solver"
)

// This file is the only way by which a setting reaches the work. Each value made here
// is all that its task can read, and also what tells one task from the next.

func (s Settings) origin() origin { return origin{s.Data, s.Read, s.Let, s.Drop} }

func (s Settings) spec() data.Spec {
	named := s.Y != ""
	s, matrix := s.columns(), s.Kernel.Precomputed()
	spec := data.Spec{
		X: s.X, Y: s.Y, Log: s.Log, By: s.By, Weights: s.Weights, Exposure: s.Exposure, Classes: s.Classes, Holdout: s.Holdout, Group: s.Group, Omit: s.Omit, Add: s.Add,
		Unscaled: s.Scale == Unscaled || matrix, Matrix: matrix, BareText: s.Scale == NumbersOnly, Widths: s.Widths, Warps: s.Warps,
	}
	spec.Operator, spec.Domain, spec.OwnOperator = s.Operator, s.Domain, !s.noOperator
	spec.Discount, spec.Forecast, spec.Series = s.Discount, s.forecasts(), s.Series
	spec.AllInputs = s.Penalty.OnInputs()
	spec.GuessedY = s.Y != "" && !named
	if !s.estimatesNoise() {
		spec.Sigma = s.Sigma
	}
	spec.FillGaps = !matrix && (s.Gaps == FillGaps || s.Gaps == AutoGaps && s.open() && !s.Unlabelled())
	spec.KeepStrays = s.Gaps == DropGaps
	if s.ResponseScale > 0 && s.scalesResponse() {
		spec.ResponseScale = data.ResponseScale(s.ResponseScale - 1)
	}
	return spec
}

func (s Settings) forecasts() bool { return s.Ahead != data.Horizon{} }

// Method returns what the settings minimize.
func (s Settings) Method() fit.Method {
	if s.Nonnegative {
		return fit.Nonnegative()
	}
	return fit.MethodOf(s.loss(), s.Penalty, s.Units, s.Filter)
}

// loss returns the one that is given, or that an exposure implies.
func (s Settings) loss() fit.Loss {
	if s.Exposure != "" && !s.namedLoss {
		return cmp.Or(s.Loss, fit.Counting().Loss())
	}
	return s.Loss
}

// scalesResponse reports whether the objective leaves the response's scale open, as one with a link or for classes does not.
func (s Settings) scalesResponse() bool {
	return s.Method().Link == fit.Direct && !s.Method().Classifies
}

func (s Settings) pinMethod() fit.Method {
	if s.PinNonnegative {
		return fit.Nonnegative()
	}
	return fit.MethodOf(s.PinLoss, fit.Penalty{}, 0, s.PinFilter)
}

// problem leaves the width open.
func (s Settings) problem(d *data.Data) fit.Problem {
	return fit.Problem{Data: d, Kernel: s.Kernel, NoIntercept: s.NoIntercept || d.Forward != nil && !s.Intercept, Rank: s.Rank, Memory: int64(s.Memory)}
}

// width returns the width, unless it takes a search to find.
func (s Settings) width(d *data.Data) (width float64, known bool) {
	spec := d.Spec
	asGiven := len(spec.X) == 0 && spec.Y == "" && len(spec.Log) == 0 && !spec.Unscaled && spec.Widths == nil && spec.Warps == nil && s.Kernel == solver.Formula{} &&
		s.Where == nil && s.Drop == nil && s.By == "" && s.Weights+s.Sigma+s.Exposure == "" && !d.Response.OnLogScale
	switch {
	case !s.Kernel.HasWidth():
		return 0, true
	case s.Width.mode == unset && asGiven && d.Source.Width > 0:
		return d.Source.Width, true
	default:
		return s.Width.Value()
	}
}

func (s Settings) search(m fit.Machine, d *data.Data) tune.Search {
	search := tune.Search{Machine: m, Problem: s.problem(d), Selector: tune.Judge(s.Select)}
	if s.Method().Flag == fit.NoFlag { // the other objectives' γ is on another scale
		search.Gamma, search.DF = s.Gamma.value, s.DF
	}
	return search
}

// framing leaves the path and its scores open.
func (d Display) framing(frame analysis.Frame) analysis.Framing {
	return analysis.Framing{Along: d.Along, Frame: frame, Ahead: d.Ahead}
}

func (s Settings) rule() fit.Rule { return fit.Rule{Selector: s.Select, Noise: s.Noise, DF: s.DF} }

func (s Settings) asked() analysis.Asked {
	asked := analysis.Asked{Rule: s.rule(), Width: s.Width.mode == fixed, Gamma: s.Gamma.mode == fixed, Share: 0.5 + s.Study.Offset, Class: s.Class, Learned: s.Learned()}
	if !s.forecasts() {
		return asked
	}
	if _, asLearned := s.untouched(); asLearned {
		asked.Optimism = s.Optimism()
	}
	return asked
}

// pinned returns the request for the pinned fit, given the one on show.
func (s Settings) pinned(shown fit.Request) fit.Request {
	p := shown.Problem
	p.Kernel = s.Kernel
	if s.Pin.OwnKernel {
		p.Kernel = s.Pin.Kernel
	}
	return fit.Request{Machine: shown.Machine, Problem: p.At(s.Pin.Width), Method: s.pinMethod()}
}
