package data

import (
	"errors"
	"slices"
)

// TruthAt returns the regression function at some points, given each input's values there. It is nil unless
// the data is synthetic and is fitted by the very columns that it was made from, with some of its own rows.
func (d *Data) TruthAt(points [][]float64) []float64 {
	truth, names := d.Table.Truth, d.InputNames()
	if truth == nil || d.Response.OnLogScale || d.Exposure > 0 || truth.Y != d.Response.Name || len(truth.X) != len(names) || d.RowNumber(0) > d.Table.Rows() {
		return nil
	}
	ordered := make([][]float64, len(names))
	for k, name := range truth.X {
		i := slices.Index(names, name)
		if i < 0 {
			return nil
		}
		ordered[k] = points[i]
	}
	values, x := make([]float64, len(points[0])), make([]float64, len(names))
	for i := range values {
		for k := range x {
			x[k] = ordered[k][i]
		}
		values[i] = truth.Func(x)
	}
	return values
}

// Population returns the truth at the nodes of a quadrature over the inputs' law, or why there is none.
func (d *Data) Population() (*Data, error) {
	const leastNodes, mostNodes = 600, 2000
	truth := d.Table.Truth
	if truth == nil {
		return nil, errors.New("only a synthetic set has a known true function")
	}
	if d.inSubset() != "" {
		return nil, errors.New("the distribution of the inputs is not known under --where")
	}
	nodes := truth.Nodes(min(max(4*d.Rows(), leastNodes), mostNodes))
	inputs := make([][]float64, len(d.Inputs))
	for i, input := range d.Inputs {
		if k := slices.Index(truth.X, input.Name); k >= 0 && nodes != nil {
			inputs[i] = nodes[k]
		}
	}
	if !slices.ContainsFunc(inputs, func(values []float64) bool { return values == nil }) {
		if response := d.TruthAt(inputs); response != nil {
			return d.WithRows(inputs, response), nil
		}
	}
	return nil, errors.New("the truth is known only for the columns that the set was made from")
}
