package datasets

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// rank orders the measurements by how likely each is to be the response. The first is the likeliest.
type rank uint8

const (
	measured rank = iota
	spatial       // a depth beside a map's coordinates, or one of x, y and z: it may be a place or a result
	smallCode
	clockTime
	coordinate
	errorBar
)

func responseNames() []string { return []string{"target", "label", "class", "response", "outcome"} }

func (t *Table) defaultResponse(inputs []int) (int, error) {
	if t.opening != nil && !slices.Contains(inputs, t.opening.Y) && !t.Columns[t.opening.Y].Dropped {
		return t.opening.Y, nil
	}
	free := func(keep func(*Column) bool) []int {
		return without(t.where(func(c *Column) bool { return !c.Dropped && keep(c) }), inputs...)
	}
	called := func(name string) []int {
		return free(func(c *Column) bool { return strings.EqualFold(c.Name, name) && c.canRespond() })
	}
	for _, name := range responseNames() {
		if found := called(name); len(found) > 0 {
			return found[0], nil
		}
	}
	found, best := t.likeliest(free(func(c *Column) bool { return c.isMeasurement() && c.Expression == "" }))
	if y := called("y"); len(y) > 0 && len(t.named("z")) == 0 && (best > spatial || !t.isMap(y[0], inputs, found)) {
		return y[0], nil
	}
	if len(found) > 0 && t.timeAxis() >= 0 {
		return found[0], nil
	}
	if len(found) == 0 {
		found = free((*Column).isNumeric)
	}
	if len(found) == 0 {
		found = free((*Column).isCoded)
	}
	switch {
	case len(found) > 0:
		return found[len(found)-1], nil
	case len(t.where((*Column).isNumeric)) > 0:
		return 0, errors.New("no numeric column is left for the response: name one with -y, and leave it out of -x")
	}
	return 0, fmt.Errorf("no numeric column among %s: if there should be one, check --delimiter, --decimal and --skip",
		t.list(t.where(func(*Column) bool { return true })))
}

// likeliest returns those of some measurements that have the best rank, and that rank.
func (t *Table) likeliest(columns []int) (found []int, best rank) {
	bars, places := t.errorBars(), t.coordinates()
	best = errorBar
	for _, i := range columns {
		r := places[i]
		switch c := &t.Columns[i]; {
		case bars[i] != noBar:
			r = errorBar
		case r != measured:
		case c.isTimeOfDay():
			r = clockTime
		case c.isSmallCode():
			r = smallCode
		}
		if r < best {
			found, best = nil, r
		}
		if r == best {
			found = append(found, i)
		}
	}
	return found, best
}
