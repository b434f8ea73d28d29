package tui

import (
	"slices"
	"strconv"

	"github.com/charmbracelet/bubbles/key"

	"regpath/model"
	"regpath/tui/internal/view"
)

// A binding ties keys to an action, and is that action's line in the help.
type binding struct {
	key.Binding
	// act is told which of the keys was pressed, by its index.
	act func(x *Explorer, s view.State, which int)
	// views limits the binding to some views, if it is set.
	views []model.View
	// brief is the binding's word in the status line, if it has one there.
	brief string
	// atOnce bindings act on the last picture while other data is on its way. The others wait for it.
	atOnce bool
}

func bind(label, help string, act func(*Explorer, view.State, int), keys ...string) binding {
	return binding{Binding: key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help)), act: act}
}

// pair binds keys that alternate between down and up.
func pair(label, help string, act func(x *Explorer, s view.State, step int), keys ...string) binding {
	return bind(label, help, func(x *Explorer, s view.State, which int) { act(x, s, which%2*2-1) }, keys...)
}

// single binds keys that all do the same.
func single(label, help string, act func(*Explorer, view.State), keys ...string) binding {
	return bind(label, help, func(x *Explorer, s view.State, _ int) { act(x, s) }, keys...)
}

func (b binding) in(views ...model.View) binding { b.views = views; return b }
func (b binding) hinted(brief string) binding    { b.brief = brief; return b }
func (b binding) only(when bool) binding         { b.SetEnabled(when); return b }
func (b binding) promptly() binding              { b.atOnce = true; return b }

// newKeymap returns the bindings, in the order of the help. Where two claim a key, the first wins.
func newKeymap(reads, writes bool) []binding {
	return slices.Concat(dataKeys(), dialKeys(), cursorKeys(), studyKeys(), []binding{
		pair("tab", "next view", (*Explorer).stepView, "shift+tab", "tab").hinted("view").promptly(),
		bind("1–8", "go to a view", (*Explorer).goToView, viewKeys()...).promptly(),
	}, fittingKeys(), frameKeys(), []binding{
		single("x", "fit by one input at a time", (*Explorer).stepInput, "x"),
		single("y", "next response", (*Explorer).stepResponse, "y"),
		single("n", "log of the response", (*Explorer).logResponse, "n"),
		single("N", "name a missing-value code", askAfresh("na", "missing", "a value such as -999"), "N"),
		single("d", "pick a dataset", (*Explorer).pickDataset, "d").hinted("data").promptly(),
		single("o", "open a file", (*Explorer).pickFile, "o").only(reads).promptly(),
		single("e", "export this view", (*Explorer).exportView, "e").only(writes),
		single("E", "save the model", (*Explorer).saveModel, "E").only(writes),
		single("t", "light or dark", (*Explorer).toggleTheme, "t").promptly(),
		single("A", "braille or ASCII", (*Explorer).toggleCharset, "A").promptly(),
		single("T", "take the tour", (*Explorer).openTour, "T").promptly(),
		single("?", "help", (*Explorer).openHelp, "?").hinted("help").promptly(),
		single("q", "quit", (*Explorer).quit, "q").hinted("quit"),
	})
}

func dataKeys() []binding {
	const data = model.DataView
	return []binding{
		pair("↑↓", "select a column", (*Explorer).moveCursor, "up", "down", "k", "j").in(data).hinted("column"),
		pair("←→", "scroll the rows", (*Explorer).scrollRows, "left", "right", "h", "l", "pgup", "pgdown").in(data),
		single("x", "add or remove an input", (*Explorer).toggleInput, "x").in(data).hinted("input"),
		single("y", "make it the response", (*Explorer).chooseResponse, "y").in(data).hinted("response"),
		single("enter", "fit by it alone", (*Explorer).fitAlone, "enter").in(data).hinted("fit alone"),
		single("n", "take its log, or not", (*Explorer).logSelected, "n").in(data),
	}
}

