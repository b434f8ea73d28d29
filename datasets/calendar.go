package datasets

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// part is a field of the calendar or the clock.
type part uint8

const (
	noPart part = iota
	year
	quarter
	month
	day
	dayOfYear
	hour
	minute
	second
	timeOfDay // in seconds
	otherPart // a week, or a day of the week
	parts     // the number of parts
)

// calendarPart tells which part the column is named as, provided that its values fit that part.
func (c *Column) calendarPart() part {
	if c.part != noPart || c.Kind != Number {
		return c.part
	}
	bare, _, _ := strings.Cut(c.Name, "(") // "Time (years)" is no calendar part, but "Year (AD)" is
	name := strings.Join(plain.Words(bare), "")
	is := func(names string) bool { return plain.Listed(name, names) }
	switch {
	case is("year yr yyyy yy année annee jahr año ano anno jaar år rok") && c.within(-1e4, 1e4, false),
		(is("years date time period timeperiod") || isDecimalYear(name)) && c.holdsYears(),
		c.unnamed && c.holdsYears() && sorted(c.reading()):
		return year
	case is("quarter qtr") && c.within(1, 4, true):
		return quarter
	case is("month mon mo mm mn mnth mois monat mes mês mese maand") && c.within(1, 12, true):
		return month
	case is("day dd dy da dayofmonth jour tag día dia giorno dag") && c.within(1, 31, true):
		return day
	case is("day dayofyear doy yday") && c.within(1, 366, true):
		return dayOfYear
	case is("hour hr hh heure stunde hora") && c.within(0, 24, true):
		return hour
	case is("minute mi") && c.within(0, 59, true):
		return minute
	case is("second ss") && c.within(0, 60, true):
		return second
	case is("day month week weekday dayofweek dow") && c.within(0, 366, true):
		return otherPart
	}
	return noPart
}

func isDecimalYear(name string) bool {
	return strings.HasPrefix(name, "dec") && len(name) > len("dec") && name != "december" || strings.HasPrefix(name, "yearfrac")
}

func (c *Column) holdsYears() bool { return c.within(1600, 2200, false) }

// calendar holds, for each part, the first column that is that part, or nil.
type calendar [parts]*Column

// mergeDates adds a column that joins a year with its month and day, or a date with its time.
func (t *Table) mergeDates() {
	t.markUnnamedParts()
	t.markMinutes()
	var cal calendar
	for i := len(t.Columns) - 1; i >= 0; i-- {
		c := &t.Columns[i]
		cal[c.calendarPart()] = c
		if c.namesMonths() {
			cal[month] = c
		}
	}
	var date *Column
	if dates := t.where(func(c *Column) bool { return c.Kind == Time }); len(dates) > 0 {
		date = &t.Columns[dates[0]]
	}
	clock := cal.clockParts()
	var used []*Column
	var at func(row int) float64
	switch {
	case date != nil && len(clock) > 0 && !date.hasTimes():
		used, at = []*Column{date}, func(row int) float64 { return date.Zone.Wall(date.reading()[row]) }
	case date == nil && cal[year] != nil && cal[year].within(1000, 9999, true):
		used, at = cal.dateParts()
		if cal[day] == nil && cal[dayOfYear] == nil {
			clock = nil
		}
	}
	if at != nil {
		t.Columns = append(t.Columns, t.merged(used, at, clock))
	}
}

// hasTimes reports whether any of a column's dates is not at midnight.
func (c *Column) hasTimes() bool {
	return slices.ContainsFunc(c.reading(), func(v float64) bool { return math.Abs(math.Mod(c.Zone.Wall(v), 86400)) > 0 })
}

// markUnnamedParts knows a month, and then a day, by their place after a year in a file that gives them no names.
func (t *Table) markUnnamedParts() {
	i := slices.IndexFunc(t.Columns, func(c Column) bool { return c.unnamed && c.calendarPart() == year })
	if i < 0 {
		return
	}
	key := slices.Clone(t.Columns[i].reading())
	for _, next := range []struct {
		part part
		most float64
	}{{month, 12}, {day, 31}} {
		if i++; i == len(t.Columns) || runsInOrder(key, t.Columns[0].emptyRows) {
			return
		}
		c := &t.Columns[i]
		if !c.unnamed || c.Kind != Number || !c.within(1, next.most, true) {
			return
		}
		for row, v := range c.reading() {
			key[row] = 100*key[row] + v
		}
		if !sorted(key) {
			return
		}
		c.part = next.part
	}
}

// markMinutes knows "mm" and "min", which mean other things too, by their place after the hour.
func (t *Table) markMinutes() {
	for i := 1; i < len(t.Columns); i++ {
		c := &t.Columns[i]
		if c.Kind == Number && plain.Listed(strings.ToLower(c.Name), "mm mm_2 mn min") &&
			t.Columns[i-1].calendarPart() == hour && c.within(0, 59, true) {
			c.part = minute
		}
	}
}

func (c *Column) namesMonths() bool {
	return c.Kind == Text && len(c.Levels) > 1 && len(c.Levels) <= 12 &&
		!slices.ContainsFunc(c.Levels, func(s string) bool { return cell.Month(strings.ToLower(s)) == 0 })
}

