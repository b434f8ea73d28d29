package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"regpath/tui/internal/text"
)

// A Tick is a labelled value on an axis.
type Tick struct {
	Value float64
	Label string
}

// Ticks returns at most limit round values within the axis, rising.
func (a Axis) Ticks(limit int) []Tick {
	if limit < 1 || !(a.Min < a.Max) || math.IsInf(a.Max-a.Min, 0) {
		return nil
	}
	switch {
	case a.Names != nil:
		return namedTicks(a, limit)
	case a.Scale == Log:
		return logTicks(a, limit)
	case a.Scale == Exponent:
		ticks := Axis{Min: math.Exp(a.Min), Max: math.Exp(a.Max), Scale: Log}.Ticks(limit)
		for i, tick := range ticks {
			ticks[i].Value = math.Log(tick.Value)
		}
		return slices.DeleteFunc(ticks, func(t Tick) bool { return !(t.Value >= a.Min) }) // as a rounded 0 is not
	case a.Scale == Time:
		return timeTicks(a, limit)
	case a.Scale == Ordinal:
		return ordinalTicks(a, limit)
	default:
		return linearTicks(a, limit, 0)
	}
}

// roundSteps yields 1, 2, 5, 10, 20, … from the power of ten at or below least.
func roundSteps(least float64) func(func(float64) bool) {
	return func(yield func(float64) bool) {
		for e := max(int(math.Floor(math.Log10(least))), -300); e < 308; e++ {
			for _, digit := range [...]float64{1, 2, 5} {
				if !yield(digit * math.Pow10(e)) {
					return
				}
			}
		}
	}
}

// multiples returns the first multiple of step in [lo, hi], in steps, and how many there are.
func multiples(lo, hi, step float64) (first float64, count int) {
	slack := 1e-9 * (hi - lo) / step
	first = math.Ceil(lo/step - slack)
	return first, int(min(math.Floor(hi/step+slack)-first+1, math.MaxInt32))
}

func linearTicks(a Axis, limit int, leastStep float64) []Tick {
	largest := max(math.Abs(a.Min), math.Abs(a.Max))
	for step := range roundSteps(max((a.Max-a.Min)/float64(limit+1), leastStep, largest*1e-15)) {
		first, count := multiples(a.Min, a.Max, step)
		if count > limit {
			continue
		}
		ticks := make([]Tick, count)
		for i := range ticks {
			v := (first + float64(i)) * step
			ticks[i] = Tick{v, linearLabel(v, step, largest)}
		}
		return ticks
	}
	return nil
}

// linearLabel writes v with just the digits that tell it from its neighbours.
func linearLabel(v, step, largest float64) string {
	place := int(math.Floor(math.Log10(step) + 1e-9))
	switch {
	case v == 0:
		return "0"
	case largest >= 1e13 || largest < 1e-3:
		digits := int(math.Floor(math.Log10(math.Abs(v))+1e-9)) - place + 1
		return text.Exponent(v, digits)
	}
	for _, unit := range [...]struct {
		power  int
		suffix string
	}{{9, "G"}, {6, "M"}, {3, "k"}} {
		size := math.Pow10(unit.power)
		if largest >= max(size, 1e4) && place >= unit.power-1 {
			return strconv.FormatFloat(v/size, 'f', max(unit.power-place, 0), 64) + unit.suffix
		}
	}
	return strconv.FormatFloat(v, 'f', max(-place, 0), 64)
}

// ordinalTicks labels round counts, and the first item if there is room.
func ordinalTicks(a Axis, limit int) []Tick {
	ticks := linearTicks(a, limit, 1)
	if len(ticks) > 0 && len(ticks) < limit && a.Min <= 1 && ticks[0].Value >= 5 {
		return append([]Tick{{1, "1"}}, ticks...)
	}
	return ticks
}

// Abridged returns the axis with its names cut to so many letters.
func (a Axis) Abridged(letters int) Axis {
	if a.Names != nil {
		a.Names = text.AbridgeAll(a.Names, letters)
	}
	return a
}

// NamesWithin counts the axis' names that lie between its ends.
func (a Axis) NamesWithin() int { return len(namedTicks(a, max(len(a.Names), 1))) }

// PartlyNamed returns the label of an axis that shows so many of its names, with a mark if those are not all.
func PartlyNamed(label string, named, of int) string {
	if named >= of {
		return label
	}
	return strings.TrimSpace(fmt.Sprintf("%s (%d of %d named)", label, named, of))
}

func namedTicks(a Axis, limit int) []Tick {
	var ticks []Tick
	for i := 0; i < len(a.Names); i += (len(a.Names) + limit - 1) / limit {
		if v := float64(i); a.Min <= v && v <= a.Max {
			ticks = append(ticks, Tick{v, a.Names[i]})
		}
	}
	return ticks
}

func logTicks(a Axis, limit int) []Tick {
	if !(a.Min > 0) {
		return nil
	}
	if a.Max/a.Min < 5 {
		return linearTicks(a, limit, 0)
	}
	for _, digits := range [][]float64{{1, 2, 5}, {1, 3}} {
		if ticks := decadeTicks(a, digits, 1); len(ticks) <= min(limit, 9) {
			return ticks
		}
	}
	for stride := 1; ; stride++ {
		if ticks := decadeTicks(a, []float64{1}, stride); len(ticks) <= limit {
			return ticks
		}
	}
}

// decadeTicks returns each digit times every power of ten whose exponent is a multiple of stride.
func decadeTicks(a Axis, digits []float64, stride int) []Tick {
	var ticks []Tick
	for e := int(math.Floor(math.Log10(a.Min))); e <= int(math.Ceil(math.Log10(a.Max))); e++ {
		for _, digit := range digits {
			if v := digit * math.Pow10(e); e%stride == 0 && a.Min <= v*(1+1e-9) && v*(1-1e-9) <= a.Max {
				ticks = append(ticks, Tick{v, logLabel(v)})
			}
		}
	}
	return ticks
}

func logLabel(v float64) string {
	if v < 0.0099 || v > 9999 {
		return text.Exponent(v, 1)
	}
	return text.Short(v)
}
