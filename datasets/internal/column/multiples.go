package column

import (
	"math"
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// multiples is what a sample shows of numbers such as 73K and 1.2M. Their letters have other meanings too
// (kelvin, metres, a flat's number), so the column as a whole decides.
type multiples struct {
	weights  map[string]float64 // by suffix
	total    float64
	spaced   bool // a space comes before some suffix
	currency bool
}

// multipleOf returns the suffix of a number that may be a multiple.
func multipleOf(s string, num cell.Numeral) string {
	if n := len(s); num.Footnote && s[n-1] == 'b' && s[n-2]-'0' <= 9 { // alone, 1.2b has a footnote
		return "b"
	}
	if cell.Power(num.Suffix) > 0 {
		return num.Suffix
	}
	return ""
}

func (m *multiples) count(s string, num cell.Numeral, weight float64) {
	suffix := multipleOf(s, num)
	if suffix == "" {
		return
	}
	if m.weights == nil {
		m.weights = map[string]float64{}
	}
	m.weights[suffix] += weight
	m.total += weight
	m.spaced = m.spaced || strings.Contains(s, " "+suffix)
	m.currency = m.currency || num.Sign != "" && num.Sign != "%"
}

// judgeMultiples tells whether a column's suffixes are multiples, and whether that is beyond doubt.
func (r *reader) judgeMultiples(c *census) (are, sure bool) {
	if r.expected != nil {
		return r.expected.Multiples, true
	}
	m := &c.multiples
	powers := map[int]bool{}
	var suffix string
	for suffix = range m.weights {
		powers[cell.Power(suffix)] = true
	}
	has := func(suffix string) bool { return m.weights[suffix] > 0 }
	for other := range c.suffixes {
		if !has(other) && c.suffixes[other] > m.total/10 {
			return false, false
		}
	}
	switch {
	case m.total == 0, has("B") && has("G"): // B is then bytes
		return false, false
	case m.currency:
		return true, true
	case len(powers) > 1:
		return true, !has("m")
	}
	if doubtful := []string{"m", "b", "G", "T", "tn"}; slices.ContainsFunc(doubtful, has) {
		return false, false
	}
	power := cell.Power(suffix)
	switch {
	case !has("k") && !has("K") && !has("M") && !has("B"):
		return true, true
	case m.spaced || r.namesUnit(power):
		return false, false
	case c.numbers == 0 || power == 3:
		return true, false
	}
	_, most := extent(r.Values, math.NaN())
	return most >= math.Pow10(power-2) || c.grouped, false // plain numbers lead up to it, as 12 does not to 12B
}

// namesUnit reports whether the column's name says that K is kelvin, M molar or B bytes.
func (r *reader) namesUnit(power int) bool {
	names := map[int]string{
		3: "k t temp temperature temperatur kelvin teff cct",
		6: "m c conc concentration molar molarity",
		9: "size bytes length memory",
	}[power]
	return slices.ContainsFunc(plain.Words(r.Name+" "+r.Unit), func(w string) bool { return plain.Listed(w, names) })
}

// multiply applies a number's multiple, if it has one. It fails if the product is too large.
func (r *reader) multiply(row int, s string, num *cell.Numeral) (ok bool) {
	suffix := multipleOf(s, *num)
	if suffix == "" {
		return true
	}
	if num.Value, ok = cell.Scaled(num.Value, cell.Power(suffix)); ok {
		num.Suffix, num.Footnote = "", num.Footnote && num.Suffix != ""
		r.multiplied.Add(row, s)
	}
	return ok
}

// reportMultiples says how the multiples were read.
func (r *reader) reportMultiples() {
	switch t := r.multiplied; {
	case t.N == 0 || r.Err != nil:
	case r.multiplesSure:
		r.Notes.Say("multiplied out %s: %s is %s", plain.Count(t.N, "number"), plain.Quote(t.Example), format(r.Values[t.First[0]]))
	default:
		r.Notes.Warn("took the letter after %s for a multiple and not a unit: %s is %s",
			plain.Count(t.N, "number"), plain.Quote(t.Example), format(r.Values[t.First[0]]))
	}
}
