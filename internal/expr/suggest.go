package expr

import (
	"fmt"
	"strings"
)

// Suggest returns ` (did you mean "name"?)` for the nearest of some names to one that is unknown, or nothing if none is near.
func Suggest(unknown string, names []string) string {
	const longest, leastPart = 64, 3
	typed := []rune(strings.ToLower(unknown))
	if len(typed) > longest {
		return ""
	}
	reach := min((len(typed)+1)/3, 3)
	nearest, least := "", reach+2
	for _, name := range names {
		lower, far := strings.ToLower(name), reach+2
		if len(typed) >= leastPart && strings.Contains(lower, string(typed)) {
			far = reach + 1 // a part of a name counts for less than any slip
		}
		if other := []rune(lower); max(len(other)-len(typed), len(typed)-len(other)) <= reach {
			if n := slips(typed, other); n <= reach {
				far = n
			}
		}
		if far < least {
			nearest, least = name, far
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", nearest)
}

// slips counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func slips(a, b []rune) int {
	before, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			row[j+1] = min(last[j+1]+1, row[j]+1, last[j]+int(truth(a[i] != b[j])))
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
		before, last, row = last, row, before
	}
	return last[len(b)]
}
