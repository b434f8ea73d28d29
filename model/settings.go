package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// Settings is everything that a user can set, by key or by flag.
// The zero value holds the defaults. Its slices are replaced, never written to.
type Settings struct {
	// Data is a file, "-" for standard input, or the name of a built-in set.
	// Empty means the demo.
	Data string
	Read datasets.Options
	// Let derives columns, each as NAME=EXPR, and Drop names columns that are never guessed. [Open] applies both.
	Let, Drop []string
	// Where keeps the rows that meet every one of its conditions.
	Where []string

	// X, Y and Log name columns, or give their positions from 1.
	// Empty X and Y are guessed.
	X   []string
	Y   string
	Log []string
	// By names an input of few values, by which rows are coloured and curves are drawn.
	By string
	// Weights names a column of weights. Sigma names one of error bars, or has the noise estimated.
	// Exposure names one of what counts are per.
	Weights, Sigma, Exposure string
	ResponseScale            ResponseScale
	Gaps                     Gaps
	// Classes takes a numeric response for labels.
	Classes bool
	// Discount lists wild rows, which are drawn but not fitted. Series names the one of stacked series to forecast.
	Discount data.Rows
	Series   string
	// Omit lists rows to leave out, counted from 1. Add lists rows to put after the table's last.
	Omit  data.Rows
	Add   []data.Point
	Scale Scale
	// Warps bends inputs at a knee, before they are scaled. Widths divides them afterwards.
	Warps, Widths data.InputValues
	// Holdout keeps rows out of the fitting and tuning, to test on.
	// If Group names columns, rows that agree in all of them stay together.
	Holdout data.Holdout
	Group   []string

	// Auto says whether the inputs, their scaling and the kernel are learned, as far as they are not given.
	Auto Auto

	Kernel       solver.Formula
	Width, Gamma Dial
	// DF, unless it is 0, sets γ by the degrees of freedom.
	DF float64
	// Select chooses whatever is not given. Noise is the deviation that
	// the discrepancy principle aims at, or 0 to estimate it.
	Select solver.Selector
	Noise  float64
	Filter solver.Filter
	// Loss, Penalty and Units (unless it is 0) choose another objective. At most one may be set, but the lasso takes a loss.
	Loss        fit.Loss
	Penalty     fit.Penalty
	Units       int
	NoIntercept bool
	// Rank and Memory cap the decomposition, unless they are 0.
	Rank   int
	Memory Bytes

	InverseSettings
	Display

	// These are whether the default kernel, loss and noise were asked for, and so are given.
	namedKernel, namedLoss, evenNoise bool
	// keepsWild is whether no row may be discounted.
	keepsWild bool
	// learned is nil until a learning has completed the settings.
	learned *learned
}

// The values of [Settings.Sigma] that have the noise estimated along the inputs: to weigh the rows by, or for the band alone.
const (
	EstimatedSigma = "auto"
	BandSigma      = "band"
)

func (s Settings) estimatesNoise() bool { return s.Sigma == EstimatedSigma || s.Sigma == BandSigma }

// Display holds the settings that change the picture but not the fit.
type Display struct {
	View View
	Band Band
	// Pin is a second fit to draw for comparison.
	Pin Pin
	// PinFilter is the pinned fit's filter, PinLoss its loss, and PinNonnegative whether its solution is bounded.
	PinFilter      solver.Filter
	PinLoss        fit.Loss
	PinNonnegative bool
	// Along names the input that a fit of several inputs is drawn along.
	Along string
	// Class names the one of three or more classes whose fit is studied, or is empty for the first.
	Class string
	Frame analysis.Frame
	// With one input, Parts stacks the trend, the seasons and the rest, and Rate draws the trend's rate of change.
	// Ahead draws a forecast, and Crosshair reads the fit off at one place.
	Parts, Rate bool
	Ahead       data.Horizon
	Crosshair   Place
	// Cursor is the selected mode, row or column, counted from 1, or 0 for the view's default.
	// Scroll is the number of table rows above those in sight.
	Cursor, Scroll int
	// Panel is the one panel to show, and Highlight the series to set off from the rest. Both count from 1, and 0 is none.
	Panel, Highlight int
	Study            StudySettings
	Components       ComponentSettings
	Theme            Theme
	Charset          Charset
}

