package tune

import (
	"cmp"
	"context"
	"slices"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// learning names the learning of a kernel in reports of progress.
const learning = "learning the kernel"

// noTime is the index of the time among the inputs of a table that has none.
const noTime = -1

// A Learning asks for the inputs, their scaling and the kernel that have the greatest evidence.
// Its problem is the one that would be solved without it, with a width only if that was given.
type Learning struct {
	Machine fit.Machine
	fit.Problem
	// KernelGiven is whether the problem's kernel is only to be tuned. Gamma is 0 unless it is given.
	KernelGiven bool
	Gamma       float64
	// Forecasting takes one input for a series, whatever it looks like, and lets the response's logarithm be fitted.
	Forecasting bool
	// Objective is nil unless the kernel is for one that needs a [Proxy].
	Objective *fit.Objective
	Open      Open
}

// Learned is what a [Learning] finds: changes to the problem's spec, and a kernel.
type Learned struct {
	// X is nil unless the inputs are to change.
	X        []string
	BareText bool
	// Mended is whether the inputs have gaps or wild values that are filled.
	Mended bool
	// Log is whether to forecast the response's logarithm.
	Log           bool
	ResponseScale data.ResponseScale
	// Objective is nil unless another one suits the data. Uneven is whether the noise is to be estimated.
	Objective *fit.Objective
	Uneven    bool
	// Discount holds the wild rows that are to be left out.
	Discount      data.Rows
	Widths, Warps []data.InputValue
	Kernel        solver.Formula
	// Domain is zero unless the unknown function of an inverse problem needs a wider one. Intercept is whether its data needs that.
	Domain    solver.Domain
	Intercept bool
	// Width is 0 if it is left to a [Search]. Gamma is 0 if it is left to a selector.
	Width, Gamma float64
	// Rank is 0 unless less than the usual cap will do.
	Rank int
	// Optimism is how much larger the squared error on new rows is expected to be than on those that were tuned on.
	Optimism float64
	// Simple is whether nothing was found that beats the problem's own kernel, and Noise whether that finds nothing either.
	Simple, Noise bool
	// Notes say what there is to know of the inputs.
	Notes []datasets.Note

	choices []string
	// series is whether it has terms along a time. pilotWidth is the width that was tuned, or 0 if nothing was.
	series             bool
	pilotWidth, looMSE float64
}

// A learningKey is a learning with the content of its data in place of the data.
type learningKey struct {
	Learning
	plain, inputs, response data.Digest
}

// Run fails only if ctx ends. Where nothing can be learned, it says so and keeps the kernel.
func (t Learning) Run(ctx context.Context, report jobs.Reporter) (Learned, error) {
	report.On(learning)(0)
	wide, notes := t.widened()
	key := learningKey{t, t.Data.InputDigest(), wide.InputDigest(), wide.ResponseDigest()}
	key.Data, key.Machine = nil, fit.Machine{}
	found, err := jobs.Cached(ctx, t.Machine.Cache, key, func() (*Learned, int64, error) {
		if t.Data.Forward != nil {
			found, err := t.inverse(ctx, report.On(learning))
			return &found, 1 << 10, err
		}
		if t.Machine.Cache == nil {
			t.Machine.Cache = jobs.NewCache(pilotBytes) // two steps look at the same pilot
		}
		kernel := func(t Learning) (Learned, error) { return t.kernel(ctx, wide, report.On(learning)) }
		found, err := kernel(t)
		if err == nil {
			found, err = t.review(ctx, found, kernel)
		}
		if err == nil {
			found, err = t.onAllRows(ctx, found)
		}
		return &found, 1 << 10, err
	})
	if err != nil {
		return Learned{}, err
	}
	learned := *found
	if t.Data.Forward == nil && (!learned.series || learned.X != nil) {
		learned.Notes = slices.Concat(learned.Notes, notes, giveaways(wide))
	}
	return learned, nil
}

// kernel learns that, and the inputs. A series keeps to its time alone, unless the wide data's other inputs plainly help.
func (t Learning) kernel(ctx context.Context, wide *data.Data, progress func(float64)) (Learned, error) {
	const plainly = 0.75 // of the leave-one-out error
	switch {
	case t.Forecasting && t.Data.OneAxis() && !t.KernelGiven:
		return t.learn(ctx, wide, 0, progress)
	case t.KernelGiven || columnsOf(t.Data) == nil && columnsOf(wide) != nil:
		return t.learn(ctx, wide, noTime, progress)
	case !isSeries(t.Data, len(wide.Inputs) == 1):
		return t.table(ctx, wide, progress)
	}
	alone, err := t.learn(ctx, t.Data, 0, progress)
	time := wide.InputNamed(t.Data.Inputs[0].Name)
	if err != nil || len(wide.Inputs) == 1 {
		return alone, err
	}
	if time >= 0 && wide.Inputs[time].Gaps.Marked {
		time = noTime
	}
	beside, err := t.learn(ctx, wide, time, progress)
	if beside.Simple || !(beside.looMSE < plainly*alone.looMSE) {
		return alone, err
	}
	return beside, err
}

// table learns the kernel of inputs that are no series alone. If a time is among them, it also tries a trend and seasons along that.
func (t Learning) table(ctx context.Context, wide *data.Data, progress func(float64)) (Learned, error) {
	joint, err := t.learn(ctx, wide, noTime, progress)
	time := t.timeAmong(wide)
	if err != nil || time == noTime || t.Data.Spec.Warps != nil || wide.Response.IsClasses() {
		return joint, err
	}
	beside, err := t.learn(ctx, wide, time, progress)
	if beside.Simple || !(beside.looMSE < joint.looMSE) {
		return joint, err
	}
	return beside, err
}

// withInputs completes what was learned of d with the inputs that it is of.
func (t Learning) withInputs(learned Learned, d *data.Data) Learned {
	inputs := columnsOf(d)
	if learned.Simple {
		learned.Kernel, learned.Width = t.Kernel, cmp.Or(t.Width, learned.Width)
		learned.Widths, learned.Warps = t.Data.Spec.Widths, t.Data.Spec.Warps
		if usual := among(inputs, columnsOf(t.Data)); len(usual) > 0 {
			inputs = usual
		}
	}
	if len(inputs) > 0 && !slices.Equal(inputs, columnsOf(t.Data)) {
		learned.X = inputs
	}
	learned.Mended = d.Mended
	return learned
}

// columnsOf returns the columns that the inputs come from.
func columnsOf(d *data.Data) (names []string) {
	for _, v := range d.Inputs {
		if v.Column != data.NoColumn {
			names = append(names, d.Table.Columns[v.Column].Name)
		}
	}
	return names
}

// among returns those of some names that are among others.
func among(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(others, name) })
}

