// Package grid finds the table in a series of records, which are the lines of delimited text or the rows of a
// sheet. It tells the preamble, the header and the footer from the data, and passes the data on to the columns.
package grid

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// Record is a line, or a row of a sheet, cut into trimmed cells.
type Record struct {
	Line  int
	Cells []string
	// Comment is set if the line had a comment marker. Cells then come from the text after it.
	Comment bool
	// Marker is a comment's marker, with any spaces after it.
	Marker string
	// Empty is the number of rows of empty cells, on consecutive lines, that the record stands for.
	// It is 0 for a line with no cells at all, which is no row.
	Empty int
	// Quoted is set if the line starts with a quote.
	Quoted bool

	classes []cell.Class
}

var (
	ofGaps  = regexp.MustCompile(`(?i)missing|no ?data|fill[ _]?value`)
	numeral = regexp.MustCompile(`-?\d+(\.\d+)?([eE][-+]?\d+)?`)
)

// codes returns the numbers in a record, if it speaks of missing values.
func (r *Record) codes() (codes []float64) {
	if text := strings.Join(r.Cells, " "); ofGaps.MatchString(text) {
		for _, number := range numeral.FindAllString(text, 8) {
			if v, err := strconv.ParseFloat(number, 64); err == nil {
				codes = append(codes, v)
			}
		}
	}
	return codes
}

// Class tells what a cell looks like; those past the end are gaps. The answers are kept for the next call.
func (r *Record) Class(i int) cell.Class {
	if i >= len(r.Cells) {
		return cell.Gap
	}
	if r.classes == nil {
		r.classes = make([]cell.Class, len(r.Cells))
		for j, s := range r.Cells {
			r.classes[j] = cell.Classify(s)
		}
	}
	return r.classes[i]
}

// Values counts the cells that are numbers or times.
func (r *Record) Values() int {
	return plain.HowMany(len(r.Cells), func(i int) bool { return r.Class(i).IsValue() })
}

// Extent is the number of cells without the empty ones at the end.
func (r *Record) Extent() int {
	n := len(r.Cells)
	for n > 0 && r.Cells[n-1] == "" {
		n--
	}
	return n
}

func (r *Record) filled() int {
	return plain.HowMany(len(r.Cells), func(i int) bool { return r.Cells[i] != "" })
}

// first returns the first cell that is not empty.
func (r *Record) first() string {
	if i := slices.IndexFunc(r.Cells, func(s string) bool { return s != "" }); i >= 0 {
		return r.Cells[i]
	}
	return ""
}

// isOneWord reports whether the record has the same word in several cells, and otherwise only gaps.
func (r *Record) isOneWord() bool {
	var words []string
	for i, s := range r.Cells {
		if r.Class(i) != cell.Gap {
			words = append(words, s)
		}
	}
	return len(words) > 1 && len(slices.Compact(words)) == 1 && cell.Classify(words[0]) == cell.Word && !isCensored(words[0])
}

// text returns the record for a message.
func (r *Record) text() string { return strings.Join(r.Cells, " ") }

// IsBlank reports whether the record holds nothing at all.
func (r *Record) IsBlank() bool { return !r.Comment && r.Extent() == 0 }

// isRule reports whether the record is a drawn line, such as ---+---, or a Markdown code fence.
func (r *Record) isRule() bool {
	drawn := false
	for _, s := range r.Cells {
		if strings.HasPrefix(s, "```") {
			return true
		}
		if strings.ContainsFunc(s, func(c rune) bool { return !strings.ContainsRune("-=+|:_~ ", c) && (c < '─' || c > '╿') }) {
			return false
		}
		drawn = drawn || strings.Trim(s, "+|: ") != ""
	}
	return drawn
}

// IsFiller reports whether the record is blank, a comment or a rule.
func (r *Record) IsFiller() bool { return r.Comment || r.IsBlank() || r.isRule() }

// Width returns the number of cells that most of the data has. Each record has as many votes as it has values.
func Width(records []Record) int {
	votes := map[int]int{}
	best := 0
	for i := range records {
		if r := &records[i]; !r.IsFiller() {
			n := len(r.Cells)
			if votes[n] += 1 + 100*min(r.Values(), 3); votes[n] >= votes[best] {
				best = n
			}
		}
	}
	return best
}
