package view

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/solver"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file draws a fit's errors along its path, by whatever it is measured.

// A gauge is a measure as it is shown.
type gauge struct {
	fit.Measure
	// title heads its chart, and label its readings. A chart has its values times scale.
	title, label string
	scale        float64
	spell        func(float64) string
}

func gaugeOf(s State, m fit.Measure) gauge {
	switch {
	case m == fit.ErrorRate:
		return gauge{m, "% wrong", "wrong", 100, text.Percent}
	case m == fit.RMSE && s.Data.Response.OnLogScale:
		return gauge{m, "RMSE of log", "RMSLE", 1, text.Number}
	case m == fit.RMSE:
		return gauge{m, "RMSE", "RMSE", 1, text.Number}
	case s.Method.Deviance != "":
		return gauge{m, s.Method.Deviance, "loss", 1, text.Number}
	default:
		return gauge{m, "deviance", "dev.", 1, text.Number}
	}
}

func (g gauge) train(step fit.Step) float64   { return g.scale * g.Of(step).Train }
func (g gauge) leftOut(step fit.Step) float64 { return g.scale * g.Of(step).LeftOut }
func (g gauge) heldOut(step fit.Step) float64 { return g.scale * g.Of(step).HeldOut }

// errorChart draws the fit's principal measure.
func errorChart(s State) figure.Chart { return scoreChart(s, s.Traits.Measures[0], s.Scores.Steps) }

// scoreChart draws a measure against γ: on the rows fitted, left out, and held out.
func scoreChart(s State, m fit.Measure, steps []fit.Step) figure.Chart {
	g := gaugeOf(s, m)
	across, framed := errorFrame(s, g, steps)
	c := overGamma(s, g.title, errorAxis(g, framed))
	c.X = across
	if s.Scores.Pending {
		return c
	}
	if s.Scores.Simplest > 0 && m == s.Traits.Measures[0] && m != fit.ErrorRate {
		c.Layers = slices.Insert(c.Layers, 0, figure.Layer(errorBand(g, steps)))
	}
	if simplest, ok := s.Scores.At(s.Scores.Simplest); ok {
		c = with(c, figure.Mark{Key: simplestKey(), X: simplest.Gamma, Y: min(g.leftOut(simplest), c.Y.Max), Glyph: '◆'})
	}
	if !math.IsNaN(g.train(steps[len(steps)-1])) {
		c = with(c, pathLine(steps, figure.Key{Label: "train", Role: figure.Baseline}, figure.Dotted, g.train))
	}
	if p := s.Pinned; sameScale(s, p) {
		if !slices.EqualFunc(p.Scores.Steps, s.Scores.Steps, func(a, b fit.Step) bool { return a.DF == b.DF }) {
			c = with(c, pathLine(p.Scores.Steps, figure.Key{Role: figure.Pinned}, figure.Dashed, g.leftOut))
		}
		c = with(c, figure.Mark{Key: figure.Key{Role: figure.Pinned}, X: p.Gamma, Y: g.leftOut(p.Step), Glyph: '◆'})
	}
	if !math.IsNaN(g.heldOut(steps[len(steps)-1])) {
		c = with(c, pathLine(steps, heldOutKey(), figure.Thick, g.heldOut))
	}
	key, pick := figure.Key{Label: "best", Role: figure.Score}, s.Scores.Pick
	if pick.Decider() != solver.LOO {
		key.Label = pick.By.String()
	}
	if pick.Gamma < c.X.Min {
		key.Label = ""
	}
	picked, _ := s.Scores.At(pick.Gamma)
	return with(c, pathLine(steps, figure.Key{Label: s.Traits.Validation, Role: figure.Score}, figure.Thin, g.leftOut),
		figure.Mark{Key: key, X: pick.Gamma, Y: min(g.leftOut(picked), c.Y.Max), Glyph: '▲'})
}

// sameScale reports whether there is a pinned fit, with errors on the same scale.
func sameScale(s State, pinned *analysis.State) bool {
	if pinned == nil || pinned.Traits.Measures[0] != s.Traits.Measures[0] {
		return false
	}
	return s.Traits.Measures[0] != fit.Deviance || pinned.Method == s.Method
}

// leastOf returns the least of the values that are known, or +Inf.
func leastOf(values []float64) float64 {
	least := math.Inf(1)
	for _, v := range values {
		if v < least {
			least = v
		}
	}
	return least
}

// typicalMiss returns the size of a deviance residual at the best γ, which holds still while γ moves.
func typicalMiss(s State) float64 {
	g := gaugeOf(s, s.Traits.Measures[0])
	miss := leastOf(mapped(s.Scores.Steps, g.leftOut))
	switch g.Measure {
	case fit.Deviance:
		miss = math.Sqrt(miss)
	case fit.ErrorRate:
		miss = 0.5 // of the margin
	case fit.RMSE:
	}
	if miss > 0 && !math.IsInf(miss, 0) {
		return miss
	}
	return cmp.Or(math.Sqrt(s.Data.Response.Variance), 1)
}