// A Dial is the width or γ. The zero Dial is left to the data: to a built-in
// set's opening value, or else to a search.
type Dial struct {
	mode  dialMode
	value float64
}

type dialMode uint8

const (
	unset dialMode = iota
	searched
	fixed
)

// Fixed returns a dial set to v.
func Fixed(v float64) Dial { return Dial{fixed, v} }

// Searched returns a dial that is chosen from the data, even where a built-in set has an opening value.
func Searched() Dial { return Dial{mode: searched} }

// Value returns the dial's value, and whether it has been set.
func (d Dial) Value() (v float64, ok bool) { return d.value, d.mode == fixed }

// A Pin holds the dials of a fit to compare with. The zero Pin is none.
type Pin struct {
	Width, Gamma float64
	// Kernel is the pinned fit's if OwnKernel is set. Otherwise it follows the settings'.
	Kernel    solver.Formula
	OwnKernel bool
}

// MinZoom is the least zoom of a frame.
const MinZoom = -2

// WithData returns the settings for opening other data: what belonged to the
// old data is reset, and the rest is kept.
func (s Settings) WithData(name string) Settings {
	s = s.WithColumns(nil, "").withoutDemoKernel()
	s.Class, s.ResponseScale, s.Gaps = "", 0, AutoGaps
	s.Data, s.Read, s.Log, s.Omit = name, datasets.Options{}, nil, nil
	s.Let, s.Drop, s.Where, s.By, s.Discount = nil, nil, nil, "", nil
	if s.Kernel.Traits().Tied {
		s.Kernel = solver.Formula{}
	}
	s.Loss, s.Weights, s.Sigma, s.Exposure, s.Components.With = fit.Loss{}, "", "", "", ""
	s.InverseSettings = InverseSettings{}
	s.Holdout, s.Group, s.Cursor, s.Scroll = data.Holdout{}, nil, 0, 0
	return s
}

// WithColumns returns the settings for fitting other columns, with the dials left to the data.
func (s Settings) WithColumns(x []string, y string) Settings {
	if s.Add != nil {
		s.Omit = nil // it may name the added rows, or rows that they stand in for
	}
	s = s.Unlearned()
	if y != s.Y {
		s.Classes, s.Class, s.Loss, s.ResponseScale = false, "", s.Loss.With(0), 0
	}
	s.X, s.Y = append([]string(nil), x...), y // no inputs are nil, as from the command line
	s.Add, s.Widths, s.Warps, s.Noise = nil, nil, nil, 0
	s.Along, s.Series, s.Ahead, s.Crosshair = "", "", data.Horizon{}, Place{}
	return s.Unpinned()
}

// Unpinned returns the settings with no fit to compare with.
func (s Settings) Unpinned() Settings {
	s.Pin, s.PinFilter, s.PinLoss, s.PinNonnegative = Pin{}, solver.Filter{}, fit.Loss{}, false
	return s
}

// WithGamma returns the settings with γ on a dial, and no longer set by the degrees of freedom.
func (s Settings) WithGamma(gamma Dial) Settings {
	s.Gamma, s.DF = gamma, 0
	return s
}

// WithKernel returns the settings with another kernel, and the dials left to
// the data. A pinned fit keeps the kernel that it had.
func (s Settings) WithKernel(kernel solver.Formula) Settings {
	if s.Pin != (Pin{}) && !s.Pin.OwnKernel {
		s.Pin.Kernel, s.Pin.OwnKernel = s.Kernel, true
	}
	s.Kernel, s.namedKernel, s.Width = kernel, kernel == solver.Formula{}, Dial{}
	if s.learned != nil {
		kept := *s.learned
		kept.before.Auto, kept.before.Kernel, kept.summary = s.Auto, kernel, datasets.Note{}
		s.learned = &kept
	}
	if kernel.Traits().Native {
		s.Warps = nil
	}
	return s.WithGamma(Dial{})
}

