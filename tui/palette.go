package tui

import (
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"regpath/model"
	"regpath/model/fit"
	"regpath/solver"
	"regpath/tui/internal/action"
	"regpath/tui/internal/view"
)

const paletteAction action.Name = "palette"

// viewTopics says what is in each view, in the words that one would look for.
var viewTopics = map[model.View]string{
	model.FitView:       "the fit, filter factors and LOO error",
	model.SpectrumView:  "eigenvalues, Picard plot, PCA, LDA, CCA, ICA",
	model.PathView:      "coefficients along γ, L-curve, GCV",
	model.MapView:       "grid search over the width and γ",
	model.ResidualsView: "outliers, leverage, Q-Q plot, ROC curve",
	model.KernelView:    "the kernel, its Gram matrix and features",
	model.TheoryView:    "bias, variance and stability",
	model.DataView:      "columns, histograms and missing values",
	model.EffectsView:   "partial dependence and importance",
}

// choiceActions returns an action for each objective, filter and rule, so that the palette finds it by name.
func choiceActions() (all actions) {
	for _, o := range fit.Objectives() {
		all = append(all, unbound(action.Name("objective-"+o.Name), o.About, func(x *Explorer, _ view.State) {
			x.set(x.held().WithMethod(o, usualUnits))
		}))
	}
	for _, filter := range solver.Filters() {
		all = append(all, unbound(action.Name("filter-"+filter.String()), filter.Definition(), func(x *Explorer, _ view.State) {
			x.useFilter(filter)
		}))
	}
	for _, rule := range solver.Selectors() {
		all = append(all, unbound(action.Name("rule-"+rule.String()), "choose γ by this rule", func(x *Explorer, _ view.State) {
			s := x.held()
			s.Select = rule
			x.set(s.WithGamma(model.Dial{}))
		}))
	}
	return all
}

func (x *Explorer) openPalette(s view.State) {
	suited := slices.DeleteFunc(slices.Clone(x.offered()), func(a action.Action[*Explorer]) bool {
		return slices.Contains([]action.Name{"rows", "noise", "redraw"}, a.Name) && !a.Suits(x) // the others say why they do not suit
	})
	all := paletteOptions(suited, s.Settings.View, func(v view.View) bool { return v.Lacks(s) == nil })
	x.overlay = newPicker("Actions", "type a word, such as lasso; enter runs it, esc cancels", "", func(typed string) []option { return matching(all, typed) })
}

// paletteOptions lists each way of each action: first those that work here, then those of
// other views, which go there first, and then the pages. A view that is not open to the fit has none of its own.
func paletteOptions(table actions, here model.View, open func(view.View) bool) (options []option) {
	listed := map[action.Name]bool{paletteAction: true}
	for _, v := range slices.Insert(view.All(), 0, view.Find(here)) {
		for _, a := range table.In(v.ID) {
			if !listed[a.Name] && (open(v) || !a.Local() && v.ID == here) {
				listed[a.Name], options = true, append(options, waysOf(a, v.ID, here)...)
			}
		}
	}
	turn, turns := table.Named("page")
	for _, v := range view.All() {
		for _, page := range v.ID.Pages() {
			if turns && open(v) {
				options = append(options, option{name: "page " + page.String(), key: turn.Label, about: view.Topics(page), choose: func(x *Explorer) {
					x.history.begin(turn.Name)
					x.display(func(d *model.Display) { *d = inView(*d, v.ID); d.Study.Page = page })
				}})
			}
		}
	}
	return options
}

// waysOf returns an option for each way of an action. Choosing one is pressing its key, so the same rules hold.
func waysOf(a action.Action[*Explorer], home, here model.View) (options []option) {
	spelled := strings.NewReplacer("shift+left", "⇧←", "shift+right", "⇧→", "left", "←", "right", "→", "up", "↑", "down", "↓", " ", "space")
	for i, key := range a.Keys[:max(len(a.Ways), 1)] {
		o := option{name: strings.ReplaceAll(string(a.Name), "-", " "), key: spelled.Replace(key), about: a.HelpFor(i)}
		if a.Ways != nil {
			o.name += " " + a.Ways[i]
		}
		if a.Label == "" {
			o.key = ""
		}
		if a.Name == "view" {
			o.about = viewTopics[view.All()[i].ID]
		}
		keys := []string{key}
		if home != here {
			o.about, keys = "in "+home.String()+": "+o.about, []string{strconv.Itoa(int(home) + 1), key}
		}
		o.choose = func(x *Explorer) {
			for _, key := range keys {
				x.dispatch(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)}) // as letters, which a lesson never takes for its own keys
			}
		}
		options = append(options, o)
	}
	return options
}

// matching returns the options with a word that starts as typed, in the order given. If there are none,
// it returns those that hold the typed letters in order, by how well they match.
func matching(options []option, typed string) []option {
	plain := func(s string) string {
		return strings.NewReplacer("γ", "gamma", "-", " ", "(", "", "isation", "ization").Replace(strings.ToLower(strings.TrimSpace(s)))
	}
	key, typed := strings.TrimSpace(typed), plain(typed)
	names, whole := make([]string, len(options)), make([]string, len(options))
	for i, o := range options {
		names[i], whole[i] = plain(o.name), plain(o.name+" "+o.about)
	}
	var order []int
	for _, holds := range []func(i int) bool{
		func(i int) bool { return names[i] == typed || key != "" && options[i].key == key },
		func(i int) bool { return strings.Contains(" "+names[i], " "+typed) },
		func(i int) bool { return strings.Contains(" "+whole[i]+" ", " "+typed+" ") },
		func(i int) bool { return strings.Contains(" "+whole[i], " "+typed) },
	} {
		for i := range options {
			if holds(i) {
				order = append(order, i)
			}
		}
	}
	if order == nil {
		for _, match := range slices.Concat(fuzzy.Find(typed, names), fuzzy.Find(typed, whole)) {
			order = append(order, match.Index)
		}
	}
	var found []option
	for at, i := range order {
		if slices.Index(order, i) == at {
			found = append(found, options[i])
		}
	}
	return found
}
