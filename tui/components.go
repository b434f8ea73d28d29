package tui

import (
	"regpath/model"
	"regpath/tui/internal/view"
)

// This file holds the actions of the spectrum view's pages of components.

func componentActions() actions {
	return actions{
		pair("method", "[ ]", "page {back|on}: PCA, LDA, CCA, ICA", (*Explorer).stepMethod, "[", "]").In(model.SpectrumView).Hinted("page"),
		single("with", "name CCA's second set of columns", (*Explorer).askWith, "=").In(model.SpectrumView),
		single("components", "components that suit the data", (*Explorer).suitComponents, "C"),
	}
}

func (x *Explorer) stepMethod(_ view.State, step int) {
	x.display(func(d *model.Display) {
		d.Components.Method, d.Cursor = model.ComponentMethod(wrap(int(d.Components.Method)+step, int(model.ICA)+1)), 0
	})
}

func (x *Explorer) suitComponents(before view.State) {
	s := x.exploration.ComponentsSuited()
	x.set(s)
	if s.Width != before.Settings.Width || s.Gamma != before.Settings.Gamma {
		x.say("the width and γ now suit this page; u undoes that, and [ ] turn the page")
	}
}

func (x *Explorer) askWith(view.State) {
	x.overlay = &prompt{field: newField(), label: "with = ", hint: "columns such as a,b", use: func(typed string) {
		x.display(func(d *model.Display) {
			d.Components, d.Cursor = model.ComponentSettings{Method: model.CCA, With: typed}, 0
		})
	}}
}
