package model

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/fit"
	"regpath/model/internal/tune"
	"regpath/solver"
)

// Auto says when the inputs, their scaling and the kernel are learned from the data.
type Auto uint8

// The times to learn.
const (
	// AutoUnset and AutoOff never learn. The second is spelled on a command line.
	AutoUnset Auto = iota
	// AutoOn learns whatever is not given.
	AutoOn
	AutoOff
	// AutoIfOpen learns unless a kernel, a width, γ or the degrees of freedom is given, or the data
	// is synthetic and has one input. It is what the explorer starts from, and is not spelled.
	AutoIfOpen
)

// learned is what a learning changed in some settings. It is immutable.
type learned struct {
	// The first fields are as they were before.
	auto          Auto
	kernel        solver.Formula
	scale         Scale
	selector      solver.Selector
	widths, warps InputValues
	log           []string

	// inputs stand in for the settings' own, and go with a response, if they differ from those that are guessed.
	inputs   []string
	response string
	// summary is on the kernel that was learned, and notes are on the inputs.
	summary datasets.Note
	notes   []datasets.Note
	// logged is whether the response's logarithm was taken.
	logged bool
	// width and gamma are the dials as it left them.
	width, gamma Dial
	// optimism is 0 unless the kernel was tuned.
	optimism float64
}

func (s Settings) kernelGiven() bool { return s.namedKernel || s.Kernel != solver.Formula{} }

// learns reports whether the settings have yet to be completed by a learning.
func (s Settings) learns(d *Data) bool {
	if s.learned != nil || s.Auto != AutoIfOpen {
		return s.learned == nil && s.Auto == AutoOn
	}
	given := s.kernelGiven() || s.Width != Dial{} || s.Gamma != Dial{} || s.DF > 0
	return !given && (d.Source.Truth == nil || len(d.Inputs) > 1)
}

func (s Settings) learning(m fit.Machine, d *Data) tune.Learning {
	t := tune.Learning{Machine: m, Problem: s.problem(d).At(s.Width.value), KernelGiven: s.kernelGiven(), Forecasting: s.Ahead != Horizon{}}
	if s.method().Flag == fit.NoFlag { // the other objectives' γ is on another scale
		t.Gamma = s.Gamma.value
	}
	if o := s.method().Objective; tune.NeedsProxy(o) {
		t.Objective = o
	}
	return t
}

// taught returns the settings with what was learned of some data written in.
func (s Settings) taught(l tune.Learned, d *Data) Settings {
	s.learned = &learned{auto: s.Auto, kernel: s.Kernel, scale: s.Scale, selector: s.Select, widths: s.Widths, warps: s.Warps, log: s.Log, logged: l.Log, summary: l.Summary, notes: l.Notes, optimism: l.Optimism}
	if l.X != nil {
		s.learned.inputs, s.learned.response = l.X, d.Source.Columns[d.Response.Column].Name
		if !slices.ContainsFunc(l.X, func(name string) bool { return strings.Contains(name, ",") }) && len(l.X) > 1 {
			s.learned.inputs = []string{strings.Join(l.X, ",")}
		}
	}
	if s.Auto, s.Kernel, s.Widths, s.Warps = AutoIfOpen, l.Kernel, l.Widths, l.Warps; l.BareText {
		s.Scale = NumbersOnly
	}
	if l.Log {
		s.Log = append(slices.Clip(s.Log), d.Source.Columns[d.Response.Column].Name)
	}
	if l.Width > 0 {
		s.Width = Fixed(l.Width)
	}
	switch open := (!l.Simple || l.Noise) && s.method().Flag == fit.NoFlag && !d.prepared.Response.ManyClasses() && s.Gamma == (Dial{}) && s.DF == 0 && s.Select == solver.LOO; {
	case open && l.Gamma > 0 && s.Sigma != EstimatedSigma:
		s.Gamma = Fixed(l.Gamma)
	case open:
		s.Select = solver.Evidence // under which the band is true to the noise
	}
	s.learned.width, s.learned.gamma = s.Width, s.Gamma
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

// WithHorizon returns the settings for forecasting so far, or not at all. A forecast wants another kernel than
// a picture does, so one that was learned is learned again, unless it or a dial has been changed since.
func (s Settings) WithHorizon(ahead Horizon) Settings {
	if l := s.learned; l != nil && l.summary.Text != "" && l.width == s.Width && l.gamma == s.Gamma && s.DF == 0 {
		s = s.Unlearned()
		s.Auto = AutoOn
	}
	s.Ahead = ahead
	return s
}

// Unlearned returns the settings without what was learned, and with the dials left to the data.
func (s Settings) Unlearned() Settings {
	if l := s.learned; l != nil {
		s.Auto, s.Kernel, s.Scale, s.Select, s.Widths, s.Warps, s.learned = l.auto, l.kernel, l.scale, l.selector, l.widths, l.warps, nil
		if l.logged {
			s.Log = l.log
		}
		if l.inputs != nil {
			s.Along = "" // it may name an input that was added
		}
	}
	s.Width, s.Frame = Dial{}, Frame{}
	return s.WithGamma(Dial{})
}

func (s Settings) summary() []datasets.Note {
	if s.learned == nil || s.learned.summary.Text == "" {
		return nil
	}
	return []datasets.Note{s.learned.summary}
}

func (s Settings) learnedNotes() []datasets.Note {
	if s.learned == nil {
		return nil
	}
	return append(s.summary(), s.learned.notes...)
}

// stretch returns the factor that widens the interval for a new point. It is 1 unless the kernel was learned. Then it makes the
// interval hold 95% of the leave-one-out residuals, and allows for their having been tuned on.
func (f *Fitted) stretch() float64 {
	l := f.settings.learned
	if l == nil || l.optimism == 0 || f.fit.Smooth != nil || !(f.fit.NoiseSD > 0) {
		return 1
	}
	var sizes []float64 // of the residuals, in their own deviations
	for i, loo := range f.Rows.LOOResidual {
		if size := math.Sqrt(math.Abs(loo*f.Rows.Residual[i])*f.path.Data.Weight(i)) / f.fit.NoiseSD; size < math.Inf(1) {
			sizes = append(sizes, size)
		}
	}
	if slices.Sort(sizes); sizes == nil {
		return 1
	}
	return fit.Round(math.Sqrt(l.optimism)*max(stat.Quantile(0.95, stat.Empirical, sizes, nil)/Z95, 1), 3)
}
