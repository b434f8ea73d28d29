package delimited

import (
	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
)

// numbers is the fast path: a row of nothing but plain numbers, read in one pass without cutting it into cells.
type numbers []struct {
	value float64
	mark  cell.Mark
}

// scan takes the next line from s if it is such a row. Otherwise it leaves s as it was.
func (row numbers) scan(s *splitter) bool {
	text, at := s.text, 0
	for i := range row {
		if at == len(text) {
			return false
		}
		for text[at] == ' ' {
			at++
		}
		v, n, mark := cell.Scan(text[at:])
		if n == 0 || !column.IsSettled(v, mark) {
			return false
		}
		row[i].value, row[i].mark = v, mark
		end := s.delimiter
		at += n
		if i == len(row)-1 {
			end = '\n'
		}
		for text[at] != end && text[at] == ' ' {
			at++
		}
		if text[at] != end {
			return false
		}
		at++
	}
	s.text = text[at:]
	s.line++
	return true
}

func (row numbers) addTo(d *column.Draft, line int) {
	at := d.NewRow(line)
	for i, number := range row {
		d.Columns[i].Set(at, number.value, number.mark)
	}
}