// dateParts returns the columns that make a date, and the midnight that they give in a row; or nil, if there is only a year.
func (cal *calendar) dateParts() (used []*Column, at func(row int) float64) {
	field := func(p part, row int) int { // 0 if it is missing
		c := cal[p]
		switch v := c.reading()[row]; {
		case !present(v):
			return 0
		case c.Kind == Text:
			return cell.Month(strings.ToLower(c.Levels[int(v)]))
		default:
			return int(v)
		}
	}
	midnight := func(row, month, day int) float64 {
		if at, ok := cell.Midnight(field(year, row), month, day); ok {
			return at
		}
		return math.NaN()
	}
	switch {
	case cal[month] != nil && cal[day] != nil:
		return []*Column{cal[year], cal[month], cal[day]}, func(row int) float64 { return midnight(row, field(month, row), field(day, row)) }
	case cal[dayOfYear] != nil:
		return []*Column{cal[year], cal[dayOfYear]}, func(row int) float64 { return midnight(row, 1, 1) + 86400*(cal[dayOfYear].reading()[row]-1) }
	case cal[month] != nil:
		return []*Column{cal[year], cal[month]}, func(row int) float64 { return midnight(row, field(month, row), 1) }
	case cal[quarter] != nil:
		return []*Column{cal[year], cal[quarter]}, func(row int) float64 { return midnight(row, 3*field(quarter, row)-2, 1) }
	}
	return nil, nil
}

// clockPart is a column that counts units of so many seconds.
type clockPart struct {
	*Column
	seconds float64
}

func (cal *calendar) clockParts() []clockPart {
	if c := cal[timeOfDay]; c != nil && c.within(0, 86400, false) && !c.isDuration() {
		return []clockPart{{c, 1}}
	}
	all := []clockPart{{cal[hour], 3600}, {cal[minute], 60}, {cal[second], 1}, {}}
	return all[:slices.IndexFunc(all, func(p clockPart) bool { return p.Column == nil })]
}

// Words in the name of a column of times.
const (
	durationWords = "lap finish elapsed duration total moving chip net pace split runtime length wait delay"
	clockWords    = "time tm timestamp hour hhmm clock utc gmt zeit uhrzeit heure hora ora tijd tid"
)

// isDuration reports whether a column of times is declared or named as something other than its row's time: "lap", "sunrise".
func (c *Column) isDuration() bool {
	return c.duration || c.part == timeOfDay && !c.unnamed && (c.hasWord(durationWords) || !c.hasWord(clockWords))
}

// isTimeOfDay reports whether the column could be read off a clock: 06:45, or 645 or 6.75 under a name that says so.
func (c *Column) isTimeOfDay() bool {
	const enough = 10 // for all to end in minutes by chance is then unlikely
	values := c.reading()
	switch {
	case c.duration, c.hasWord(durationWords):
		return false
	case c.part == timeOfDay:
		return c.within(0, 86400, false)
	case (c.hasWord("hour tod") && !c.hasWord("per") || loose(c.Name) == "timeofday") && c.within(0, 24, false):
		return true
	default:
		return c.hasWord(clockWords) && c.within(0, 2400, true) && !c.within(0, 99, true) && count(values, present) >= enough &&
			!slices.ContainsFunc(values, func(v float64) bool { return math.Mod(v, 100) >= 60 })
	}
}

func (t *Table) merged(used []*Column, midnight func(row int) float64, clock []clockPart) Column {
	c := Column{Name: "date", Kind: Time, Zone: used[0].Zone, Values: make([]float64, t.Rows()), emptyRows: used[0].emptyRows}
	for _, p := range clock {
		c.Name, used = "datetime", append(used, p.Column)
	}
	for n, name := 2, c.Name; len(t.named(c.Name)) > 0; n++ {
		c.Name = name + "_" + strconv.Itoa(n)
	}
	var impossible plain.Tally
	for row := range c.Values {
		c.Values[row] = midnight(row)
		if !present(c.Values[row]) && !slices.ContainsFunc(used, func(c *Column) bool { return !present(c.reading()[row]) }) {
			impossible.Add(t.Line(row), "")
		}
		for _, p := range clock {
			c.Values[row] += p.seconds * p.reading()[row]
		}
		c.Values[row] = c.Zone.Instant(c.Values[row])
	}
	var names []string
	for _, source := range used {
		names = append(names, source.Name)
		for _, n := range source.Notes {
			if n.Warning || source.Kind == Time {
				c.Notes = append(c.Notes, Note{n.Warning, source.Name + ": " + n.Text})
			}
		}
	}
	notes := plain.Notes{{Text: "merged from " + strings.Join(names, ", ")}}
	if impossible.N > 0 {
		notes.Warn("read as missing: %s that the calendar lacks (%s)", plain.Count(impossible.N, "date"), impossible.Lines())
	}
	c.Notes = append(exportNotes(notes), c.Notes...)
	c.withhold(used[0].Err)
	return c
}

// IsCalendarPart reports whether the column is a part of a date or a time of day, such as the month, and not a whole date.
func (c *Column) IsCalendarPart() bool {
	return c.calendarPart() != noPart && !c.isDuration() || c.namesMonths() || c.Kind == Text && plain.Listed(loose(c.Name), "quarter qtr weekday dayofweek")
}
