package model

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"regpath/internal/clock"
	"regpath/model/data"
)

// This file holds the flag values that speak of the data.

type holdoutValue data.Holdout

func (*holdoutValue) Type() string { return "holdout" }

func (h *holdoutValue) String() string {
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
func (h *holdoutValue) Set(text string) error {
	kind, count, _ := strings.Cut(strings.TrimSpace(text), ":")
	n, _ := strconv.Atoi(count)
	switch v, ok := parseFloats(text); {
	case kind == "none":
		*h = holdoutValue{}
	case kind == "last" && n > 0:
		*h = holdoutValue{Last: n}
	case kind == "latest" && n > 0:
		*h = holdoutValue{Latest: n}
	case ok && len(v) == 1 && 0 < v[0] && v[0] < 1:
		*h = holdoutValue{Fraction: v[0]}
	default:
		return errors.New("give a fraction between 0 and 1, such as 0.2, or last:N or latest:N")
	}
	return nil
}

// pointsValue is a list of added rows. It is written as in 0.5,1.2;3,-1.
type pointsValue []data.Point

func (*pointsValue) Type() string { return "points" }

func (p *pointsValue) String() string {
	parts := make([]string, len(*p))
	for i, point := range *p {
		parts[i] = formatFloat(point.X) + "," + formatFloat(point.Y)
	}
	return strings.Join(parts, ";")
}

// Set adds the points that text lists.
func (p *pointsValue) Set(text string) error {
	all := slices.Clip(*p)
	for part := range strings.SplitSeq(text, ";") {
		v, ok := parseFloats(part)
		if !ok || len(v) != 2 {
			return errors.New("give an input and a response, such as 0.5,1.2")
		}
		all = append(all, data.Point{X: v[0], Y: v[1]})
	}
	*p = all
	return nil
}

// inputValuesFlag reads numbers above 0 or, if it is signed, any but 0.
type inputValuesFlag struct {
	list   *data.InputValues
	signed bool
}

func (inputValuesFlag) Type() string { return "list" }

func (f inputValuesFlag) String() string {
	items := make([]string, len(*f.list))
	for i, item := range *f.list {
		items[i] = item.Input + "=" + formatFloat(item.Value)
	}
	return strings.Join(items, ",")
}

// inputValue matches the first item of a list. A name may hold commas and equals signs.
var inputValue = regexp.MustCompile(`^(?s)(.+?)=([^=,]*)(?:,|$)`)

func (f inputValuesFlag) Set(text string) error {
	list := *f.list
	for {
		match := inputValue.FindStringSubmatch(text)
		if match == nil {
			return errors.New("give inputs and numbers, as in age=2,dose=0.5")
		}
		switch v, ok := parseFloats(match[2]); {
		case ok && (v[0] > 0 || v[0] < 0 && f.signed):
			list = list.With(match[1], v[0])
		case f.signed:
			return fmt.Errorf("%s needs a finite number other than 0", match[1])
		default:
			return fmt.Errorf("%s needs a finite number above 0", match[1])
		}
		if text = text[len(match[0]):]; text == "" {
			*f.list = list
			return nil
		}
	}
}

type horizonValue data.Horizon

var timeUnits = []struct {
	name    string
	seconds float64
}{{"y", data.Year}, {"mo", data.Month}, {"w", data.Week}, {"d", data.Day}, {"h", data.Hour}, {"min", 60}, {"s", 1}}

func (*horizonValue) Type() string { return "horizon" }

func (h *horizonValue) String() string {
	switch {
	case h.Usual:
		return "auto"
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

// Set reads a whole number of steps, a span such as "5y" or "2.5", "auto" or "none".
func (h *horizonValue) Set(text string) error {
	text = strings.TrimSpace(text)
	found, seconds := horizonValue{}, 1.0
	for _, unit := range timeUnits {
		if number, ok := strings.CutSuffix(text, unit.name); ok && !found.Timed {
			text, seconds, found.Timed = strings.TrimSpace(number), unit.seconds, true
		}
	}
	steps, _ := strconv.Atoi(text)
	switch span, _ := strconv.ParseFloat(text, 64); {
	case text == "none":
	case text == "auto":
		found.Usual = true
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

// A Place is a value of the input: a number, or a wall time on the input's clock. The zero Place is none.
type Place struct {
	Value        float64
	Given, Timed bool
}

// On returns the place along an input that goes by a zone's clock.
func (p *Place) On(zone clock.Zone) float64 {
	if p.Timed {
		return zone.Instant(p.Value)
	}
	return p.Value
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
		return errors.New("give a number, or a date such as 2020-06-30 or 2020-06-30T14:00, on the column's own clock and with no offset")
	}
	return nil
}

// discountValue tells no rows from none that may be.
type discountValue struct{ s *Settings }

func (discountValue) Type() string { return "rows" }

func (v discountValue) String() string {
	if v.s.keepsWild {
		return "none"
	}
	return v.s.Discount.String()
}

func (v discountValue) Set(text string) error {
	if v.s.keepsWild = text == "none"; v.s.keepsWild {
		v.s.Discount = nil
		return nil
	}
	return v.s.Discount.Set(text)
}
