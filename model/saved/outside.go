package saved

import (
	"slices"

	"regpath/model/data"
)

// outside marks the rows that are unlike those that the model was fitted on, given its inputs as it takes them.
func (m *Model) outside(coded []data.Variable) []bool {
	marks := make([]bool, len(coded[0].Values))
	for row := range marks {
		marks[row] = slices.ContainsFunc(coded, func(v data.Variable) bool { return v.Values[row] < v.Min || v.Values[row] > v.Max })
	}
	return marks
}
