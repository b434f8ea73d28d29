package model

import (
	"errors"
	"slices"
	"strings"

	"regpath/datasets"
)

// A Point is a row added by hand: the values of the one input and the response, as they are fitted.
type Point struct{ X, Y float64 }

// Points is a list of added rows. It is written as in 0.5,1.2;3,-1.
type Points []Point

// Type implements [pflag.Value].
func (*Points) Type() string { return "points" }

// String returns the list as its flag takes it.
func (p *Points) String() string {
	parts := make([]string, len(*p))
	for i, point := range *p {
		parts[i] = formatFloat(point.X) + "," + formatFloat(point.Y)
	}
	return strings.Join(parts, ";")
}

// Set adds the points that text lists.
func (p *Points) Set(text string) error {
	all := slices.Clip(*p)
	for part := range strings.SplitSeq(text, ";") {
		v, ok := parseFloats(part)
		if !ok || len(v) != 2 {
			return errors.New("give an input and a response, such as 0.5,1.2")
		}
		all = append(all, Point{v[0], v[1]})
	}
	*p = all
	return nil
}

// Editable reports whether rows can be added to the data: it has one input, and neither that nor the response is text.
func (d *Data) Editable() bool { return editable(append(slices.Clip(d.Inputs), d.Response)) }

func editable(variables []Variable) bool {
	return len(variables) == 2 && variables[0].Kind != datasets.Text && variables[1].Kind != datasets.Text
}

// appendTo adds the points after the table's last row.
func (p Points) appendTo(variables []Variable) error {
	if len(p) == 0 {
		return nil
	}
	if !editable(variables) {
		return errors.New("--add needs one input and a response, neither of them text")
	}
	x, y := slices.Clone(variables[0].Values), slices.Clone(variables[1].Values)
	for _, point := range p {
		x, y = append(x, point.X), append(y, point.Y)
	}
	variables[0].Values, variables[1].Values = x, y
	return nil
}
