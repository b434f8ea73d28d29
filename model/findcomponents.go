package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/component"
	"regpath/solver"
)

// Unless the settings give a rank, cappedRank is the most modes beyond so many rows, and the most that a side of a CCA keeps.
const manyRows, cappedRank = 5000, 500

// Components is what one [ComponentMethod] finds.
type Components struct {
	// Values has an entry for each component that was found. HeldOut is nil, but for the correlations of a CCA on rows held out.
	Values, HeldOut []float64
	// Rows holds the number of each row used, and Coordinates the first components at them. With holds the other side's of a CCA.
	Rows              []float64
	Coordinates, With [][]float64
	Notes             []datasets.Note
}

// FindComponents reads the data and runs the settings' method on it, for at least the wanted components if there are so many.
// Only LDA needs a response, and chooses by it whatever is not given.
func FindComponents(ctx context.Context, w World, s Settings, wanted solver.Wanted, report Reporter) (*Components, error) {
	if err := s.CheckComponents(); err != nil {
		return nil, err
	}
	source, err := Open(ctx, w, s)
	if err != nil {
		return nil, err
	}
	if s.Components.Method != LDA { // which selects its rows as a fit does
		s.Gaps = cmp.Or(s.Gaps, DropGaps)
		if source, err = source.Subset(ctx, s.Where); err != nil {
			return nil, s.origin().named(err)
		}
	}
	f := finding{world: w, settings: s, source: source, wanted: wanted, report: report}
	if source.KeptRows() > manyRows && s.Components.Method != ICA {
		f.settings.Rank = cmp.Or(s.Rank, cappedRank)
	}
	switch s.Components.Method {
	case LDA:
		err = f.lda(ctx)
	case CCA:
		err = f.cca(ctx)
	case ICA:
		err = f.ica(ctx)
	default:
		err = f.pca(ctx)
	}
	if err != nil {
		return nil, err
	}
	return &f.Components, nil
}

// CheckComponents refuses settings that [FindComponents] has no use for.
func (s Settings) CheckComponents() error {
	method := cmp.Or(s.Components.Method, PCA)
	unlabelled := method != LDA
	switch {
	case !s.Method().Spectral():
		return errors.New("--loss, --penalty and --units make other fits, and components come from the spectrum; leave them out")
	case s.Components.With != "" && method != CCA:
		return fmt.Errorf("--with names the other side of --method cca, and %v has none", method)
	case unlabelled && (s.Auto == AutoOn || s.DF > 0 || s.Width == Searched() || s.Gamma == Searched()):
		return fmt.Errorf("%v has no response for --auto, --df or a search to go by; give --width and --gamma", method)
	case unlabelled && (s.Weights+s.Sigma+s.By != "" || s.Classes):
		return fmt.Errorf("%v has no response, so it cannot be combined with --weights, --sigma, --by or --classes", method)
	case unlabelled && s.Add != nil:
		return fmt.Errorf("--add gives an input and a response, and %v has no response", method)
	case s.Operator != solver.Operator{}:
		return fmt.Errorf("%v looks at the columns as they are, so it cannot be combined with --operator", method)
	case s.Kernel.Precomputed() && (method == CCA || method == ICA):
		return fmt.Errorf("%v needs columns, which --kernel precomputed does not have", method)
	case method == ICA && (s.Filter != solver.Filter{} || s.NoIntercept):
		return errors.New("ica's contrast is centred and uses Tikhonov's filter; leave out --filter and --no-intercept")
	}
	return nil
}

// A finding is one run of a method, and what it has found.
type finding struct {
	Components
	world    World
	settings Settings
	source   *data.Source
	wanted   solver.Wanted
	report   Reporter
}

func (f *finding) spec() data.Spec {
	spec := f.settings.selecting(f.source).spec
	spec.OwnOperator = false // components are those of the columns
	return spec
}

// use takes in the data that was selected, whose first so many columns are the inputs, or says where the error in selecting it is.
func (f *finding) use(d *data.Data, inputs int, err error) error {
	if err != nil {
		return f.settings.origin().named(err)
	}
	f.Rows, f.Notes = d.RowNumbers().Values, slices.Clone(d.Notes)
	if len(f.settings.X) == 0 && !d.Spec.Matrix {
		names := d.InputNames()[:min(inputs, len(d.Inputs))]
		if most := 8; len(names) > most {
			names = append(names[:most], "...")
		}
		f.Notes = append(f.Notes, data.Note("the inputs are %s; -x names others", strings.Join(names, ", "))...)
	}
	return nil
}

// dials returns the problem and γ, with values that suit the method for those that are not given.
func (f *finding) dials(d *data.Data, radius float64) (fit.Problem, float64) {
	s := f.settings
	width, gamma := s.Components.Method.suitedWidth(radius), component.UsualGamma
	var chosen []string
	if given, ok := s.Width.Value(); ok || !s.Kernel.HasWidth() {
		width = given
	} else {
		chosen = append(chosen, "--width "+formatFloat(width))
	}
	if given, ok := s.Gamma.Value(); ok || s.Components.Method <= PCA {
		gamma = given
	} else {
		chosen = append(chosen, "--gamma "+formatFloat(gamma))
	}
	if chosen != nil {
		f.Notes = append(f.Notes, data.Note("with no response to choose by, this is at %s", strings.Join(chosen, " "))...)
	}
	return s.problem(d).At(width), gamma
}

func (f *finding) progress(task string) func(float64) { return f.report.On(task) }

