package model

import (
	"fmt"
	"slices"
	"strings"

	"regpath/model/data"
)

// A View is one of the explorer's screens. Its number key is its value plus one.
type View uint8

// The views.
const (
	FitView View = iota
	SpectrumView
	PathView
	MapView
	ResidualsView
	KernelView
	TheoryView
	DataView
	EffectsView
)

func (View) names() []string {
	return []string{"fit", "spectrum", "path", "map", "residuals", "kernel", "theory", "data", "effects"}
}

// String returns the view's name.
func (v View) String() string { return v.names()[v] }

// Scale says how the inputs are scaled before the kernel sees them.
type Scale uint8

// The scalings.
const (
	// Standard gives each input mean 0 and variance 1.
	Standard Scale = iota
	Unscaled
	// NumbersOnly is Standard, but leaves the indicators of text at 0 and 1.
	NumbersOnly
)

func (Scale) names() []string { return []string{"standard", "none", "numbers"} }

// Gaps says what becomes of a row that lacks some of its inputs.
type Gaps uint8

// The treatments.
const (
	// AutoGaps fills them if the fit is learned.
	AutoGaps Gaps = iota
	DropGaps
	FillGaps
)

func (Gaps) names() []string { return []string{"auto", "drop", "fill"} }

// A ResponseScale is a [data.ResponseScale] plus 1, or 0 if it is left to any learning.
type ResponseScale uint8

func (ResponseScale) names() []string { return append([]string{"auto"}, data.ScaleNames()...) }

// Band says what the band around a fit covers.
type Band uint8

// The bands.
const (
	MeanBand Band = iota
	NewPointBand
	NoBand
)

func (Band) names() []string { return []string{"mean", "new", "none"} }

// Theme is the ground that colours are chosen for.
type Theme uint8

// The themes.
const (
	AutoTheme Theme = iota
	Dark
	Light
)

func (Theme) names() []string { return []string{"auto", "dark", "light"} }

// Charset is the repertoire that frames are drawn in.
type Charset uint8

// The repertoires, named as values of the flag --ascii.
const (
	AutoCharset Charset = iota
	ASCII
	Braille
)

func (Charset) names() []string { return []string{"auto", "true", "false"} }

// An enum is a small set of values that have names.
type enum interface {
	~uint8
	names() []string
}

// choice is the flag value of an enum.
type choice[T enum] struct{ value *T }

func (c choice[T]) String() string { return (*c.value).names()[*c.value] }

func (c choice[T]) Type() string { return strings.Join(c.choices(), "|") }

func (c choice[T]) choices() []string { return (*c.value).names() }

func (c choice[T]) Set(name string) error {
	i := slices.Index((*c.value).names(), strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return fmt.Errorf("choose from %s", strings.Join(c.choices(), ", "))
	}
	*c.value = T(i)
	return nil
}
