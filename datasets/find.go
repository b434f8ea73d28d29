package datasets

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file resolves lists of columns.

// FindAll returns the columns that refs stand for, each once. A ref is a column as for [Table.Find], or else a
// comma-separated list of columns, ranges FIRST:LAST and patterns, in which * is any text and ? any character.
// Ranges and patterns pass over the columns in except.
func (t *Table) FindAll(refs []string, except ...int) ([]int, error) {
	matches, err := t.resolve(refs)
	if err != nil {
		return nil, err
	}
	if len(refs) > 0 && matches == nil {
		return nil, fmt.Errorf("%q names no column", strings.Join(refs, ","))
	}
	return t.expand(matches, except)
}

// A match is the columns that one name, range or pattern stands for.
type match struct {
	ref     string
	columns []int
	// single is whether ref is a name or a position.
	single bool
}

func (t *Table) resolve(refs []string) (matches []match, err error) {
	for _, list := range refs {
		parts := []string{list}
		if t.named(list) == nil {
			parts = strings.Split(list, ",")
		}
		for _, ref := range parts {
			if strings.TrimSpace(ref) == "" {
				continue
			}
			m, err := t.match(ref)
			if err != nil {
				return nil, err
			}
			matches = append(matches, m)
		}
	}
	return matches, nil
}

func (t *Table) match(ref string) (match, error) {
	column, err := t.Find(ref)
	if err == nil || t.named(ref) != nil || !strings.ContainsAny(ref, ":*?") {
		return match{ref: ref, columns: []int{column}, single: true}, err
	}
	columns, err := t.findRange(ref)
	if columns == nil && strings.ContainsAny(ref, "*?") {
		columns, err = t.findPattern(ref)
	}
	return match{ref: ref, columns: columns}, err
}

// findRange returns the columns from FIRST to LAST, in the table's order. The names may have colons of their own.
func (t *Table) findRange(ref string) (columns []int, err error) {
	for at, letter := range ref {
		if letter != ':' {
			continue
		}
		var first, last int
		if first, err = t.Find(ref[:at]); err != nil {
			continue
		}
		if last, err = t.Find(ref[at+1:]); err != nil {
			continue
		}
		for i := min(first, last); i <= max(first, last); i++ {
			columns = append(columns, i)
		}
		return columns, nil
	}
	return nil, fmt.Errorf("in the range %q: %w", ref, err)
}

// findPattern returns the columns that match exactly, or else in any case.
// Unlike [path.Match], it takes the slash and the brackets of "flow [l/s]" for ordinary characters.
func (t *Table) findPattern(ref string) ([]int, error) {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.TrimSpace(ref)))
	for _, flags := range []string{"", "(?i)"} {
		pattern, err := regexp.Compile(flags + "^" + expression + "$")
		if err != nil {
			return nil, fmt.Errorf("the pattern %q cannot be read: %w", ref, err)
		}
		if columns := t.where(func(c *Column) bool { return pattern.MatchString(c.Name) }); columns != nil {
			return columns, nil
		}
	}
	return nil, fmt.Errorf("no column matches %q: the columns are %s", ref, t.list(t.where(func(*Column) bool { return true })))
}

// expand returns the columns of some matches, each once. Ranges and patterns pass over those in except.
func (t *Table) expand(matches []match, except []int) (columns []int, err error) {
	seen := make([]bool, len(t.Columns))
	for _, m := range matches {
		own := m.columns
		if !m.single {
			own = without(own, except...)
		}
		if len(own) == 0 {
			return nil, fmt.Errorf("%q matches only %s, and a range or a pattern passes over the response and dropped columns", m.ref, t.few(m.columns))
		}
		for _, i := range own {
			if !seen[i] {
				seen[i] = true
				columns = append(columns, i)
			}
		}
	}
	return columns, nil
}

// singles returns the matches that are names or positions.
func singles(matches []match) []match {
	return slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return !m.single })
}

// columnsOf returns the columns of some matches, with any repeats.
func columnsOf(matches []match) (columns []int) {
	for _, m := range matches {
		columns = append(columns, m.columns...)
	}
	return columns
}
