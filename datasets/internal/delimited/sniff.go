package delimited

import (
	"slices"
	"strings"
	"unicode/utf8"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/grid"
	"regpath/datasets/internal/plain"
	"regpath/datasets/internal/stream"
)

// sample is the start of the text, cut in one dialect.
type sample struct {
	dialect
	records []grid.Record
	raw     []string // the text of each record
}

// sniff finds the dialect and the layout from the first block. A glance settles an ordinary file; longer
// looks get past a preamble, and see more of how columns line up.
func sniff(head stream.Block, opt Options) (*sample, *grid.Layout, error) {
	const glance, look, study = 64, 400, 4000 // lines
	lines := strings.Count(head.Text, "\n")
	s, layout, err := sniffLines(head, glance, opt)
	if lines <= glance || err == nil && layout.IsSteady(s.records) && layout.ValueColumns() > 1 && (s.delimiter != spaces || layout.IsNumeric()) {
		return s, layout, err
	}
	s, layout, err = sniffLines(head, look, opt)
	if lines <= look || err == nil && layout.IsSteady(s.records) {
		return s, layout, err
	}
	return sniffLines(head, study, opt)
}

func sniffLines(head stream.Block, n int, opt Options) (*sample, *grid.Layout, error) {
	const mostBytes = 1 << 20
	var lines []string
	size := 0
	for line := range strings.Lines(head.Text) {
		if len(lines) == n || size > mostBytes && len(lines) >= 8 {
			break
		}
		lines, size = append(lines, line[:len(line)-1]), size+len(line)
	}
	cut := func(delimiter rune) *sample { return newDialect(delimiter, lines).sample(head, len(lines)) }
	var best *sample
	rejoined := false
	if opt.Delimiter != 0 {
		best = cut(opt.Delimiter)
	} else if best = bestSample(head.Text[:size], cut, opt.Layout); best.delimiter == ',' && best.isOneColumn(opt.Decimal) {
		best, rejoined = cut(nothing), true
	}
	opt.Layout.Spaced, opt.Layout.Commas = best.delimiter == spaces, best.delimiter == ','
	layout, err := grid.Find(best.records, opt.Layout)
	if err == nil && rejoined && opt.Decimal == 0 {
		layout.Notes.Warn("read each line as one number with a comma in it; --delimiter , makes two columns")
	}
	return best, layout, err
}

// bestSample tries each delimiter that occurs in the text. One that cuts out more names of known columns wins, and the earlier one a tie.
func bestSample(text string, cut func(delimiter rune) *sample, opt grid.Options) *sample {
	var best *sample
	top, mostKnown := -1.0, 0
	for _, delimiter := range []rune{'\t', ';', '│', '|', ',', nothing, spaces} {
		if !strings.ContainsRune(text, delimiter) && delimiter != nothing && (delimiter != spaces || !strings.Contains(text, "\t")) {
			continue
		}
		s := cut(delimiter)
		score, known := s.score(), grid.KnownColumns(s.records, opt)
		needless := known > 0 && delimiter == spaces // unless they free another name, spaces are part of a cell
		if known > mostKnown || known == mostKnown && score > top && !needless {
			best, top, mostKnown = s, score, known
		}
		if top > 0.9*float64(len(s.records)) || best.isRegular() || best.isTabbedProse() {
			break
		}
	}
	return best
}

// isRegular reports whether a header of words and every row below it have the same number of
// fields. That is no accident, even if cutting at spaces would free more numbers, as from "2 cm,14 kg".
func (s *sample) isRegular() bool {
	records := slices.DeleteFunc(slices.Clone(s.records), func(r grid.Record) bool { return r.IsFiller() })
	return s.delimiter == ',' && len(records) >= 4 && len(records[0].Cells) > 1 && records[0].Values() == 0 &&
		!slices.ContainsFunc(records, func(r grid.Record) bool { return len(r.Cells) != len(records[0].Cells) })
}

