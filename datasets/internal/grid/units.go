package grid

import (
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// isUnits reports whether most of a record's cells are units or the names of types.
func isUnits(r *Record) bool {
	units, others := 0, 0
	dated := plain.Listed(strings.ToLower(r.first()), "yy yyyy yr year")
	for i, s := range r.Cells {
		switch {
		case dated && plain.Listed(strings.ToLower(s), "yy yyyy yr mm mo dd dy hh hr mn"): // these may be either
		case isUnit(s) || isType(s):
			units++
		case r.Class(i) != cell.Gap:
			others++
		}
	}
	return units > others
}

func isUnit(s string) bool {
	if s == "" {
		return false
	}
	if unbracket(s) != s {
		return true
	}
	if len(s) <= 16 && cell.Classify(s) == cell.Word && !strings.Contains(s, "(") &&
		(strings.ContainsAny(s, "°^µμ²³$€£‰") || s == "%" || strings.Count(s, "/") == 1 && len(s) <= 8) {
		return true
	}
	return plain.Listed(strings.ToLower(s), "s ms us ns sec secs seconds minutes h hrs hours days years "+
		"m mm cm km nm um in ft mi meters metres feet miles g kg mg lb lbs tonnes l ml m2 m3 ha "+
		"k c f degc degf deg degt degrees degrees_north degrees_east celsius kelvin rad "+
		"v mv kv a ma w kw mw kwh mwh j kj ev kev hz khz mhz ghz rpm db ohm n kn pa hpa kpa mpa bar mbar psi atm "+
		"mol ppm ppb psu mph kph knots percent pct usd eur gbp a.u. au counts units unit utc ts rn "+
		"yyyy dd hh yyyy-mm-dd dd/mm/yyyy mm/dd/yyyy hh:mm hh:mm:ss")
}

// isType knows the types that R, DuckDB and the US Geological Survey print under a header.
func isType(s string) bool {
	if len(s) > 1 && len(s) < 5 && strings.Trim(s[:len(s)-1], "0123456789") == "" && plain.Listed(s[len(s)-1:], "s n d") {
		return true
	}
	return len(s) > 2 && s[0] == '<' && s[len(s)-1] == '>' || plain.Listed(strings.ToLower(s),
		"int int32 int64 i32 i64 f32 f64 integer bigint float float32 float64 double numeric real varchar str string boolean bool")
}

func unbracket(s string) string {
	if n := len(s); n >= 2 && (s[0] == '(' && s[n-1] == ')' || s[0] == '[' && s[n-1] == ']') {
		return s[1 : n-1]
	}
	return s
}

// takeUnits fills in Units from a record under the header, if it is the first there to hold units.
func (l *Layout) takeUnits(r *Record) bool {
	const longestUnit = 24
	if !isUnits(r) || strings.Join(l.Units, "") != "" || l.opt.Spaced && len(r.Cells) != len(l.Units) {
		return false
	}
	for i, s := range r.Cells[:min(len(r.Cells), len(l.Units))] {
		if r.Class(i) != cell.Gap && len(s) <= longestUnit && !isType(s) {
			l.Units[i] = unbracket(s)
		}
	}
	return strings.Join(l.Units, "") != ""
}
