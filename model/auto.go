package model

import (
	"cmp"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/tune"
	"regpath/solver"
)

// Auto says when the inputs, their scaling and the kernel are learned from the data.
type Auto uint8

// The times to learn.
const (
	// AutoIfOpen learns unless a kernel, a width, γ, the degrees of freedom, a penalty or units are given,
	// or the data is a synthetic regression on one input.
	AutoIfOpen Auto = iota
	// AutoOn learns whatever is not given.
	AutoOn
	AutoOff
)

// learned is what a learning changed in some settings. It is immutable.
type learned struct {
	// before is the settings that it completed, and args spells what it made of them, without their display.
	before Settings
	args   []string

	// inputs stand in for the settings' own, and go with a response, if they differ from those that are guessed.
	inputs   []string
	response string
	// summary is on the kernel that was learned, and notes are on the inputs.
	summary datasets.Note
	notes   []datasets.Note
	// logged is whether the response's logarithm was taken.
	logged bool
	// These are as it left them.
	width, gamma Dial
	loss         fit.Loss
	rank         int
	inverse      InverseSettings
	// optimism is 0 unless the kernel was tuned.
	optimism float64
}

func (s Settings) kernelGiven() bool { return s.namedKernel || s.Kernel != solver.Formula{} }

// open reports whether the settings leave the fit to a learning, on any data that has something to learn.
func (s Settings) open() bool {
	given := s.kernelGiven() || s.Width != Dial{} || s.Gamma != Dial{} || s.DF > 0 || s.Penalty != fit.Penalty{} || s.Units > 0
	return s.learned == nil && (s.Auto == AutoOn || s.Auto == AutoIfOpen && !given)
}

// learns reports whether the settings have yet to be completed by a learning.
func (s Settings) learns(d *data.Data) bool {
	return s.open() && (s.Auto == AutoOn || d.Source.Truth == nil || len(d.Inputs) > 1 || d.Forward != nil)
}

func (s Settings) learning(m fit.Machine, d *data.Data) tune.Learning {
	t := tune.Learning{Machine: m, Problem: s.problem(d).At(s.Width.value), KernelGiven: s.kernelGiven(), Forecasting: s.forecasts()}
	if s.Method().Flag == fit.NoFlag { // the other objectives' γ is on another scale
		t.Gamma = s.Gamma.value
	}
	if o := s.Method().Objective; tune.NeedsProxy(o) {
		t.Objective = o
	}
	t.Open = tune.Open{
		Loss:          s.Method() == fit.Usual(solver.Filter{}) && !s.namedLoss && s.Gamma == Dial{} && s.DF == 0 && s.Select == solver.LOO,
		Noise:         s.Weights+s.Sigma == "" && !s.evenNoise && s.Method().Weighs() && s.scalesResponse(),
		ResponseScale: s.ResponseScale == 0 && s.scalesResponse(),
		Discount:      !s.keepsWild,
		Intercept:     d.Forward != nil && !s.Intercept && !s.NoIntercept,
	}
	return t
}

// withLearned returns the settings with what was learned of some data written in.
func (s Settings) withLearned(l tune.Learned, d *data.Data) Settings {
	s.learned = &learned{before: s, logged: l.Log, summary: l.Summary(), notes: l.Notes, optimism: l.Optimism}
	if l.X != nil {
		s.learned.inputs, s.learned.response = l.X, d.Source.Columns[d.Response.Column].Name
		if !slices.ContainsFunc(l.X, func(name string) bool { return strings.Contains(name, ",") }) && len(l.X) > 1 {
			s.learned.inputs = []string{strings.Join(l.X, ",")}
		}
	}
	s.Auto, s.Kernel, s.Widths, s.Warps = AutoIfOpen, l.Kernel, l.Widths, l.Warps
	s.Domain, s.Intercept = cmp.Or(l.Domain, s.Domain), s.Intercept || l.Intercept
	s.learned.inverse = s.InverseSettings
	if l.BareText {
		s.Scale = NumbersOnly
	}
	if l.Log {
		s.Log = append(slices.Clip(s.Log), d.Source.Columns[d.Response.Column].Name)
	}
	s.Rank = cmp.Or(s.Rank, l.Rank)
	if l.Discount != nil {
		s.Discount = l.Discount
	}
	if l.Mended && s.Gaps == AutoGaps {
		s.Gaps = FillGaps
	}
	if l.ResponseScale != data.AsItIs {
		s.ResponseScale = ResponseScale(l.ResponseScale + 1)
	}
	if l.Objective != nil {
		s.Loss = l.Objective.Loss()
	}
	if l.Uneven {
		s.Sigma = BandSigma
	}
	s.learned.loss, s.learned.rank = s.Loss, s.Rank
	if l.Width > 0 {
		s.Width = Fixed(l.Width)
	}
	open := (!l.Simple || l.Noise || l.Gamma > 0) && s.Method().Flag == fit.NoFlag && !d.Response.ManyClasses() && s.Gamma == (Dial{}) && s.DF == 0 && s.Select == solver.LOO
	switch {
	case open && l.Gamma > 0 && s.Sigma != EstimatedSigma:
		s.Gamma = Fixed(l.Gamma)
	case open:
		s.Select = solver.Evidence // under which the band is true to the noise
	}
	s.learned.width, s.learned.gamma, s.learned.args = s.Width, s.Gamma, s.fitArgs()
	return s
}

