package model

import (
	"cmp"
	"slices"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/tune"
)

// Held returns the settings with the width and the frame fixed where they now
// stand, so that no search or learning moves them. It reports false if the data, the kernel or the objective on show is not the one asked for.
func (e *Exploration) Held() (Settings, bool) {
	s := e.settings
	if !e.showing() {
		return s, false
	}
	if delta := e.picture.Fit.Result().Delta; s.View == MapView && delta > 0 { // a map is of one loss
		s.Loss = s.Loss.With(delta)
	}
	if s.Gaps == AutoGaps && e.shown.Mended {
		s.Gaps = FillGaps
	}
	if s.Auto == AutoOn {
		s.Auto = AutoIfOpen // which gives way to a width
	}
	if _, fixed := s.Width.Value(); !fixed && s.Kernel.HasWidth() {
		s.Width, s.Frame = Fixed(e.picture.Path.Problem().Width), cmp.Or(s.Frame, e.picture.Viewport.Frame)
	}
	if s.Unlabelled() && s.Gamma == (Dial{}) && s.DF == 0 { // or else such a page would open on its own γ
		s.Gamma = Fixed(e.picture.Scores.Open.Gamma)
	}
	return s, true
}

// StepWidth returns the settings with the width so many rungs up its ladder, or down.
func (e *Exploration) StepWidth(rungs int) Settings {
	s, ok := e.Held()
	if ok && s.Kernel.HasWidth() {
		s = s.withGammaReleased(e.shown)
		s.Width = Fixed(tune.WidthAfter(e.shown, s.Width.value, rungs))
	}
	return s
}

// StepInputWidth returns the settings with one input's own width so many rungs up the ladder, or down.
func (e *Exploration) StepInputWidth(input, rungs int) Settings {
	const reach = 1e6
	s, ok := e.Held()
	if !ok || input < 0 || input >= len(e.shown.Inputs) {
		return s
	}
	s = s.withGammaReleased(e.shown)
	width, name := e.shown.InputWidth(input), e.shown.Inputs[input].Name
	s.Widths = slices.DeleteFunc(slices.Clone(s.Widths), func(w data.InputValue) bool { return e.shown.InputNamed(w.Input) == input })
	s.Widths = s.Widths.With(name, min(max((tune.Nearest(width)+tune.Rung(rungs)).Width(), 1/reach), reach))
	return s
}

// StepGamma returns the settings with γ at its next stop up or down, or a decade away.
// It costs no decomposition, and nothing in the number of rows.
func (e *Exploration) StepGamma(up, decade bool) Settings {
	s, ok := e.Held()
	switch {
	case !ok:
		return s
	case decade:
		return s.WithGamma(Fixed(fit.DecadeAfter(e.picture.Path.Gammas(), s.gammaOn(e.picture.Scene), up)))
	default:
		return s.WithGamma(Fixed(fit.StopAfter(e.picture.Scores.Stops, s.gammaOn(e.picture.Scene), up)))
	}
}

// Aim returns the settings with γ at the grid's value nearest to gamma, and,
// unless width is 0, the width at the rung nearest to that.
func (e *Exploration) Aim(width, gamma float64) Settings {
	s, ok := e.Held()
	if !ok {
		return s
	}
	if width > 0 {
		s.Width = Fixed(tune.Nearest(width).Width())
	}
	return s.WithGamma(Fixed(fit.Nearest(e.picture.Path.Gammas(), gamma)))
}
