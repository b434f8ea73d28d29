package delimited

import (
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/grid"
	"regpath/datasets/internal/plain"
)

// span is a range of character positions in a line.
type span struct{ from, to int }

func (s span) overlap(t span) int { return min(s.to, t.to) - max(s.from, t.from) }

// token is a word of a line, or a quoted phrase.
type token struct {
	span
	text       string
	start, end int // offsets in the line, with any quotes
}

// alignment is what is known about columns that spaces part. If they line up, a word's position tells its
// column, so a cell may be blank or hold several words.
type alignment struct {
	width   int    // the usual number of cells
	spans   []span // nil unless the columns line up
	phrases bool   // some cells hold several words
	stamps  bool   // a date and the time after it are one cell
}

// tokenize appends the tokens of a line. In data, a lone # starts a remark that is left out.
func (a *alignment) tokenize(tokens []token, line string, data bool) []token {
	position := 0
	for i := 0; i < len(line); {
		if c := line[i]; c == ' ' || c == '\t' {
			position, i = position+1, i+1
			if c == '\t' {
				position = (position + 7) &^ 7
			}
			continue
		}
		t := readToken(line, i, position)
		if data && t.text == "#" && len(tokens) >= max(1, a.width) {
			break
		}
		if n := len(tokens); a.stamps && n > 0 && continuesStamp(tokens[n-1], t) {
			t.from, t.start, tokens = tokens[n-1].from, tokens[n-1].start, tokens[:n-1]
			t.text = line[t.start:t.end]
		}
		tokens, position, i = append(tokens, t), t.to, t.end
	}
	return tokens
}

func readToken(line string, start, position int) token {
	t := token{span: span{position, position}, start: start, end: start}
	if quote := line[start]; quote == '"' || quote == '\'' {
		for end := start + 1; end < min(len(line), start+1024) && t.end == start; end++ {
			if line[end] == quote && line[end-1] != '\\' && (end+1 == len(line) || line[end+1] <= ' ') {
				t.text, t.end = cell.Trim(strings.ReplaceAll(line[start+1:end], `\"`, `"`)), end+1
			}
		}
	}
	if t.end == start {
		for t.end < len(line) && line[t.end] != ' ' && line[t.end] != '\t' {
			t.end++
		}
		t.text = cell.Trim(line[start:t.end])
	}
	for i := start; i < t.end; i++ {
		if line[i]&0xc0 != 0x80 { // the first byte of a character
			t.to++
		}
	}
	return t
}

// continuesStamp reports whether a token is the time, or the AM or PM, of the date before it, or goes on with a
// duration as pandas prints it: 2 days 01:00:00.
func continuesStamp(before, t token) bool {
	if t.start != before.end+1 || strings.IndexByte(t.text, ':') < 0 && t.text != "AM" && t.text != "PM" && t.text != "days" {
		return false
	}
	_, ok := cell.ParseDate(before.text + " " + t.text)
	return ok || cell.IsDuration(before.text+" "+t.text)
}

// cells appends the cells of a line of data.
func (a *alignment) cells(cells []string, line string, tokens []token) []string {
	if a.spans != nil && len(tokens) > 0 && (a.phrases || len(tokens) != len(a.spans)) {
		if placed, ok := a.place(cells, line, tokens); ok {
			return placed
		}
	}
	for _, t := range tokens {
		cells = append(cells, t.text)
	}
	return cells
}

// place appends one cell for each span, and one for each word past the last. It fails if a token's column is in doubt.
func (a *alignment) place(cells []string, line string, tokens []token) ([]string, bool) {
	for i, s := range a.spans {
		n := 0
		for n < len(tokens) && tokens[n].from < s.to {
			n++
		}
		for n > 0 && n < len(tokens) && a.overflows(i, tokens[0], tokens[n-1], tokens[n]) {
			n++
		}
		switch {
		case n == 0:
			cells = append(cells, "")
		case tokens[0].overlap(s) <= 0, i+1 < len(a.spans) && tokens[n-1].to > a.spans[i+1].from, n > 1 && !isPhrase(tokens[:n]):
			return nil, false
		case n == 1:
			cells = append(cells, tokens[0].text)
		default:
			cells = append(cells, line[tokens[0].start:tokens[n-1].end])
		}
		tokens = tokens[n:]
	}
	if len(tokens) > 0 && cell.Classify(tokens[0].text) != cell.Word {
		return nil, false
	}
	for _, t := range tokens {
		cells = append(cells, t.text)
	}
	return cells, true
}

// overflows reports whether next carries on a phrase of column i into the gutter after it.
func (a *alignment) overflows(i int, first, before, next token) bool {
	return next.from == before.to+1 && (i+1 == len(a.spans) || next.to < a.spans[i+1].from) && cell.Classify(first.text) == cell.Word
}

