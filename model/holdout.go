package model

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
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

// split parts the complete rows into those to fit and those to hold out, each
// rising. The draw is the same on every run.
func (d *Data) split(s Settings) (fitted, held []int, err error) {
	if s.Holdout == (Holdout{}) && s.Group == nil {
		return d.rows, nil, nil
	}
	rows := d.rows
	if rows == nil {
		rows = spreadRows(d.Source.Rows(), d.Source.Rows())
	}
	if s.Holdout.Last > 0 {
		cut := max(len(rows)-s.Holdout.Last, 0)
		fitted, held = rows[:cut], rows[cut:]
	} else if fitted, held, err = d.Source.drawGroups(rows, s.Group, cmp.Or(s.Holdout.Fraction, 0.2)); err != nil {
		return nil, nil, err
	}
	if len(fitted) < leastRows {
		return nil, nil, fmt.Errorf("--holdout leaves %d of %d rows to fit, and a fit needs %d; hold out fewer", len(fitted), len(rows), leastRows)
	}
	return fitted, held, nil
}

// drawGroups holds out groups at random until they make up a fraction of the rows, but never all of them.
func (source *Source) drawGroups(rows []int, by []string, fraction float64) (fitted, held []int, err error) {
	groups, sizes, err := source.groups(rows, by)
	if err != nil {
		return nil, nil, fmt.Errorf("--group: %w", err)
	}
	drawn, wanted := make([]bool, len(sizes)), max(int(math.Round(fraction*float64(len(rows)))), 1)
	for _, group := range rand.New(rand.NewPCG(2, 2)).Perm(len(sizes))[1:] {
		if wanted > 0 {
			drawn[group], wanted = true, wanted-sizes[group]
		}
	}
	for i, row := range rows {
		if drawn[groups[i]] {
			held = append(held, row)
		} else {
			fitted = append(fitted, row)
		}
	}
	return fitted, held, nil
}

// groups numbers each row's group and counts the rows in each. With no columns, every row is a group.
func (source *Source) groups(rows []int, by []string) (groups, sizes []int, err error) {
	columns, err := source.findAll(by)
	if err != nil {
		return nil, nil, err
	}
	numbers, key := map[string]int{}, []byte{}
	for _, row := range rows {
		key = key[:0]
		for _, column := range columns {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(source.Columns[column].Values[row]))
		}
		group, known := numbers[string(key)]
		if !known || columns == nil {
			group, sizes = len(sizes), append(sizes, 0)
			numbers[string(key)] = group
		}
		groups = append(groups, group)
		sizes[group]++
	}
	if len(sizes) < 2 {
		return nil, nil, fmt.Errorf("every row has the same %s, so no group can be held out", strings.Join(by, ", "))
	}
	return groups, sizes, nil
}

// HeldOutMSE returns the error on the held-out rows at each γ, or nil if there are none.
func (s *Solution) HeldOutMSE(ctx context.Context, gammas ...float64) ([]float64, error) {
	held := s.Data.HeldOut
	if held == nil {
		return nil, nil
	}
	return s.Spectrum.Test(ctx, held.design.x, held.Response.Values, gammas)
}
