package model

import (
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
	s, matrix := s.columns(), s.Kernel.Precomputed()
	spec := data.Spec{
		X: s.X, Y: s.Y, Log: s.Log, By: s.By, Weights: s.Weights, Classes: s.Classes, Holdout: data.Holdout(s.Holdout), Group: s.Group,
		Unscaled: s.Scale == Unscaled || matrix, Matrix: matrix, BareText: s.Scale == NumbersOnly, Widths: s.Widths, Warps: s.Warps,
	}
	if s.Sigma != EstimatedSigma {
		spec.Sigma = s.Sigma
	}
	for _, run := range s.Omit {
		spec.Omit = append(spec.Omit, data.Run{First: run.first, Last: run.last})
	}
	for _, point := range s.Add {
		spec.Add = append(spec.Add, data.Point(point))
	}
	return spec
}

func (s Settings) method() fit.Method {
	switch {
	case s.Loss == Huber:
		return fit.Method{Objective: fit.Choices(fit.LossFlag)[s.Loss], Delta: s.Delta}
	case s.Loss != Square:
		return fit.Method{Objective: fit.Choices(fit.LossFlag)[s.Loss]}
	case s.Penalty != KernelNorm:
		return fit.Method{Objective: fit.Choices(fit.PenaltyFlag)[s.Penalty]}
	case s.Units > 0:
		return fit.Units(s.Units)
	default:
		return fit.Usual(s.Filter)
	}
}

func (s Settings) pinMethod() fit.Method {
	return Settings{Loss: s.PinLoss, Delta: s.PinDelta, Filter: s.PinFilter}.method()
}

// problem leaves the width open.
func (s Settings) problem(d *Data) fit.Problem {
	return fit.Problem{Data: d.prepared, Kernel: s.Kernel, NoIntercept: s.NoIntercept, Rank: s.Rank, Memory: int64(s.Memory)}
}

// width returns the width, unless it takes a search to find.
func (s Settings) width(d *Data) (width float64, known bool) {
	spec := d.prepared.Spec
	asGiven := len(spec.X) == 0 && spec.Y == "" && len(spec.Log) == 0 && !spec.Unscaled && spec.Widths == nil && spec.Warps == nil && s.Kernel == solver.Formula{} &&
		s.Where == nil && s.Drop == nil && s.By == "" && s.Weights+s.Sigma == ""
	switch {
	case !s.Kernel.HasWidth():
		return 0, true
	case s.Width.mode == unset && asGiven && d.Source.openingWidth > 0:
		return d.Source.openingWidth, true
	default:
		return s.Width.Value()
	}
}

func (s Settings) search(m fit.Machine, d *Data) tune.Search {
	search := tune.Search{Machine: m, Problem: s.problem(d), Selector: tune.Judge(s.Select)}
	if s.method().Flag == fit.NoFlag { // the other objectives' γ is on another scale
		search.Gamma, search.DF = s.Gamma.value, s.DF
	}
	return search
}

// framing leaves the path and its scores open.
func (d Display) framing(frame analysis.Frame) analysis.Framing {
	return analysis.Framing{Along: d.Along, Frame: frame, Ahead: data.Horizon(d.Ahead)}
}

func (s Settings) rule() fit.Rule { return fit.Rule{Selector: s.Select, Noise: s.Noise, DF: s.DF} }

func (s Settings) asked() analysis.Asked {
	return analysis.Asked{Rule: s.rule(), Width: s.Width.mode == fixed, Gamma: s.Gamma.mode == fixed, Share: 0.5 + s.Study.Offset}
}

// pinned returns the request for the pinned fit, given the one on show.
func (s Settings) pinned(shown *fit.Path) fit.Request {
	p := shown.Asked
	if p.Kernel = s.Kernel; s.Pin.OwnKernel {
		p.Kernel = s.Pin.Kernel
	}
	return fit.Request{Machine: shown.Machine, Problem: p.At(s.Pin.Width), Method: s.pinMethod()}
}
