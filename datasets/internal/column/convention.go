package column

import (
	"fmt"
	"math"
	"slices"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// This file records what was guessed in reading a column, and holds a column of another file to those guesses.

// A Convention is how a column was read. Model files hold it as JSON.
type Convention struct {
	Name string `json:"name"`
	// Type is "number", "date", "clock" or "text".
	Type string `json:"type"`
	// Decimal is the decimal mark, if the file showed one. Grouped is whether thousands were parted.
	Decimal string `json:"decimal,omitempty"`
	Grouped bool   `json:"grouped,omitempty"`
	// Sign is a currency or percent sign, and Suffix a unit after the digits. Multiples is whether 5K is 5000.
	Sign      string `json:"sign,omitempty"`
	Suffix    string `json:"suffix,omitempty"`
	Multiples bool   `json:"multiples,omitempty"`
	// Binary is whether every number is 0 or 1, which no and yes then stand for.
	Binary bool `json:"binary,omitempty"`
	// Missing holds the numbers that the file's own notes gave for a gap.
	Missing []float64 `json:"missing,omitempty"`
	// Order is "dmy", "mdy" or "ymd", if dates such as 01/02/03 showed it. DateCode names how a number is a date.
	Order    string `json:"order,omitempty"`
	DateCode string `json:"date_code,omitempty"`
	// Zone spells the clock that dates go by. If that is only some offsets, ZoneSpan is the first and last instant that showed one.
	Zone     string      `json:"zone,omitempty"`
	ZoneSpan *[2]float64 `json:"zone_span,omitempty"`
	// Part names the field of the calendar that the column gives to a merged date.
	Part   string   `json:"part,omitempty"`
	Levels []string `json:"levels,omitempty"`
}

// String returns the kind's name in a [Convention].
func (k Kind) String() string {
	return [...]string{Number: "number", Date: "date", Clock: "clock", Text: "text"}[k]
}

// Is reports whether there is a convention, and it is of a kind.
func (c *Convention) Is(kind Kind) bool { return c != nil && c.Type == kind.String() }

// Conventions returns the convention that the column of a name must follow, or nil. It may be nil itself.
type Conventions func(name string) *Convention

// Of calls c, if there is one.
func (c Conventions) Of(name string) *Convention {
	if c == nil {
		return nil
	}
	return c(name)
}

func orderName(order cell.Order) string {
	return [...]string{cell.DMY: "dmy", cell.MDY: "mdy", cell.YMD: "ymd"}[order]
}

// expectedKind returns the kind to read a column with a convention as. Dates and times may come as plain numbers.
func (r *reader) expectedKind(c *census) Kind {
	onlyNumbers := c.numbers > 0 && c.dates+c.clocks+c.quantities == 0
	switch {
	case r.expected.Is(Text):
		return Text
	case r.expected.Is(Date) && !onlyNumbers:
		return Date
	case r.expected.Is(Clock) && !onlyNumbers:
		return Clock
	}
	return Number
}

// checkKind refuses a column with a convention of which no cell could be read, unless it holds only a word or two, such as "below limit".
func (r *reader) checkKind(c *census) {
	coded := len(c.vocabulary) <= 2 && c.dates+c.clocks == 0 && len(c.suffixes) == 0
	if r.Err != nil || r.strays.N == 0 || coded || slices.ContainsFunc(r.Values, func(v float64) bool { return !math.IsNaN(v) }) {
		return
	}
	wanted := r.expected.Type
	if r.expected.Suffix != "" {
		wanted += " in " + r.expected.Suffix
	}
	r.Err = fmt.Errorf("column %q is of type %s in the model, but here it holds %s (%s)",
		r.Name, wanted, plain.Quote(r.strays.Example), r.table.where(r.strays))
}

// truthAsNumber reads yes or no in a column that is known to hold 1 and 0.
func (r *reader) truthAsNumber(s string) (num cell.Numeral, ok bool) {
	truth, ok := cell.ParseTruth(s)
	if truth {
		num.Value = 1
	}
	return num, ok && r.expected != nil && r.expected.Binary
}

// checkSign warns of a currency other than the convention's, and of a percent sign on one side only.
func (r *reader) checkSign(numbers int) {
	want, got := r.expected.Sign, r.Convention.Sign
	switch {
	case want == got || numbers == 0:
	case want == "%" && got == "":
		r.Notes.Warn("the model's data was in %%, so these numbers are taken for percentages: 0.5 is 0.5%%")
	case got == "%" || want != "" && got != "":
		r.Notes.Warn("the numbers are marked %s, and the model's data was not; they are read as written", got)
	}
}

// expectedMark returns the convention's decimal mark, or 0 if it has none or the file speaks for the other one.
func (r *reader) expectedMark(file evidence) (mark rune, sure bool) {
	if r.expected == nil || r.expected.Decimal == "" {
		return 0, false
	}
	mark = rune(r.expected.Decimal[0])
	delimiter := r.table.Delimiter
	groups, disproved, foreign := r.marks[cell.CommaOrGroup], file.commas > 0 && file.points == 0, delimiter == ';'
	if mark == ',' {
		groups, disproved, foreign = r.marks[cell.PointOrGroup], file.points > 0 && file.commas == 0, delimiter == ',' || delimiter == 0
	}
	switch {
	case groups == 0:
		return mark, true
	case disproved, foreign && !r.expected.Grouped:
		return 0, false
	}
	return mark, r.expected.Grouped
}

// expectedOrder returns the convention's order of dates, unless it has none, or some dates exist only in another and none only in it.
func (r *reader) expectedOrder(open []openDate) (cell.Order, bool) {
	for order := range cell.Orders {
		if r.expected == nil || r.expected.Order != orderName(order) {
			continue
		}
		other := cell.DMY
		if order == cell.DMY {
			other = cell.MDY
		}
		if onlyIn(open, other, order) < 0 || onlyIn(open, order, other) >= 0 {
			return order, true
		}
		r.Notes.Warn("the dates are not in the order of the model's data, which was %s", r.expected.Order)
	}
	return 0, false
}

// followDateCode makes dates of numbers in the convention's way, if any of them is such a date.
func (r *reader) followDateCode() bool {
	codes := dateCodes()
	for _, unit := range epochUnits() {
		codes = append(codes, unit.code())
	}
	for _, code := range codes {
		fits := func(v float64) bool { return code.fits([]float64{v}) }
		if code.name != r.expected.DateCode || !slices.ContainsFunc(r.Values, fits) {
			continue
		}
		for row, v := range r.Values {
			if !math.IsNaN(v) && !fits(v) {
				r.strays.Add(row, format(v))
				r.Values[row] = math.NaN()
			}
		}
		r.convert(code)
		return true
	}
	return false
}

// record completes the convention of a finished column.
func (r *reader) record(file evidence) {
	c := &r.Convention
	c.Name, c.Type, c.Multiples = r.Name, r.Kind.String(), r.multiples
	if r.Kind != Number {
		return
	}
	c.Binary = !slices.ContainsFunc(r.Values, func(v float64) bool { return v != 0 && v != 1 && !math.IsNaN(v) })
	shown := r.evidence()
	if shown == (evidence{}) {
		shown = file
	}
	switch {
	case c.Decimal != "":
	case shown.commas > shown.points:
		c.Decimal = ","
	case shown.points > 0:
		c.Decimal = "."
	}
}
