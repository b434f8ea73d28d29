package column

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// unsettled is a cell such as 1,234 or 1.000, which for now is read with a decimal mark.
type unsettled struct {
	row  uint32
	mark cell.Mark
}

func format(v float64) string {
	if math.Abs(v) < 1e-4 || math.Abs(v) >= 1e20 {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// parseNumber refuses a number that contradicts the decimal mark, if one is given.
func parseNumber(s string, decimal rune) (cell.Numeral, bool) {
	num, ok := cell.ParseNumber(s)
	return num, ok && (decimal != '.' || num.Mark != cell.Comma) && (decimal != ',' || num.Mark != cell.Point)
}

// dress counts what stood around the digits of a column's numbers.
type dress struct {
	grouped, bracketed, footnotes plain.Tally
	signed, otherSign             plain.Tally // numbers with the first sign or unit that was seen, and with another
	sign                          string
}

func (d *dress) add(row int, s string, num cell.Numeral) {
	if num.Grouped {
		d.grouped.Add(row, s)
	}
	if num.Bracketed {
		d.bracketed.Add(row, s)
	}
	if num.Footnote {
		d.footnotes.Add(row, s)
	}
	switch sign := num.Sign + num.Suffix; {
	case sign == "":
	case d.sign == "" || sign == d.sign:
		d.sign = sign
		d.signed.Add(row, s)
	default:
		d.otherSign.Add(row, s)
	}
}

// readNumbers reads the waiting cells as numbers, which may be followed by the given unit.
func (r *reader) readNumbers(unit string) {
	// Where no plain number proves the point, each plain fraction was written like 1.234.
	if r.marks[cell.Point] == 0 && r.marks[cell.PointOrGroup] > 0 {
		r.unsettled = make([]unsettled, 0, r.marks[cell.PointOrGroup])
		for row, v := range r.Values {
			if isFraction(v) {
				r.unsettled = append(r.unsettled, unsettled{uint32(row), cell.PointOrGroup})
			}
		}
	}
	var d dress
	for row, s := range r.cells() {
		num, ok := parseNumber(s, r.opt.Decimal)
		if !ok {
			num, ok = r.truthAsNumber(s)
		}
		if ok && r.multiples {
			ok = r.multiply(row, s, &num)
		}
		if !ok || num.Suffix != "" && num.Suffix != unit {
			r.reject(row, s)
			continue
		}
		r.Values[row] = num.Value
		r.marks[num.Mark]++
		if num.Mark == cell.CommaOrGroup || num.Mark == cell.PointOrGroup {
			r.unsettled = append(grow(r.unsettled, 1), unsettled{uint32(row), num.Mark})
		}
		d.add(row, s, num)
		if r.Convention.Sign == "" && num.Sign != "" {
			r.Convention.Sign = strings.Clone(num.Sign)
		}
	}
	r.Convention.Suffix, r.Convention.Grouped = strings.Clone(unit), d.grouped.N > 0
	r.describe(&d)
}

func (r *reader) describe(d *dress) {
	numbers := 0
	for _, n := range r.marks {
		numbers += n
	}
	if r.expected != nil {
		r.checkSign(numbers)
	}
	sign := plain.Clean(strings.Clone(d.sign))
	switch {
	case d.otherSign.N > 0:
		r.Notes.Warn("mixed units, read as written: %s but also %s (%s)",
			plain.Quote(d.signed.Example), plain.Quote(d.otherSign.Example), r.table.where(d.otherSign))
	case d.signed.N > 0 && d.signed.N < numbers:
		r.Notes.Warn("only %d of %d numbers are marked %s (%s); all are read as written",
			d.signed.N, numbers, sign, r.table.where(d.signed))
	case d.signed.N > 0:
		r.Notes.Say("took %s off %s, such as %s", sign, plain.Count(numbers, "number"), plain.Quote(d.signed.Example))
		if r.Unit == "" {
			r.Unit = sign
		}
	}
	for _, remark := range []struct {
		tally plain.Tally
		text  string
	}{
		{d.grouped, "took thousands separators out of %s, such as %s (%s)"},
		{d.bracketed, "read %s in brackets as negative, such as %s (%s)"},
		{d.footnotes, "ignored the mark after %s, such as %s (%s)"},
	} {
		if t := remark.tally; t.N > 0 {
			r.Notes.Say(remark.text, plain.Count(t.N, "number"), plain.Quote(t.Example), r.table.where(t))
		}
	}
}

// evidence counts the numbers that prove a decimal point, and a decimal comma.
type evidence struct{ points, commas int }

func (e *evidence) add(more evidence) {
	e.points += more.points
	e.commas += more.commas
}

func (r *reader) evidence() evidence {
	if r.Kind != Number {
		return evidence{}
	}
	return evidence{r.marks[cell.Point], r.marks[cell.Comma]}
}

// settleMarks decides whether 1,234 and 1.234 are thousands.
func (r *reader) settleMarks(file evidence) {
	own := r.evidence()
	if own.points > 0 && own.commas > 0 {
		r.Notes.Warn("%s with a decimal point and %d with a decimal comma were each read as written; --decimal picks one",
			plain.Count(own.points, "number"), own.commas)
	}
	r.decimalComma = own.commas > own.points
	if r.marks[cell.PointOrGroup]+r.marks[cell.CommaOrGroup] == 0 || len(r.unsettled) == 0 && !r.decimalComma {
		return
	}
	decimal, sure := r.decimalMark(file)
	if decimal == ',' && own.points > 0 && r.marks[cell.PointOrGroup] > 0 { // either mark is in use, so 1.234 stays open
		decimal = 0
	}
	row, example := r.firstUnsettled()
	where := r.table.where(plain.Tally{N: 1, First: [3]int{row}})
	if decimal == 0 {
		r.Err = fmt.Errorf("column %q: the separator in %s (%s) may mark decimals or thousands: "+
			"give --decimal . or --decimal ,", r.Name, example, where)
		return
	}
	r.decimalComma = decimal == ','
	regrouped := r.regroup(decimal)
	r.Convention.Decimal = string(decimal)
	r.Convention.Grouped = r.Convention.Grouped || regrouped.N > 0
	if !sure {
		r.Notes.Warn("read %s (%s) and its like as %s; if that is wrong, give --decimal", example, where, format(r.Values[row]))
	} else if regrouped.N > 0 {
		r.Notes.Say("took thousands separators out of %s (%s)", plain.Count(regrouped.N, "number"), r.table.where(regrouped))
	}
}

// decimalMark weighs, in turn, the flag, the column, its convention, the file, the currency and the delimiter. It returns 0 if
// the matter stays open.
func (r *reader) decimalMark(file evidence) (mark rune, sure bool) {
	own := r.evidence()
	points, commas := r.marks[cell.PointOrGroup] > 0, r.marks[cell.CommaOrGroup] > 0
	delimiter := r.table.Delimiter
	expected, usual := r.expectedMark(file)
	switch {
	case r.opt.Decimal != 0 && own.points == 0: // a workbook's true numbers have points, whatever the flag says
		return r.opt.Decimal, true
	case own.points > own.commas:
		return '.', true
	case own.commas > own.points:
		return ',', true
	case expected != 0:
		return expected, usual
	case points && commas, own.points > 0:
		return 0, false
	case file.commas > 0 && file.points == 0 && (commas || r.hasHundreds()):
		return ',', true
	case file.commas > 0 && file.points == 0 && delimiter == ';':
		return ',', false
	case file.points > 0 && file.commas == 0:
		return '.', points || delimiter != ';'
	case file.commas > 0:
		return 0, false
	case r.Unit == "$" || r.Unit == "£":
		return '.', true
	case commas:
		return r.guessAtCommas(), false
	case delimiter == ',' || delimiter == 0:
		return '.', true
	case r.hasHundreds():
		return 0, false
	}
	return '.', delimiter != ';'
}

// guessAtCommas judges a column like 1,234 in a file that has no other evidence.
func (r *reader) guessAtCommas() rune {
	switch semicolons, hundreds := r.table.Delimiter == ';', r.hasHundreds(); {
	case semicolons && !hundreds:
		return ','
	case r.table.Delimiter == ',', hundreds && !semicolons:
		return '.'
	}
	return 0
}

// hasHundreds reports whether numbers such as 987 stand among those such as 1.234, as they do among thousands.
func (r *reader) hasHundreds() bool {
	isHundreds := func(v float64) bool { return math.Abs(v) >= 100 && math.Abs(v) < 1000 && v == math.Trunc(v) }
	n := 0
	for _, v := range r.Values {
		if isHundreds(v) {
			n++
		}
	}
	for _, u := range r.unsettled {
		if isHundreds(r.Values[u.row]) {
			n--
		}
	}
	return n > 0
}

// firstUnsettled returns a cell that may hold thousands, spelled as in the file.
func (r *reader) firstUnsettled() (row int, spelling string) {
	mark := cell.PointOrGroup
	if len(r.unsettled) > 0 {
		row, mark = int(r.unsettled[0].row), r.unsettled[0].mark
	} else {
		row = slices.IndexFunc(r.Values, isFraction)
	}
	spelling = strconv.FormatFloat(r.Values[row], 'f', 3, 64)
	if mark == cell.CommaOrGroup {
		spelling = strings.Replace(spelling, ".", ",", 1)
	}
	return row, spelling
}

func isFraction(v float64) bool { return math.Abs(v-math.Trunc(v)) > 0 }

// regroup multiplies by a thousand the unsettled numbers whose separator is not the decimal mark.
func (r *reader) regroup(decimal rune) (changed plain.Tally) {
	group := cell.CommaOrGroup
	if decimal == ',' {
		group = cell.PointOrGroup
	}
	for _, u := range r.unsettled {
		if u.mark == group {
			r.Values[u.row] = math.Round(1000 * r.Values[u.row])
			changed.Add(int(u.row), "")
		}
	}
	return changed
}
