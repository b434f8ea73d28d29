package tune

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// learning names the learning of a kernel in reports of progress.
const learning = "learning the kernel"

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
}

// Learned is what a [Learning] finds: changes to the problem's spec, and a kernel.
type Learned struct {
	// X is nil unless the inputs are to change.
	X        []string
	BareText bool
	// Log is whether to fit the response's logarithm.
	Log           bool
	Widths, Warps []data.InputValue
	Kernel        solver.Formula
	// Width is 0 if it is left to a [Search]. Gamma is 0 if it is left to the evidence of all the rows, or if Simple.
	Width, Gamma float64
	// Optimism is how much larger the squared error on new rows is expected to be than on those that were tuned on.
	Optimism float64
	// Simple is whether nothing was found that beats the problem's own kernel, and Noise whether that finds nothing either.
	Simple, Noise bool
	// Summary says in a sentence what was found, and Notes what there is to know of the inputs.
	Summary datasets.Note
	Notes   []datasets.Note
}

// A learningKey is a learning with the content of its data in place of the data.
type learningKey struct {
	Learning
	series                  bool
	plain, inputs, response data.Digest
}

// Run fails only if ctx ends. Where nothing can be learned, it says so and keeps the kernel.
func (t Learning) Run(ctx context.Context, report jobs.Reporter) (Learned, error) {
	report.On(learning)(0)
	wide, notes := t.widened()
	series := !t.KernelGiven && (t.Forecasting && t.Data.OneAxis() || isSeries(t.Data, len(wide.Inputs) == 1))
	if series || t.Forecasting {
		wide, notes = t.Data, nil
	}
	key := learningKey{t, series, t.Data.InputDigest(), wide.InputDigest(), wide.ResponseDigest()}
	key.Data, key.Machine = nil, fit.Machine{}
	found, err := jobs.Cached(ctx, t.Machine.Cache, key, func() (*Learned, int64, error) {
		found, err := t.learn(ctx, wide, series, report.On(learning))
		return &found, 1 << 10, err
	})
	if err != nil {
		return Learned{}, err
	}
	learned := *found
	inputs := columnsOf(wide)
	if learned.Simple {
		learned.Kernel, learned.Width, learned.Widths, learned.Warps = t.Kernel, cmp.Or(t.Width, learned.Width), t.Data.Spec.Widths, t.Data.Spec.Warps
		if usual := slices.DeleteFunc(slices.Clone(inputs), func(name string) bool { return !slices.Contains(columnsOf(t.Data), name) }); len(usual) > 0 {
			inputs = usual
		}
	}
	if len(inputs) > 0 && !slices.Equal(inputs, columnsOf(t.Data)) {
		learned.X = inputs
	}
	if learned.Notes = notes; !series && !wide.Response.ManyClasses() {
		learned.Notes = slices.Concat(notes, giveaways(wide))
	}
	return learned, nil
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

// widened returns the data with every input that may help, unless the inputs were named, and with text as bare indicators.
func (t Learning) widened() (*data.Data, []datasets.Note) {
	d := t.Data
	spec, usual := d.Spec, columnsOf(d)
	if spec.Matrix || spec.Add != nil {
		return d, nil
	}
	choices, notes := [][]string{usual}, []datasets.Note(nil)
	if spec.X == nil && !t.Kernel.Traits().Tied {
		var all []int
		var names []string
		all, notes = d.Table.AllInputs(d.Response.Column)
		for _, column := range all {
			names = append(names, d.Table.Columns[column].Name)
		}
		// A rare flag may be constant over the rows that are used, and then only the usual inputs will do.
		choices = [][]string{names, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(usual, name) })}
	}
	spec.Y, spec.BareText = d.Table.Columns[d.Response.Column].Name, true
	for _, spec.X = range choices {
		if slices.Equal(spec.X, usual) && !hasText(d) {
			break
		}
		if wide, err := d.Reselect(spec); err == nil && spec.X != nil {
			return wide, notes
		} else if short := data.Shortage(err); short != nil {
			notes = short
		}
	}
	return d, notes
}

