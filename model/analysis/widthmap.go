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
// A path that solves at each γ has a smaller stand-in, and a third of the values of γ.
const (
	solvedRank   = 150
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
	// Scores holds the score for each width in turn, at each γ. That of a squared error is its root.
	// A width that has not been computed repeats the nearest that has. It is NaN where a path was not followed so far.
	Scores []float64
	// BestScore is the least score, at BestWidth and BestGamma. FlatScore is that of a flat fit.
	BestWidth, BestGamma, BestScore, FlatScore float64
	// Done counts the widths computed. Approximate is whether any of them used a sample or a capped rank.
	Done        int
	Approximate bool

	key mapKey
	// standIn is what is solved at each width, with any δ as it was when the map began.
	standIn fit.Request
	rows    [][]float64 // nil where not computed, and empty where the kernel overflows
}

// A mapping asks for a map with one more width than it has so far.
type mapping struct {
	mapKey
	sofar *WidthMap
	// delta is that of the loss, until there is a map.
	delta float64
}

// A mapKey says what is mapped.
type mapKey struct {
	fit.Request // at width 0
	cost        fit.Cost
	by          solver.Selector
}

// Map returns as much of the map as there is, or nil.
func (s *State) Map() *WidthMap {
	if !s.Kernel.HasWidth() {
		return nil
	}
	key := mapKey{fit.Request{Machine: s.Machine, Problem: s.At(0), Method: s.Method}, s.Traits.Cost, tune.Judge(s.Asked.Selector)}
	m, _ := jobs.SlotFor[mapping](&s.cache.ofData, s.cache.Queue).Last()
	if m != nil && m.key != key {
		m = nil
	}
	if m == nil {
		askOn(s, &s.cache.ofData, s.settled(), mapping{key, nil, s.Delta})
	} else if m.Done < len(m.Widths) {
		askOn(s, &s.cache.ofData, s.settled(), mapping{key, m, 0})
	}
	return m
}

// ScoreOf returns the score of a state's fit on the map's scale, or NaN if its loss is another by now.
func (m *WidthMap) ScoreOf(s *State) float64 {
	if s.Delta != m.standIn.Method.Delta {
		return math.NaN()
	}
	return m.scaled(s.Path, s.Step)
}

func (m *WidthMap) scaled(p fit.Path, step fit.Step) float64 {
	score := p.Score(m.By, step)
	if p.Traits().Measures[0] == fit.RMSE {
		return math.Sqrt(score)
	}
	return score
}

func (t mapping) Run(ctx context.Context, report jobs.Reporter) (*WidthMap, error) {
	m := t.sofar
	if m == nil {
		m = blankMap(t.mapKey, t.delta)
	}
	report.On("mapping")(float64(m.Done) / float64(len(m.Widths)))
	return m.extended(ctx)
}

// blankMap lays out widths from the spacing of the rows to far beyond their spread.
func blankMap(key mapKey, delta float64) *WidthMap {
	m := &WidthMap{By: key.by, key: key, standIn: key.Request}
	m.standIn.Method.Delta = delta
	d := key.Data
	switch {
	case key.cost == fit.OneSolve:
		m.standIn.Problem = key.Sampled(fit.SolvedRows).Capped(solvedRank)
	case key.cost == fit.Instant && d.Rows() > exactMapRows:
		m.standIn.Problem = key.On(d.Thinned(mapRows)).Capped(mapRank)
	}
	widest := tune.Middle(d) + 14
	patch := m.standIn.Data.Thinned(mapRows).Patch(tune.SweepRows)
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
		if unsolved := math.IsNaN(score) && m.key.cost == fit.OneSolve && i < len(row)-1; !(score < noScore) && !unsolved {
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
	request := m.standIn
	request.Problem = request.At(width)
	path, err := request.Run(ctx, nil)
	if err != nil {
		return nil, err
	}
	if m.Gammas == nil {
		top := math.Pow(10, math.Round(math.Log10(slices.Max(path.Gammas()))))
		m.Gammas = floats.LogSpan(make([]float64, mapGammas), 1e-13*top, top)
		if m.key.cost == fit.OneSolve {
			m.Gammas = floats.LogSpan(make([]float64, mapGammas/3), path.Gammas()[0], top)
		}
	}
	results, err := path.Scan(ctx, m.Gammas, nil)
	for _, result := range results {
		scores = append(scores, m.scaled(path, result.Step))
	}
	m.Approximate = m.Approximate || !path.Traits().Exact || m.standIn.Data != m.key.Data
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
