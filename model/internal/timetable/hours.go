package timetable

import (
	"maps"
	"math"
	"slices"
)

// An hourRule holds, for each day of the week, the seconds after midnight at which a series has rows.
type hourRule [week][]int

// A logbook says which times of day had rows, on the days that had any.
type logbook struct {
	// times are those that have come more than once, rising.
	times   []int
	chances []chance
	had     []bool
}

// A chance is a day, and an index into the times.
type chance struct{ day, time int }

// logbookOf covers as many of the latest days as it has room for. It has no chances if no time of day recurs.
func logbookOf(walls []int64) (b logbook) {
	const mostDays, mostChances = 8 * week, 1 << 18
	seen, days := map[int]int{}, []int(nil)
	start, recurring := len(walls), 0
	for ; start > 0; start-- {
		day, second := split(walls[start-1])
		if len(days) == 0 || day != days[len(days)-1] {
			if len(days) == mostDays || len(days)*recurring > mostChances {
				break
			}
			days = append(days, day)
		}
		if seen[second]++; seen[second] == 2 {
			recurring++
		}
	}
	maps.DeleteFunc(seen, func(_, count int) bool { return count < 2 })
	b.times, walls = slices.Sorted(maps.Keys(seen)), walls[start:]
	first := walls[0]
	for _, day := range slices.Backward(days) {
		for i, second := range b.times {
			at := join(day, second)
			for len(walls) > 0 && walls[0] < at {
				walls = walls[1:]
			}
			if at >= first && len(walls) > 0 {
				b.chances, b.had = append(b.chances, chance{day, i}), append(b.had, walls[0] == at)
			}
		}
	}
	return b
}

// learnHours returns the rule that some rising wall times have followed of late, and since when. It is nil if no time of day recurs.
func learnHours(walls []int64) (_ *hourRule, since int64, changed bool) {
	b := logbookOf(walls)
	if b.chances == nil {
		return nil, 0, false
	}
	best, from := learn(b.had, b.guesses)
	return &best.rule, join(b.chances[from].day, b.times[b.chances[from].time]), from > 0
}

// guesses returns the usual times of all days, and those with the exceptions that a day of the week has shown twice or more.
func (b logbook) guesses(from int) []guess[hourRule] {
	n := len(b.times)
	all, byDay := make([]record, n), make([]record, week*n)
	for i, c := range b.chances[from:] {
		all[c.time].add(b.had[from+i])
		byDay[int(weekday(c.day))*n+c.time].add(b.had[from+i])
	}
	common, bar := usual(all)
	daily := slices.Repeat(common, week)
	weekly, open := slices.Clone(daily), 0
	runs, inRun := 0, false
	for i, r := range byDay {
		if r.chances >= 2 && r.rate() != bar {
			weekly[i] = r.rate() > bar
		}
		if r.chances > 0 {
			open++
		}
		differs := weekly[i] != daily[i]
		if differs && !inRun {
			runs++
		}
		inRun = differs
	}
	bits := subsetBits(n, countTrue(common))
	ends := rarity + 2*float64(runs)*math.Log2(float64(week*n))
	return []guess[hourRule]{b.guess(from, daily, bits, n), b.guess(from, weekly, bits+ends, open)}
}

// guess returns the one that has rows at some places: each time of day on Sunday, then on Monday, and so on.
func (b logbook) guess(from int, places []bool, bits float64, cycle int) guess[hourRule] {
	g, n := guess[hourRule]{due: make([]bool, len(b.had)-from), bits: bits, cycle: cycle}, len(b.times)
	for i, has := range places {
		if has {
			g.rule[i/n] = append(g.rule[i/n], b.times[i%n])
		}
	}
	for i, c := range b.chances[from:] {
		g.due[i] = places[int(weekday(c.day))*n+c.time]
	}
	return g
}
