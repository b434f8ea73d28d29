package data

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
)

// histogramBins is the most bins in a [Profile].
const histogramBins = 16

// A Profile sums up one column of a table.
type Profile struct {
	Missing int
	// Min, Max, Mean and SD are NaN for text and for a column with no values.
	Min, Max, Mean, SD float64
	// Counts is a histogram, of the first levels if the column is text.
	// Its bins are BinWidth wide, and the first is centred on FirstBin.
	Counts             []int
	FirstBin, BinWidth float64
}

// Profiles returns a profile of each column, at the rows that the table keeps.
func Profiles(t *datasets.Table) []Profile {
	profiles := make([]Profile, len(t.Columns))
	var present []float64
	rows := t.KeptRows()
	for i, column := range t.Columns {
		present = present[:0]
		for row, value := range column.Values {
			if !math.IsNaN(value) && t.Keeps(row) {
				present = append(present, value)
			}
		}
		profiles[i] = profile(column, present, rows)
	}
	return profiles
}

func profile(column datasets.Column, present []float64, rows int) Profile {
	nan := math.NaN()
	p := Profile{Missing: rows - len(present), Min: nan, Max: nan, Mean: nan, SD: nan, BinWidth: 1}
	switch {
	case len(present) == 0:
	case column.Kind == datasets.Text:
		p.Counts = make([]int, min(len(column.Levels), histogramBins))
		for _, level := range present {
			if int(level) < len(p.Counts) {
				p.Counts[int(level)]++
			}
		}
	default:
		p.Min, p.Max = floats.Min(present), floats.Max(present)
		p.Mean, p.SD = p.Min, 0
		if p.Min < p.Max {
			p.Mean, p.SD = Feature{Level: nan}.moments(Variable{Values: present, Min: p.Min, Max: p.Max}, nil)
		}
		p.bin(present)
	}
	return p
}

// bin counts values in equal bins. Whole numbers get bins that each span as many of them.
func (p *Profile) bin(values []float64) {
	bins, span := float64(histogramBins), p.Max-p.Min
	p.BinWidth = p.Max/bins - p.Min/bins
	p.FirstBin = p.Min + p.BinWidth/2
	if span == 0 || span < 20*bins && !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) }) {
		p.BinWidth = math.Ceil((span + 1) / bins)
		p.FirstBin, bins = p.Min+(p.BinWidth-1)/2, math.Ceil((span+1)/p.BinWidth)
	}
	p.Counts = make([]int, int(bins))
	for _, v := range values {
		p.Counts[min(max(int((v/2-p.Min/2)/(p.BinWidth/2)), 0), len(p.Counts)-1)]++
	}
}