// isTabbedProse reports whether tabs part a run of rows evenly, and leave ", " inside their text. The commas and
// spaces are then punctuation, even if cutting at them would make a header of the title.
func (s *sample) isTabbedProse() bool {
	if s.delimiter != '\t' {
		return false
	}
	width, rows, others, prose := grid.Width(s.records), 0, 0, false
	for i := range s.records {
		switch r := &s.records[i]; {
		case r.IsFiller():
		case len(r.Cells) == 1:
			others++
		case len(r.Cells) != width || s.isGlued(r) || slices.ContainsFunc(r.Cells, func(text string) bool { return strings.Trim(text, ",;|") != text }):
			return false
		case r.Values() > 0:
			rows++
			prose = prose || slices.ContainsFunc(r.Cells, func(text string) bool { return strings.Contains(text, ", ") })
		}
	}
	return prose && rows > others
}

func newDialect(delimiter rune, lines []string) dialect {
	d := dialect{delimiter: byte(delimiter), markers: "#%/!"}
	if delimiter >= utf8.RuneSelf {
		d.delimiter, d.wide = '\x1f', delimiter
	}
	starts := func(prefix string) int {
		return plain.HowMany(len(lines), func(i int) bool { return strings.HasPrefix(strings.TrimLeft(lines[i], " "), prefix) })
	}
	// Lines such as #ff0000,3 are data when there is hardly any other kind.
	for _, marker := range []string{"#", "%", "/", "!"} {
		if n := starts(marker) - starts(marker+" "); n > 1 && n >= len(lines)-2 && strings.HasPrefix(lines[len(lines)-1], marker) {
			d.markers = strings.ReplaceAll(d.markers, marker, "")
		}
	}
	switch delimiter {
	case '|', '│':
		d.bordered = hasBorders(lines, string(delimiter))
	case spaces:
		d.columns = d.align(lines)
	}
	return d
}

// hasBorders reports whether the lines that hold several bars all start with one, and most lines with a bar end in one.
func hasBorders(lines []string, bar string) bool {
	balance := 0
	for _, line := range lines {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, bar) && strings.HasSuffix(line[len(bar):], bar):
			balance++
		case strings.HasPrefix(line, bar):
		case strings.Count(line, bar) > 1:
			return false
		case strings.Contains(line, bar):
			balance--
		}
	}
	return balance > 0
}

// sample cuts the records that start in the first lines of a block.
func (d dialect) sample(head stream.Block, lines int) *sample {
	s := &sample{dialect: d}
	for cut := d.split(head.Text, head.Line, head.Last); cut.line < head.Line+lines && cut.next(); {
		r := cut.keep()
		if d.delimiter == spaces && (r.Comment || 2*r.Values() < len(r.Cells) && len(cut.tokens) != d.columns.width || r.Values() == 0) {
			line, _ := d.uncomment(cut.raw)
			if r.Comment || r.Values() == 0 || len(r.Cells) != d.columns.width {
				r = grid.Record{Line: r.Line, Cells: d.columns.labels(line), Comment: r.Comment, Marker: r.Marker, Empty: r.Empty, Quoted: r.Quoted}
			}
		}
		s.records, s.raw = append(s.records, r), append(s.raw, cut.raw)
		if !r.IsFiller() {
			cut.width = len(r.Cells)
		}
	}
	grid.UnmarkAll(s.records)
	return s
}

// keep returns a copy of the record that later calls do not overwrite.
func (s *splitter) keep() grid.Record {
	r := s.record
	r.Cells = slices.Clone(r.Cells)
	return r
}

