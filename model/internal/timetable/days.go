package timetable

import (
	"math"
	"slices"
)

// A dayRule says on which days a series has rows: at some places in a cycle of days, or else on some named days.
type dayRule struct {
	cycle  []bool
	season season // in which the cycle holds
	named  []namedDay
	// holidays are left out.
	holidays []namedDay
}

// due returns whether each day of a stretch is one of the rule's.
func (r dayRule) due(s stretch) []bool {
	due := make([]bool, s.days)
	for _, m := range s.months {
		for day := max(m.first, s.first); r.cycle != nil && r.season.has(m) && day <= min(m.last, s.last()); day++ {
			due[day-s.first] = r.cycle[mod(day, len(r.cycle))]
		}
	}
	for _, n := range r.named {
		s.each(n, func(i int) { due[i] = true })
	}
	for _, n := range r.holidays {
		s.each(n, func(i int) { due[i] = false })
	}
	return due
}

// A stretch is so many days in a row.
type stretch struct {
	first, days int
	months      []month
}

func stretchOf(first, days int) stretch {
	return stretch{first, days, monthsAbout(first, first+days-1)}
}

func (s stretch) last() int { return s.first + s.days - 1 }

// each calls do with every place in the stretch at which a named day falls.
func (s stretch) each(n namedDay, do func(i int)) {
	n.each(s.months, func(day int) {
		if s.first <= day && day <= s.last() {
			do(day - s.first)
		}
	})
}

// A diary says which days of a stretch had rows. Its first and last did.
type diary struct {
	stretch
	had []bool
	// rowDays lists those days.
	rowDays []int
}

func diaryOf(days []int) diary {
	d := diary{stretch: stretchOf(days[0], days[len(days)-1]-days[0]+1), rowDays: days}
	d.had = make([]bool, d.days)
	for _, day := range days {
		d.had[day-d.first] = true
	}
	return d
}

// learnDays returns the rule that some rising days have followed of late, and the day from which they have.
func learnDays(days []int) (_ dayRule, since int) {
	from := func(place int) diary {
		i, _ := slices.BinarySearch(days, days[0]+place)
		return diaryOf(days[i:])
	}
	best, place := learn(from(0).had, func(place int) []guess[dayRule] { return from(place).guesses() })
	if places := countTrue(best.rule.cycle); 2*places > len(best.rule.cycle) { // a rarer series would move to another day
		best.rule.holidays = from(place).holidays(best.due)
	}
	return best.rule, days[0] + place
}

func (d diary) guesses() (guesses []guess[dayRule]) {
	const year, longestMonth = 365, 31
	names := allNames()
	for _, s := range d.seasons() {
		var found []guess[dayRule]
		for _, length := range d.cycleLengths() {
			found = append(found, d.cyclic(length, s.season))
		}
		monthly := make([]namedDay, len(names))
		for i, name := range names {
			monthly[i] = namedDay{name, s.season}
		}
		found = append(found, d.byName(monthly, longestMonth))
		for _, g := range found {
			g.bits, g.cycle = g.bits+s.bits, max(g.cycle, len(s.season)*longestMonth)
			guesses = append(guesses, g)
		}
	}
	if years := d.days / year; years >= 2 && len(d.rowDays) <= mostNames*(years+1) {
		guesses = append(guesses, d.byName(yearly(plainNames()), year))
	}
	return guesses
}

// rarity is the bits that it takes to say that a rule has exceptions. Few do, and rows go missing by chance.
const rarity = 7

type pricedSeason struct {
	season season
	bits   float64
}

// seasons returns those to try: the whole year, every so many months, and all but the months that have twice passed with no row.
func (d diary) seasons() []pricedSeason {
	seasons := []pricedSeason{{}}
	var numbers []int
	var records [12]record
	for _, m := range d.months[1 : len(d.months)-1] {
		had := slices.Contains(d.had[max(m.first, d.first)-d.first:min(m.last, d.last())-d.first+1], true)
		if records[mod(m.number, 12)].add(had); had {
			numbers = append(numbers, m.number)
		}
	}
	if step := medianLag(numbers, 1); step > 1 {
		places := make([]int, step)
		for _, number := range numbers {
			places[mod(number, step)]++
		}
		every := make(season, step)
		every[slices.Index(places, slices.Max(places))] = true
		seasons = append(seasons, pricedSeason{every, numberBits(step)})
	}
	open := make(season, 12)
	for i, r := range records {
		open[i] = r.rows > 0 || r.chances < 2
	}
	if n := countTrue(open); n < 12 {
		seasons = append(seasons, pricedSeason{open, rarity + subsetBits(12, n)})
	}
	return seasons
}

