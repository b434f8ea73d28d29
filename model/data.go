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

// NoColumn is the [Variable.Column] of the row number, which serves as the
// input of a table that has no other.
const NoColumn = data.NoColumn

// A Variable is an input or the response, at the rows used.
type Variable struct {
	// Name is the column's, or "log(name)".
	Name, Unit string
	Kind       datasets.Kind
	// Column is the variable's index in the table.
	Column int
	// Values are finite in [Data]. Those of text index Levels.
	Values []float64
	// Levels are the distinct values of text, sorted.
	Levels   []string
	Min, Max float64
	// Variance divides by the number of rows. It is set for the response.
	Variance float64
	// TwoValued is whether a response takes just the values Min and Max,
	// which makes the fit a classification.
	TwoValued bool
	// Logged is whether the values are logarithms of the column's.
	Logged bool
}

// Data is the part of a table that is fitted. It is immutable.
type Data struct {
	Source   *Source
	Inputs   []Variable
	Response Variable
	// HeldOut holds the rows that are kept for testing, if any are. They are not among the rows used.
	HeldOut *Data
	// Dropped counts the rows that lack a usable value. Rows omitted on request, or outside the subset, are not among them.
	Dropped int
	// Notes say what was guessed or dropped.
	Notes []datasets.Note

	prepared *data.Data
}

// Load reads the table that s names and takes from it the rows and columns to fit.
func Load(ctx context.Context, w World, s Settings) (*Data, error) {
	source, err := Open(ctx, w, s)
	if err != nil {
		return nil, err
	}
	return s.selecting(source).Run(ctx, nil)
}

// Select takes from the table the rows and columns that s asks for.
func (source *Source) Select(s Settings) (*Data, error) {
	return s.selecting(source).Run(context.Background(), nil)
}

// A selecting asks for data that an objective can fit.
type selecting struct {
	origin
	source *Source
	where  []string
	spec   data.Spec
	// picky is the objective unless that takes any data. estimated is whether the noise is to be estimated.
	picky     *fit.Objective
	estimated bool
}

func (s Settings) selecting(source *Source) selecting {
	t := selecting{origin: s.origin(), source: source, where: s.Where, spec: s.spec()}
	t.spec.Room = source.room
	t.spec.Room.Given = int64(s.Memory)
	if m := s.method(); !m.Spectral() {
		t.picky = m.Objective
	}
	t.estimated = s.Sigma == EstimatedSigma
	return t
}

func (t selecting) Run(ctx context.Context, report jobs.Reporter) (*Data, error) {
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
		err = t.picky.Admit(d)
	}
	if err != nil {
		return nil, t.named(err)
	}
	return t.source.dataOf(d), nil
}

func (source *Source) dataOf(p *data.Data) *Data {
	d := &Data{Source: source, Inputs: make([]Variable, len(p.Inputs)), Response: Variable(p.Response), Dropped: p.Dropped, Notes: p.Notes, prepared: p}
	for i, input := range p.Inputs {
		d.Inputs[i] = Variable(input)
	}
	if p.HeldOut != nil {
		d.HeldOut = source.dataOf(p.HeldOut)
	}
	return d
}

// part returns some of d's rows, or d itself if they are all.
func (d *Data) part(p *data.Data) *Data {
	if p == d.prepared {
		return d
	}
	return d.Source.dataOf(p)
}

// Rows returns the number of rows used.
func (d *Data) Rows() int { return len(d.Response.Values) }

// RowNumber returns the number, from 1, that the i-th row used has in the table.
func (d *Data) RowNumber(i int) int { return d.prepared.RowNumber(i) }

// Index is the inverse of [Data.RowNumber]. It reports false for a row that is not used.
func (d *Data) Index(number int) (i int, used bool) { return d.prepared.Index(number) }

// InputNames returns the names of the inputs.
func (d *Data) InputNames() []string { return d.prepared.InputNames() }

// InputNamed returns the index of an input, by its own name or by its column's, or −1.
func (d *Data) InputNamed(name string) int { return d.prepared.InputNamed(name) }

// InputWidth returns what [Settings.Widths] divides an input by.
func (d *Data) InputWidth(input int) float64 {
	widths, _ := d.prepared.ByInput("widths", d.prepared.Spec.Widths) // which were checked with the data
	return cmp.Or(widths[input], 1)
}

// RowNumbers returns the number of each row used, as a variable to draw against.
func (d *Data) RowNumbers() Variable { return Variable(d.prepared.RowNumbers()) }

// Editable reports whether rows can be added to the data: it has one input, and neither that nor the response is text.
func (d *Data) Editable() bool { return d.prepared.Editable() }

// ByClass returns the rows of each class, or nil for one that has none.
func (d *Data) ByClass() []*Data {
	return each(d.prepared.Classes(), func(p *data.Data) *Data {
		if p == nil {
			return nil
		}
		return d.part(p)
	})
}

// Classes returns the rows of each value of a two-valued response, the lower first.
func (d *Data) Classes() [2]*Data {
	classes := d.prepared.Classes()
	return [2]*Data{d.part(classes[0]), d.part(classes[1])}
}
