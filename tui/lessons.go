package tui

import (
	"strings"

	"regpath/model"
	"regpath/tui/internal/action"
)

// A lesson is one step of the tour. Its words fit three lines of 78 columns.
type lesson struct {
	title string
	// action is the one to try, if it is done by key, and try says how.
	action     action.Name
	try, words string
	// state is DATA and then flags, each as name=value.
	state string
}

func (l lesson) settings() (s model.Settings, err error) {
	words := strings.Fields(l.state)
	s.Data = words[0]
	for _, word := range words[1:] {
		flag, value, _ := strings.Cut(word, "=")
		if s, err = s.With(flag, value); err != nil {
			break
		}
	}
	return s, err
}

func lessons() []lesson {
	const (
		wave = "sine(rows=16,noise=0.25,seed=2) "
		// Two classes on a line, with all the set's own rows left out.
		pairs = "step(rows=2,noise=0) omit=1-2 kernel=linear loss=hinge scale=none gamma=1e-4 add=-1,-1;-0.95,-1;-0.9,-1;0.9,1;0.95,1;1,1;"
	)
	return []lesson{
		{
			"Interpolation is unstable", "redraw", "c: another sample",
			"With γ = 0 the fit must pass through every point, noise included. Between close points it swings wildly, " +
				"and another sample of the same wave gives a quite different curve.",
			wave + "width=0.22 gamma=0",
		},
		{
			"γ repairs it", "gamma", "hold →, then ←",
			"γ charges the fit for its size and its wiggles, so it no longer pays to chase the noise. " +
				"Too little and it still swings; too much and it melts to a flat line.",
			wave + "width=0.46 gamma=1e-7",
		},
		{
			"Filter factors", "play", "space: play",
			"The fit is a sum of modes, each with an eigenvalue λ, and γ keeps the share λ/(λ+γ) of each: the bars. " +
				"One decomposition serves every γ, which is why the picture keeps up with the keys.",
			"demo width=0.46 gamma=1e-3",
		},
		{
			"Eigenfunctions", "mode", "] and [: modes",
			"The modes run from smooth to wiggly, and their eigenvalues fall fast. " +
				"The first few carry the signal; the rest carry only noise, which stays level. Watch the fit build up, mode by mode.",
			"demo width=0.46 view=spectrum cursor=2",
		},
		{
			"The width", "width", "↓ and ↑",
			"The width is how far one point's influence reaches. Here γ is chosen afresh at each width. " +
				"Too narrow, and the fit sags between points; too wide, and it cannot turn fast enough.",
			"chirp(rows=120) width=0.068",
		},
		{
			"Frequencies", "gamma", "← and →",
			"Seen by frequency, the kernel and γ together pass slow waves and stop fast ones. " +
				"A smaller γ moves the edge of the pass band up, letting in more detail and more noise.",
			"chirp width=0.22 gamma=1e-3 view=kernel page=fourier",
		},
		{
			"Slope is complexity", "", "drag a ringed point",
			"For the linear kernel the norm ‖f‖ is simply the slope. These two classes lie far apart, " +
				"so a gentle slope parts them: an easy problem has a simple answer.",
			pairs + "-0.8,-1;0.8,1",
		},
		{
			"Closer classes", "pin", "p: pin, then →",
			"Halve the gap, and the line must be twice as steep to part them. " +
				"The norm has doubled, and the margin, which is its inverse, has halved.",
			pairs + "-0.4,-1;0.4,1",
		},
		{
			"Closer still", "gamma", "hold →",
			"The closer the classes, the more complex the function that parts them. " +
				"γ is the price of that complexity: raise it, and the fit gives up the margin for a gentler slope.",
			pairs + "-0.1,-1;0.1,1",
		},
		{
			"Choosing γ", "rule", "s: next rule",
			"The training error always favours a smaller γ, so it cannot choose. Each lane is a rule that can, " +
				"such as the error on a row left out. Where the rules agree, the choice is safe.",
			"demo width=0.56 view=path",
		},
		{
			"More data", "rows", "r, R: rows",
			"With more rows the noise averages out. The best γ falls, more modes are let through, " +
				"the band narrows, and the fit closes in on the truth.",
			"sinc(rows=40,noise=0.2) width=0.46",
		},
		{
			"Real data", "gamma", "hold →; + zooms",
			"Carbon dioxide at Mauna Loa, every week for 44 years. A small γ follows the seasons, and a larger one leaves the trend. " +
				"Now try your own: regpath data.csv. Press ? for every key.",
			"co2",
		},
	}
}