// medianLag returns the usual distance from a value to the one so many places later, or 0.
func medianLag(values []int, places int) int {
	var lags []int
	for i := places; i < len(values); i++ {
		lags = append(lags, values[i]-values[i-places])
	}
	if lags == nil {
		return 0
	}
	slices.Sort(lags)
	return lags[(len(lags)-1)/2]
}

// cycleLengths returns those to try: a day, a week, and however long it usually takes to have a few more days with rows.
func (d diary) cycleLengths() []int {
	lengths := []int{1, week}
	for places := 1; places <= mostNames; places++ {
		if length := medianLag(d.rowDays, places); length > 0 && 2*length < d.days && !slices.Contains(lengths, length) {
			lengths = append(lengths, length)
		}
	}
	return lengths
}

// cyclic guesses the usual places in a cycle of so many days.
func (d diary) cyclic(length int, s season) guess[dayRule] {
	records := make([]record, length)
	for i, open := range (dayRule{cycle: []bool{true}, season: s}).due(d.stretch) {
		if open {
			records[mod(d.first+i, length)].add(d.had[i])
		}
	}
	rule := dayRule{season: s}
	rule.cycle, _ = usual(records)
	bits := numberBits(length)
	if length%week == 0 {
		bits = numberBits(length / week)
	}
	return guess[dayRule]{rule, rule.due(d.stretch), bits + subsetBits(length, countTrue(rule.cycle)), length}
}

// mostNames bounds the named days in a rule, and the days with rows in a cycle other than the week.
const mostNames = 12

// byName adds the named day that accounts for the most rows, for as long as that shortens the description.
func (d diary) byName(candidates []namedDay, cycle int) guess[dayRule] {
	best, fewest := guess[dayRule]{due: make([]bool, d.days), cycle: cycle}, math.Inf(1)
	rows := make([][]int, len(candidates)) // that each accounts for
	for k, n := range candidates {
		d.each(n, func(i int) {
			if d.had[i] {
				rows[k] = append(rows[k], i)
			}
		})
	}
	for range mostNames {
		next, most := candidates[0], 0
		for k, n := range candidates {
			if rows[k] = slices.DeleteFunc(rows[k], func(i int) bool { return best.due[i] }); len(rows[k]) > most {
				next, most = n, len(rows[k])
			}
		}
		g := best
		g.rule.named, g.bits = append(slices.Clip(g.rule.named), next), g.bits+math.Log2(float64(len(candidates)))
		g.due = g.rule.due(d.stretch)
		t := tallyOf(d.had, g.due)
		if g.bits+t.bits() >= fewest {
			break
		}
		if best, fewest = g, g.bits+t.bits(); t.extra == 0 {
			break
		}
	}
	return best
}

// holidays returns the days of the year that never had a row when one was due, more often than chance would have it.
func (d diary) holidays(due []bool) []namedDay {
	const falseAlarms = 0.05
	candidates := yearly(plainNames())
	// take clears a day's dues, if it has missed at least so many and met none.
	take := func(due []bool, n namedDay, least int) bool {
		var r record
		d.each(n, func(i int) {
			if due[i] {
				r.add(d.had[i])
			}
		})
		if r.rows > 0 || r.chances < least {
			return false
		}
		d.each(n, func(i int) { due[i] = false })
		return true
	}
	rest := slices.Clone(due)
	for _, n := range candidates {
		take(rest, n, 2)
	}
	t := tallyOf(d.had, rest)
	chance := float64(t.missed+1) / float64(t.due+2)
	least := max(2, int(math.Ceil(math.Log(falseAlarms/float64(len(candidates)))/math.Log(chance))))
	rest = slices.Clone(due)
	return slices.DeleteFunc(candidates, func(n namedDay) bool { return !take(rest, n, least) })
}
