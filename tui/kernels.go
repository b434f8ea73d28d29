package tui

import (
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model"
	"regpath/model/fit"
	"regpath/solver"
	"regpath/tui/internal/chart"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

// This file holds the pickers that choose the kernel and the objective.

func (x *Explorer) pickKernel(s view.State) {
	families := solver.Families()
	x.overlay = newPicker("Kernel: "+s.Settings.Kernel.String(), "type, as in gaussian + 0.5*linear; tab edits the selected one", "", func(typed string) []option {
		var found []option
		for _, family := range families {
			if strings.HasPrefix(family.Name, strings.TrimSpace(typed)) {
				found = append(found, kernelOption(family.Example, family.Definition, family.About))
			}
		}
		const word = "series"
		for _, sum := range model.SeriesKernels(s.Data) {
			if typed := strings.TrimSpace(typed); strings.HasPrefix(word, typed) || strings.HasPrefix(sum, typed) && found != nil {
				found = append(found, kernelOption(sum, "", "For a series: a linear trend, a smooth one, and a season of that period."))
			}
		}
		if len(found) == 0 {
			return []option{kernelOption(typed, "", "")}
		}
		return found
	})
}

// kernelOption offers an expression, with its shape or with what is wrong with it.
func kernelOption(expression, definition, about string) option {
	formula, err := solver.ParseFormula(expression)
	if err != nil {
		about = err.Error()
	}
	return option{
		name: expression,
		choose: func(x *Explorer) {
			if err != nil {
				x.warn(err.Error())
				return
			}
			x.set(x.exploration.Settings().WithKernel(formula))
		},
		detail: func(c screen.Canvas) {
			lines := slices.Concat(c.Wrap(definition, c.W), c.Wrap(about, c.W))
			for y, line := range lines {
				c.Text(0, y, line, screen.In(figure.Muted))
			}
			if shape, ok := kernelShape(formula); ok && err == nil {
				top := max(len(lines), 5)
				new(chart.Renderer).Page(c.Part(0, top, c.W, c.H-top), figure.Page{Main: []figure.Panel{shape}})
			}
		},
	}
}

// kernelShape draws K(·, x₀) at width 1 on one standardized input, if the kernel can be had there.
func kernelShape(formula solver.Formula) (figure.Chart, bool) {
	const reach, centre = 3, 0.5
	kernel, err := formula.Bind([]solver.Input{{Name: "x", Unit: 1, Min: -reach, Max: reach, Standardized: true}}, 1)
	if err != nil || formula.Precomputed() {
		return figure.Chart{}, false
	}
	along := floats.Span(make([]float64, 200), -reach, reach)
	values, err := solver.Gram(kernel, mat.NewDense(1, 1, []float64{centre}), mat.NewDense(len(along), 1, along))
	if err != nil {
		return figure.Chart{}, false
	}
	shape := values.RawRowView(0)
	return figure.Chart{
		Title: "K(x, 0.5)", X: figure.Axis{Min: -reach, Max: reach}, Y: figure.Span(min(floats.Min(shape), 0), floats.Max(shape), 0.02),
		Layers: []figure.Layer{figure.Line{Key: figure.Key{Role: figure.Fit}, X: along, Y: shape}},
	}, true
}

// penaltyOption offers the elastic net at an α, or says what is wrong with it.
func penaltyOption(typed string) option {
	var penalty fit.Penalty
	if err := penalty.Set(typed); err != nil {
		return option{name: typed, about: err.Error(), choose: func(x *Explorer) { x.warn(err.Error()) }}
	}
	return option{name: typed, about: "α is the lasso's share", choose: func(x *Explorer) { x.set(x.held().WithLasso(penalty)) }}
}

// usualUnits is how many units are offered until a number is typed.
const usualUnits = 10

func (x *Explorer) pickObjective(view.State) {
	offer := func(units int) (all []option) {
		for _, o := range fit.Objectives() {
			name := o.Name
			if o.Flag == fit.UnitsFlag {
				name = strconv.Itoa(units) + " " + name
			}
			all = append(all, option{name: name, about: o.About, choose: func(x *Explorer) { x.set(x.held().WithMethod(o, units)) }})
		}
		return all
	}
	x.overlay = newPicker("Objective", "type to narrow, or a number of units, or elastic(α)", "", func(typed string) []option {
		if strings.Contains(typed, "(") {
			return []option{penaltyOption(strings.TrimSpace(typed))}
		}
		units := usualUnits
		if n, err := strconv.Atoi(strings.TrimSpace(typed)); err == nil && 0 < n && n <= 1e6 {
			units, typed = n, strconv.Itoa(n)+" "
		}
		return slices.DeleteFunc(offer(units), func(o option) bool { return !matches(o.name, typed) })
	})
}