// withGammaReleased returns the settings with a γ that was learned left to the evidence, since it suits only the widths that came with it.
// Copies of rows would fool that rule.
func (s Settings) withGammaReleased(d *data.Data) Settings {
	if l := s.learned; l != nil && s.Gamma == l.gamma && l.gamma != l.before.Gamma && s.Select == solver.LOO && !d.HasCopies() {
		s.Gamma, s.Select = Dial{}, solver.Evidence
	}
	return s
}

// columns returns the settings with the columns that were learned, if any were, as its own.
func (s Settings) columns() Settings {
	if s.learned != nil && s.learned.inputs != nil {
		s.X, s.Y = s.learned.inputs, s.learned.response
	}
	return s
}

// Learned reports whether a learning has completed the settings.
func (s Settings) Learned() bool { return s.learned != nil }

// WithHorizon returns the settings for forecasting so far, or not at all. A forecast wants another kernel than a picture does,
// so one that was learned is learned again, unless it or a dial has been changed since and the data is the same for both.
func (s Settings) WithHorizon(ahead data.Horizon, d *data.Data) Settings {
	if l := s.learned; l != nil {
		untouched := l.summary.Text != "" && l.width == s.Width && l.gamma == s.Gamma && s.DF == 0
		if untouched || !d.OneAxis() || d.Stack.Names != nil {
			s = s.Unlearned()
			s.Auto = AutoOn
		}
	}
	s.Ahead, s.Series, s.Along = ahead, "", ""
	return s
}

// Unlearned returns the settings without what was learned, and with the dials left to the data.
func (s Settings) Unlearned() Settings {
	if l := s.learned; l != nil {
		was := l.before
		s.Auto, s.Kernel, s.Select, s.learned = was.Auto, was.Kernel, was.Select, nil
		s.Scale, s.Widths, s.Warps = was.Scale, was.Widths, was.Warps
		s.Gaps, s.ResponseScale, s.Sigma, s.Discount = was.Gaps, was.ResponseScale, was.Sigma, was.Discount
		if s.Rank == l.rank {
			s.Rank = was.Rank
		}
		if s.Loss == l.loss {
			s.Loss = was.Loss
		}
		if s.Domain == l.inverse.Domain {
			s.Domain = was.Domain
		}
		if s.Intercept == l.inverse.Intercept {
			s.Intercept = was.Intercept
		}
		if l.logged {
			s.Log = l.before.Log
		}
		if l.inputs != nil {
			s.Along = "" // it may name an input that was added
		}
	}
	s.Width, s.Frame = Dial{}, analysis.Frame{}
	return s.WithGamma(Dial{})
}

func (s Settings) summary() []datasets.Note {
	if s.learned == nil || s.learned.summary.Text == "" {
		return nil
	}
	return []datasets.Note{s.learned.summary}
}

// unlearnedNote names the columns that a learning would have used, if some flag has stopped it and the inputs were guessed without them.
func (s Settings) unlearnedNote(d *data.Data) []datasets.Note {
	if s.Learned() || s.Auto != AutoIfOpen || s.open() {
		return nil
	}
	names := d.PassedOver()
	if names == "" {
		return nil
	}
	return data.Note("the flags turn learning off, and so leave out %s; -x names the inputs, and --auto learns what you did not give", names)
}

// LearnedNotes say what a learning chose, if there was one.
func (s Settings) LearnedNotes() []datasets.Note {
	if s.learned == nil {
		return nil
	}
	return append(s.summary(), s.learned.notes...)
}

// fitArgs returns the arguments that bear on the fit.
func (s Settings) fitArgs() []string {
	s.Display = Display{}
	return s.Args()
}

// untouched returns the settings from which a learning leads to s, and reports whether there are any.
func (s Settings) untouched() (Settings, bool) {
	l := s.learned
	if l == nil || !slices.Equal(s.fitArgs(), l.args) {
		return s, false
	}
	before := l.before
	before.Display = s.Display
	// A forecast is learned otherwise, a page of components not at all, and an input may be there only once it has been learned.
	return before, s.forecasts() == l.before.forecasts() && !s.Unlabelled() && (s.Along == l.before.Along || l.inputs == nil)
}

// Optimism returns how many times the error on new rows is expected to exceed that on rows that a learning has seen.
func (s Settings) Optimism() float64 {
	if s.learned == nil {
		return 1
	}
	return max(s.learned.optimism, 1)
}
