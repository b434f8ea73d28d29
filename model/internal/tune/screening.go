package tune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/solver"
)

// This file finds the events of a series.
//
// Each is an indicator s of some rows. With P the precision of the response v under the kernel, its size is sᵀPv/sᵀPs and its
// t statistic sᵀPv/√(sᵀPs), in units of the noise. The one of greatest |t| is taken out of P, and so on while any is far.

// far is the t statistic, in robust deviations, from which an event is no matter of chance or of a heavy tail.
const far = 6

// A block is a run of neighbours in time, which is taken to be independent of the others. That makes the work linear in the rows.
type block struct {
	first     int
	precision *mat.Dense
}

// A screening is a search for events under way. It counts rows in order of time.
type screening struct {
	data *data.Data
	// time is the input of the index input.
	time  data.Variable
	input int
	// order holds the data's row for each of its own, and times and y their values.
	order    []int
	times, y []float64
	blocks   []block
	// wild marks the rows that have been taken for that.
	wild []bool
	// pv is Pv, and z each row's t statistic.
	pv, z []float64
	// noise is the robust deviation of those, but at least leastNoise.
	noise, leastNoise float64
	// move is the deviation of y's steps, where it moves at all, and grain the least difference between two of its values.
	move, grain float64
	families    []*indicators
}

// findEvents returns those along a time that a candidate has terms for, and those that it leaves unexplained.
func (l *learner) findEvents(ctx context.Context, d *data.Data, time int, c candidate) eventList {
	s := newScreening(d, time, c.logged)
	if err := s.factor(ctx, l, d, c); err != nil {
		return nil // the fit itself will say what is amiss
	}
	most := [...]int{wildRows: min(3+len(s.y)/25, 500), levelShift: 3, calendarEffect: 16}
	found := [len(most)]eventList{levelShift: l.events.of(levelShift), calendarEffect: l.events.of(calendarEffect)}
	for ctx.Err() == nil {
		f, span := s.strongest(func(kind eventKind) bool { return len(found[kind]) <= most[kind] })
		if f == nil {
			break
		}
		rows := f.rows(span)
		e := s.eventAt(f, span, rows)
		if span.refused = true; !s.confirms(f, e, rows) {
			continue
		}
		// Each block has a prior of its own for an effect that is known, so many blocks can find that again.
		if !slices.ContainsFunc(found[f.kind], e.same) {
			found[f.kind] = append(found[f.kind], e)
		}
		s.takeOut(rows)
		if f.kind == wildRows {
			for _, row := range rows {
				s.wild[row] = true
			}
			f.reopen() // a wild neighbour may be why one was refused
		}
	}
	// What happens that often is in the series' nature, unless it dwarfs the rest.
	for _, kind := range []eventKind{wildRows, levelShift} {
		if list := found[kind]; len(list) > most[kind] {
			least := list[most[kind]].t
			found[kind] = slices.DeleteFunc(list, func(e event) bool { return e.t < far*least })
		}
	}
	found[levelShift], found[wildRows] = s.settle(found[levelShift], found[wildRows])
	if !l.allowsFor(found[wildRows], d.Rows()) {
		found[wildRows] = nil
	}
	return slices.Concat(found[:]...).spellable()
}

func newScreening(d *data.Data, time int, logged bool) *screening {
	const mostRows = 100_000
	s := &screening{data: d, input: time, time: d.Inputs[time], grain: math.Inf(1)}
	s.order = s.time.Order()[max(d.Rows()-mostRows, 0):]
	s.times = data.Pick(s.time.Values, s.order)
	s.y, s.wild = data.Pick(d.Response.Values, s.order), make([]bool, len(s.order))
	for i := 0; logged && i < len(s.y); i++ {
		s.y[i] = math.Log(s.y[i])
	}
	values := slices.Compact(slices.Sorted(slices.Values(s.y)))
	for i := 1; i < len(values); i++ {
		s.grain = min(s.grain, values[i]-values[i-1])
	}
	return s
}

