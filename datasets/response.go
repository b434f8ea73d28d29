package datasets

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"regpath/datasets/internal/plain"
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
	codeName // whole numbers that name a row or a group of rows
)

func responseNames() []string { return []string{"target", "label", "class", "response", "outcome"} }

// isCalled reports whether the column's name is a word, or its plural, with nothing that changes the sense: "Labels" or "target_class".
func (c *Column) isCalled(word string) bool {
	words := c.bareWords()
	is := func(w string) bool { return w == word || c.Kind == Text && (w == word+"s" || w == word+"es") }
	other := func(w string) bool {
		return !is(w) && !slices.Contains(responseNames(), w) && !plain.Listed(w, "name value var variable true")
	}
	return slices.ContainsFunc(words, is) && !slices.ContainsFunc(words, other)
}

// NamesResponse reports whether the table itself marks a column as a response, by its metadata or by such a name as target or y.
func (t *Table) NamesResponse(column int) bool {
	c := &t.Columns[column]
	return t.opening != nil && t.opening.Y == column || strings.EqualFold(c.Name, "y") || slices.ContainsFunc(responseNames(), c.isCalled)
}

// responseBeside returns the default response. It is within a range or a pattern of the inputs only if the table
// names it, or if no other column could be it.
func (t *Table) responseBeside(inputs []match) (int, error) {
	named := singles(inputs)
	y, err := t.defaultResponse(columnsOf(named))
	if err != nil || len(named) == len(inputs) || t.NamesResponse(y) {
		return y, err
	}
	if outside, err := t.defaultResponse(columnsOf(inputs)); err == nil && t.Columns[outside].isMeasurement() {
		return outside, nil
	}
	return y, nil
}

func (t *Table) defaultResponse(inputs []int) (int, error) {
	if t.opening != nil && !slices.Contains(inputs, t.opening.Y) && !t.Columns[t.opening.Y].refused {
		return t.opening.Y, nil
	}
	marked := func(keep func(*Column) bool) []int {
		return without(t.where(func(c *Column) bool { return !c.refused && keep(c) && c.canRespond() }), inputs...)
	}
	free := func(keep func(*Column) bool) []int {
		return without(t.where(func(c *Column) bool { return !c.Dropped && keep(c) }), inputs...)
	}
	for _, name := range responseNames() {
		found := marked(func(c *Column) bool { return c.isCalled(name) && !c.numbersThings() })
		if len(found) > 0 {
			return slices.MinFunc(found, func(a, b int) int { return len(t.Columns[a].Name) - len(t.Columns[b].Name) }), nil
		}
	}
	found, best := t.likeliest(free(func(c *Column) bool { return c.isMeasurement() && c.Expression == "" }))
	y := marked(func(c *Column) bool { return strings.EqualFold(c.Name, "y") })
	if len(y) > 0 && len(t.named("z")) == 0 && (best > spatial || !t.isMap(y[0], inputs, found)) {
		return y[0], nil
	}
	if len(found) > 0 && best < codeName && t.timeAxis() >= 0 {
		return found[0], nil
	}
	if last := len(t.Columns) - 1; len(found) > 2 && slices.Contains(free((*Column).isVerdict), last) {
		return last, nil
	}
	if best == codeName {
		found = nil
	}
	for _, fallback := range []func(*Column) bool{
		func(c *Column) bool {
			return c.isNumeric() && !c.isIdentifier() && !c.isCounter() && c.codeRank() != codeName
		},
		(*Column).isCoded,
		func(c *Column) bool { return c.holdsClasses() && len(t.where((*Column).isNumeric)) > 0 },
		func(c *Column) bool { return c.isNumeric() && !c.isIdentifier() && !c.isNamedAsUnit() }, // only their values speak against these
	} {
		if len(found) == 0 {
			found = free(fallback)
		}
	}
	switch {
	case len(found) > 0:
		return found[len(found)-1], nil
	case len(free((*Column).isNumeric)) > 0:
		return 0, fmt.Errorf("only identifiers are left for the response (%s): name one with -y", t.few(free((*Column).isNumeric)))
	case len(t.where((*Column).isNumeric)) > 0:
		return 0, errors.New("no numeric column is left for the response: name one with -y, and leave it out of -x")
	}
	return 0, fmt.Errorf("no numeric column among %s: if there should be one, check --delimiter, --decimal and --skip",
		t.list(t.where(func(*Column) bool { return true })))
}

// isVerdict reports whether the column is classes under a name that, at the end of a row, is what the measurements are to tell.
func (c *Column) isVerdict() bool {
	return c.hasWord("species variety cultivar diagnosis decision verdict") && c.holdsClasses()
}

// likeliest returns those of some measurements that have the best rank, and that rank.
func (t *Table) likeliest(columns []int) (found []int, best rank) {
	bars, places := t.errorBars(), t.coordinates()
	best = codeName
	for _, i := range columns {
		r := places[i]
		switch c := &t.Columns[i]; {
		case bars[i] != noBar:
			r = errorBar
		case r != measured:
		case c.isTimeOfDay():
			r = clockTime
		default:
			r = c.codeRank()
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
