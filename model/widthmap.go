package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
	// Best is the cell with the least score, BestScore that score, and FlatScore the score of a flat fit.
	Best                 Pin
	BestScore, FlatScore float64
	// Done counts the widths computed. Approximate is whether any of them used a sample or a capped rank.
	Done        int
	Approximate bool

	key     mapKey
	standIn problem
	rows    [][]float64 // nil where not computed
}

// mapKey identifies a stage of a map.
type mapKey struct {
	problem // at width 0
	filter  solver.Filter
	by      solver.Selector
	done    int
}

func (s Settings) mapKey(d *Data) mapKey {
	return mapKey{problem: problem{d, s.spec(0)}, filter: s.filter(), by: s.widthJudge()}
}

// currentMap returns as much of the map for the settings as there is, or nil.
func (e *Exploration) currentMap(d *Data, s Settings) *WidthMap {
	if m := e.widthMap.last(); m != nil && m.key == s.mapKey(d) {
		return m
	}
	return nil
}

// needMap asks for the map's next stage.
func (e *Exploration) needMap(d *Data, s Settings) {
	if !s.Kernel.HasWidth() {
		return
	}
	w, m, key := e.world, e.currentMap(d, s), s.mapKey(d)
	if m != nil {
		if key.done = m.Done; m.Done == len(m.Widths) {
			return
		}
	}
	e.widthMap.need(&e.queue, key, func(ctx context.Context, report Reporter) (*WidthMap, error) {
		if m == nil {
			m = blankMap(key)
		}
		report.on("mapping")(float64(m.Done) / float64(len(m.Widths)))
		return m.extended(ctx, w)
	})
}

// blankMap lays out widths from the spacing of the rows to far beyond their spread.
func blankMap(key mapKey) *WidthMap {
	m := &WidthMap{By: key.by, key: key, standIn: key.problem}
	d := key.data
	if d.Rows() > exactMapRows {
		m.standIn = problem{d.thinned(mapRows), key.spec.capped(mapRank)}
	}
	widest := nearestRung(d.design.radius) + 14
	patch := m.standIn.data.patch(min(sweepRows, m.standIn.data.Rows()))
	span := min(max(widest-nearestRung(patch.spacing())+2, 20), 2*(mapWidths-1))
	stride := (span + mapWidths - 2) / (mapWidths - 1)
	if d.Rows() <= sweepRows {
		stride = 1
	}
	for at := widest - span/stride*stride; at <= widest; at += stride {
		m.Widths = append(m.Widths, at.width())
	}
	m.rows = make([][]float64, len(m.Widths))
	return m
}

// extended returns the map with one more width: the one farthest from those that it has.
func (m WidthMap) extended(ctx context.Context, w World) (*WidthMap, error) {
	next, farthest := len(m.rows)/2, 0
	for i := range m.rows {
		if near := m.nearestDone(i); near >= 0 && max(near-i, i-near) > farthest {
			next, farthest = i, max(near-i, i-near)
		}
	}
	solution, err := w.solve(ctx, m.standIn.data, m.standIn.spec.at(m.Widths[next]), nil)
	if err != nil {
		return nil, err
	}
	spectrum := solution.filtered(m.key.filter).Spectrum
	if m.Gammas == nil {
		_, hi := spectrum.GammaRange()
		top := math.Pow(10, math.Round(math.Log10(hi)))
		m.Gammas = floats.LogSpan(make([]float64, mapGammas), 1e-13*top, top)
	}
	steps, err := spectrum.Path(ctx, m.Gammas)
	if err != nil {
		return nil, err
	}
	row := make([]float64, len(steps))
	for i, step := range steps {
		if row[i] = math.Sqrt(spectrum.Score(m.By, step)); !(row[i] < math.MaxFloat32*math.MaxFloat32) {
			row[i] = math.MaxFloat32 * math.MaxFloat32 // a score that is not finite never wins
		}
	}

	if best := floats.MinIdx(row); m.Done == 0 || row[best] < m.BestScore {
		m.Best, m.BestScore = Pin{Width: m.Widths[next], Gamma: roundDigits(m.Gammas[best], 2)}, row[best]
	}
	m.FlatScore = cmp.Or(m.FlatScore, row[len(row)-1])
	m.Approximate = m.Approximate || !spectrum.Exact() || m.standIn.data != m.key.data
	m.rows, m.Scores, m.Done = slices.Clone(m.rows), nil, m.Done+1
	m.rows[next] = row
	for i := range m.rows {
		m.Scores = append(m.Scores, m.rows[m.nearestDone(i)]...)
	}
	return &m, nil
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
