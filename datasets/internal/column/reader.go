package column

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// reader turns one builder into a column.
type reader struct {
	*Column
	table   *Draft
	opt     Options
	na      codes
	waiting waiting
	marks   [cell.Marks]int

	unsettled    []unsettled // waiting cells that may hold thousands
	decimalComma bool
	strays       plain.Tally
	infinities   plain.Tally
	matched      plain.Tally // cells that --na names
}

func newReader(d *Draft, c *Column, b *Builder, opt Options, na codes) reader {
	b.Reserve(d.Rows)
	b.pad(d.Rows)
	b.waiting.seal()
	c.Values = b.values
	r := reader{Column: c, table: d, opt: opt, na: na, waiting: b.waiting, marks: b.marks}
	*b = Builder{}
	return r
}

// read converts the waiting cells, as far as the column alone decides them.
func (r *reader) read() {
	c := r.census()
	switch r.Kind = c.kind(); r.Kind {
	case Number:
		r.readNumbers(c.unit())
	case Date:
		r.readDates()
	case Clock:
		r.readClocks()
	case Text:
		r.readText(c)
	}
	r.waiting = waiting{}
}

// finish completes the column in the light of the whole file, and writes its notes.
func (r *reader) finish(file evidence) {
	if r.Kind == Number {
		r.settleMarks(file)
		r.dropCodes()
		r.checkForDates()
	}
	if r.Kind == Number && r.Err == nil {
		r.warnOfCodes()
	}
	if t := r.strays; t.N > 0 && r.Err == nil {
		wanted := [...]string{Number: "number", Date: "date", Clock: "time"}[r.Kind]
		r.Notes.Warn("read as missing: %s with no %s, such as %s (%s)",
			plain.Count(t.N, "cell"), wanted, plain.Quote(t.Example), r.table.where(t))
	}
	if t := r.infinities; t.N > 0 {
		r.Notes.Warn("read as missing: %s (%s)", plain.Count(t.N, "infinite value"), r.table.where(t))
	}
	if t := r.matched; t.N > 0 {
		r.Notes.Say("read as missing: %s matching --na (%s)", plain.Count(t.N, "cell"), r.table.where(t))
	}
}

// cells yields the waiting cells by row, but counts and passes over those that --na names.
func (r *reader) cells() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for row, s := range r.waiting.all() {
			if slices.Contains(r.na.texts, s) {
				r.matched.Add(row, s)
			} else if !yield(row, s) {
				return
			}
		}
	}
}

// reject accounts for a cell that is not of the column's kind.
func (r *reader) reject(row int, s string) {
	switch {
	case cell.IsMissing(s):
	case cell.IsInfinite(s):
		r.infinities.Add(row, s)
	default:
		r.strays.Add(row, s)
	}
}

// rejectNumbers clears the plain numbers out of a column of dates or times.
func (r *reader) rejectNumbers() {
	r.dropCodes()
	for row, v := range r.Values {
		if !math.IsNaN(v) {
			r.strays.Add(row, format(v))
			r.Values[row] = math.NaN()
		}
	}
}

// census estimates how many cells of each sort a column has.
type census struct {
	numbers, dates, clocks, words float64
	seasons                       float64            // such as 2011-12, which may pass for a month
	suffixes                      map[string]float64 // numbers with a word after them
	vocabulary                    map[string]bool    // the distinct words
}

// census looks at all the waiting cells, or at a sample that is spread over them.
func (r *reader) census() census {
	const sample = 512
	c := census{suffixes: map[string]float64{}, vocabulary: map[string]bool{}}
	for _, n := range r.marks {
		c.numbers += float64(n)
	}
	all := r.waiting.count()
	n := min(all, sample)
	weight := float64(all) / float64(max(n, 1))
	for k := range n {
		i := k
		if n < all { // steps of the golden ratio keep time with no cycle in the data
			_, position := math.Modf(float64(k) * math.Phi)
			i = int(position * float64(all))
		}
		if s := r.waiting.at(i); !slices.Contains(r.na.texts, s) {
			c.count(s, weight, r.opt.Decimal)
		}
	}
	return c
}

func (c *census) count(s string, weight float64, decimal rune) {
	if isSeason(s) {
		c.seasons += weight
	}
	switch cell.Classify(s) {
	case cell.Gap:
		return
	case cell.Time:
		if _, ok := cell.ParseDate(s); ok {
			c.dates += weight
		} else {
			c.clocks += weight
		}
		return
	case cell.Number, cell.Quantity:
		num, ok := parseNumber(s, decimal)
		if ok && num.Suffix == "" {
			c.numbers += weight
			return
		} else if ok {
			c.suffixes[num.Suffix] += weight
		}
	default:
	}
	c.words += weight
	c.vocabulary[s] = true
}

func isSeason(s string) bool {
	if len(s) != len("2011-12") || s[4] != '-' && s[4] != '/' {
		return false
	}
	from, err := strconv.Atoi(s[:4])
	return err == nil && s[5:] == fmt.Sprintf("%02d", (from+1)%100)
}

// unit returns the word that follows nine in ten of the numbers, if there is one.
func (c *census) unit() string {
	all := c.numbers
	for _, n := range c.suffixes {
		all += n
	}
	for suffix, n := range c.suffixes {
		if n >= 0.9*all && n >= 0.85*c.words {
			return suffix
		}
	}
	return ""
}

// kind goes with the majority, except that one or two words, however frequent, do not outvote a fair number
// of numbers: they are codes such as "below limit".
func (c *census) kind() Kind {
	withUnit := c.suffixes[c.unit()]
	numbers, times, words := c.numbers+withUnit, c.dates+c.clocks, c.words-withUnit
	coded := len(c.vocabulary) <= 2 && len(c.suffixes) == 0 && numbers >= max(5, words/10)
	switch {
	case words > numbers+times && !coded, c.seasons > 1 && c.seasons >= times, len(c.suffixes) > 1 && 3*words > numbers+times:
		return Text
	case numbers >= times:
		return Number
	case 3*c.clocks > c.dates: // some times, such as 10.03.04, also pass for dates
		return Clock
	}
	return Date
}
