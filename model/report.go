package model

import (
	"encoding/json"
	"math"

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

	Kernel  string  `json:"kernel"`
	Width   Score   `json:"width"`
	Gamma   Score   `json:"gamma"`
	Select  *string `json:"select"`
	Filter  string  `json:"filter"`
	Loss    string  `json:"loss"`
	Penalty string  `json:"penalty"`

	DF               Score `json:"df"`
	TrainMSE         Score `json:"train_mse"`
	LOOMSE           Score `json:"loo_mse"`
	LOOR2            Score `json:"loo_r2"`
	LinearR2         Score `json:"linear_r2"`
	TrainErrorRate   Score `json:"train_error_rate"`
	LOOErrorRate     Score `json:"loo_error_rate"`
	HoldoutRows      int   `json:"holdout_rows"`
	HoldoutMSE       Score `json:"holdout_mse"`
	HoldoutErrorRate Score `json:"holdout_error_rate"`
	GCV              Score `json:"gcv"`
	Norm             Score `json:"norm"`
	Objective        Score `json:"objective"`

	Rank       *int  `json:"rank"`
	Exact      bool  `json:"exact"`
	ErrorBound Score `json:"error_bound"`
	Units      *int  `json:"units"`
	Converged  bool  `json:"converged"`

	Sklearn *KernelRidge `json:"sklearn"`
}

// KernelRidge holds the arguments of the scikit-learn estimator of that name, whose gamma is not ours.
type KernelRidge struct {
	Kernel string `json:"kernel"`
	Alpha  Score  `json:"alpha"`
	Gamma  Score  `json:"gamma"`
}

// newReport returns a report with every score undefined.
func newReport(d *Data, s Settings, width float64) Report {
	nan := Score(math.NaN())
	r := Report{
		Rows: d.Rows(), Dropped: d.Dropped, X: d.InputNames(), Y: d.Response.Name,
		Kernel: s.Kernel.String(), Width: Score(width), Filter: s.Filter.String(), Loss: s.Loss.String(), Penalty: s.Penalty.String(),
		DF: nan, LOOMSE: nan, LOOErrorRate: nan, HoldoutMSE: nan, HoldoutErrorRate: nan, GCV: nan, ErrorBound: nan,
		Exact: true, Converged: true,
	}
	if d.HeldOut != nil {
		r.HoldoutRows = d.HeldOut.Rows()
	}
	return r
}

func spectralReport(s Settings, solution *Solution, e Estimate, details Details) Report {
	d, width := solution.Data, solution.Width
	r := newReport(d, s, width)
	r.Gamma, r.DF, r.GCV, r.Norm, r.Objective = Score(e.Gamma), Score(e.DF), Score(e.GCV), Score(e.Norm), Score(e.Objective)
	r.TrainMSE, r.LOOMSE, r.HoldoutMSE = Score(e.TrainMSE), Score(e.LOOMSE), Score(e.HeldOutMSE)
	r.TrainErrorRate, r.LOOErrorRate = Score(d.Response.errorRate(details.Fitted)), Score(details.ErrorRate)
	r.Rank, r.Exact, r.ErrorBound = new(solution.Spectrum.Rank()), solution.Spectrum.Exact(), Score(e.ErrorBound)
	if e.Chosen {
		r.Select = new(e.By.String())
	}
	if alpha := Score(float64(d.Rows()) * e.Gamma); solution.Filter == (solver.Filter{}) {
		switch r.Kernel {
		case "gaussian":
			r.Sklearn = &KernelRidge{"rbf", alpha, Score(1 / (width * width))}
		case "linear", "precomputed":
			r.Sklearn = &KernelRidge{r.Kernel, alpha, Score(math.NaN())}
		}
	}
	return r
}

func trainedReport(s Settings, t *Trainer, fit Training) Report {
	r := newReport(t.Data, s, t.Width)
	r.Gamma, r.Norm, r.Objective = Score(fit.Gamma), Score(fit.Norm), Score(fit.Objective)
	r.TrainMSE, r.TrainErrorRate = Score(fit.TrainMSE), Score(fit.ErrorRate)
	r.Units, r.Converged = new(len(fit.Active)), fit.Converged
	if fit.Hinge {
		r.LOOErrorRate, r.HoldoutErrorRate = Score(fit.Error), Score(fit.HeldOutError)
	} else {
		r.LOOMSE, r.HoldoutMSE = Score(fit.Error), Score(fit.HeldOutError)
	}
	if fit.Chosen {
		r.Select = new("5-fold")
	}
	return r
}
