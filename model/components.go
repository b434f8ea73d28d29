package model

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/spf13/pflag"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/component"
)

// A ComponentMethod is a way to find components, and a page of the spectrum view.
type ComponentMethod uint8

// The methods. Under NoComponents the spectrum view shows the modes.
const (
	NoComponents ComponentMethod = iota
	PCA
	LDA
	CCA
	ICA
)

func (ComponentMethod) names() []string { return []string{"none", "pca", "lda", "cca", "ica"} }

// String returns the method's name.
func (m ComponentMethod) String() string { return m.names()[m] }

// ComponentSettings holds what the spectrum view's components are set to.
type ComponentSettings struct {
	Method ComponentMethod
	// With names the other side of a CCA: a column, or several with commas between them.
	// Empty means the response, and the columns that are named like it.
	With string
}

func (s *ComponentSettings) addFlags(f *pflag.FlagSet) {
	f.Var(choice[ComponentMethod]{&s.Method}, "method", "the components to find, by `NAME`: pca, lda, cca, ica; shown in --view spectrum")
	f.Var(columnsValue{&s.With}, "with", "with --method cca, the `COLS` to correlate the inputs with (default: the response)")
}

// columnsValue is a list of columns, which a repeat of its flag adds to. It is one string so that a [Display] stays comparable.
type columnsValue struct{ list *string }

func (columnsValue) Type() string     { return "columns" }
func (c columnsValue) String() string { return *c.list }

func (c columnsValue) Set(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("name a column")
	}
	if *c.list != "" {
		text = *c.list + "," + text
	}
	*c.list = text
	return nil
}

// suitedWidth returns a width for a method that has no response to choose it by, given how far its rows spread.
func (m ComponentMethod) suitedWidth(radius float64) float64 {
	if m == ICA {
		return component.SignalWidth
	}
	return fit.Round(0.7*radius, 2)
}

// ComponentsSuited returns the settings for a page of components that suits the data. On such a page, that is
// the one on show. The kernel, the width and γ then suit it too, unless they were given elsewhere or it is LDA's.
func (e *Exploration) ComponentsSuited() Settings {
	s, d := e.settings, e.shown
	if d == nil {
		return s
	}
	arriving := s.View != SpectrumView || s.Components.Method == NoComponents
	if arriving {
		s.View, s.Cursor, s.Components.Method = SpectrumView, 0, s.suitedMethod(d)
	}
	if s.Components.Method == LDA {
		return s
	}
	if s.learned != nil || !arriving {
		s = s.Unlearned()
	}
	if !s.Method().Spectral() { // the page is of the kernel's own modes
		s = s.WithMethod(fit.Objectives()[0], 0)
	}
	return s.withSuitedDials(d)
}

// Unlabelled reports whether a page of components is on show that takes no notice of the response.
func (d Display) Unlabelled() bool {
	return d.View == SpectrumView && d.Components.Method != NoComponents && d.Components.Method != LDA
}

// withSuitedDials returns the settings with the dials that are open set to suit such a page.
func (s Settings) withSuitedDials(d *data.Data) Settings {
	radius := d.Design.Radius
	if s.Scale != Unscaled {
		radius = math.Sqrt(float64(len(d.Inputs)))
	}
	if s.Auto == AutoOn {
		s.Auto = AutoIfOpen // which gives way to the dials
	}
	if s.Kernel.HasWidth() {
		s.Width = cmp.Or(s.Width, Fixed(s.Components.Method.suitedWidth(radius)))
	}
	if s.DF == 0 {
		s.Gamma = cmp.Or(s.Gamma, Fixed(component.UsualGamma))
	}
	return s
}

func (s Settings) suitedMethod(d *data.Data) ComponentMethod {
	switch recipe, _ := datasets.RecipeOf(s.Data); {
	case recipe.Name == "signals":
		return ICA
	case s.Components.With != "" || len(data.Namesakes(d.Source.Table, d.Response.Column)) > 1:
		return CCA
	case d.Response.ManyClasses():
		return LDA
	default:
		return PCA
	}
}
