package model

import (
	"cmp"
	"context"
	"fmt"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
)

// Load reads the table that s names and takes from it the rows and columns to fit.
func Load(ctx context.Context, w World, s Settings) (*data.Data, error) {
	source, err := Open(ctx, w, s)
	if err != nil {
		return nil, err
	}
	return s.selecting(source).Run(ctx, nil)
}

// Select takes from a table the rows and columns that s asks for.
func Select(source *data.Source, s Settings) (*data.Data, error) {
	return s.selecting(source).Run(context.Background(), nil)
}

// A selecting asks for data that an objective can fit.
type selecting struct {
	origin
	source *data.Source
	where  []string
	spec   data.Spec
	// picky is the objective unless that takes any data. estimated is whether the noise is to be estimated.
	picky     *fit.Objective
	estimated bool
}

func (s Settings) selecting(source *data.Source) selecting {
	t := selecting{origin: s.origin(), source: source, where: s.Where, spec: s.spec()}
	t.spec.Room = source.Room
	t.spec.Room.Given = int64(s.Memory)
	if m := s.Method(); !m.Spectral() {
		t.picky = m.Objective
	}
	t.estimated = s.estimatesNoise()
	return t
}

func (t selecting) Run(ctx context.Context, report jobs.Reporter) (*data.Data, error) {
	report.On(reading)(0)
	subset, err := t.source.Subset(ctx, t.where)
	if err != nil {
		return nil, t.named(err)
	}
	d, err := data.Select(subset.Table, t.spec)
	switch {
	case err != nil:
	case t.estimated && d.Response.TwoValued, (t.estimated || t.spec.Sigma != "") && d.Response.Kind == datasets.Text:
		err = fmt.Errorf("%q is classes, which have no error bars, so --sigma cannot be combined with it; --weights can", d.Response.Name)
	case t.picky != nil:
		err = cmp.Or(t.picky.AdmitOperator(d), t.picky.Admit(d))
	}
	if err != nil {
		return nil, t.named(err)
	}
	for _, part := range []*data.Data{d, d.HeldOut} {
		if part != nil {
			part.Source = t.source
		}
	}
	return d, nil
}
