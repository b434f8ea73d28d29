package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/model/internal/tune"
	"regpath/solver"
)

// A map decomposes at every one of its widths, so beyond exactMapRows it works on a stand-in.
const (
	mapWidths    = 25
	mapGammas    = 61
	exactMapRows = 1100
	mapRows      = 8000
	mapRank      = 400
)

// A WidthMap is a selector's score over width × γ. It is filled in one width at
// a time, coarse to fine; each stage is a new, immutable value.
type WidthMap struct {
	// By is the selector whose score it is.
	By solver.Selector
	// Widths and Gammas rise, evenly in the logarithm.
	Widths, Gammas []float64
	// Scores holds the root of the score for each width in turn, at each γ.
	// A width that has not been computed repeats the nearest that has.
	Scores []float64
	// BestScore is the least score, at BestWidth and BestGamma. FlatScore is that of a flat fit.
	BestWidth, BestGamma, BestScore, FlatScore float64
	// Done counts the widths computed. Approximate is whether any of them used a sample or a capped rank.
	Done        int
	Approximate bool

	key     mapKey
	standIn fit.Problem
	rows    [][]float64 // nil where not computed, and empty where the kernel overflows
}

// A mapping asks for a map with one more width than it has so far.
type mapping struct {
	mapKey
	sofar *WidthMap
}

// A mapKey says what is mapped.
type mapKey struct {
	machine     fit.Machine
	fit.Problem // at width 0
	filter      solver.Filter
	by          solver.Selector
}

// Map returns as much of the map as there is, or nil. The fit must be spectral.
func (s *State) Map() *WidthMap {
	if !s.Path.Kernel.HasWidth() {
		return nil
	}
	key := mapKey{s.Path.Machine, s.Path.Asked.At(0), s.Path.Filter(), tune.Judge(s.Asked.Selector)}
	m, _ := jobs.SlotFor[mapping](&s.desk.ofData, s.desk.Queue).Last()
	if m != nil && m.key != key {
		m = nil
	}
	if m == nil || m.Done < len(m.Widths) {
		askOn(s, &s.desk.ofData, s.settled(), mapping{key, m})
	}
	return m
}

func (t mapping) Run(ctx context.Context, report jobs.Reporter) (*WidthMap, error) {
	m := t.sofar
	if m == nil {
		m = blankMap(t.mapKey)
	}
	report.On("mapping")(float64(m.Done) / float64(len(m.Widths)))
	return m.extended(ctx)
}

// blankMap lays out widths from the spacing of the rows to far beyond their spread.
func blankMap(key mapKey) *WidthMap {
	m := &WidthMap{By: key.by, key: key, standIn: key.Problem}
	d := key.Data
	if d.Rows() > exactMapRows {
		m.standIn = key.On(d.Thinned(mapRows)).Capped(mapRank)
	}
	widest := tune.Middle(d) + 14
	patch := m.standIn.Data.Patch(tune.SweepRows)
	span := min(max(widest-tune.Nearest(patch.Spacing())+2, 20), 2*(mapWidths-1))
	stride := (span + mapWidths - 2) / (mapWidths - 1)
	if d.Rows() <= tune.SweepRows {
		stride = 1
	}
	for at := widest - span/stride*stride; at <= widest; at += stride {
		m.Widths = append(m.Widths, at.Width())
	}
	m.rows = make([][]float64, len(m.Widths))
	return m
}

// extended returns the map with one more width: the one farthest from those that it has.
func (m WidthMap) extended(ctx context.Context) (*WidthMap, error) {
	next, farthest := len(m.rows)/2, 0
	for i := range m.rows {
		if near := m.nearestDone(i); near >= 0 && max(near-i, i-near) > farthest {
			next, farthest = i, max(near-i, i-near)
		}
	}
	row, err := m.score(ctx, m.Widths[next])
	switch {
	case err == nil:
	case ctx.Err() != nil || m.Gammas == nil && m.Done == len(m.rows)-1:
		return nil, err
	case m.Gammas == nil: // there is nothing to show yet
		return m.with(next, []float64{}).extended(ctx)
	default:
		return m.with(next, []float64{}), nil
	}
	for i, score := range row {
		if row[i] = math.Sqrt(score); !(row[i] < noScore) {
			row[i] = noScore
		}
	}
	if best := floats.MinIdx(row); m.BestWidth == 0 || row[best] < m.BestScore {
		m.BestWidth, m.BestGamma, m.BestScore = m.Widths[next], fit.Round(m.Gammas[best], 2), row[best]
	}
	m.FlatScore = cmp.Or(m.FlatScore, row[len(row)-1])
	return m.with(next, row), nil
}

// score returns the scores at one width. It lays the values of γ out if that has not been done, and notes any approximation.
func (m *WidthMap) score(ctx context.Context, width float64) (scores []float64, err error) {
	layOut := func(hi float64) {
		if top := math.Pow(10, math.Round(math.Log10(hi))); m.Gammas == nil {
			m.Gammas = floats.LogSpan(make([]float64, mapGammas), 1e-13*top, top)
		}
	}
	if m.key.filter == (solver.Filter{}) {
		if r, _ := m.key.machine.Recursion(ctx, m.key.At(width)); r != nil {
			layOut(slices.Max(r.Gammas()))
			answers, err := r.Ask(ctx, m.Gammas, solver.Query{})
			for _, a := range answers {
				scores = append(scores, a.Score(m.By))
			}
			return scores, err
		}
	}
	spectrum, err := m.key.machine.Spectrum(ctx, m.standIn.At(width), nil)
	if err != nil {
		return nil, err
	}
	spectrum = spectrum.Through(m.key.filter)
	_, hi := spectrum.GammaRange()
	layOut(hi)
	steps, err := spectrum.Path(ctx, m.Gammas)
	for _, step := range steps {
		scores = append(scores, spectrum.Score(m.By, step))
	}
	m.Approximate = m.Approximate || !spectrum.Exact() || m.standIn.Data != m.key.Data
	return scores, err
}

// noScore stands for a score that is not finite, and never wins.
const noScore = math.MaxFloat32 * math.MaxFloat32

// with returns the map with the scores at one more width.
func (m WidthMap) with(width int, row []float64) *WidthMap {
	m.rows, m.Scores, m.Done = slices.Clone(m.rows), nil, m.Done+1
	m.rows[width] = row
	for i := range m.rows {
		nearest := m.rows[m.nearestDone(i)]
		m.Scores = append(append(m.Scores, nearest...), slices.Repeat([]float64{noScore}, len(m.Gammas)-len(nearest))...)
	}
	return &m
}

// nearestDone returns the computed row that is nearest to row i, or −1.
func (m *WidthMap) nearestDone(i int) int {
	for distance := range m.rows {
		for _, j := range [...]int{i + distance, i - distance} {
			if 0 <= j && j < len(m.rows) && m.rows[j] != nil {
				return j
			}
		}
	}
	return -1
}