func hasText(d *data.Data) bool {
	return slices.ContainsFunc(d.Design.Features, data.Feature.Indicator)
}

// simple returns the answer that keeps the kernel, and why.
func (t Learning) simple(why string) Learned {
	kept := "one Gaussian with one width"
	if t.KernelGiven {
		kept = "the kernel as it was given"
	}
	return Learned{Simple: true, Summary: datasets.Note{Text: "kept " + kept + ": " + why}}
}

func (t Learning) learn(ctx context.Context, d *data.Data, series bool, progress func(float64)) (Learned, error) {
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
		return t.simple("the response is constant"), nil
	case d.Rows() < leastRows:
		return t.simple("there are too few rows to learn a kernel from"), nil
	case len(d.Inputs) > min(d.Rows(), mostInputs):
		return t.simple("there are too many inputs to learn a width for each"), nil
	}
	options, leave, err := t.Machine.AdmitRepeated(ctx, fit.Problem{Data: d.Thinned(mostRows)}, firstSteps+4*rivalSteps+lastSteps, progress)
	if err != nil {
		return Learned{}, err
	}
	defer leave()
	l := learner{Learning: t, data: d, rows: rows, workers: options.Workers, progress: options.Progress}
	if series {
		return l.series(ctx), ctx.Err()
	}
	return l.table(ctx), ctx.Err()
}

// A learner is a learning under way.
type learner struct {
	Learning
	// data lacks any copies of rows, and rows counts those too.
	data     *data.Data
	rows     int
	workers  int
	progress func(float64)
	// spent and expected are work, as the cube of the rows in each evaluation.
	spent, expected float64
}

// on returns a judge for some data.
func (l *learner) on(d *data.Data) judge {
	return judge{data: d, noIntercept: l.NoIntercept, workers: l.workers, spent: func(work float64) {
		if l.spent += work; l.progress != nil {
			l.progress(math.Tanh(1.5 * l.spent / l.expected))
		}
	}}
}

// guess returns a formula's first guess, with all its widths at one value.
func (l *learner) guess(formula solver.Formula, width float64) guess {
	const ridge, widthSpread, weightSpread = 0.05, 4, 6
	g := guess{formula: formula, ridge: free(ridge)}
	g.ridge.lift = 3 // on few rows the evidence is often greatest with no noise at all, which new rows belie
	if l.Gamma > 0 {
		g.ridge = held(l.Gamma * float64(l.rows))
	}
	for _, p := range solver.NewTuner(formula, width, 0).Parameters() {
		switch {
		case p.Width && l.Width > 0 && g.freeWidth() < 0:
			g.parameters = append(g.parameters, held(l.Width))
		case p.Width:
			g.parameters = append(g.parameters, about(p.Start, widthSpread))
		case p.Term == 0 && len(g.parameters) == 0 && l.Gamma == 0: // γ stands for it
			g.parameters = append(g.parameters, held(p.Start))
		default:
			g.parameters = append(g.parameters, about(p.Start, weightSpread))
		}
	}
	return g
}

// freeWidth returns the index of the first width among a guess's parameters, or −1.
func (g guess) freeWidth() int {
	parameters := solver.NewTuner(g.formula, 1, 0).Parameters()[:len(g.parameters)]
	return slices.IndexFunc(parameters, func(p solver.Parameter) bool { return p.Width })
}

// digits is how many a learned number keeps.
const digits = 3

// written returns a guess's kernel with its numbers rounded, and the value of the width that stays free, or 0.
func (g guess) written(free int) (formula solver.Formula, width float64, err error) {
	values := g.values()
	for i, v := range values {
		values[i] = fit.Round(v, digits)
	}
	if free >= 0 {
		if width = values[free]; g.parameters[free].held {
			width = fit.Round(g.parameters[free].value(), 12)
		}
	}
	formula, err = solver.NewTuner(g.formula, 1, 0).Formula(values, free)
	return formula, width, err
}

// formula reads a kernel that the program itself has spelled.
func formula(terms ...string) solver.Formula {
	f, err := solver.ParseFormula(strings.Join(terms, " + "))
	if err != nil {
		panic(err)
	}
	return f
}
