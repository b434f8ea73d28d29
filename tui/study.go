package tui

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"regpath/datasets"
	"regpath/model"
	"regpath/tui/internal/text"
	"regpath/tui/internal/view"
)

// This file holds the actions of the kernel and theory views.

func (x *Explorer) stepPage(_ view.State, step int) {
	x.display(func(d *model.Display) {
		pages := d.View.Pages()
		d.Study.Page = pages[wrap(slices.Index(pages, d.Shown())+step, len(pages))]
	})
}

func (x *Explorer) stepAt(_ view.State, step int) {
	const stops = 40
	x.display(func(d *model.Display) {
		if !slices.Contains([]model.Page{model.GramPage, model.WeightsPage, model.MercerPage}, d.Shown()) {
			d.Study.Page = model.ModifiedPage
		}
		share := (math.Round((0.5+d.Study.Offset)*stops) + float64(step)) / stops
		d.Study.Offset = min(max(share, 0), 1) - 0.5 // to the bit as --at gives it
	})
}

func (x *Explorer) stepRows(s view.State, step int) {
	const least, most = 5, 1e6
	x.regenerate(s, func(r *datasets.Recipe) {
		if next := roundAfter(float64(r.Rows), step); step < 0 && next >= least || step > 0 && next <= most {
			r.Rows = int(next)
		}
	})
}

func (x *Explorer) stepNoise(s view.State, step int) {
	const least, most = 0.01, 100
	x.regenerate(s, func(r *datasets.Recipe) {
		switch {
		case step < 0 && r.Noise <= least:
			r.Noise = 0
		case step > 0 && r.Noise < least:
			r.Noise = least
		case step < 0 || r.Noise < most:
			r.Noise = roundAfter(r.Noise, step)
		}
	})
}

func (x *Explorer) stepSeed(s view.State) { x.regenerate(s, func(r *datasets.Recipe) { r.Seed++ }) }

// regenerate changes the arguments of a synthetic set, and holds the width so that only the data changes.
func (x *Explorer) regenerate(state view.State, change func(*datasets.Recipe)) {
	s, _ := x.exploration.Held() // a key that came just before has held it already
	recipe, ok := datasets.RecipeOf(cmp.Or(s.Data, "demo"))
	if !ok || state.Data.Source.Truth == nil {
		x.say("only a synthetic set can be resampled; press d and pick one, such as sine")
		return
	}
	before := recipe
	change(&recipe)
	if recipe == before {
		x.say("that is the end of the range; to go further, press d and type the set with its arguments")
		return
	}
	s.Data, s.Omit, s.Add = recipe.String(), nil, nil
	x.set(s)
	x.say(fmt.Sprintf("%s: %s rows, noise %g, seed %d", recipe.Name, text.Count(recipe.Rows), recipe.Noise, recipe.Seed))
}

// roundAfter returns the next of … 0.5, 1, 2, 5, 10 … above a positive v, or below it.
func roundAfter(v float64, step int) float64 {
	var ladder []float64
	for power := range 3 {
		for _, digit := range "125" {
			rung, _ := strconv.ParseFloat(fmt.Sprintf("%ce%d", digit, int(math.Floor(math.Log10(v)))+power-1), 64)
			ladder = append(ladder, rung)
		}
	}
	i, on := slices.BinarySearch(ladder, v)
	if step > 0 && !on {
		step = 0
	}
	return ladder[i+step]
}
