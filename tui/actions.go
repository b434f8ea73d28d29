package tui

import (
	"slices"
	"strconv"

	"regpath/model"
	"regpath/tui/internal/action"
	"regpath/tui/internal/view"
)

type actions = action.Table[*Explorer]

// newActions returns the table of all that a user can do outside a class.
func newActions(reads, writes bool) actions {
	const (
		fit, spectrum, path, widthMap = model.FitView, model.SpectrumView, model.PathView, model.MapView
		residuals, kernel, theory     = model.ResidualsView, model.KernelView, model.TheoryView
		data, effects                 = model.DataView, model.EffectsView
	)
	return slices.Concat(actions{
		pair("column", "↑↓", "select the column {above|below}", (*Explorer).moveCursor, "up", "down", "k", "j").In(data).Hinted("column").Going("up", "down"),
		pair("scroll", "←→", "scroll the rows {back|on}", (*Explorer).scrollRows, "left", "right", "h", "l", "pgup", "pgdown").In(data).Going("back", "on"),
		single("toggle-input", "add or remove an input", (*Explorer).toggleInput, "x").In(data).Hinted("input"),
		single("make-response", "make it the response", (*Explorer).chooseResponse, "y").In(data).Hinted("response"),
		single("fit-alone", "fit with only this input", (*Explorer).fitAlone, "enter").In(data).Hinted("fit alone"),
		single("log-column", "take its logarithm, or undo that", (*Explorer).logSelected, "n").In(data),

		pair("gamma", "←→", "{less|more} regularization γ", (*Explorer).stepGamma, "left", "right", "h", "l").Hinted("γ").Going("down", "up"),
		pair("decade", "⇧←→", "{divide|multiply} γ by 10", (*Explorer).stepDecade, "shift+left", "shift+right", "H", "L").Going("down", "up"),
		pair("width", "↓↑", "{narrower|wider} bandwidth", (*Explorer).stepWidth, "down", "up", "j", "k").Hinted("width").Going("down", "up"),
	}, componentActions(), actions{
		pair("mode", ", .", "select the {previous|next} mode", (*Explorer).stepMode, ",", ".").In(spectrum).Hinted("mode"),
		pair("panel", "[ ]", "{previous|next} panel, enlarged", (*Explorer).turnPanel, "[", "]").In(path, residuals, data).Hinted("page", path, residuals),
		pair("rule", "S s", "{previous|next} rule for γ", (*Explorer).stepSelector, "S", "s").Hinted("rule", path),
		single("best-cell", "jump to the best cell", (*Explorer).jumpToBest, "enter").In(widthMap).Hinted("best"),
		pair("row", ", .", "select the {previous|next} row", (*Explorer).stepRow, ",", ".").In(residuals).Hinted("row"),
		single("omit", "leave it out, or put it back", (*Explorer).toggleRow, "enter").In(residuals).Hinted("leave out"),
		single("restore", "put every row back", (*Explorer).restoreRows, "R").In(residuals),

		pair("effect", "[ ]", "the {previous|next} input", (*Explorer).stepEffect, "[", "]").In(effects).Hinted("input"),
		single("one-effect", "enlarge its chart, or go back", (*Explorer).toggleEnlarged, "enter").In(effects).Hinted("enlarge"),
		pair("input-width", "- +", "{narrower|wider} for this input", (*Explorer).stepInputWidth, "-", "+", "_", "=").In(effects).Hinted("its width").Going("down", "up"),

		pair("page", "[ ]", "turn the page {back|on}", (*Explorer).stepPage, "[", "]").In(kernel, theory).Hinted("page"),
		pair("point", ", .", "move x₀ {left|right}", (*Explorer).stepAt, ",", ".").In(kernel).Hinted("x₀").Going("left", "right"),
		pair("rows", "r R", "{fewer|more} synthetic rows", (*Explorer).stepRows, "r", "R").In(fit, kernel, theory).Hinted("rows", theory).Going("fewer", "more").If(shows(isSynthetic)),
		pair("noise", "v V", "{less|more} synthetic noise", (*Explorer).stepNoise, "v", "V").In(fit, kernel, theory).Hinted("noise", theory).Going("less", "more").If(shows(isSynthetic)),
		single("redraw", "another random sample", (*Explorer).stepSeed, "c").In(fit, kernel, theory).Hinted("redraw", theory).If(shows(isSynthetic)),

		single(paletteAction, "find every other action", (*Explorer).openPalette, ":").Hinted("find").Promptly(),
		pair("tab", "tab", "{previous|next} view, or 1–9", (*Explorer).stepView, "shift+tab", "tab").Hinted("view").Promptly(),
		numbered("view", "go to a view", (*Explorer).goToView, viewNames()).Promptly(),
		single("enlarge-panel", "enlarge a panel, or the next", (*Explorer).stepPanel, "Z").Promptly(),
		single("highlight", "highlight the next series", (*Explorer).stepHighlight, "!").Promptly(),
		single("show-all", "show all panels and series", (*Explorer).showAll, "esc").Promptly(),

		pair("class", "( )", "study the {previous|next} class", (*Explorer).stepClass, "(", ")"),
		single("choose", "choose the best width and γ", (*Explorer).chooseDials, "a").Hinted("auto"),
		single("learn", "learn the kernel", (*Explorer).learn, "W"),
		single("zero", "γ = 0, and back", (*Explorer).toggleZero, "0"),
		single("type-gamma", "type γ", ask("gamma", "γ", "a number, or auto"), "g"),
		single("type-width", "type the width", ask("width", "width", "a number, or auto"), "w"),
		single("type-df", "type the degrees of freedom", ask("df", "df", "a number"), "D"),
		pair("filter", "F f", "the {previous|next} spectral filter", (*Explorer).stepFilter, "F", "f"),
		single("kernel", "pick or type a kernel", (*Explorer).pickKernel, "K"),
		single("objective", "pick a loss or penalty", (*Explorer).pickObjective, "m"),
		single("intercept", "intercept, or none", (*Explorer).toggleIntercept, "i"),
		single("holdout", "hold rows out as a test set", askAfresh("holdout", "hold out", "a fraction, last:N, latest:N, or none"), "O"),
		single("play", "animate the path along γ", (*Explorer).play, " "),
		single("pin", "keep this fit to compare, or unpin", (*Explorer).togglePin, "p"),
		single("undo", "undo", (*Explorer).undo, "u").Promptly(),

		single("band", "confidence or prediction band", (*Explorer).cycleBand, "b").In(fit, effects),
		pair("zoom", "- +", "zoom {out|in}", (*Explorer).zoom, "-", "+", "_", "=").In(fit).Going("out", "in").If(shows(hasPlane)),
		pair("pan", ", .", "pan {left|right}", (*Explorer).panAcross, ",", ".").In(fit).Going("left", "right"),
		pair("pan-up", "< >", "pan a map {down|up}", (*Explorer).panUp, "<", ">").In(fit).Going("down", "up"),
		single("whole", "show the whole range", (*Explorer).resetFrame, "z").In(fit),
		pair("along", "[ ]", "{previous|next} input or series", (*Explorer).stepAlong, "[", "]").In(fit).If(shows(hasSeveral)),
		single("parts", "trend, seasons and remainder", onSeries(toggleParts), "P").In(fit).If(shows(isSeries)),
		single("rate", "the derivative: rate of change", onSeries(toggleRate), "'").In(fit),
		single("forecast", "forecast beyond the data", (*Explorer).toggleForecast, "B").In(fit).If(shows(isSeries)),
		single("crosshair", "a crosshair, or none", onSeries(toggleCrosshair), "X").In(fit),
		pair("move-crosshair", "{ }", "move the crosshair {left|right}", (*Explorer).moveCrosshair, "{", "}").In(fit).Going("left", "right"),

		single("input", "fit by one input at a time", (*Explorer).stepInput, "x"),
		single("response", "next response", (*Explorer).stepResponse, "y"),
		single("log", "log of the response", (*Explorer).logResponse, "n"),
		single("missing", "name a missing-value code", (*Explorer).askMissing, "N"),
		single("where", "filter the rows by a condition", (*Explorer).askSubset, "/"),
		single("dataset", "pick a dataset", (*Explorer).pickDataset, "d").Hinted("data").Promptly(),
		single("open", "open a file", (*Explorer).pickFile, "o").Only(reads).Promptly(),
		single("reload", "read the file again", (*Explorer).reload, "ctrl+r").Only(reads),
		single("export", "export a figure: SVG, PNG or PDF", (*Explorer).exportView, "e").Only(writes),
		single("save", "save the model, for regpath predict", (*Explorer).saveModel, "E").Only(writes),
		single("theme", "light or dark", (*Explorer).toggleTheme, "t").Promptly(),
		single("charset", "braille or ASCII", (*Explorer).toggleCharset, "A").Promptly(),
		single("tour", "take the tour, a first lesson", (*Explorer).openTour, "T").Promptly(),
		single("help", "help", (*Explorer).openHelp, "?").Hinted("help").Promptly(),
		single("quit", "quit", (*Explorer).quit, "q").Hinted("quit"),
	}, inverseActions(), choiceActions())
}

