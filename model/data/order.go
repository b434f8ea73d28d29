package data

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// token matches a number, or a run of anything else. A minus counts only at the start, since elsewhere it makes a range.
var token = regexp.MustCompile(`(?:^-)?\d+(?:\.\d+)?|\D`)

// A sortKey is a level taken apart: its tokens, and whether it lies below or above its number.
type sortKey struct {
	level  string
	tokens []string
	side   int
}

func sortKeyOf(level string) sortKey {
	bare := strings.TrimLeft(level, "<>≤≥= ")
	k := sortKey{level: level, tokens: token.FindAllString(bare, -1)}
	switch sign := level[:len(level)-len(bare)]; {
	case strings.ContainsAny(sign, "<≤"):
		k.side = -1
	case strings.ContainsAny(sign, ">≥"):
		k.side = 1
	}
	return k
}

func compareTokens(a, b string) int {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA == nil && errB == nil {
		return cmp.Compare(x, y)
	}
	return strings.Compare(a, b)
}

func (k sortKey) compare(other sortKey) int {
	last := func(k sortKey) int {
		if k.level == MissingLevel {
			return 1
		}
		return 0
	}
	return cmp.Or(last(k)-last(other), slices.CompareFunc(k.tokens, other.tokens, compareTokens), k.side-other.side, strings.Compare(k.level, other.level))
}

// sortLevels puts levels in the order in which people read them: by their numbers, as in <25, 25-29, 100 and >100, and a gap last.
func sortLevels(levels []string) {
	keys := make([]sortKey, len(levels))
	for i, level := range levels {
		keys[i] = sortKeyOf(level)
	}
	slices.SortFunc(keys, sortKey.compare)
	for i, k := range keys {
		levels[i] = k.level
	}
}