// errorFrame returns the axis of γ for a chart of errors, and the steps within it. It leaves out the ends where the curves
// lie level, and where the fit has grown worse than a flat one. It holds still, but for growing by decades to keep γ in sight.
func errorFrame(s State, g gauge, steps []fit.Step) (figure.Axis, []fit.Step) {
	const level, worse = 0.03, 1.1 // as multiples of the flat fit's error
	end := steps[len(steps)-1]
	const margin = 1.2
	axis, flat := gammaAxis(s), g.leftOut(end)
	if s.Scores.Pending || !(flat > 0) {
		return axis, steps
	}
	index := func(gamma float64) int {
		return min(sort.Search(len(steps), func(i int) bool { return steps[i].Gamma >= gamma }), len(steps)-1)
	}
	differ := func(a, b fit.Step) bool {
		return math.Abs(g.leftOut(a)-g.leftOut(b)) > level*flat || math.Abs(g.train(a)-g.train(b)) > level*flat
	}
	pick := index(s.Scores.Pick.Gamma)
	lo, hi := 0, len(steps)-1
	for lo < pick && !differ(steps[lo+1], steps[0]) {
		lo++
	}
	for hi > pick && !differ(steps[hi-1], end) {
		hi--
	}
	for i := lo; i < pick; i++ {
		if g.leftOut(steps[i]) > worse*flat {
			lo = i
		}
	}
	best, rise := g.leftOut(steps[pick]), pick
	for rise < hi && g.leftOut(steps[rise+1])-best < level*flat {
		rise++
	}
	if g.leftOut(steps[lo])-best < (flat-best)/10 { // it hardly overfits, so keep only the end of the level stretch
		lo = max(lo, rise-(hi-rise)/5)
	}
	least, most := steps[lo].Gamma, max(steps[hi].Gamma, 10*s.Scores.Pick.Gamma, s.Scores.Simplest)
	if 100*s.Scores.Pick.Gamma > least { // a pick far down a level stretch shows once γ nears it
		least = min(least, s.Scores.Pick.Gamma/2)
	}
	shown := []float64{s.Gamma}
	if s.Pinned != nil {
		shown = append(shown, s.Pinned.Gamma)
	}
	for _, gamma := range shown {
		gamma = max(gamma, axis.Min)
		least *= min(math.Pow(10, math.Floor(math.Log10(gamma/least))), 1)
		most *= max(math.Pow(10, math.Ceil(math.Log10(gamma/most))), 1)
	}
	if least, most = max(least/margin, axis.Min), min(most*margin, axis.Max); least < most {
		axis.Min, axis.Max = least, most
	}
	return axis, steps[max(index(axis.Min)-1, 0) : index(axis.Max)+1]
}

// errorAxis holds the errors of some steps. It is logarithmic if those on rows left out lie far apart,
// and the training error then leaves at its foot.
func errorAxis(g gauge, steps []fit.Step) figure.Axis {
	unseen := slices.DeleteFunc(slices.Concat(mapped(steps, g.leftOut), mapped(steps, g.heldOut)), func(v float64) bool {
		return math.IsNaN(v) || math.IsInf(v, 0)
	})
	best, worst := leastOf(unseen), slices.Max(append(unseen, 0))
	least := min(best, leastOf(mapped(steps, g.train)))
	switch {
	case !(worst > 0):
		return figure.Axis{Max: 1}
	case worst > 6*best && best > 0 && g.Measure != fit.ErrorRate:
		return figure.Axis{Min: max(least/1.2, best/4), Max: 1.2 * worst, Scale: figure.Log}
	default:
		margin := 0.04 * max(worst-least, worst/4)
		return figure.Axis{Min: max(least-margin, 0), Max: worst + margin}
	}
}

// gammaCursor marks γ, at the end of the axis if it lies beyond.
func gammaCursor(s State) figure.Cursor {
	return pointer(figure.Fit, min(max(s.Gamma, s.Path.Gammas()[0]), last(s.Path.Gammas())))
}

// pointer is a cursor that shows where the keys stand.
func pointer(role figure.Role, x float64) figure.Cursor {
	return figure.Cursor{Key: figure.Key{Role: role, Pointer: true}, X: x}
}

func pathLine(path []fit.Step, key figure.Key, stroke figure.Stroke, of func(fit.Step) float64) figure.Line {
	return figure.Line{Key: key, Stroke: stroke, X: mapped(path, func(s fit.Step) float64 { return s.Gamma }), Y: mapped(path, of)}
}
