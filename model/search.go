package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver"
)

// The width is found in two stages. A sweep of the whole ladder on a few rows
// gives leads, and a descent from the leads on all the rows settles on a rung.
const (
	sweepRows   = 256
	sweepStride = 4
	// Up to exactRows the descent is exact. Beyond, it works on a stand-in with
	// at most standInRows rows and rank standInRank.
	exactRows   = 3000
	standInRows = 20_000
	standInRank = 500
	// Beyond costlyRows, a descent gives up gains of under a fifth of a percent.
	costlyRows = 1000
	// descentBudget is the most decompositions that a descent may take.
	descentBudget = 12
)

// A widthSearch looks for the width with the least score: at the given γ or
// degrees of freedom if there is one, and otherwise at each width's own best.
// It always judges by Tikhonov's filter, for which leave-one-out is exact.
type widthSearch struct {
	data  *Data
	spec  spec
	judge solver.Selector
	gamma Dial
	df    float64
	// thinning is how many rows each of data's stands for. The whole will want γ
	// that much lower, and lower again to resolve more modes, so only values that leave room compete.
	thinning float64
}

func (s Settings) widthSearch(d *Data) widthSearch {
	if s.Trained() || s.Penalty != KernelNorm { // their γ is on another scale
		s = s.WithGamma(Dial{})
	}
	return widthSearch{d, s.spec(0), s.widthJudge(), s.Gamma, s.DF, 1}
}

// widthJudge returns the selector, or leave-one-out if that cannot compare widths.
func (s Settings) widthJudge() solver.Selector {
	if s.Select.ComparesKernels() {
		return s.Select
	}
	return solver.LOO
}

// score returns the score at a rung, or +Inf if it has none.
func (s widthSearch) score(ctx context.Context, w World, at rung, progress func(float64)) (float64, error) {
	solution, err := w.solve(ctx, s.data, s.spec.at(at.width()), progress)
	if err != nil { // some kernels overflow at some widths; if it fails at all of them, the last solve will say why
		return math.Inf(1), ctx.Err()
	}
	steps, err := s.candidates(ctx, solution)
	least := math.Inf(1)
	for _, step := range steps {
		if score := solution.Spectrum.Score(s.judge, step); score < least {
			least = score
		}
	}
	return least, err
}

// candidates returns the fits that a width may compete with.
func (s widthSearch) candidates(ctx context.Context, solution *Solution) ([]solver.Step, error) {
	if gamma, given := s.gamma.Value(); given && gamma > 0 {
		return solution.Spectrum.Path(ctx, []float64{gamma})
	}
	scan, err := solution.scan(ctx)
	if err != nil {
		return nil, err
	}
	if s.df == 0 {
		steps := scan.Steps()
		lowest := steps[0].Gamma * s.thinning * s.thinning
		return slices.DeleteFunc(steps, func(step solver.Step) bool { return step.Gamma < lowest }), nil
	}
	step, err := scan.ForDF(ctx, s.df)
	if outside(err) {
		return nil, nil
	}
	return []solver.Step{step}, err
}

// standIn returns the search on data that is cheap enough to decompose a dozen times.
func (s widthSearch) standIn() widthSearch {
	if s.data.Rows() > exactRows {
		s.thinning = max(float64(s.data.Rows())/standInRows, 1)
		s.data, s.spec = s.data.thinned(standInRows), s.spec.capped(max(standInRank, int(min(2*s.df, exactRows))))
	}
	return s
}

// leads returns the rungs worth descending from, the most promising first.
//
// Thinned rows cannot show detail finer than their spacing. So if there are
// many rows in few dimensions, a patch of them is swept too, at full density.
func (s widthSearch) leads(ctx context.Context, w World) ([]rung, error) {
	middle := nearestRung(s.data.design.radius)
	if s.data.Response.Min == s.data.Response.Max {
		return []rung{middle}, nil
	}
	s = s.standIn()
	widest := middle + 14

	thinned, patch := s, s
	thinned.data = s.data.thinned(max(sweepRows, min(int(2*s.df), exactRows)))
	minima, flat, err := thinned.sweep(ctx, w, widest)
	if err != nil {
		return nil, err
	}
	leads := []rung{minima[0].at}
	if len(minima) > 1 && minima[1].score < 1.5*minima[0].score {
		leads = append(leads, minima[1].at)
	}
	if s.data.Rows() <= 2*sweepRows || s.df > 0 || len(s.data.design.features) > 3 {
		return leads, nil
	}
	patch.data = s.data.patch(sweepRows)
	gain := minima[0].score / flat
	minima, wide, err := patch.sweep(ctx, w, slices.Min(leads))
	if err != nil || !(minima[0].score < 0.9*wide) {
		return leads, err
	}
	// Such detail has a high rank on all the rows, so most of its descent is done on a larger patch.
	patch.data = s.data.patch(2 * sweepRows)
	d := patch.descent(ctx, w, func(float64) {})
	fine := d.from(minima[0].at)
	if minima[0].score < min(gain, 0.5)*wide || gain > 0.9 {
		return slices.Insert(leads, 0, fine), d.err
	}
	return append(leads, fine), d.err
}