// keyed returns an action that is told which of its keys was pressed.
func keyed(name action.Name, label, help string, do func(*Explorer, view.State, int), keys ...string) action.Action[*Explorer] {
	return action.Action[*Explorer]{Name: name, Label: label, Help: help, Keys: keys, Do: func(x *Explorer, key int) {
		state, _ := view.StateOf(x.exploration)
		do(x, state, key)
	}}
}

// single returns an action of one key.
func single(name action.Name, help string, do func(*Explorer, view.State), key string) action.Action[*Explorer] {
	label := key
	if key == " " {
		label = "space"
	}
	return keyed(name, label, help, func(x *Explorer, s view.State, _ int) { do(x, s) }, key)
}

// unbound returns an action that is only in the palette.
func unbound(name action.Name, help string, do func(*Explorer, view.State)) action.Action[*Explorer] {
	a := single(name, help, do, ":"+string(name))
	a.Label = ""
	return a
}

// shows turns a test of the state on show into one of an explorer.
func shows(test func(view.State) bool) func(*Explorer) bool {
	return func(x *Explorer) bool {
		s, ready := view.StateOf(x.exploration)
		return ready && test(s)
	}
}

func isSynthetic(s view.State) bool { return s.Data.Source.Truth != nil }

func hasSeveral(s view.State) bool { return len(s.Data.Inputs) > 1 || s.Data.Stack.Names != nil }

func hasPlane(s view.State) bool { return len(s.Data.Inputs) <= 2 }

// pair returns an action whose keys alternate between a step down and a step up.
func pair(name action.Name, label, help string, do func(x *Explorer, s view.State, step int), keys ...string) action.Action[*Explorer] {
	return keyed(name, label, help, func(x *Explorer, s view.State, key int) { do(x, s, key%2*2-1) }, keys...).Going("previous", "next")
}

// numbered returns an action whose keys are the digits from 1, one for each way.
func numbered(name action.Name, help string, do func(x *Explorer, s view.State, index int), ways []string) action.Action[*Explorer] {
	keys := make([]string, len(ways))
	for i := range keys {
		keys[i] = strconv.Itoa(i + 1)
	}
	return keyed(name, "1–"+keys[len(keys)-1], help, do, keys...).Going(ways...)
}

func viewNames() (names []string) {
	for _, v := range view.All() {
		names = append(names, v.ID.String())
	}
	return names
}