// Check refuses settings that contradict each other, and expressions that cannot be read.
func (s Settings) Check() error {
	var objectives []string
	for flag, set := range map[string]bool{
		"--loss " + s.loss().Name(): s.loss() != fit.Loss{}, "--penalty " + s.Penalty.String(): s.Penalty != fit.Penalty{},
		"--units": s.Units > 0, "--filter " + s.Filter.String(): s.Filter != solver.Filter{},
	} {
		if set {
			objectives = append(objectives, flag)
		}
	}
	slices.Sort(objectives)
	if s.Penalty.OnInputs() && s.loss() != (fit.Loss{}) {
		objectives = objectives[1:] // which is the loss
	}
	if err := cmp.Or(s.checkInverse(), s.checkLasso()); err != nil {
		return err
	}
	switch {
	case len(objectives) > 1:
		return fmt.Errorf("%s are different ways to fit and cannot be combined; give one", strings.Join(objectives, " and "))
	case !s.Method().Spectral() && !s.Nonnegative && (s.DF > 0 || s.Select != solver.LOO):
		return fmt.Errorf("%s has no spectrum for --df or --select to read; give --gamma, or leave it to cross-validation", objectives[0])
	case s.Exposure != "" && (s.Method().Link != fit.LogRate || s.Weights+s.Sigma != ""):
		return fmt.Errorf("--exposure goes with the %s loss, and with no --weights or --sigma", fit.Counting().Name)
	case s.Weights != "" && s.Sigma != "":
		return errors.New("--weights and --sigma both weigh the rows; give one")
	case s.Weights+s.Sigma != "" && !s.Method().Weighs():
		return fmt.Errorf("%s cannot be combined with --weights or --sigma; the %s losses can", objectives[0], english.WordSeries(fit.LossNames((*fit.Objective).Weighs), "and"))
	case s.Sigma != "" && (s.Method().Link != fit.Direct || s.Classes):
		return errors.New("classes and counts have no error bars, so --sigma cannot be combined with them; --weights can")
	case s.PinLoss != fit.Loss{} && s.PinFilter != solver.Filter{}:
		return errors.New("--pin-loss and --pin-filter are different ways to fit and cannot be combined; give one")
	case s.Weights+s.Sigma != "" && !s.pinMethod().Weighs():
		return fmt.Errorf("--pin-loss %v cannot be combined with --weights or --sigma", s.PinLoss)
	case s.Add != nil && (s.Holdout != data.Holdout{} || s.Group != nil):
		return errors.New("rows from --add cannot be held out; drop --holdout and --group, or the added rows")
	case s.Warps != nil && s.Kernel.Traits().Native:
		return fmt.Errorf("the kernel %v reads inputs in their own units, which --warps would hide; give one of the two", s.Kernel)
	case s.Widths != nil && s.Kernel.Precomputed():
		return errors.New("the inputs of a precomputed kernel are its values, so --widths cannot divide them")
	case s.DF > 0 && s.Gamma.mode != unset:
		return errors.New("--df and --gamma both set the regularization; give one")
	case s.Holdout.Last+s.Holdout.Latest > 0 && s.Group != nil:
		return errors.New("--holdout last:N and latest:N would cut through the groups of --group; give it a fraction, such as 0.2")
	}
	return s.checkExpressions()
}

// WithMethod returns the settings with another objective, and γ left to the data. units is heeded by the objective that counts them.
// The lasso and a smooth loss stay when the other is chosen.
func (s Settings) WithMethod(o *fit.Objective, units int) Settings {
	if o.Penalty().OnInputs() {
		return s.WithLasso(o.Penalty())
	}
	if o.Link != fit.LogRate {
		s.Exposure = ""
	}
	if l := s.learned; l != nil && l.before.Sigma != s.Sigma && (!o.Weighs() || o.Link != fit.Direct) {
		s.Sigma = "" // which was learned, and is no reason to refuse
	}
	s.Nonnegative = false
	if s.Penalty.OnInputs() && o.Flag == fit.LossFlag && s.Penalty.Takes(o.Loss()) {
		s.Loss = o.Loss()
		return s.WithGamma(Dial{})
	}
	s.Loss, s.Penalty, s.Units, s.Filter, s.Select = o.Loss(), o.Penalty(), 0, solver.Filter{}, solver.LOO
	if o.Flag == fit.UnitsFlag {
		s.Units = units
	}
	return s.WithGamma(Dial{})
}
