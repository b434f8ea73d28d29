package model

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"regpath/model/data"
)

// A Horizon says how far a forecast goes: so many steps of the series, or a span. The zero Horizon is none.
type Horizon struct {
	Steps int
	// Span is in seconds if it is Timed, and otherwise in the input's units.
	Span  float64
	Timed bool
}

var timeUnits = []struct {
	name    string
	seconds float64
}{{"y", data.Year}, {"mo", data.Month}, {"w", data.Week}, {"d", data.Day}, {"h", data.Hour}, {"min", 60}, {"s", 1}}

// Type implements [pflag.Value].
func (*Horizon) Type() string { return "horizon" }

// String returns the horizon as its flag takes it.
func (h *Horizon) String() string {
	switch {
	case h.Steps > 0:
		return strconv.Itoa(h.Steps)
	case h.Span == 0:
		return ""
	case !h.Timed && h.Span == math.Trunc(h.Span):
		return strconv.FormatFloat(h.Span, 'f', 1, 64)
	case !h.Timed:
		return formatFloat(h.Span)
	}
	for _, unit := range timeUnits {
		if n := math.Round(h.Span / unit.seconds); n*unit.seconds == h.Span {
			return formatFloat(n) + unit.name
		}
	}
	return formatFloat(h.Span) + "s"
}

// Set reads a whole number of steps, a span such as "5y" or "2.5", or "none".
func (h *Horizon) Set(text string) error {
	text = strings.TrimSpace(text)
	found, seconds := Horizon{}, 1.0
	for _, unit := range timeUnits {
		if number, ok := strings.CutSuffix(text, unit.name); ok && !found.Timed {
			text, seconds, found.Timed = strings.TrimSpace(number), unit.seconds, true
		}
	}
	steps, _ := strconv.Atoi(text)
	switch span, _ := strconv.ParseFloat(text, 64); {
	case text == "none":
	case steps > 0 && !found.Timed:
		found.Steps = steps
	case span > 0 && span < 1e100:
		found.Span = span * seconds
	default:
		return errors.New("give a number of steps, or a span such as 5y, 18mo, 2w, 30d or 12h")
	}
	*h = found
	return nil
}

// A Place is a value of the input: a number, or a time in seconds since 1970. The zero Place is none.
type Place struct {
	Value        float64
	Given, Timed bool
}

// Type implements [pflag.Value].
func (*Place) Type() string { return "place" }

// String returns the place as its flag takes it.
func (p *Place) String() string {
	switch {
	case !p.Given:
		return ""
	case p.Timed && p.Value == math.Trunc(p.Value):
		return strings.TrimSuffix(time.Unix(int64(p.Value), 0).UTC().Format(placeLayout), "T00:00:00")
	default:
		return formatFloat(p.Value)
	}
}

const placeLayout = "2006-01-02T15:04:05"

// Set reads a number, a date with or without a time, or "none".
func (p *Place) Set(text string) error {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	at, err := time.Parse(placeLayout[:min(len(text), len(placeLayout))], text)
	switch v, ok := parseFloats(text); {
	case text == "none":
		*p = Place{}
	case ok && len(v) == 1:
		*p = Place{Value: v[0], Given: true}
	case err == nil && text != "":
		*p = Place{float64(at.Unix()), true, true}
	default:
		return errors.New("give a number, or a date such as 2020-06-30")
	}
	return nil
}