func (f *finding) pca(ctx context.Context) error {
	d, err := f.ownInputs()
	if err := f.use(d, math.MaxInt, err); err != nil {
		return err
	}
	p, _ := f.dials(d, d.Design.Radius)
	found, err := f.world.Machine().Principal(ctx, p, f.wanted, f.progress(fit.Decomposing))
	if err != nil {
		return err
	}
	if len(found.Values) == 0 {
		return component.ErrConstant
	}
	f.Values, f.Coordinates = found.Values, found.Coordinates
	if found.Cap > 0 {
		f.Notes = append(f.Notes, component.CappedAt(found.Cap)...)
	}
	return nil
}

func (f *finding) ownInputs() (*data.Data, error) {
	t, spec := f.source.Table, f.spec()
	if spec.Matrix {
		return data.Select(t, spec)
	}
	columns, err := data.OwnColumns(t, spec, nil)
	if err != nil {
		return nil, err
	}
	return data.Unlabelled(t, spec, columns)
}

func (f *finding) lda(ctx context.Context) error {
	d, err := Select(f.source, f.settings)
	if err != nil {
		return err
	}
	if _, err := component.ClassesOf(d); err != nil { // before the costly part
		return f.settings.origin().named(err)
	}
	fitted, _, err := Spectrum(ctx, f.world, d, f.settings, f.report)
	if err != nil {
		return err
	}
	path, spectrum, gamma := fitted.Problem, fit.SpectrumOf(fitted.Path), fitted.Gamma
	classes, err := component.ClassesOf(path.Data)
	if err := f.use(path.Data, math.MaxInt, err); err != nil {
		return err
	}
	lda, err := component.NewLDA(ctx, spectrum.Spectrum, classes)
	if err != nil {
		return err
	}
	if asked := f.settings.asked(); !asked.Gamma || !asked.Width && path.Kernel.HasWidth() {
		chosen := "--gamma " + formatFloat(fit.Round(gamma, 5))
		if path.Kernel.HasWidth() {
			chosen = "--width " + formatFloat(fit.Round(path.Width, 5)) + " " + chosen
		}
		f.Notes = append(f.Notes, data.Note("the fit of %s chose %s", d.Response.Name, chosen)...)
	}
	found := lda.At(gamma, math.MaxInt)
	f.Values, f.Notes = found.Values, slices.Concat(f.Notes, fitted.Settings.LearnedNotes(), found.Notes, component.CapNote(spectrum))
	f.Coordinates, err = lda.Coordinates(ctx, found, f.wanted.Coordinates)
	return cmp.Or(err, f.checkAny())
}

func (f *finding) checkAny() error {
	if len(f.Values) == 0 {
		return errors.New("the filter keeps no mode at this gamma, so there are no components; lower it")
	}
	return nil
}

func (f *finding) sides() (component.Sides, error) {
	t, spec := f.source.Table, f.spec()
	with, err := component.OtherSide(t, f.settings.Components.With)
	if err != nil {
		return component.Sides{}, err
	}
	if with == nil {
		guess, err := t.Select(spec.X, spec.Y)
		if err != nil {
			return component.Sides{}, fmt.Errorf("--with must name the columns to correlate with: %w", err)
		}
		with = slices.DeleteFunc(data.Namesakes(t, guess.Y), func(c int) bool { return len(spec.X) > 0 && slices.Contains(guess.X, c) })
	}
	inputs, err := data.OwnColumns(t, spec, with)
	if err != nil {
		return component.Sides{}, err
	}
	return component.SelectSides(t, spec, inputs, with)
}

func (f *finding) cca(ctx context.Context) error {
	sides, err := f.sides()
	if err := f.use(sides.Data, sides.First, err); err != nil {
		return err
	}
	if f.settings.Components.With == "" {
		f.Notes = append(f.Notes, data.Note("the other side is %s; --with names others", sides.Names(1))...)
	}
	p, gamma := f.dials(sides.Data, sides.Design.Radius/math.Sqrt2)
	limits := component.Limits{Rows: sides.Rows(), HeldOut: 5000, Modes: cmp.Or(f.settings.Rank, cappedRank)}
	cca, err := component.NewCCA(ctx, f.world.Machine(), p, f.settings.Filter, sides, limits, f.progress("correlating"))
	if err != nil {
		return err
	}
	pairs := cca.At(gamma, math.MaxInt)
	f.Values, f.Notes = pairs.Values, append(f.Notes, pairs.Notes...)
	if sides.HeldOut != nil {
		f.HeldOut = pairs.HeldOut
	}
	both, err := cca.Coordinates(ctx, pairs, f.wanted.Coordinates)
	f.Coordinates, f.With = both[0], both[1]
	return cmp.Or(err, f.checkAny())
}

func (f *finding) ica(ctx context.Context) error {
	const rows = 2000
	var signals component.Signals
	columns, err := data.OwnColumns(f.source.Table, f.spec(), nil)
	if err == nil {
		signals, err = component.SelectSignals(f.source.Table, f.spec(), columns)
	}
	if err := f.use(signals.Data, len(columns), err); err != nil {
		return err
	}
	p, gamma := f.dials(signals.Data, 1)
	ica, err := component.NewICA(ctx, f.world.Machine(), p, signals, gamma, rows, f.progress("unmixing"))
	if err != nil {
		return err
	}
	u := ica.At(gamma)
	f.Values, f.Notes = slices.Repeat([]float64{u.Contrast}, len(columns)), append(f.Notes, u.Notes...)
	f.Coordinates = u.Sources(signals.White)[:min(f.wanted.Coordinates, len(columns))]
	return nil
}
