package model

import (
	"cmp"
	"encoding/json"
	"math"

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

	Kernel        string  `json:"kernel"`
	Width         Score   `json:"width"`
	Gamma         Score   `json:"gamma"`
	Select        *string `json:"select"`
	Filter        string  `json:"filter"`
	Loss          string  `json:"loss"`
	Penalty       string  `json:"penalty"`
	Delta         Score   `json:"delta"`
	Weighted      bool    `json:"weighted"`
	Exposure      *string `json:"exposure"`
	ResponseScale string  `json:"response_scale"`

	NewMSE            Score `json:"new_mse"`
	DF                Score `json:"df"`
	TrainMSE          Score `json:"train_mse"`
	LOOMSE            Score `json:"loo_mse"`
	LOOR2             Score `json:"loo_r2"`
	LinearR2          Score `json:"linear_r2"`
	TrainErrorRate    Score `json:"train_error_rate"`
	LOOErrorRate      Score `json:"loo_error_rate"`
	BaselineErrorRate Score `json:"baseline_error_rate"`
	LogLoss           Score `json:"log_loss"`
	AUC               Score `json:"auc"`
	HoldoutRows       int   `json:"holdout_rows"`
	HoldoutMSE        Score `json:"holdout_mse"`
	HoldoutR2         Score `json:"holdout_r2"`
	HoldoutCoverage   Score `json:"holdout_coverage"`
	HoldoutErrorRate  Score `json:"holdout_error_rate"`
	TrainDeviance     Score `json:"train_deviance"`
	LOODeviance       Score `json:"loo_deviance"`
	HoldoutDeviance   Score `json:"holdout_deviance"`
	GCV               Score `json:"gcv"`
	Norm              Score `json:"norm"`
	Objective         Score `json:"objective"`

	Rank          *int  `json:"rank"`
	Exact         bool  `json:"exact"`
	ErrorBound    Score `json:"error_bound"`
	ErrorEstimate Score `json:"error_estimate"`
	Units         *int  `json:"units"`
	Converged     bool  `json:"converged"`

	// Iterations is the number of steps of a filter that iterates. Inverse is nil without an operator.
	Iterations Score          `json:"iterations,omitempty"`
	Inverse    *InverseReport `json:"inverse,omitempty"`
	// Lasso is nil unless the fit selects among the inputs.
	Lasso *LassoReport `json:"lasso,omitempty"`

	Sklearn *KernelRidge `json:"sklearn"`
	// Args are the flags that give the same fit with no search.
	Args []string `json:"args"`
}

// KernelRidge holds the arguments of the scikit-learn estimator of that name, whose gamma is not ours.
type KernelRidge struct {
	Kernel string `json:"kernel"`
	Alpha  Score  `json:"alpha"`
	Gamma  Score  `json:"gamma"`
}

// reportOn sums up a finished state, given its step with the errors of its predictions.
func reportOn(st *analysis.State, step fit.Step, s Settings) Report {
	d, rows, nan := st.Data, st.Details(), Score(math.NaN())
	r := Report{
		Rows: d.Rows(), Dropped: d.Dropped, X: d.InputNames(), Y: d.Response.Name,
		Kernel: st.Kernel.String(), Width: Score(cmp.Or(st.Width, math.NaN())), Gamma: Score(st.Gamma),
		Filter: s.Filter.String(), Loss: s.loss().Name(), Penalty: s.Penalty.String(), Delta: Score(cmp.Or(st.Delta, math.NaN())),
		Weighted: d.Weights != nil && d.Exposure == 0, ResponseScale: d.Spec.ResponseScale.String(),

		NewMSE: Score(s.Optimism() * rows.UnseenMSE), TrainMSE: Score(step.TrainMSE), LOOMSE: Score(step.LOOMSE), HoldoutMSE: Score(step.HeldOutMSE),
		LOOR2: Score(1 - step.LOOMSE/rows.Calibration.Variance(d)), LinearR2: Score(st.LinearR2()), HoldoutR2: nan, HoldoutCoverage: nan,
		TrainErrorRate: Score(step.TrainErrorRate), LOOErrorRate: Score(step.LOOErrorRate), HoldoutErrorRate: Score(step.HeldOutErrorRate),
		BaselineErrorRate: Score(fit.BaselineErrorRate(d)), LogLoss: nan, AUC: nan,
		TrainDeviance: Score(step.TrainDeviance), LOODeviance: Score(step.LOODeviance), HoldoutDeviance: Score(step.HeldOutDeviance),

		DF: Score(st.DF), GCV: Score(step.GCV), Norm: Score(st.Norm), Objective: Score(st.Objective),
		ErrorBound: Score(st.ErrorBound), ErrorEstimate: Score(st.ErrorEstimate), Exact: !st.Approximate, Converged: !st.Unconverged,
		Args: s.settledAt(st.Width, st.Gamma).Args(),
	}
	if steps, ok := st.Iterations(st.Gamma); ok && st.Gamma > 0 {
		r.Iterations = Score(steps)
	}
	if s.Exposure != "" {
		r.Exposure = &s.Exposure
	}
	if rows.Chances != nil {
		r.LogLoss, r.AUC = Score(rows.Chances.LogLoss), Score(rows.Chances.AUC)
	}
	if d.HeldOut != nil {
		r.HoldoutRows, r.HoldoutR2 = d.HeldOut.Rows(), Score(1-step.HeldOutMSE/rows.Calibration.Variance(d.HeldOut))
	}
	if st.Chosen() {
		r.Select = new(st.Scores.By)
	}
	if st.Traits.Rank >= 0 {
		r.Rank = &st.Traits.Rank
	}
	if sparse, ok := st.Fit.(fit.Sparse); ok {
		r.Units = new(len(sparse.Network().Active))
	}
	plain := st.Method == fit.Usual(solver.Filter{}) && !d.Response.ManyClasses() && d.Weights == nil && !d.Mended && !d.Response.OnLogScale
	if r.Exact && plain && s.Widths == nil && s.Warps == nil && s.Scale != NumbersOnly {
		r.Sklearn = kernelRidge(st.Problem, st.Gamma)
	}
	return r
}

// settledAt returns the settings of a fit with nothing left to choose, and without its data or its display.
func (s Settings) settledAt(width, gamma float64) Settings {
	s = s.WithGamma(Fixed(gamma))
	s.Width = Dial{}
	if width > 0 {
		s.Width = Fixed(width)
	}
	s.Data, s.Auto, s.Select, s.Noise, s.Display = "", AutoIfOpen, solver.LOO, 0, Display{}
	return s
}

// kernelRidge returns the same fit in scikit-learn, or nil if that lacks the kernel.
func kernelRidge(p fit.Problem, gamma float64) *KernelRidge {
	alpha := Score(float64(p.Data.Rows()) * gamma)
	switch {
	case p.Kernel == solver.Formula{}:
		return &KernelRidge{"rbf", alpha, Score(1 / (p.Width * p.Width))}
	case p.Kernel.Traits().Linear || p.Kernel.Precomputed():
		return &KernelRidge{p.Kernel.String(), alpha, Score(math.NaN())}
	default:
		return nil
	}
}
