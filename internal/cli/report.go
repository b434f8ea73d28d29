package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"regpath/model"
	"regpath/solver"
)

// A score is a number that is null in JSON where it is undefined.
type score float64

func (s score) MarshalJSON() ([]byte, error) { return appendNumber(nil, float64(s), "null"), nil }

func (s score) String() string { return brief(float64(s)) }

func (s score) root() score { return score(math.Sqrt(float64(s))) }

// A fitReport is what the command fit says.
type fitReport struct {
	Rows    int           `json:"rows"`
	Dropped int           `json:"dropped"`
	X       []string      `json:"x"`
	Y       string        `json:"y"`
	Kernel  string        `json:"kernel"`
	Width   score         `json:"width"`
	Gamma   score         `json:"gamma"`
	Filter  solver.Filter `json:"filter"`
	// Select is null unless a selector chose γ.
	Select *solver.Selector `json:"select"`

	DF           score `json:"df"`
	TrainMSE     score `json:"train_mse"`
	LOOMSE       score `json:"loo_mse"`
	LOOR2        score `json:"loo_r2"`
	LinearR2     score `json:"linear_r2"`
	LOOErrorRate score `json:"loo_error_rate"`
	HoldoutRows  int   `json:"holdout_rows"`
	HoldoutMSE   score `json:"holdout_mse"`
	GCV          score `json:"gcv"`
	Norm         score `json:"norm"`
	Objective    score `json:"objective"`

	Rank       int   `json:"rank"`
	Exact      bool  `json:"exact"`
	ErrorBound score `json:"error_bound"`
	// Sklearn is null where scikit-learn has no such estimator.
	Sklearn *kernelRidge `json:"sklearn"`
}

// kernelRidge holds the arguments of scikit-learn's KernelRidge, whose gamma is not ours.
type kernelRidge struct {
	Kernel string `json:"kernel"`
	Alpha  score  `json:"alpha"`
	Gamma  score  `json:"gamma"`
}

func newFitReport(s model.Settings, f fitting, linearR2 float64) fitReport {
	d, spectrum, width := f.solution.Data, f.solution.Spectrum, f.solution.Width
	r := fitReport{
		Rows: d.Rows(), Dropped: d.Dropped, X: d.InputNames(), Y: d.Response.Name,
		Kernel: s.Kernel.String(), Width: score(width), Gamma: score(f.Gamma), Filter: s.Filter,
		DF: score(f.DF), TrainMSE: score(f.TrainMSE), LOOMSE: score(f.LOOMSE),
		LOOR2: score(1 - f.LOOMSE/d.Response.Variance), LinearR2: score(linearR2),
		LOOErrorRate: score(f.details.ErrorRate), HoldoutMSE: score(f.HeldOutMSE),
		GCV: score(f.GCV), Norm: score(f.Norm), Objective: score(f.Objective),
		Rank: spectrum.Rank(), Exact: spectrum.Exact(), ErrorBound: score(f.ErrorBound),
	}
	if f.Chosen {
		r.Select = &f.By
	}
	if d.HeldOut != nil {
		r.HoldoutRows = d.HeldOut.Rows()
	}
	if f.solution.Filter == (solver.Filter{}) && r.Kernel == "gaussian" {
		r.Sklearn = &kernelRidge{"rbf", score(float64(d.Rows()) * f.Gamma), score(1 / (width * width))}
	}
	return r
}

func (r fitReport) text(d *model.Data, s model.Settings) string {
	var out strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&out, "%-11s%s\n", label, inert(fmt.Sprintf(format, args...)))
	}
	count := func(n int, what string) string { return when(n > 0, ", "+humanize.Comma(int64(n))+" "+what) }
	tikhonov := r.Filter == (solver.Filter{})
	loo := "leave-one-out" + when(!tikhonov, " (estimated)")

	line("data", "%s: %s rows%s%s", d.Source.Name, humanize.Comma(int64(r.Rows)), count(r.HoldoutRows, "held out"), count(r.Dropped, "dropped"))
	line("model", "%s ~ %s", r.Y, strings.Join(r.X, " + "))
	line("kernel", "%s%s", r.Kernel, when(s.Kernel.HasWidth(), fmt.Sprint(", width ", r.Width)))
	line("gamma", "%v%s%s", r.Gamma, when(r.Select != nil, fmt.Sprint(", chosen by ", r.Select)), when(!tikhonov, fmt.Sprint(", filter ", r.Filter)))
	line("df", "%v", r.DF)
	line("RMSE", "%s%v %s, %v training, %v GCV",
		when(r.HoldoutRows > 0, fmt.Sprint(r.HoldoutMSE.root(), " held out, ")), r.LOOMSE.root(), loo, r.TrainMSE.root(), r.GCV.root())
	if d.Response.TwoValued {
		line("wrong", "%.1f%% %s", float64(100*r.LOOErrorRate), loo)
	}
	line("R squared", "%v %s; a linear fit has %v", r.LOOR2, loo, r.LinearR2)
	line("norm", "%v", r.Norm)
	line("objective", "%v", r.Objective)
	if r.Exact {
		line("spectrum", "exact, rank %d", r.Rank)
	} else {
		line("spectrum", "approximate, rank %d, error bound %v", r.Rank, r.ErrorBound)
	}
	if k := r.Sklearn; k != nil {
		line("sklearn", "KernelRidge(kernel=%q, alpha=%.6g, gamma=%.6g)%s", k.Kernel, float64(k.Alpha), float64(k.Gamma),
			when(s.Scale == model.Standard, " after StandardScaler"))
		if !s.NoIntercept {
			line("", "which has no intercept: it equals --no-intercept, and is close on a centred y")
		}
	}
	return out.String()
}

// when returns text if a condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