// factor works out the precision of each block, and the statistics of every indicator.
func (s *screening) factor(ctx context.Context, l *learner, d *data.Data, c candidate) error {
	const cells, leastBlock, mostBlock = 2e6, 40, 1000
	kernel, err := c.terms.tuner(0).Formula(c.terms.values(), -1)
	if err != nil {
		return err
	}
	var trial solver.Trial
	scale(&trial, d, c.scalings)
	p := solver.Problem{NoIntercept: l.NoIntercept}
	if p.Kernel, err = kernel.Bind(trial.Inputs, 1); err != nil {
		return err
	}
	m, recurring := len(s.y), s.calendarIndicators(d.Only([]int{s.input}).Cadence().Step)
	count := 1 + (m-1)/min(max(cells/m, leastBlock), mostBlock)
	for b := range count {
		first, end := b*m/count, (b+1)*m/count
		p.X, p.Y = data.PickRows(trial.X, s.order[first:end]), s.y[first:end]
		if d.Weights != nil {
			p.Weights = data.Pick(d.Weights, s.order[first:end])
		}
		covariance, err := solver.NewCovariance(ctx, p, c.ridge.value()+leastRidge, l.options.Workers)
		if err != nil {
			return err
		}
		precision, pv, err := covariance.Precision(ctx)
		if err != nil {
			return err
		}
		s.blocks, s.pv = append(s.blocks, block{first, precision}), append(s.pv, pv...)
		for i, v := range pv {
			s.z = append(s.z, v/math.Sqrt(precision.At(i, i)))
		}
		own := s.localIndicators(first, end)
		for _, f := range slices.Concat(own, recurring) {
			f.add(s.blocks[b], pv)
		}
		s.families = append(s.families, own...)
	}
	s.families = append(s.families, recurring...)
	steps := floats.SubTo(make([]float64, m-1), s.y[1:], s.y[:m-1])
	if deviation(steps) == 0 {
		s.leastNoise = floats.Norm(s.z, 2) / math.Sqrt(float64(m)) // the bulk of a series that mostly stands still says nothing of its moves
	}
	s.move = deviation(slices.DeleteFunc(steps, func(step float64) bool { return step == 0 }))
	s.rescale()
	return nil
}

// deviation returns that of the bulk of some values about 0, if they are normal.
func deviation(values []float64) float64 {
	const share, quantile = 0.7, 1.0364
	if len(values) == 0 {
		return 0
	}
	sizes := data.Pick(values, data.Spread(len(values), 2000))
	for i, v := range sizes {
		sizes[i] = math.Abs(v)
	}
	slices.Sort(sizes)
	return stat.Quantile(share, stat.Empirical, sizes, nil) / quantile
}

// rescale sets the noise by what is left of the response.
func (s *screening) rescale() {
	for _, b := range s.blocks {
		rows, _ := b.precision.Dims()
		for i := range rows {
			if own := b.precision.At(i, i); own > 0 { // or else the row has been taken out
				s.z[b.first+i] = s.pv[b.first+i] / math.Sqrt(own)
			}
		}
	}
	s.noise = max(deviation(s.z), s.leastNoise)
}

// strongest returns the indicator of greatest |t| among some kinds, or nil if none is far.
func (s *screening) strongest(open func(eventKind) bool) (family *indicators, best *span) {
	t := far * s.noise
	for _, f := range s.families {
		for i := 0; i < len(f.spans) && open(f.kind); i++ {
			if own := f.spans[i].t(); own > t {
				family, best, t = f, &f.spans[i], own
			}
		}
	}
	return family, best
}

// takeOut gives some rows a free constant in each block: P loses wwᵀ, where w = Ps/√(sᵀPs).
func (s *screening) takeOut(rows []int) {
	for len(rows) > 0 {
		next, _ := slices.BinarySearchFunc(s.blocks, rows[0]+1, func(b block, row int) int { return cmp.Compare(b.first, row) })
		b := s.blocks[next-1]
		size, _ := b.precision.Dims()
		inside, _ := slices.BinarySearch(rows, b.first+size)
		w, pv := make([]float64, size), s.pv[b.first:][:size]
		var norm, signal float64
		for _, row := range rows[:inside] {
			floats.Add(w, b.precision.RawRowView(row-b.first))
		}
		for _, row := range rows[:inside] {
			norm, signal = norm+w[row-b.first], signal+s.pv[row]
		}
		if norm > 0 {
			floats.Scale(1/math.Sqrt(norm), w)
			signal /= math.Sqrt(norm)
			for i, v := range w {
				floats.AddScaled(b.precision.RawRowView(i), -v, w)
			}
			floats.AddScaled(pv, -signal, w)
			for _, f := range s.families {
				f.remove(b.first, w, signal)
			}
		}
		rows = rows[inside:]
	}
	s.rescale()
}
