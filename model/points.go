package model

import (
	"errors"
	"slices"
	"strings"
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
