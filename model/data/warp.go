package data

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/internal/expr"
)

// A Warp draws in the long tail of an input: it is asinh((x − Origin)/Knee), which is
// straight within a knee of the origin and like a logarithm beyond. The zero Warp is none.
type Warp struct{ Origin, Knee float64 }

// WarpOf returns the warp of an input from its least value, or from its greatest if the knee is below 0.
func WarpOf(v Variable, knee float64) Warp {
	switch {
	case knee < 0:
		return Warp{v.Max, -knee}
	case knee > 0:
		return Warp{v.Min, knee}
	default:
		return Warp{}
	}
}

// At returns the warped value.
func (w Warp) At(x float64) float64 {
	if w.Knee == 0 {
		return x
	}
	return math.Asinh((x - w.Origin) / w.Knee)
}

// InputNamed returns the index of an input, by its own name or else by its column's, or −1.
func (d *Data) InputNamed(name string) int {
	if i := slices.Index(d.InputNames(), name); i >= 0 {
		return i
	}
	column, err := d.Table.Find(name)
	return slices.IndexFunc(d.Inputs, func(v Variable) bool { return err == nil && v.Column == column })
}

// ByInput returns a value for each input, which is 0 unless the list that came with a flag has it.
func (d *Data) ByInput(flag string, list []InputValue) ([]float64, error) {
	values := make([]float64, len(d.Inputs))
	for _, item := range list {
		i := d.InputNamed(item.Input)
		if i < 0 {
			return nil, fmt.Errorf("--%s names %q, which is not an input%s; they are %s", flag, item.Input, expr.Suggest(item.Input, d.InputNames()), firstMany(d.InputNames()))
		}
		values[i] = item.Value
	}
	return values, nil
}

func firstMany(names []string) string {
	const most = 24
	if len(names) > most {
		names = append(names[:most:most], "...")
	}
	return strings.Join(names, ", ")
}

// warps returns the warp of each input.
func (d *Data) warps() ([]Warp, error) {
	knees, err := d.ByInput("warps", d.Spec.Warps)
	warps := make([]Warp, len(knees))
	for i, knee := range knees {
		warps[i] = WarpOf(d.Inputs[i], knee)
		if knee != 0 && d.Inputs[i].Kind == datasets.Text {
			return nil, fmt.Errorf("--warps needs numbers, and %q holds text", d.Inputs[i].Name)
		}
	}
	return warps, err
}

// Widths returns what the spec divides each input by, and the indicator of its gaps, or 0.
func (d *Data) Widths() (own, gaps []float64, err error) {
	gaps, names := make([]float64, len(d.Inputs)), d.InputNames()
	var rest []InputValue
	for _, item := range d.Spec.Widths {
		i := slices.IndexFunc(names, func(name string) bool { return MissingName(name) == item.Input })
		if i >= 0 && !slices.Contains(names, item.Input) {
			gaps[i] = item.Value
		} else {
			rest = append(rest, item)
		}
	}
	own, err = d.ByInput("widths", rest)
	return own, gaps, err
}
