package model

import (
	"errors"
	"strconv"
	"strings"
)

// A Holdout says which rows are kept out of the fit to test it on: a fraction
// drawn at random, or the last so many in the file. The zero Holdout is none.
type Holdout struct {
	Fraction float64
	Last     int
}

// Type implements [pflag.Value].
func (*Holdout) Type() string { return "holdout" }

// String returns the holdout as its flag takes it.
func (h *Holdout) String() string {
	switch {
	case h.Last > 0:
		return "last:" + strconv.Itoa(h.Last)
	case h.Fraction > 0:
		return formatFloat(h.Fraction)
	default:
		return ""
	}
}

// Set reads a fraction, "last:N", or "none".
func (h *Holdout) Set(text string) error {
	count, isLast := strings.CutPrefix(strings.TrimSpace(text), "last:")
	last, _ := strconv.Atoi(count)
	switch v, ok := parseFloats(text); {
	case count == "none":
		*h = Holdout{}
	case isLast && last > 0:
		*h = Holdout{Last: last}
	case ok && len(v) == 1 && 0 < v[0] && v[0] < 1:
		*h = Holdout{Fraction: v[0]}
	default:
		return errors.New("give a fraction between 0 and 1, such as 0.2, or last:N")
	}
	return nil
}