// widened returns the data with every input that may help, unless the inputs were named, and with text as bare indicators.
func (t Learning) widened() (*data.Data, []datasets.Note) {
	d := t.Data
	spec, usual := d.Spec, columnsOf(d)
	if spec.Matrix || spec.Add != nil || t.Forecasting || d.Forward != nil {
		return d, nil
	}
	choices, notes := [][]string{usual}, []datasets.Note(nil)
	if spec.X == nil && !t.Kernel.Traits().Tied {
		var all []int
		var names []string
		all, notes = d.Table.AllInputs(d.Response.Column, spec.FillGaps)
		for _, column := range all {
			names = append(names, d.Table.Columns[column].Name)
		}
		choices = [][]string{names, among(names, usual)} // for want of memory
	}
	spec.Y, spec.BareText, spec.Optional = d.Table.Columns[d.Response.Column].Name, true, true
	for _, spec.X = range choices {
		if slices.Equal(spec.X, usual) && !hasText(d) {
			break
		}
		wide, err := d.Reselect(spec)
		if err == nil && spec.X != nil {
			return wide, notes
		}
		if short := data.Shortage(err); short != nil {
			notes = short
		}
	}
	return d, notes
}

func hasText(d *data.Data) bool {
	return slices.ContainsFunc(d.Inputs, func(v data.Variable) bool { return v.Kind == datasets.Text })
}

// simple returns the answer that keeps the kernel, and why.
func (t Learning) simple(why string) Learned {
	kept := "one Gaussian with one width"
	if t.KernelGiven {
		kept = "the kernel as it was given"
	}
	return Learned{Simple: true, choices: []string{"kept " + kept + ": " + why}}
}

// learn searches among terms along one of d's inputs, if that is a time, and on the rest.
func (t Learning) learn(ctx context.Context, d *data.Data, time int, progress func(float64)) (Learned, error) {
	learned, err := t.search(ctx, d, time, progress)
	return t.withInputs(learned, d), err
}

func (t Learning) search(ctx context.Context, d *data.Data, time int, progress func(float64)) (Learned, error) {
	const leastRows, mostInputs = 12, 300
	proxy, err := Proxy{t.Machine, fit.Problem{Data: d, NoIntercept: t.NoIntercept, Memory: t.Memory}, t.Objective}.Run(ctx, nil)
	if err == nil { // or else the fit itself will say what is amiss
		d = proxy
	}
	rows := d.Rows()
	if originals := d.Originals(); len(originals) >= leastRows { // copies would pass for proof that there is no noise
		d = d.Subset(originals)
	}
	switch {
	case d.Spec.Matrix:
		return t.simple("a precomputed matrix has nothing to tune"), nil
	case d.Response.Min == d.Response.Max:
		constant := t.simple("the response is constant")
		if t.Kernel.HasWidth() && d.Rows() > mostRows { // any width fits, and a great one has few modes
			constant.Width = (Middle(d) + 2*rungsPerDecade).Width()
		}
		return constant, nil
	case d.Rows() < leastRows:
		return t.simple("there are too few rows to learn a kernel from"), nil
	case len(d.Inputs) > min(d.Rows(), mostInputs):
		return t.simple("there are too many inputs to learn a width for each"), nil
	}
	options, leave, err := t.Machine.AdmitRepeated(ctx, fit.Problem{Data: d.Thinned(mostRows)}, 2*firstSteps+lastSteps, progress)
	if err != nil {
		return Learned{}, err
	}
	defer leave()
	propose := func(events eventList) *learner {
		kept := without(d, events.of(wildRows).rows())
		l, others := t.learner(kept, rows-d.Rows()+kept.Rows(), options), d.InputNames()
		if time != noTime {
			l.proposeSeries(time, events)
			others = slices.Delete(others, time, time+1)
		}
		if len(others) > 0 {
			l.proposeTable(ctx, others)
		}
		return l
	}
	if time == noTime || !t.Forecasting && !isCalendar(d.Inputs[time]) {
		l := propose(nil)
		return l.learn(ctx, l.search(ctx)), ctx.Err()
	}
	l := propose(latestRows(d, time))
	best := l.search(ctx)
	for range eventRounds {
		found := l.findEvents(ctx, d, time, best)
		changed := found.apartFrom(l.events)
		if changed == nil {
			break
		}
		spent := l.spent
		l = propose(found)
		l.spent = spent
		if best = l.revise(ctx, best, changed); found == nil {
			break
		}
	}
	return l.learn(ctx, best), ctx.Err()
}
