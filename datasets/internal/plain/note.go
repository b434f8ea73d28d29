package plain

import (
	"fmt"
	"strconv"
	"strings"
)

// Note is one short sentence on how the data was read.
type Note struct {
	Warning bool
	Text    string
}

// Notes collects notes.
type Notes []Note

// Say adds a remark.
func (n *Notes) Say(format string, args ...any) {
	*n = append(*n, Note{Text: fmt.Sprintf(format, args...)})
}

// Warn adds a warning.
func (n *Notes) Warn(format string, args ...any) {
	*n = append(*n, Note{Warning: true, Text: fmt.Sprintf(format, args...)})
}

// Count writes a number with its noun: "1 row", "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Tally counts events, and remembers where the first few happened and what the first one was.
type Tally struct {
	N       int
	First   [3]int
	Example string
}

// Add counts an event at a place, which is a line or a row.
func (t *Tally) Add(place int, example string) {
	if t.N == 0 {
		t.Example = strings.Clone(example)
	}
	if t.N < len(t.First) {
		t.First[t.N] = place
	}
	t.N++
}

// Merge adds the events of a later tally.
func (t *Tally) Merge(later Tally) {
	total := t.N + later.N
	for _, place := range later.places() {
		t.Add(place, later.Example)
	}
	t.N = total
}

func (t *Tally) places() []int { return t.First[:min(t.N, len(t.First))] }

// Lines writes the places as line numbers: "line 4", "lines 4, 7, 9, ...".
func (t *Tally) Lines() string { return t.Where("line", func(line int) int { return line }) }

// Where is like Lines, for places that have another noun or must be translated into line numbers.
func (t *Tally) Where(noun string, number func(place int) int) string {
	var list []string
	for _, place := range t.places() {
		list = append(list, strconv.Itoa(number(place)))
	}
	if t.N > len(list) {
		list = append(list, "...")
	}
	if t.N > 1 {
		noun += "s"
	}
	return noun + " " + strings.Join(list, ", ")
}

// HowMany counts the indices below n that pass a test.
func HowMany(n int, test func(i int) bool) (count int) {
	for i := range n {
		if test(i) {
			count++
		}
	}
	return count
}
