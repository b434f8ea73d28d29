package data

import (
	"cmp"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/solver"
)

// LeastRows is the fewest rows that leave-one-out means anything on.
const LeastRows = 2

// Data is the part of a table that is fitted. It is immutable.
type Data struct {
	// Source is nil unless the data is a user's choice. Table is its table as the conditions have left it, which tells the rows that they keep.
	Source *Source
	Table  *datasets.Table
	// Spec is what selected it.
	Spec     Spec
	Inputs   []Variable
	Response Variable
	Design   Design
	// Forward is nil unless the response is an unknown function seen through an operator.
	Forward *solver.Forward
	// Weights is nil if the rows count alike, and otherwise has mean 1 over all that are fitted.
	// Bar is the error bar of a row of weight 1, or 0 if none were given. Noise is nil unless it was estimated, and any weights then follow it.
	Weights []float64
	Bar     float64
	Noise   *Noise
	// Exposure is that of a row of weight 1, or 0. The response is then a rate.
	Exposure float64
	// HeldOut holds the rows that are kept for testing, if any are. They are not among the rows used.
	HeldOut *Data
	// Discounted holds the rows that the spec takes for wild, if there are any. They are not among the rows used either.
	Discounted *Data
	// Stack is the series that the table stacks, if the data is one of those.
	Stack Stack
	// Dropped counts the rows that lack a usable value. Rows of weight 0 are among them. Rows omitted on request are not among them.
	Dropped int
	// Mended is whether any gap or wild value was filled.
	Mended bool
	// Guessed is whether neither the user nor the table named the response.
	Guessed bool
	// Notes say what was guessed or dropped.
	Notes []datasets.Note

	// rows holds the table row, from 0, of each row used; nil if all are.
	rows []int
	lazy *lazy
	// bytes is the memory that was reserved for it, and spare what that leaves for work.
	bytes, spare int64
}

// lazy is what is worked out only if it is asked for.
type lazy struct {
	classes   func() []*Data
	order     func() []int
	numbers   func() Variable
	sample    func() ([]int, *Data)
	inputs    func() Digest
	response  func() Digest
	distinct  func() int
	originals func() []int
	cadence   func() Cadence
	levels    func() []*Data
}

// sealed returns d ready for use, once its fields are set.
func (d *Data) sealed() *Data {
	d.lazy = &lazy{
		sync.OnceValue(d.splitClasses), sync.OnceValue(d.sortRows), sync.OnceValue(d.countRows), sync.OnceValues(d.drawSample),
		sync.OnceValue(d.hashInputs), sync.OnceValue(func() Digest { return Hash("", d.Response.Values) }),
		sync.OnceValue(d.countDistinct), sync.OnceValue(d.originalOf), sync.OnceValue(d.findCadence), sync.OnceValue(d.splitLevels),
	}
	return d
}

// Rows returns the number of rows used.
func (d *Data) Rows() int { return len(d.Response.Values) }

// RowNumber returns the number, from 1, that the i-th row used has in the table.
func (d *Data) RowNumber(i int) int {
	if d.rows == nil {
		return i + 1
	}
	return d.rows[i] + 1
}

// Index is the inverse of [Data.RowNumber]. It reports false for a row that is not used.
func (d *Data) Index(number int) (i int, used bool) {
	if d.rows == nil {
		return number - 1, 0 < number && number <= d.Rows()
	}
	return slices.BinarySearch(d.rows, number-1)
}

// InputNames returns the names of the inputs.
func (d *Data) InputNames() []string {
	names := make([]string, len(d.Inputs))
	for i, input := range d.Inputs {
		names[i] = input.Name
	}
	return names
}

// Columns returns the values of each input.
func (d *Data) Columns() [][]float64 {
	columns := make([][]float64, len(d.Inputs))
	for i, input := range d.Inputs {
		columns[i] = input.Values
	}
	return columns
}

// Values returns the input or the response that comes from one of the table's columns, with NaN for marked gaps, or else the row numbers.
func (d *Data) Values(column int) []float64 {
	if column == d.Response.Column {
		return d.Response.Values
	}
	if i := slices.IndexFunc(d.Inputs, func(v Variable) bool { return v.Column == column }); i >= 0 {
		if d.Inputs[i].Gaps.Marked {
			return d.Inputs[i].Unfilled().Values
		}
		return d.Inputs[i].Values
	}
	return d.RowNumbers().Values
}

// Editable reports whether rows can be added to the data: it has one input, and neither that nor the response is text.
func (d *Data) Editable() bool { return editable(append(slices.Clip(d.Inputs), d.Response)) }

// RowNumbers returns the number of each row used, as a variable to draw against.
func (d *Data) RowNumbers() Variable { return d.lazy.numbers() }

func (d *Data) countRows() Variable {
	v := Variable{Name: RowNumber, Column: NoColumn, Values: make([]float64, d.Rows())}
	for i := range v.Values {
		v.Values[i] = float64(d.RowNumber(i))
	}
	return v.summarized()
}

// InOrder returns a value for each row, with neighbours next to each other:
// along the input if there is one, and otherwise as they are in the file.
func (d *Data) InOrder(values []float64) []float64 {
	if order := d.lazy.order(); order != nil {
		return Pick(values, order)
	}
	return values
}

func (d *Data) sortRows() []int {
	if len(d.Inputs) > 1 || slices.IsSorted(d.Inputs[0].Values) {
		return nil
	}
	order := make([]int, d.Rows())
	floats.Argsort(slices.Clone(d.Inputs[0].Values), order)
	return order
}

// WithRows returns data that is scaled like d, and read by a kernel like d, with other inputs and responses.
func (d *Data) WithRows(inputs [][]float64, response []float64) *Data {
	other := *d
	other.Inputs, other.rows, other.HeldOut = slices.Clone(d.Inputs), nil, nil
	for i, values := range inputs {
		other.Inputs[i].Values = values
	}
	other.Response.Values, other.Design.X = response, d.Design.Encode(inputs)
	if len(response) != d.Rows() {
		other.Weights = nil
	}
	return other.sealed()
}

// WithResponse returns the same rows with other values of the response.
func (d *Data) WithResponse(values []float64) *Data {
	other := *d
	other.Response.Values, other.HeldOut = values, nil
	other.Response.Min, other.Response.Max, other.Response.Variance = floats.Min(values), floats.Max(values), stat.PopVariance(values, d.Weights)
	return other.sealed()
}

// Measuring returns the same rows with another response, which is numbers.
func (d *Data) Measuring(name string, values []float64) *Data {
	other := *d
	other.Spec.ResponseScale = AsItIs
	other.Response = Variable{Name: name, Kind: datasets.Number, Column: d.Response.Column}
	return other.WithResponse(values)
}

// WithWeights returns the same rows with other weights, which must have mean 1.
func (d *Data) WithWeights(weights []float64) *Data {
	other := *d
	other.Weights, other.Bar, other.Exposure, other.Noise = weights, 0, 0, nil
	return other.WithResponse(d.Response.Values)
}

// InputWidth returns what the spec's widths divide an input by.
func (d *Data) InputWidth(input int) float64 {
	widths, _, _ := d.Widths() // which were checked with the data
	return cmp.Or(widths[input], 1)
}
