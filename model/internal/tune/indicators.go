package tune

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/internal/expr"
	"regpath/model/data"
)

// This file lists the events that a series might have, and keeps the statistics of each.

// An indicators is a family of them. Each row from the first has a key, and an indicator marks the rows whose keys lie in a span.
type indicators struct {
	kind  eventKind
	first int
	keys  []int
	spans []span
	// cycle is the time after which a calendar effect recurs.
	cycle float64
	// spell returns the condition that holds for the keys from lo to hi, and a name for those.
	spell func(lo, hi int) (condition, name string)
}

// A span is the keys from one up to another, which is left out.
type span struct {
	from, to int
	// signal is sᵀPv, and norm sᵀPs. whole is that before any event was taken out.
	signal, norm, whole float64
	refused             bool
}

// t returns the size of the span's statistic, or 0 if other events have left nothing of it.
func (s *span) t() float64 {
	if s.refused || !(s.norm > 1e-6*s.whole) {
		return 0
	}
	return math.Abs(s.signal) / math.Sqrt(s.norm)
}

// runs returns every span of at most so many of the keys below some end.
func runs(end, longest int) (spans []span) {
	for from := range end {
		for to := from + 1; to <= min(from+longest, end); to++ {
			spans = append(spans, span{from: from, to: to})
		}
	}
	return spans
}

// rows returns those of an indicator, rising.
func (f *indicators) rows(s *span) (rows []int) {
	for i, key := range f.keys {
		if s.from <= key && key < s.to {
			rows = append(rows, f.first+i)
		}
	}
	return rows
}

// A tally sums values over spans, given the key of each.
type tally struct {
	keys  []int
	least int
	below []float64 // the sum over the keys below least + i
}

// tally returns one for so many rows from some first. It reports false if they are not the family's.
func (f *indicators) tally(first, rows int) (tally, bool) {
	if first < f.first || first >= f.first+len(f.keys) {
		return tally{}, false
	}
	keys := f.keys[first-f.first:][:rows]
	least := slices.Min(keys)
	return tally{keys, least, make([]float64, slices.Max(keys)-least+2)}, true
}

func (t tally) count(values []float64) {
	clear(t.below)
	for i, key := range t.keys {
		t.below[key-t.least+1] += values[i]
	}
	floats.CumSum(t.below, t.below)
}

// ends returns the places of a span's ends among the sums.
func (t tally) ends(s *span) (from, to int) {
	last := len(t.below) - 1
	return min(max(s.from-t.least, 0), last), min(max(s.to-t.least, 0), last)
}

func (t tally) over(s *span) float64 {
	from, to := t.ends(s)
	return t.below[to] - t.below[from]
}

// add counts a block in, given its Pv.
func (f *indicators) add(b block, pv []float64) {
	t, _ := f.tally(b.first, len(pv))
	corners := make([][]float64, len(t.below)) // sums of P over the keys below two bounds
	for i := range corners {
		corners[i] = make([]float64, len(corners))
	}
	withKey, sum := make([][]int, len(corners)-1), make([]float64, len(pv))
	for i, key := range t.keys {
		withKey[key-t.least] = append(withKey[key-t.least], i)
	}
	for k, rows := range withKey {
		for _, i := range rows {
			floats.Add(sum, b.precision.RawRowView(i))
		}
		if rows != nil {
			t.count(sum)
		}
		copy(corners[k+1], t.below)
	}
	t.count(pv)
	for i := range f.spans {
		s := &f.spans[i]
		from, to := t.ends(s)
		s.signal += t.over(s)
		s.norm += corners[to][to] - corners[to][from] - corners[from][to] + corners[from][from]
		s.whole = s.norm
	}
}

// remove follows the loss of wwᵀ from the P of the block that starts at some row. signal is wᵀv.
func (f *indicators) remove(first int, w []float64, signal float64) {
	t, ok := f.tally(first, len(w))
	if !ok {
		return
	}
	t.count(w)
	for i := range f.spans {
		s := &f.spans[i]
		shared := t.over(s)
		s.signal -= shared * signal
		s.norm -= shared * shared
	}
}

// localIndicators returns those within a block: a few wild rows together, and a shift of level at any of its times.
// Two last rows that agree are a shift, and one alone is wild.
func (s *screening) localIndicators(first, end int) []*indicators {
	const longest = 3
	n, times := end-first, s.times[first:end]
	wild := &indicators{kind: wildRows, first: first, keys: data.Spread(n, n)}
	wild.spans = slices.DeleteFunc(runs(n, longest), func(s span) bool { return s.to-s.from > 1 && (s.from == 0 || s.to == n) })
	shifted := &indicators{kind: levelShift, first: first, keys: wild.keys}
	for i := 2; i < n-1; i++ {
		if times[i] > times[i-1] {
			shifted.spans = append(shifted.spans, span{from: i, to: n})
		}
	}
	shifted.spell = func(i, _ int) (condition, name string) {
		at := s.time.Spell(times[i])
		if zone := s.time.Zone; s.time.Kind == datasets.Time && zone.Instant(zone.Wall(math.Floor(times[i]))) == times[i] { // which a date can spell
			return expr.Quote(s.time.Name) + " >= " + strings.Replace(at, " ", "T", 1), "a shift of level at " + at
		}
		halfway := strconv.FormatFloat(times[i-1]/2+times[i]/2, 'g', 15, 64) // which rounding cannot move across a row
		return expr.Quote(s.time.Name) + " > " + halfway, "a shift of level at " + at
	}
	return []*indicators{wild, shifted}
}

// reopen gives the spans that were refused another chance.
func (f *indicators) reopen() {
	for i := range f.spans {
		f.spans[i].refused = false
	}
}