// isPhrase reports whether several tokens can be one cell, as "Fiat 128" can and "5.1 3.5" cannot.
func isPhrase(tokens []token) bool {
	return cell.Classify(tokens[0].text) == cell.Word || cell.Classify(tokens[1].text) == cell.Word
}

// labels cuts a line that holds no data, and may be a header whose names have spaces in them.
func (a *alignment) labels(line string) []string {
	tokens := a.tokenize(nil, line, false)
	if len(tokens) == a.width+1 && strings.HasSuffix(tokens[0].text, ":") { // "Columns: x y"
		tokens = tokens[1:]
	}
	words, placed := texts(tokens), a.nearest(tokens)
	if placed != nil && hasMixedGaps(tokens) && placed[len(placed)-1] != "" {
		return placed
	}
	if len(words) == a.width || len(words) == 0 || len(words) == a.width-1 && tokens[0].from == 0 && line[0] == '"' {
		return words
	}
	if len(words) > a.width {
		for _, together := range []func(before, t token) bool{
			func(before, t token) bool { return t.start == before.end+1 && line[before.end] == ' ' },
			func(_, t token) bool { return strings.IndexAny(t.text, "([") == 0 },
		} {
			if names := group(line, tokens, together); len(names) == a.width {
				return names
			}
		}
	}
	if placed != nil {
		return placed
	}
	return words
}

// hasMixedGaps reports whether both single spaces and wider gaps part the tokens, as when names hold spaces.
func hasMixedGaps(tokens []token) bool {
	n := singleGaps(tokens)
	return n > 0 && n < len(tokens)-1
}

func singleGaps(tokens []token) int {
	return plain.HowMany(len(tokens), func(i int) bool { return follows(tokens, i) })
}

// follows reports whether there is a token i, and it comes one space after another.
func follows(tokens []token, i int) bool {
	return i > 0 && i < len(tokens) && tokens[i].from == tokens[i-1].to+1
}

func texts(tokens []token) []string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.text
	}
	return words
}

// group joins neighbours that belong together.
func group(line string, tokens []token, together func(before, t token) bool) []string {
	var names []string
	first := 0
	for i, t := range tokens {
		if i+1 == len(tokens) || !together(t, tokens[i+1]) {
			names, first = append(names, line[tokens[first].start:t.end]), i+1
		}
	}
	return names
}

// nearest gives each phrase to the column that it stands over. It returns nil if the line is more like prose.
func (a *alignment) nearest(tokens []token) []string {
	if a.spans == nil {
		return nil
	}
	names := make([]string, len(a.spans))
	column, gaps := 0, 0
	for i, t := range tokens {
		before := column
		column = a.columnOf(tokens, i, column)
		if !follows(tokens, i) && t.from > 1 {
			gaps++
		}
		if names[column] != "" && !follows(tokens, i) || column != before && follows(tokens, i) && len(tokens) > 2*len(a.spans) {
			return nil
		}
		names[column] = strings.TrimLeft(names[column]+" "+t.text, " ")
	}
	if gaps == 0 && len(tokens) > 1 && tokens[len(tokens)-1].to != a.spans[len(a.spans)-1].to {
		return nil
	}
	return names
}

// columnOf returns the column of a header's word i, given that of the word before. A word over a gutter goes
// with the phrase that it is part of.
func (a *alignment) columnOf(tokens []token, i, before int) int {
	t, column := tokens[i], before
	for column+1 < len(a.spans) && t.overlap(a.spans[column+1]) >= t.overlap(a.spans[column]) {
		column++
	}
	switch {
	case t.overlap(a.spans[column]) > 0:
	case follows(tokens, i) && (!follows(tokens, i+1) || tokens[i-1].to != a.spans[before].to):
		return before
	case follows(tokens, i+1) && t.from >= a.spans[column].to:
		return min(column+1, len(a.spans)-1)
	}
	return column
}

// align learns how spaces part the columns of the lines.
func (d dialect) align(lines []string) alignment {
	var a alignment
	rows, from := d.longestRun(&a, lines)
	if len(rows) == 0 {
		return a
	}
	var header []token
	for i := from - 1; i >= max(0, from-3) && len(header) == 0; i-- {
		if line, _ := d.uncomment(lines[i]); strings.Trim(line, "-= \t") != "" {
			header = a.tokenize(nil, line, false)
		}
	}
	if a.stamps = !namesDateAndTime(header, len(rows[0])); a.stamps {
		rows, from = d.longestRun(&a, lines)
	}
	counts := map[int]int{}
	for _, row := range rows {
		if counts[len(row)]++; counts[len(row)] > counts[a.width] {
			a.width = len(row)
		}
	}
	a.spans = occupied(rows)
	if len(rows) > 4 { // the first or the last line may not belong
		if inner := occupied(rows[1 : len(rows)-1]); len(inner) > len(a.spans) {
			a.spans = inner
		}
	}
	a.tidy(rows, header)
	if len(counts) == 1 && len(a.spans) < a.width && len(header) > len(a.spans) || !a.holds(lines[from:], rows, len(header)) {
		a.spans, a.phrases = nil, false
	} else {
		a.width = len(a.spans)
	}
	return a
}