// score is about the number of records that the dialect makes into clean rows of one width.
func (s *sample) score() float64 {
	const doubtful, wordy = 0.7, 0.25
	width := grid.Width(s.records)
	if (width > 1) == (s.delimiter == nothing) {
		return 0
	}
	var rows []int // the records of that width that hold values
	var values []int
	score := 0.0
	for i := range s.records {
		switch r := &s.records[i]; {
		case len(r.Cells) < width || r.Extent() > width || r.IsFiller():
		case r.Values() > 0:
			rows, values = append(rows, i), append(values, r.Values())
		case s.delimiter == nothing && strings.Trim(s.raw[i], ",;|\t \n") == "": // an empty row of some other dialect
		case s.delimiter == nothing:
			score += wordy / 2
		default:
			score += wordy
		}
	}
	slices.Sort(values)
	for _, i := range rows {
		// Prose that happens to have the width has fewer values than the median row.
		weight := min(1, float64(s.records[i].Values())/float64(values[len(values)/2]))
		if s.isGlued(&s.records[i]) {
			weight *= doubtful
		}
		score += weight
	}
	if len(rows) > 0 && !s.hasHeader(longestStreak(rows), width) {
		score *= doubtful
	}
	if s.delimiter == spaces { // nearly anything can be cut at its spaces
		score *= 0.8
	}
	return score
}

// longestStreak returns the first of the longest run of consecutive numbers.
func longestStreak(numbers []int) int {
	best, longest, start := 0, 0, 0
	for i, n := range numbers {
		if n != numbers[start]+i-start {
			start = i
		}
		if i-start >= longest {
			best, longest = start, i-start+1
		}
	}
	return numbers[best]
}

// isGlued reports whether another delimiter would free more numbers from a record's cells.
func (s *sample) isGlued(r *grid.Record) bool {
	for i, text := range r.Cells {
		switch class := r.Class(i); {
		case class == cell.Number && (s.delimiter == nothing || s.delimiter == ',') && strings.ContainsAny(text, ", "):
			if !r.Quoted && (s.delimiter == nothing || strings.Contains(text, " ")) {
				return true
			}
		case class == cell.Word && (holdsNumber(text, s.delimiter == spaces) || s.delimiter == spaces && (plain.Listed(text, "| │ ;") || strings.HasSuffix(text, ","))):
			return true
		}
	}
	return false
}

// holdsNumber reports whether delimiters part text into numbers, or, if loosely is set, into at least one.
func holdsNumber(text string, loosely bool) bool {
	if !strings.ContainsAny(text, "\t;|, ") {
		return false
	}
	found := false
	for piece := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune("\t;|, ", c) }) {
		isValue := cell.Classify(piece).IsValue()
		found = found || isValue
		if !isValue && !loosely && !strings.ContainsAny(text, "\t;|") {
			return false
		}
	}
	return found
}

// hasHeader reports whether one of the few records above the first row is as wide as the rows, or that row
// itself holds the names, of which some are numbers.
func (s *sample) hasHeader(first, width int) bool {
	row := &s.records[first]
	gaps := slices.Contains(row.Cells, "") // as when tabs are repeated to line up, and unlike rows with names
	for i := first - 1; i >= max(0, first-4); i-- {
		r := &s.records[i]
		if n := r.Extent(); n > 0 && (len(r.Cells) == width || n == row.Extent() || n == width-1 && (n > 1 || r.Quoted) && !gaps) {
			return true
		}
		if len(r.Cells) == 1 && !r.Comment && strings.ContainsAny(r.Cells[0], "\t;|") { // a header, but with another delimiter
			return false
		}
	}
	layout, err := grid.Find(s.records[first:], grid.Options{Spaced: s.delimiter == spaces})
	return err == nil && layout.Start == 1
}

// isOneColumn reports whether records cut at commas are really single numbers such as 1,5 or 1,234.
func (s *sample) isOneColumn(decimal rune) bool {
	header, lone := false, false
	for i := range s.records {
		switch r := &s.records[i]; {
		case r.IsFiller():
		case len(r.Cells) == 1 && r.Values() == 0:
			header = header || i+1 < len(s.records) && s.records[i+1].Values() > 0
		case cell.Classify(cell.Trim(s.raw[i])) != cell.Number:
			return false
		default:
			lone = lone || len(r.Cells) == 1
		}
	}
	return header || lone || decimal == ','
}
