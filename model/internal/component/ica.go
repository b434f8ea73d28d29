package component

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
)

// SignalWidth is the width under which whitened signals come apart well.
const SignalWidth = 1.4

// An ICA is signals and the rotation that makes them least dependent at one γ.
type ICA struct {
	Signals
	search
	notes []datasets.Note
	// scans holds, for each plane, the dependence at even steps of a quarter turn from the best.
	scans [][]dependence
}

// NewICA searches for the rotation on a sample of up to so many rows, by turning one plane after another.
func NewICA(ctx context.Context, m fit.Machine, p fit.Problem, signals Signals, gamma float64, most int, progress func(float64)) (*ICA, error) {
	if p.Kernel.Traits().Tied || p.Kernel.Traits().Linear {
		return nil, fmt.Errorf("ICA needs a kernel that is not linear and suits any signal, such as gaussian, and not %v", p.Kernel)
	}
	rows := data.Spread(signals.Rows(), most)
	p = p.On(signals.Subset(rows))
	p.Rank = cmp.Or(p.Rank, signalRank)
	const decompositions, settled = 200, 1e-3
	options, leave, err := m.AdmitRepeated(ctx, p, decompositions, nil)
	if err != nil {
		return nil, err
	}
	defer leave()
	options.Progress, options.Workers = nil, 1
	c := &ICA{Signals: signals, search: search{gauge: gauge{p.Kernel.Kernel(p.Width), options}, gamma: gamma}, notes: sampleNote(len(rows), signals.Rows())}
	sample := sampleOf(signals.White, most)
	from, err := c.start(ctx, sample, func(done float64) { progress(done / 2) })
	if err != nil {
		return nil, err
	}
	progress(0.5)
	switch converged, err := c.refine(ctx, sample, from, settled); {
	case err != nil:
		return nil, err
	case math.IsInf(c.best.contrast(gamma), 1):
		return nil, errors.New("at so small a gamma every rotation looks wholly dependent; raise gamma or the width")
	case !converged:
		c.notes = append(c.notes, data.Warning("the search for the rotation has not converged")...)
	}
	progress(0.9)
	return c, c.scan(ctx)
}

func (c *ICA) scan(ctx context.Context) error {
	planes := planesOf(len(c.Inputs))
	stops := max(36/len(planes), 12)
	for _, plane := range planes {
		scan := []dependence{c.best.dependence}
		for i := 1; i < stops; i++ {
			p, err := c.turn(ctx, c.best, plane, float64(i)*quarter/float64(stops))
			if err != nil {
				return err
			}
			scan = append(scan, p.dependence)
		}
		c.scans = append(c.scans, scan)
	}
	return nil
}

// An Unmixing is an ICA at one γ.
type Unmixing struct {
	// Contrast is the least at any rotation that was decomposed.
	Contrast float64
	// Profiles holds the contrast at even steps of a quarter turn in each plane, and Angles where it is least.
	Profiles [][]float64
	Angles   []float64
	Notes    []datasets.Note

	rotation *mat.Dense
}

// At returns the unmixing at any γ, with no decomposition: the rotation that was found, turned to the least contrast in each plane.
func (c *ICA) At(gamma float64) Unmixing {
	u := Unmixing{Contrast: c.best.contrast(gamma), rotation: c.best.rotation}
	planes := planesOf(len(c.Inputs))
	for k, scan := range c.scans {
		profile, n := make([]float64, len(scan)), len(scan)
		for i, d := range scan {
			profile[i] = d.contrast(gamma)
		}
		at := floats.MinIdx(profile)
		angle := math.Remainder((float64(at)+downhill(profile[(at+n-1)%n], profile[at], profile[(at+1)%n], 0.5))*quarter/float64(n), quarter)
		u.Contrast = min(u.Contrast, profile[at])
		u.Profiles, u.Angles, u.rotation = append(u.Profiles, profile), append(u.Angles, angle), planes[k].turned(u.rotation, angle)
	}
	if gamma == c.gamma { // the search was finer than the scans
		u.rotation = c.best.rotation
		clear(u.Angles)
	}
	u.Notes = slices.Concat(c.doubt(u, gamma), c.notes)
	if c.best.missed > gamma/10 {
		u.Notes = append(u.Notes, data.Note("each signal's rank is capped at %d", c.options.MaxRank)...)
	}
	return u
}

// doubt warns of too small a γ, or of a plane in which the contrast varies no more than it does by chance. For independent signals, 2m times the
// contrast is a sum of squared normal variables with the weights φᵢφ′ⱼ, less the one that whitening has removed.
func (c *ICA) doubt(u Unmixing, gamma float64) []datasets.Note {
	const deviations = 5
	rows := float64(c.best.signals.RawMatrix().Cols)
	if df := floats.Sum(c.best.freedom(gamma)); df > rows/2 {
		return data.Warning("with %.0f degrees of freedom on %.0f rows, any signals would look dependent; raise gamma", df, rows)
	}
	squares := func(signal int) (sum float64) {
		for _, root := range c.best.roots(signal, gamma)[1:] {
			sum += math.Pow(root, 4)
		}
		return sum
	}
	for k, plane := range planesOf(len(c.Inputs)) {
		a, b := squares(plane[0]), squares(plane[1])
		first := math.Pow(c.best.roots(plane[0], gamma)[0], 4)
		if chance := math.Sqrt(2 * (a*b + first*(a+b))); !(2*rows*(slices.Max(u.Profiles[k])-slices.Min(u.Profiles[k])) > deviations*chance) {
			return data.Warning("no rotation of c%d and c%d stands out: they may be Gaussian, or gamma or the width may not suit", plane[0]+1, plane[1]+1)
		}
	}
	return nil
}

// Sources returns the unmixed signals at some of the whitened ones, a signal to a row.
func (u Unmixing) Sources(white mat.Matrix) [][]float64 {
	var sources mat.Dense
	sources.Mul(u.rotation, white)
	return RowsOf(&sources)
}

// RowsOf returns the rows of a matrix, sharing their entries.
func RowsOf(a *mat.Dense) [][]float64 {
	rows := make([][]float64, a.RawMatrix().Rows)
	for i := range rows {
		rows[i] = a.RawRowView(i)
	}
	return rows
}
