package tune

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
)

// This file proposes the terms for a table's inputs: their joint effects, at some smoothness, and their linear ones.

// worthwhile is the gain in score that a further hyperparameter must bring, as in Akaike's criterion.
const worthwhile = 2

// straightening is about the most that the response's logarithm gains by merely straightening a curve.
const straightening = 24

// proposeTable adds the terms on some inputs to the search, with a width and a warp for each.
func (l *learner) proposeTable(ctx context.Context, inputs []string) {
	kernel := l.Kernel
	if !l.KernelGiven {
		kernel = formula("matern(1.5)")
		l.generators = append(l.generators, smoothnesses, linear)
	}
	joint := l.term(kernel, 1.5*math.Sqrt(float64(len(inputs))))
	joint.inputs = l.limit(inputs...)
	l.start = l.start.with(joint)
	l.margin += worthwhile
	l.start.logHandicap = straightening
	if !l.scalable(ctx, joint) {
		return
	}
	l.margin += float64(len(inputs)) / 2 // many widths can be tuned to mere noise
	d := l.data
	widths, gapWidths, _ := d.Widths() // both were checked with the data
	knees, _ := d.ByInput("warps", d.Spec.Warps)
	for _, name := range inputs {
		i := d.InputNamed(name)
		v, s, values := d.Inputs[i], &l.start.scalings[i], l.few.Inputs[i].Values
		if widths[i] == 0 && (len(inputs) > 1 || l.Width > 0) {
			s.width = about(1, 1)
			if d.Spec.Unscaled && v.Kind != datasets.Text {
				s.width = about(stat.PopStdDev(v.Values, nil), 1)
			}
			s.width.cauchy = true
		}
		if v.Gaps.Marked && gapWidths[i] == 0 {
			s.gaps = about(1, 1)
			s.gaps.cauchy = true
		}
		levels := len(slices.Compact(slices.Sorted(slices.Values(values))))
		native := kernel.Traits().Native || l.series // a season reads its input in its own units, and such a kernel takes no warps
		if v.Kind == datasets.Number && levels > 3 && widths[i] == 0 && knees[i] == 0 && !d.Spec.Unscaled && !native {
			s.side = math.Copysign(1, stat.Skew(values, nil))
			s.knee = about(stat.PopStdDev(values, nil), 2)
		}
	}
}

// scalable reports whether the evidence under a term has a gradient by the inputs' scales.
func (l *learner) scalable(ctx context.Context, t term) bool {
	k, design := termList{t}, l.data.Design
	verdict, err := k.tuner(0).Judge(ctx, solver.Trial{
		X: data.PickRows(design.X, []int{0, 1}), Y: []float64{0, 1}, Inputs: design.Describe(l.data.Inputs), Gamma: 1e6, Values: k.values(),
	})
	return err != nil || verdict.ByX != nil
}

// term returns any formula as one term, with all its widths at one value.
func (l *learner) term(kernel solver.Formula, width float64) term {
	const widthSpread, weightSpread = 4, 6
	t := term{role: effects, family: kernel.String(), weight: held(1)}
	for i, p := range solver.NewTuner(kernel, width, 0).Parameters() {
		switch {
		case p.Width:
			t.shape = append(t.shape, about(p.Start, widthSpread))
		case i == 0 && p.Term == 0 && l.Gamma == 0: // γ stands for the first weight
			t.shape = append(t.shape, held(p.Start))
		default:
			t.shape = append(t.shape, about(p.Start, weightSpread))
		}
	}
	return t
}

// smoothnesses proposes a smoother and a rougher kernel than Matérn 3/2, each at about the width that matches it.
// The first is handicapped, because a kernel that is too smooth does more harm on new rows than one that is too rough.
func smoothnesses(k termList) []term {
	rival := func(family string, stretch, handicap float64) term {
		t := k.find(effects)
		t.family, t.handicap = family, handicap
		if !t.shape[0].held {
			t.shape[0].log += math.Log(stretch)
		}
		return t
	}
	return []term{rival("gaussian", 0.6, 3), rival("laplace", 3, 0)}
}

// linear proposes a linear term beside the joint effects.
func linear(k termList) []term {
	joint := k.find(effects)
	weight := about(0.3/math.Pow(joint.shape[0].value(), 2), vague)
	return []term{{role: linearEffects, family: "linear", inputs: joint.inputs, weight: weight, handicap: worthwhile}}
}
