package model

import (
	"cmp"
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/stat"

	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/solver"
)

// A Score is a number that is null in JSON where it is undefined.
type Score float64

// MarshalJSON implements [json.Marshaler].
func (s Score) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(s)) || math.IsInf(float64(s), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(s))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (s *Score) UnmarshalJSON(text []byte) error {
	v := math.NaN() // which null leaves alone
	err := json.Unmarshal(text, &v)
	*s = Score(v)
	return err
}

// A Report sums a fit up. docs/commands.md defines its fields.
type Report struct {
	Rows    int      `json:"rows"`
	Dropped int      `json:"dropped"`
	X       []string `json:"x"`
	Y       string   `json:"y"`

	Kernel   string  `json:"kernel"`
	Width    Score   `json:"width"`
	Gamma    Score   `json:"gamma"`
	Select   *string `json:"select"`
	Filter   string  `json:"filter"`
	Loss     string  `json:"loss"`
	Penalty  string  `json:"penalty"`
	Delta    Score   `json:"delta"`
	Weighted bool    `json:"weighted"`

	DF               Score `json:"df"`
	TrainMSE         Score `json:"train_mse"`
	LOOMSE           Score `json:"loo_mse"`
	LOOR2            Score `json:"loo_r2"`
	LinearR2         Score `json:"linear_r2"`
	TrainErrorRate   Score `json:"train_error_rate"`
	LOOErrorRate     Score `json:"loo_error_rate"`
	HoldoutRows      int   `json:"holdout_rows"`
	HoldoutMSE       Score `json:"holdout_mse"`
	HoldoutR2        Score `json:"holdout_r2"`
	HoldoutCoverage  Score `json:"holdout_coverage"`
	HoldoutErrorRate Score `json:"holdout_error_rate"`
	TrainDeviance    Score `json:"train_deviance"`
	LOODeviance      Score `json:"loo_deviance"`
	HoldoutDeviance  Score `json:"holdout_deviance"`
	GCV              Score `json:"gcv"`
	Norm             Score `json:"norm"`
	Objective        Score `json:"objective"`

	Rank          *int  `json:"rank"`
	Exact         bool  `json:"exact"`
	ErrorBound    Score `json:"error_bound"`
	ErrorEstimate Score `json:"error_estimate"`
	Units         *int  `json:"units"`
	Converged     bool  `json:"converged"`

	Sklearn *KernelRidge `json:"sklearn"`
	// Args are the flags that give the same fit with no search.
	Args []string `json:"args"`
}

// earlierReport returns what the report of an earlier release is read into: the scores that have been added since are undefined.
func earlierReport() Report {
	nan := Score(math.NaN())
	return Report{ErrorEstimate: nan, HoldoutR2: nan, HoldoutCoverage: nan, Delta: nan, TrainDeviance: nan, LOODeviance: nan, HoldoutDeviance: nan}
}

// KernelRidge holds the arguments of the scikit-learn estimator of that name, whose gamma is not ours.
type KernelRidge struct {
	Kernel string `json:"kernel"`
	Alpha  Score  `json:"alpha"`
	Gamma  Score  `json:"gamma"`
}

// reportOn sums up a finished state.
func reportOn(st *analysis.State, s Settings) Report {
	d := st.Path.Data
	r := Report{
		Rows: d.Rows(), Dropped: d.Dropped, X: d.InputNames(), Y: d.Response.Name,
		Kernel: st.Path.Kernel.String(), Width: Score(widthOf(st.Path)), Gamma: Score(st.Gamma),
		Filter: s.Filter.String(), Loss: s.Loss.String(), Penalty: s.Penalty.String(),
		DF: Score(st.DF), TrainMSE: Score(st.TrainMSE), LOOMSE: Score(st.LOOMSE), HoldoutMSE: Score(st.HeldOutMSE),
		LOOR2: Score(1 - st.LOOMSE/d.Response.Variance), LinearR2: Score(st.LinearR2()),
		TrainErrorRate: Score(st.TrainErrorRate), LOOErrorRate: Score(st.LOOErrorRate), HoldoutErrorRate: Score(st.HeldOutErrorRate),
		TrainDeviance: Score(st.TrainDeviance), LOODeviance: Score(st.LOODeviance), HoldoutDeviance: Score(st.HeldOutDeviance), Delta: Score(math.NaN()), Weighted: d.Weights != nil,
		GCV: Score(st.GCV), Norm: Score(st.Norm), Objective: Score(st.Objective), ErrorBound: Score(st.ErrorBound),
		ErrorEstimate: Score(st.ErrorEstimate), Exact: !st.Approximate, Converged: true, Args: s.settledAt(st.Path.Width, st.Gamma).Args(),
	}
	if r.HoldoutR2, r.HoldoutCoverage = Score(math.NaN()), Score(math.NaN()); d.HeldOut != nil {
		r.HoldoutRows, r.HoldoutR2 = d.HeldOut.Rows(), Score(1-st.HeldOutMSE/stat.PopVariance(d.HeldOut.Response.Values, d.HeldOut.Weights))
	}
	if st.Chosen() {
		r.Select = new(st.Scores.By)
	}
	if st.Smooth != nil {
		r.Delta, r.Converged = Score(st.Smooth.Delta), st.Smooth.Converged
	}
	if st.Path.Method.Spectral() || st.Smooth != nil {
		rank, _ := st.Path.Rank()
		if r.Rank = &rank; r.Exact && st.Smooth == nil && st.Classes == nil && d.Weights == nil && st.Path.Filter() == (solver.Filter{}) && s.Widths == nil && s.Warps == nil && s.Scale != NumbersOnly {
			r.Sklearn = kernelRidge(st.Path.Problem, st.Gamma)
		}
	}
	if st.Network != nil {
		r.Units, r.Converged = new(len(st.Network.Active)), st.Network.Converged
	}
	return r
}

// settledAt returns the settings of a fit with nothing left to choose, and without its data or its display.
func (s Settings) settledAt(width, gamma float64) Settings {
	s = s.WithGamma(Fixed(gamma))
	if s.Width = (Dial{}); width > 0 {
		s.Width = Fixed(width)
	}
	s.Data, s.Auto, s.Select, s.Noise, s.Display = "", AutoUnset, solver.LOO, 0, Display{}
	return s
}

// kernelRidge returns the same fit in scikit-learn, or nil if that lacks the kernel.
func kernelRidge(p fit.Problem, gamma float64) *KernelRidge {
	switch alpha := Score(float64(p.Data.Rows()) * gamma); {
	case p.Kernel == solver.Formula{}:
		return &KernelRidge{"rbf", alpha, Score(1 / (p.Width * p.Width))}
	case p.Kernel.Traits().Linear || p.Kernel.Precomputed():
		return &KernelRidge{p.Kernel.String(), alpha, Score(math.NaN())}
	default:
		return nil
	}
}

// widthOf returns NaN if the path's kernel has no width.
func widthOf(p *fit.Path) float64 { return cmp.Or(p.Width, math.NaN()) }