// namesDateAndTime reports whether a header gives a date and its time a name each.
func namesDateAndTime(header []token, width int) bool {
	for i := 1; i < len(header); i++ {
		if strings.HasPrefix(strings.ToLower(header[i-1].text), "dat") && plain.Listed(strings.ToLower(header[i].text), "time hour utc zeit uhrzeit heure") {
			return true
		}
	}
	return len(header) == width && !hasMixedGaps(header)
}

// longestRun returns the tokens of the longest run of lines that look like data, and the index of its first line.
func (d dialect) longestRun(a *alignment, lines []string) (rows [][]token, from int) {
	all, values := make([][]token, len(lines)), make([]int, len(lines))
	for i, line := range lines {
		if _, isComment := d.uncomment(line); !isComment {
			all[i] = a.tokenize(nil, line, true)
			values[i] = (&grid.Record{Cells: texts(all[i])}).Values()
		}
	}
	start, most := 0, 0
	for i := 0; i <= len(lines); i++ {
		if i < len(lines) && (values[i] > 0 || i > start && slices.ContainsFunc(texts(all[i]), cell.IsMissingText)) {
			continue
		}
		total := 0
		for _, n := range values[start:i] {
			total += n
		}
		if total > most {
			rows, from, most = all[start:i], start, total
		}
		start = i + 1
	}
	// Prose with a number in it may touch the data.
	for len(rows) > 1 && 2*values[from]*len(rows) < most && len(rows[0]) > 2*values[from] {
		rows, from = rows[1:], from+1
	}
	return rows, from
}

// occupied returns the stretches of positions that some token covers.
func occupied(rows [][]token) []span {
	var all []span
	for _, row := range rows {
		for _, t := range row {
			all = append(all, t.span)
		}
	}
	slices.SortFunc(all, func(s, t span) int { return s.from - t.from })
	var spans []span
	for _, s := range all {
		if n := len(spans); n > 0 && s.from <= spans[n-1].to {
			spans[n-1].to = max(spans[n-1].to, s.to)
		} else {
			spans = append(spans, s)
		}
	}
	return spans
}

// tidy merges a span into the one before it if it only ever holds the later words of that one's phrases.
func (a *alignment) tidy(rows [][]token, header []token) {
	independent := make([]bool, len(a.spans))
	mark := func(t token) {
		if i, _ := slices.BinarySearchFunc(a.spans, t.from, func(s span, from int) int { return s.to - 1 - from }); i < len(a.spans) {
			independent[i] = true
		}
	}
	for _, row := range rows {
		for i, t := range row {
			if i == 0 || t.from > row[i-1].to+1 || cell.Classify(row[i-1].text) != cell.Word || cell.Classify(t.text) != cell.Word {
				mark(t)
			}
		}
	}
	if len(header) >= len(a.spans) && !hasMixedGaps(header) {
		return
	}
	var spans []span
	for i, s := range a.spans {
		if n := len(spans); n > 0 && !independent[i] {
			spans[n-1].to = s.to
		} else {
			spans = append(spans, s)
		}
	}
	a.spans = spans
}

// holds reports whether cutting the rows by position keeps nearly all their values apart, or gives as many
// columns as the header has names. Lines with no padding line up only by chance. It sets phrases.
func (a *alignment) holds(lines []string, rows [][]token, names int) bool {
	var before, after, failures int
	padded := false
	for i, tokens := range rows {
		padded = padded || tokens[0].from > 0 || singleGaps(tokens) < len(tokens)-1
		cells, ok := a.place(nil, lines[i], tokens)
		if !ok {
			failures++
			continue
		}
		placed := grid.Record{Cells: cells}
		before, after = before+(&grid.Record{Cells: texts(tokens)}).Values(), after+placed.Values()
		a.phrases = a.phrases || len(slices.DeleteFunc(cells, func(s string) bool { return s == "" })) < len(tokens)
	}
	return len(a.spans) > 1 && (padded || !a.phrases) && failures <= min(2, len(rows)/5) && (4*after >= 3*before || names == len(a.spans))
}