func dialKeys() []binding {
	return []binding{
		pair("←→", "γ down, up (h l)", (*Explorer).stepGamma, "left", "right", "h", "l").hinted("γ"),
		pair("⇧←→", "γ by a decade (H L)", (*Explorer).stepDecade, "shift+left", "shift+right", "H", "L"),
		pair("↓↑", "width down, up (j k)", (*Explorer).stepWidth, "down", "up", "j", "k").hinted("width"),
	}
}

// cursorKeys work on what a view has selected.
func cursorKeys() []binding {
	const residuals = model.ResidualsView
	return []binding{
		pair("[ ]", "select a mode", (*Explorer).stepMode, "[", "]").in(model.SpectrumView).hinted("mode"),
		pair("[ ]", "jump to a rule's pick", (*Explorer).stepSelector, "[", "]").in(model.PathView).hinted("rule"),
		single("enter", "jump to the best cell", (*Explorer).jumpToBest, "enter").in(model.MapView).hinted("best"),
		pair("[ ]", "select a row", (*Explorer).stepRow, "[", "]").in(residuals).hinted("row"),
		single("enter", "leave it out, or put it back", (*Explorer).toggleRow, "enter").in(residuals).hinted("leave out"),
		single("R", "put every row back", (*Explorer).restoreRows, "R").in(residuals),
	}
}

func fittingKeys() []binding {
	return []binding{
		single("a", "choose width and γ", (*Explorer).chooseDials, "a").hinted("auto"),
		single("0", "γ = 0, and back", (*Explorer).toggleZero, "0"),
		single("g", "type γ", ask("gamma", "γ", "a number, or auto"), "g"),
		single("w", "type the width", ask("width", "width", "a number, or auto"), "w"),
		single("D", "type the degrees of freedom", ask("df", "df", "a number"), "D"),
		pair("s S", "next rule, and its pick", (*Explorer).stepSelector, "S", "s"),
		pair("f F", "next filter", (*Explorer).stepFilter, "F", "f"),
		single("K", "pick or type a kernel", (*Explorer).pickKernel, "K"),
		single("m", "pick an objective", (*Explorer).pickObjective, "m"),
		single("i", "intercept, or none", (*Explorer).toggleIntercept, "i"),
		single("O", "hold rows out", askAfresh("holdout", "hold out", "a fraction, last:N, or none"), "O"),
		single("space", "play the whole path", (*Explorer).play, " "),
		single("p", "pin the fit, or unpin", (*Explorer).togglePin, "p"),
		single("u", "undo", (*Explorer).undo, "u").promptly(),
	}
}

func frameKeys() []binding {
	const fit = model.FitView
	return []binding{
		single("b", "band: mean, new point, none", (*Explorer).cycleBand, "b").in(fit),
		pair("- +", "zoom out, in", (*Explorer).zoom, "-", "+", "_", "=").in(fit),
		pair(", .", "pan left, right", (*Explorer).panAcross, ",", ".").in(fit),
		pair("< >", "pan a map down, up", (*Explorer).panUp, "<", ">").in(fit),
		single("z", "show the whole range", (*Explorer).resetFrame, "z").in(fit),
		pair("[ ]", "draw along another input", (*Explorer).stepAlong, "[", "]").in(fit),
	}
}

func viewKeys() []string {
	var keys []string
	for _, v := range view.All() {
		keys = append(keys, strconv.Itoa(int(v.ID)+1))
	}
	return keys
}

// active returns the bindings that work in a view, less those whose keys another has taken.
func active(keymap []binding, in model.View) []binding {
	var bindings []binding
	for _, b := range keymap {
		taken := slices.ContainsFunc(bindings, func(earlier binding) bool { return slices.Contains(earlier.Keys(), b.Keys()[0]) })
		if b.Enabled() && !taken && (b.views == nil || slices.Contains(b.views, in)) {
			bindings = append(bindings, b)
		}
	}
	return bindings
}