type trial struct {
	at    rung
	score float64
}

// sweep scores rungs from the widest down to the spacing of the rows. It returns
// the local minima, the best first, and the score at the widest.
func (s widthSearch) sweep(ctx context.Context, w World, widest rung) (minima []trial, first float64, err error) {
	narrowest := max(nearestRung(s.data.spacing()), widest-6*rungsPerDecade)
	var all []trial
	for at := widest; at == widest || at > narrowest-sweepStride/2; at -= sweepStride {
		score, err := s.score(ctx, w, at, nil)
		if err != nil {
			return nil, 0, err
		}
		all = append(all, trial{at, score})
	}
	for i, here := range all {
		if here.score <= all[max(i-1, 0)].score && here.score <= all[min(i+1, len(all)-1)].score {
			minima = append(minima, here)
		}
	}
	slices.SortStableFunc(minima, func(a, b trial) int { return cmp.Compare(a.score, b.score) })
	if math.IsInf(minima[0].score, 1) { // degrees of freedom out of reach: the narrowest width comes nearest
		minima = all[len(all)-1:]
	}
	return minima, all[0].score, nil
}

// refine descends from the leads and returns the best width that it meets.
func (s widthSearch) refine(ctx context.Context, w World, leads []rung, progress func(float64)) (float64, error) {
	if s.data.Response.Min == s.data.Response.Max {
		return leads[0].width(), nil
	}
	d := s.standIn().descent(ctx, w, progress)
	slices.SortStableFunc(leads, func(a, b rung) int { return cmp.Compare(d.score(a), d.score(b)) })
	best := d.from(leads[0])
	for _, lead := range leads[1:] {
		if d.score(lead) < 1.25*d.score(leads[0]) {
			if other := d.from(lead); d.score(other) < d.score(best) {
				best = other
			}
		}
	}
	return best.width(), d.err
}

func (s widthSearch) descent(ctx context.Context, w World, progress func(float64)) *descent {
	d := &descent{scores: map[rung]float64{}, widest: nearestRung(s.data.design.radius) + 2*rungsPerDecade, costly: s.data.Rows() > costlyRows}
	d.evaluate = func(at rung) (float64, error) {
		// The number of steps is not known ahead, so each takes a share of what is left.
		taken := float64(len(d.scores))
		return s.score(ctx, w, at, func(done float64) { progress(1 - math.Pow(0.72, taken+done)) })
	}
	return d
}

// spacing returns the median distance from a row to its nearest distinct
// neighbour. It takes time in the square of the rows.
func (d *Data) spacing() float64 {
	nearest := make([]float64, d.Rows())
	for i := range nearest {
		nearest[i] = d.design.radius
		for j := range nearest {
			if r := floats.Distance(d.design.x.RawRowView(i), d.design.x.RawRowView(j), 2); r > 0 {
				nearest[i] = min(nearest[i], r)
			}
		}
	}
	slices.Sort(nearest)
	return nearest[len(nearest)/2]
}

// patch returns the data at the n rows nearest to its middle row.
func (d *Data) patch(n int) *Data {
	centre := d.design.x.RawRowView(d.Rows() / 2)
	distances, rows := make([]float64, d.Rows()), make([]int, d.Rows())
	for i := range distances {
		distances[i] = floats.Distance(d.design.x.RawRowView(i), centre, 2)
	}
	floats.ArgsortStable(distances, rows)
	slices.Sort(rows[:n])
	return d.subset(rows[:n])
}
