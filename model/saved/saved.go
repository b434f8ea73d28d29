// Package saved writes a fit to a model file, reads that back, and predicts from it.
package saved

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// A Model has been read from a file.
type Model struct {
	// Version is that of the file's format.
	Version int
	// Args are the settings that it was fitted with, as a command line.
	Args []string
	// DataSHA256 is a hash of the values that it was fitted to.
	DataSHA256 string
	Warnings   []string
	Report     model.Report
	// Centres is the number of training rows that it holds.
	Centres int
	// Response is the kind of what it predicts.
	Response datasets.Kind

	file      *file
	inputs    []data.Variable
	design    data.Design
	predictor solver.Predictor
	link      fit.Link
}

// Read reads a model file. If it is some other kind of file, the error is [ErrNotAModel].
func Read(r io.Reader) (*Model, error) {
	f, err := readFile(r)
	if err != nil {
		return nil, err
	}
	m := &Model{Version: f.Version, Args: f.Settings, DataSHA256: f.DataSHA256, Warnings: f.Warnings, Report: f.Report, Centres: len(f.Centres), file: f}
	m.Response, err = f.Response.kind()
	if err := cmp.Or(err, m.readInputs(), m.readPredictor()); err != nil {
		return nil, damaged(err)
	}
	return m, nil
}

func (m *Model) readInputs() error {
	m.design.Standardized = m.file.Standardized
	for i, c := range m.file.Inputs {
		kind, err := c.kind()
		if err != nil {
			return err
		}
		v := data.Variable{Name: cmp.Or(c.Name, data.RowNumber), Kind: kind, Levels: c.Levels, Min: c.Min, Max: c.Max, Logged: c.Log}
		if c.Log {
			v.Name = data.LogName(v.Name)
		}
		levels := v.FeatureLevels()
		if len(c.Centre) != len(levels) || len(c.Unit) != len(levels) || slices.Contains(c.Unit, 0) || !slices.IsSorted(c.Levels) {
			return fmt.Errorf("the scaling of %q does not fit it", v.Name)
		}
		for k, level := range levels {
			m.design.Features = append(m.design.Features, data.Feature{Input: i, Level: level, Warp: data.WarpOf(v, c.Knee), Centre: c.Centre[k], Unit: c.Unit[k]})
		}
		m.inputs = append(m.inputs, v)
	}
	if len(m.design.Features) == 0 {
		return errors.New("it has no inputs")
	}
	return nil
}

func (m *Model) readPredictor() error {
	f, width := m.file, len(m.design.Features)
	formula, err := solver.ParseFormula(f.Kernel)
	if err != nil || width == 0 {
		return err
	}
	if len(f.Weights) != len(f.Centres) || slices.ContainsFunc(f.Centres, func(row []float64) bool { return len(row) != width }) {
		return errors.New("its centres do not fit its weights and inputs")
	}
	for m.link.String() != f.Link {
		if m.link++; m.link == fit.Links {
			return fmt.Errorf("it has the link %q", f.Link)
		}
	}
	if many := len(f.Response.Levels) > 2; many != (f.Classes != nil) || many && len(f.Classes) != len(f.Response.Levels)-1 {
		return errors.New("its sums do not fit its classes")
	}
	m.predictor.Intercept, m.predictor.Weights = f.Intercept, f.Weights
	if len(f.Centres) > 0 {
		m.predictor.Centres = mat.NewDense(len(f.Centres), width, slices.Concat(f.Centres...))
	}
	if p := f.Posterior; p != nil {
		m.predictor.NoiseSD = p.NoiseSD
		m.predictor.Posterior = &solver.Posterior{Ridge: p.Ridge, FreeIntercept: p.FreeIntercept, Design: p.Design, Leftover: p.Leftover, Response: p.Response, Weights: p.Weights}
	}
	m.predictor.Kernel, err = formula.Bind(m.design.Describe(m.inputs), f.Width)
	return err
}

// settings returns those that the model was fitted with, as far as they can be read.
func (m *Model) settings() (saved model.Settings) {
	flags := saved.Flags().All()
	flags.SetOutput(io.Discard)
	_ = flags.Parse(m.Args)
	return saved
}

// Reading returns settings for reading new data. How the model's own data spelled
// its values (the decimal mark, the order of dates, missing-value codes) carries
// over where s leaves it open, and the notes say so.
func (m *Model) Reading(s model.Settings) (model.Settings, []datasets.Note) {
	saved, carried := m.settings(), model.Settings{}
	if s.Read.Decimal == 0 {
		s.Read.Decimal, carried.Read.Decimal = saved.Read.Decimal, saved.Read.Decimal
	}
	if s.Read.Dates == datasets.DatesAuto {
		s.Read.Dates, carried.Read.Dates = saved.Read.Dates, saved.Read.Dates
	}
	if s.Read.NA == nil {
		s.Read.NA, carried.Read.NA = saved.Read.NA, saved.Read.NA
	}
	if s.Read.NotNA == nil {
		s.Read.NotNA, carried.Read.NotNA = saved.Read.NotNA, saved.Read.NotNA
	}
	if args := carried.Args(); args != nil {
		return s, []datasets.Note{{Text: "reading with " + strings.Join(args, " ") + ", as the model's data was"}}
	}
	return s, nil
}
