package datasets

import (
	"slices"
	"strings"

	"regpath/datasets/internal/plain"
)

// coordinates ranks the columns that say where a row lies. All others are left as measured.
func (t *Table) coordinates() []rank {
	ranks := make([]rank, len(t.Columns))
	find := func(keep func(*Column) bool) []int {
		return t.where(func(c *Column) bool { return c.Kind == Number && keep(c) })
	}
	word := func(list string) []int { return find(func(c *Column) bool { return c.hasWord(list) }) }
	axis := func(letter string) []int { return find(func(c *Column) bool { return c.isOnAxis(letter) }) }
	galactic := func(letter string) []int {
		return find(func(c *Column) bool { return c.hasWord("gal galactic") && c.hasWord(letter) })
	}
	set := func(r rank, columns ...[]int) {
		for _, i := range slices.Concat(columns...) {
			ranks[i] = r
		}
	}
	set(coordinate, word("latitude longitude easting northing utmx utmy utme utmn"), find((*Column).isNamedAsInput))
	// Short names mean other things too, so they count only in pairs.
	x, y, z := axis("x"), axis("y"), axis("z")
	for _, pair := range [][2][]int{
		{word("lat latitude latitud"), word("lon long lng longitude longitud")}, {word("easting"), word("northing")},
		{word("ra"), word("dec de decl")}, {x, y},
		{word("glat elat gb"), word("glon elon gl")}, {galactic("l"), galactic("b")}, {axis("e"), axis("n")}, {axis("east"), axis("north")},
	} {
		if len(pair[0]) > 0 && len(pair[1]) > 0 {
			set(coordinate, pair[0], pair[1])
			set(spatial, word("depth elevation elev altitude alt"), z)
		}
	}
	if len(x) > 0 && len(y) > 0 && len(z) > 0 {
		set(spatial, x, y)
	}
	return ranks
}

// isOnAxis reports whether the column is named as a position along an axis: "x", "pos_x" or "X (km)", but not "force_x".
func (c *Column) isOnAxis(letter string) bool {
	const position = "pos position coord coordinate loc location centre center centroid grid utm m km cm mm um ft px"
	words := c.bareWords()
	if len(words) == 1 {
		rest, ok := strings.CutPrefix(words[0], letter)
		return ok && (rest == "" || plain.Listed(rest, "s pos coord loc"))
	}
	return slices.Contains(words, letter) && !slices.ContainsFunc(words, func(w string) bool { return w != letter && !plain.Listed(w, position) })
}

// isNamedAsInput reports whether the column is x, x1, x2 and so on, or a time that runs in order.
func (c *Column) isNamedAsInput() bool {
	name := strings.Join(c.bareWords(), "")
	return strings.TrimRight(name, "0123456789") == "x" || plain.Listed(name, "t time") && len(c.Values) > 10 && c.runsInOrder()
}

// isMap reports whether the column y, with one called x, gives the place at which the others were measured.
func (t *Table) isMap(y int, inputs, others []int) bool {
	x := t.named("x")
	others = slices.DeleteFunc(slices.Clone(others), func(i int) bool { return t.Columns[i].hasWord("y yhat ytrue ypred yfit") })
	switch {
	case len(x) == 0, len(others) == 0, t.Columns[x[0]].Kind != Number, t.Columns[y].Kind != Number, slices.Contains(inputs, x[0]):
		return false
	case len(others) == 1:
		return true
	}
	return max(x[0], y)-min(x[0], y) == 1 && y < others[0] && !t.Columns[x[0]].runsInOrder()
}
