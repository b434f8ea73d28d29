package column

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"regpath/datasets/internal/cell"
)

// census estimates how many cells of each sort a column has.
type census struct {
	numbers, dates, clocks, words float64
	quantities                    float64            // words such as "5 min", which may be durations
	years, periods                float64            // numbers that may be years, and dates that are weeks, months or quarters
	seasons                       float64            // such as 2011-12, which may pass for a month
	suffixes                      map[string]float64 // numbers with a word after them
	vocabulary                    map[string]bool    // the distinct words
	multiples                     multiples
	grouped                       bool // some number has a separator that may part thousands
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
	weight, kept := float64(all)/float64(max(n, 1)), 0.0
	for k := range n {
		i := k
		if n < all { // steps of the golden ratio keep time with no cycle in the data
			_, position := math.Modf(float64(k) * math.Phi)
			i = int(position * float64(all))
		}
		if s := r.waiting.at(i); slices.Contains(r.notNA.texts, s) && cell.Classify(s) == cell.Gap {
			kept += weight
		} else if !slices.Contains(r.na.texts, s) {
			c.count(s, weight, r.opt.Decimal)
		}
	}
	// What is a value among words may still be how the same file writes a gap among numbers.
	if c.numbers+c.dates+c.clocks == 0 && len(c.suffixes) == 0 {
		c.words += kept
	}
	c.admitDurations()
	c.admitYears(r.Values)
	return c
}

// admitDurations counts quantities of time as times, if the column holds little else. A column with one unit
// throughout stays as it is written if that has no sure length: m may be metres, and months and years vary.
func (c *census) admitDurations() {
	sure := c.clocks > 0 || len(c.suffixes) > 1
	for suffix := range c.suffixes {
		sure = sure || cell.IsFixedTimeUnit(suffix)
	}
	if sure && c.quantities > 0 && c.quantities+c.clocks >= 0.9*(c.numbers+c.dates+c.clocks+c.words) {
		c.clocks += c.quantities
		c.words -= c.quantities
		c.suffixes, c.multiples = nil, multiples{}
	}
}

// admitYears counts years as dates, if they stand among a fair number of quarters or months.
func (c *census) admitYears(plain []float64) {
	if c.periods <= c.seasons {
		return
	}
	for _, v := range plain {
		if cell.IsYear(v) {
			c.years++
		}
	}
	if 4*c.periods >= c.years {
		c.dates += c.years
		c.numbers -= c.years
	}
}

func (c *census) count(s string, weight float64, decimal rune) {
	if isSeason(s) {
		c.seasons += weight
	}
	switch cell.Classify(s) {
	case cell.Gap:
		return
	case cell.Time:
		d, ok := cell.ParseDate(s)
		if !ok {
			c.clocks += weight
			return
		}
		c.dates += weight
		if d.Period > cell.Day {
			c.periods += weight
		}
		return
	case cell.Number, cell.Quantity:
		num, ok := parseNumber(s, decimal)
		if ok {
			c.multiples.count(s, num, weight)
		}
		if ok && num.Suffix == "" {
			if cell.IsYear(num.Value) {
				c.years += weight
			}
			c.numbers += weight
			c.grouped = c.grouped || num.Grouped || num.Mark == cell.CommaOrGroup
			return
		} else if ok {
			c.suffixes[num.Suffix] += weight
		}
		if cell.IsDuration(s) {
			c.quantities += weight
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

// admitMultiples counts the multiples as numbers, and no longer as words.
func (c *census) admitMultiples() {
	for suffix := range c.multiples.weights {
		c.numbers, c.words = c.numbers+c.suffixes[suffix], c.words-c.suffixes[suffix]
		delete(c.suffixes, suffix)
	}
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
