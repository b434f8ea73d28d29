package analysis

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"regpath/datasets"
	"regpath/model/data"
)

// A Run is inputs side by side whose names differ only in a number that rises or falls, as those of a spectrum do.
type Run struct {
	// First is the index of its first input, and Positions holds the number of each.
	First     int
	Positions []float64
	// Label is what the names have in common.
	Label string
}

// numbered parts a name at its last number.
var numbered = regexp.MustCompile(`^(.*?)(\d+(?:\.\d+)?)(\D*)$`)

// runOf returns the longest run among some inputs, which is empty unless it is too long to read as a list.
func runOf(inputs []data.Variable) (longest Run) {
	const least = 16
	var run Run
	for i, input := range inputs {
		parts := numbered.FindStringSubmatch(input.Name)
		if parts == nil || input.Kind != datasets.Number {
			run = Run{}
			continue
		}
		position, _ := strconv.ParseFloat(parts[2], 64)
		label := strings.Trim(strings.Trim(parts[1], " ._-")+" "+strings.Trim(parts[3], " ._-"), " ")
		if label != run.Label || !continues(run.Positions, position) {
			run = Run{First: i, Label: label}
		}
		run.Positions = append(run.Positions, position)
		if len(run.Positions) >= max(least, len(longest.Positions)+1) {
			longest = run
		}
	}
	longest.Positions = slices.Clip(longest.Positions)
	return longest
}

// continues reports whether a position goes on the way that some others go.
func continues(positions []float64, next float64) bool {
	n := len(positions)
	return n == 1 && next != positions[0] || n > 1 && (next-positions[n-1])*(positions[1]-positions[0]) > 0
}

// position returns that of a term, and whether it is in the run.
func (r Run) position(t Term) (float64, bool) {
	if k := t.Input - r.First; 0 <= k && k < len(r.Positions) && !t.Indicator() {
		return r.Positions[k], true
	}
	return 0, false
}
