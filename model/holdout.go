package model

import (
	"errors"
	"strconv"
	"strings"
)

// A Holdout says which rows are kept out of the fit to test it on: a fraction drawn at random,
// the last so many in the file, or the latest so many by time. The zero Holdout is none.
type Holdout struct {
	Fraction     float64
	Last, Latest int
}

// Type implements [pflag.Value].
func (*Holdout) Type() string { return "holdout" }

// String returns the holdout as its flag takes it.
func (h *Holdout) String() string {
	switch {
	case h.Last > 0:
		return "last:" + strconv.Itoa(h.Last)
	case h.Latest > 0:
		return "latest:" + strconv.Itoa(h.Latest)
	case h.Fraction > 0:
		return formatFloat(h.Fraction)
	default:
		return ""
	}
}

// Set reads a fraction, "last:N", "latest:N", or "none".
func (h *Holdout) Set(text string) error {
	kind, count, _ := strings.Cut(strings.TrimSpace(text), ":")
	n, _ := strconv.Atoi(count)
	switch v, ok := parseFloats(text); {
	case kind == "none":
		*h = Holdout{}
	case kind == "last" && n > 0:
		*h = Holdout{Last: n}
	case kind == "latest" && n > 0:
		*h = Holdout{Latest: n}
	case ok && len(v) == 1 && 0 < v[0] && v[0] < 1:
		*h = Holdout{Fraction: v[0]}
	default:
		return errors.New("give a fraction between 0 and 1, such as 0.2, or last:N or latest:N")
	}
	return nil
}
