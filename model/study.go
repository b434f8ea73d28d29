package model

import (
	"context"
	"slices"

	"regpath/solver"
)

// A Curve is the points (X[i], Y[i]) in order. It breaks where Y is NaN, and is empty if it is not known.
type Curve struct{ X, Y []float64 }

// A Study is what one page of the kernel view or the theory view shows.
// Of the parts that are named for pages, only that of its Page is set.
type Study struct {
	Page Page
	// Data is what was studied, or nil while the page is on its way.
	Data *Data
	// Absent says why some or all of the page's part is missing, if it is.
	Absent string

	// Along is the input that functions are drawn along, with the others at their
	// medians, and Response the range of the response there.
	Along    Extent
	Response Range
	// Fit is the fit, and Truth the regression function.
	Fit, Truth Curve
	// At is x₀, a value of that input.
	At float64

	// Modified holds K(·, x₀) and K_γ(·, x₀), and the latter's value at x₀.
	Modified struct {
		Kernel, Modified Curve
		Own              float64
	}
	// Fourier holds curves over cycles per unit of the input: p·k̂ at the inputs' mean
	// density p, the share of a wave that the fit keeps, and the amplitudes in the data and the fit.
	Fourier struct{ Transform, Pass, Data, Fit Curve }
	// Gram holds K(uᵢ, uⱼ) and ‖K_uᵢ − K_uⱼ‖ row by row, for so many Rows in their order along the input.
	// FromAt is ‖K_x − K_x₀‖.
	Gram struct {
		Rows              int
		Matrix, Distances []float64
		FromAt            Curve
	}
	// Weights holds some of the units cᵢK(·, uᵢ), and Σ|cᵢ| now and along the path.
	// The sums are estimated from so many Rows, unless that is all of them.
	Weights struct {
		Units []Curve
		Sum   float64
		Sums  Curve
		Rows  int
	}

	// Solutions holds f⁺ and the population solution. Misses are differences from
	// the truth, and errors their sizes in L²(ρ), which are NaN without a truth.
	Solutions struct {
		Pseudo, Population, FitMiss, PopulationMiss Curve
		FitError, PseudoError, PopulationError      float64
		// LeastError is the fit's at the best γ on the path.
		LeastError float64
	}
	// Bias splits the expected squared error, now and at each γ of the path.
	Bias struct {
		Now  Risk
		Path []Risk
	}
	// Mercer holds the eigenvalues and first eigenfunctions of the Gram matrix, and of another
	// to compare with: the operator on so many Nodes or, without a truth, so many of the rows.
	Mercer struct {
		Gram, Other           []float64
		GramModes, OtherModes []Curve
		Nodes                 int
	}
	// Picard holds the partial sums of coefficient²/λ for the truth, the data and the fit.
	// Settled is whether the truth's level off. Rank is the kernel's if it is degenerate, and otherwise 0.
	Picard struct {
		Truth, Data, Fit []float64
		Settled          bool
		Rank             int
	}
	// Limit holds f⁺, its Norm and the Gap ‖f − f⁺‖_K. Gaps and Norms follow the fit over γ, to well below the Least eigenvalue.
	Limit struct {
		Pseudo, Gaps, Norms Curve
		Norm, Gap, Least    float64
	}
	// Stability holds refits after changes in the responses of root mean square Delta. Move is the
	// furthest that they went in the kernel's norm and Bound the furthest possible, now and along the path.
	// PseudoRefits and PseudoBound are those at γ = 0.
	Stability struct {
		Refits, PseudoRefits            []Curve
		Delta, Move, Bound, PseudoBound float64
		Moves, Bounds                   Curve
	}
	// Units holds the objective with 0, 1, 2, … greedy units on so many Rows, and its Minimum.
	Units struct {
		Objectives []float64
		Minimum    float64
		Rows       int
	}
}

// Shown returns the page that is on show in the kernel view or the theory view.
func (d Display) Shown() Page {
	if pages := d.View.Pages(); pages != nil && !slices.Contains(pages, d.Study.Page) {
		return pages[0]
	}
	return d.Study.Page
}

// studySlots holds the slow steps behind a [Study].
type studySlots struct {
	lesson slot[lessonKey, *lesson]
	sequel slot[sequelKey, reader]
}

type lessonKey struct {
	scene *scene
	page  Page
}

type sequelKey struct {
	lesson *lesson
	gamma  float64
}

// needStudy asks for what the kernel or the theory view needs of e.scene.
func (e *Exploration) needStudy(s Settings) {
	w, key := e.world, lessonKey{e.scene, s.Shown()}
	l, ok := e.lesson.need(&e.queue, key, func(ctx context.Context, report Reporter) (*lesson, error) {
		return newLesson(ctx, w, key, report.on("working out the page"))
	})
	if gamma := e.scene.gamma(s); ok && l.sequel != nil {
		e.sequel.need(&e.queue, sequelKey{l, gamma}, func(ctx context.Context, _ Reporter) (reader, error) {
			read, err := l.sequel(ctx, gamma)
			return excused(ctx, read, err)
		})
	}
}

// study returns as much as is ready for a result. While a page is worked out
// afresh it stays as it was, and the result is marked as stale.
func (e *Exploration) study(r *Result) Study {
	l, st := e.lesson.last(), Study{Page: e.settings.Shown()}
	if e.settings.View.Pages() == nil || l == nil || l.page != st.Page {
		return st
	}
	read, current := l.read, l.scene == e.scene
	if l.sequel != nil {
		_, ok := e.sequel.get(sequelKey{l, r.Gamma})
		read, current = e.sequel.last(), current && ok
	}
	fit, err := l.Spectrum.Fit(r.Gamma)
	if read == nil || err != nil {
		return st
	}
	r.Stale = r.Stale || !current

	at := l.pointAt(0.5 + e.settings.Study.Offset)
	st.Data, st.Along, st.Response, st.At = l.Data, l.line.extents[0], l.line.response, l.line.along[at]
	st.Fit = l.curve(fit)
	if l.line.truth != nil {
		st.Truth = Curve{l.line.along, l.line.truth}
	}
	read(&st, fit, at)
	return st
}

// A reader fills in a page's part of a study, for a fit and with x₀ at a point of the line.
// It is quick, and costs nothing in the number of rows.
type reader func(st *Study, fit *solver.Fit, at int)
