// Package saved writes a fit to a model file, reads that back, and predicts from it.
package saved

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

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

	file        *file
	inputs      []data.Variable
	design      data.Design
	predictor   solver.Predictor
	forward     *solver.Forward
	link        fit.Link
	calibration fit.Calibration
}

// Read reads a model file. If it is some other kind of file, the error is [ErrNotAModel].
func Read(r io.Reader) (*Model, error) {
	f, err := readFile(r)
	if err != nil {
		return nil, err
	}
	m := &Model{Version: f.Version, Args: f.Settings, DataSHA256: f.DataSHA256, Warnings: f.Warnings, Report: f.Report, Centres: len(f.Centres), file: f}
	if f.Support != nil && f.Support.RowsOnly {
		m.Centres = len(f.Support.Rows)
	}
	m.Response, err = f.Response.kind()
	if err := cmp.Or(err, m.readInputs(), m.readPredictor(), m.readCalibration(), m.checkSupport()); err != nil {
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
		if v.Zone, err = c.zone(); err != nil {
			return err
		}
		if c.Log {
			v.Name = data.LogName(v.Name)
		}
		if c.Gaps != nil {
			v.Gaps = data.Gaps(*c.Gaps)
		}
		levels := v.FeatureLevels()
		if len(c.Centre) != len(levels) || len(c.Unit) != len(levels) || slices.Contains(c.Unit, 0) {
			return fmt.Errorf("the scaling of %q does not fit it", v.Name)
		}
		for k, level := range levels {
			m.design.Features = append(m.design.Features, data.Feature{Input: i, Level: level, Gaps: v.IsGap(level), Warp: data.WarpOf(v, c.Knee), Centre: c.Centre[k], Unit: c.Unit[k]})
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
	m.predictor.Kernel, err = m.bind(formula)
	return err
}

func (m *Model) readCalibration() error {
	c := m.file.Calibration
	if c == nil {
		return nil
	}
	scale := slices.Index(data.ScaleNames(), c.Scale)
	m.calibration = fit.Calibration{Scale: data.ResponseScale(max(scale, 0)), Slope: c.Slope, Offsets: c.Offsets}
	offsets := map[data.ResponseScale]int{data.LogScale: 1, data.Probability: max(len(m.file.Response.Levels), 2)}
	if scale < 0 || len(c.Offsets) != offsets[m.calibration.Scale] {
		return fmt.Errorf("its calibration %q does not fit it", c.Scale)
	}
	return nil
}
