package cell

import (
	"math"
	"strings"
)

// Duration is a length of time. Months are kept apart, since they have no fixed length.
type Duration struct{ Months, Seconds float64 }

// Total returns the seconds in all. As in SQL, a year has 365.25 days, and each further month has 30.
func (d Duration) Total() float64 {
	years := math.Trunc(d.Months / 12)
	return d.Seconds + 86400*(365.25*years+30*(d.Months-12*years))
}

func (d *Duration) add(n float64, unit Duration) {
	d.Months += n * unit.Months
	d.Seconds += n * unit.Seconds
}

// ParseDuration reads a whole cell as a length of time that names its units: P1DT2H, 1h30m, 2 days 01:00:00 or
// 1 year 2 mons. It also reads the days that .NET and Slurm put before a clock: 2.01:00:00 and 2-01:00:00.
func ParseDuration(s string) (d Duration, ok bool) {
	if iso, found := strings.CutPrefix(s, "P"); found {
		d, ok = parseISODuration(iso, 1)
	} else if iso, found := strings.CutPrefix(s, "-P"); found {
		d, ok = parseISODuration(iso, -1)
	} else if d, ok = parseTerms(fold(s)); !ok {
		d, ok = parseDayClock(s)
	}
	return d, ok && math.Abs(d.Total()) < 1e15
}

// IsDuration reports whether [ParseDuration] reads s.
func IsDuration(s string) bool {
	_, ok := ParseDuration(s)
	return ok
}

// parseISODuration reads what follows the P. A term may have a sign of its own, as pandas writes it.
func parseISODuration(s string, sign float64) (d Duration, ok bool) {
	take := func(s string, letters string, units ...string) (rest string) {
		for i, name := range units {
			if v, n, _ := Scan(s); n > 0 && n < len(s) && s[n] == letters[i] {
				d.add(sign*v, timeUnit(name))
				s, ok = s[n+1:], true
			}
		}
		return s
	}
	date, clock, _ := strings.Cut(strings.Replace(s, ",", ".", 1), "T")
	rest := take(date, "YMWD", "year", "month", "week", "day") + take(clock, "HMS", "h", "m", "s")
	return d, ok && rest == ""
}

// parseTerms reads numbers with units, and any clock after them. A minus holds until the next sign, as in -1h30m,
// but does not reach the clock: Python's "-1 day, 23:00:00" is an hour short of zero.
func parseTerms(s string) (d Duration, ok bool) {
	sign := 1.0
	for s != "" {
		v, n, _ := Scan(s)
		if n == 0 {
			return d, false
		}
		if s[0] == '-' || s[0] == '+' {
			sign = math.Copysign(1, v)
		}
		if strings.HasPrefix(s[n:], ":") {
			clock, rest, isClock := cutClock(strings.TrimLeft(s, "+-"))
			d.Seconds += math.Copysign(clock, v)
			return d, ok && isClock && rest == ""
		}
		s = strings.TrimLeft(s[n:], " ")
		unit := timeUnit(s[:letterRun(s)])
		if unit == (Duration{}) {
			return d, false
		}
		d.add(math.Copysign(v, sign), unit)
		s, ok = strings.TrimLeft(s[letterRun(s):], ", "), true
	}
	return d, ok
}

// parseDayClock reads days, a point or a dash, and a clock with seconds. A minus covers them all.
func parseDayClock(s string) (d Duration, ok bool) {
	s, negative := strings.CutPrefix(s, "-")
	n := digitRun(s)
	if n == 0 || n > 8 || strings.IndexAny(s, ".-") != n || strings.Count(s, ":") != 2 {
		return d, false
	}
	clock, rest, ok := cutClock(s[n+1:])
	d.Seconds = 86400*float64(atoi(s[:n])) + clock
	if negative {
		d.Seconds = -d.Seconds
	}
	return d, ok && rest == "" && clock < 86400
}

// timeUnit returns the length of a unit, or zero. It knows no y or w, beside which m would be a month.
func timeUnit(name string) Duration {
	if len(name) > len("ms") {
		name = strings.TrimSuffix(strings.ToLower(name), "s")
	}
	return timeUnits[name]
}

// IsFixedTimeUnit reports whether a unit, with no other beside it, names a fixed length of time.
func IsFixedTimeUnit(name string) bool {
	return timeUnit(name).Seconds > 0 && name != "m" && name != "µ" && name != "μ"
}

// timeUnits is never written to.
var timeUnits = map[string]Duration{
	"year": {12, 0}, "yr": {12, 0}, "month": {1, 0}, "mon": {1, 0}, "mo": {1, 0}, "week": {0, 7 * 86400}, "wk": {0, 7 * 86400},
	"day": {0, 86400}, "d": {0, 86400}, "hour": {0, 3600}, "hr": {0, 3600}, "h": {0, 3600},
	"minute": {0, 60}, "min": {0, 60}, "m": {0, 60}, "second": {0, 1}, "sec": {0, 1}, "s": {0, 1},
	"millisecond": {0, 1e-3}, "ms": {0, 1e-3}, "nanosecond": {0, 1e-9}, "ns": {0, 1e-9},
	"microsecond": {0, 1e-6}, "us": {0, 1e-6}, "µ": {0, 1e-6}, "μ": {0, 1e-6},
}
