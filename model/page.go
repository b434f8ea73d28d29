package model

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"regpath/model/fit"
)

// A Page is one of the pictures of the kernel view or of the theory view.
type Page uint8

// The pages of the kernel view, and then those of the theory view.
const (
	ModifiedPage Page = iota
	FourierPage
	GramPage
	WeightsPage
	MercerPage
	FeaturesPage

	InversePage
	StabilityPage
	PicardPage
	RepresenterPage
	BiasPage
	RowsPage
	LossesPage
)

func (Page) names() []string {
	return []string{
		"modified", "fourier", "gram", "weights", "mercer", "features",
		"inverse", "stability", "picard", "representer", "bias", "rows", "losses",
	}
}

// String returns the page's name.
func (p Page) String() string { return p.names()[p] }

// Pages returns a view's pages in order, or nil if it has none.
func (v View) Pages() []Page {
	switch v {
	case KernelView:
		return []Page{ModifiedPage, FourierPage, GramPage, WeightsPage, MercerPage, FeaturesPage}
	case TheoryView:
		return []Page{InversePage, StabilityPage, PicardPage, RepresenterPage, BiasPage, RowsPage, LossesPage}
	default:
		return nil
	}
}

// StudySettings holds what the kernel and theory views are set to.
type StudySettings struct {
	// Page is the page to show. A view that does not have it shows its first.
	Page Page
	// Offset is how far x₀ lies from the middle of the picture, as a share of its range: from −½ to ½.
	Offset float64
}

// Shown returns the page that is on show in the kernel view or the theory view.
func (d Display) Shown() Page {
	if pages := d.View.Pages(); pages != nil && !slices.Contains(pages, d.Study.Page) {
		return pages[0]
	}
	return d.Study.Page
}

func (s *StudySettings) addFlags(f *pflag.FlagSet) {
	page := choice[Page]{&s.Page}
	f.Var(page, "page", "with --view kernel or theory, the page to show, by `NAME`: "+strings.Join(page.choices(), ", "))
	f.Var(shareValue{&s.Offset}, "at", "in the kernel view, put x0 at a `SHARE` of the input's range, from 0 to 1")
}

// shareValue is a share of a range, kept as its offset from the middle so that the zero value is ½.
type shareValue struct{ offset *float64 }

func (shareValue) Type() string     { return "share" }
func (s shareValue) String() string { return formatFloat(fit.Round(0.5+*s.offset, 12)) }

func (s shareValue) Set(text string) error {
	v, ok := parseFloats(text)
	if !ok || len(v) != 1 || v[0] < 0 || v[0] > 1 {
		return errors.New("give a number from 0 to 1, such as 0.25")
	}
	*s.offset = v[0] - 0.5
	return nil
}
