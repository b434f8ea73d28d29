package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"regpath/internal/shell"
	"regpath/model"
)

// A listing is text with a label before each line.
type listing struct{ strings.Builder }

func (l *listing) line(label string, parts ...string) {
	fmt.Fprintf(&l.Builder, "%-11s%s\n", label, shell.Inert(strings.Join(parts, "")))
}

// when returns text if a condition holds.
func when(condition bool, text ...string) string {
	if condition {
		return strings.Join(text, "")
	}
	return ""
}

// defined joins the scores that are defined, each as spell writes it and followed by its name.
func defined(spell func(float64) string, names []string, scores ...model.Score) string {
	var parts []string
	for i, score := range scores {
		if !math.IsNaN(float64(score)) {
			parts = append(parts, spell(float64(score))+" "+names[i])
		}
	}
	return strings.Join(parts, ", ")
}

func (l *listing) report(r model.Report) {
	number := func(s model.Score) string { return brief(float64(s)) }
	count := func(n int) string { return humanize.Comma(int64(n)) }
	validation := "leave-one-out"
	switch {
	case r.Units != nil || r.Lasso != nil:
		validation = "5-fold"
	case r.Loss != "square" && r.LOODeviance >= 0:
		validation += " (approximate)"
	case r.Filter != "tikhonov" || r.Penalty != "kernel" || r.Inverse != nil && r.Inverse.Nonnegative:
		validation += " (estimated)"
	}

	yardstick := "for a linear fit"
	if r.Lasso != nil {
		yardstick = "for ridge"
	}

	l.line("rows", count(r.Rows), when(r.HoldoutRows > 0, ", ", count(r.HoldoutRows), " held out"), when(r.Dropped > 0, ", ", count(r.Dropped), " dropped"))
	l.line("model", r.Y, " ~ ", ansi.Truncate(strings.Join(r.X, " + "), 400, "..."),
		when(r.ResponseScale == "log", ", on a log scale"), when(r.Filter != "tikhonov", ", filter ", r.Filter), when(r.Loss != "square", ", ", r.Loss, " loss"), when(r.Delta > 0, " with delta ", number(r.Delta)), when(r.Penalty != "kernel", ", ", r.Penalty, " penalty"))
	if r.Exposure != nil {
		l.line("exposure", *r.Exposure)
	}
	if p := r.Inverse; p != nil {
		ends := p.Dates
		if ends == nil {
			ends = []string{brief(p.Domain[0]), brief(p.Domain[1])}
		}
		l.line("operator", p.Operator, ", for t from ", strings.Join(ends, " to "), when(p.Nonnegative, ", f never negative"))
		if p.Intercept != 0 {
			l.line("intercept", brief(p.Intercept))
		}
	}
	l.line("kernel", r.Kernel, when(r.Width > 0, ", width ", number(r.Width)))
	if r.Select != nil {
		l.line("gamma", number(r.Gamma), ", chosen by ", *r.Select)
	} else {
		l.line("gamma", number(r.Gamma))
	}
	if r.Lasso != nil {
		l.lasso(*r.Lasso, len(r.X))
	}
	if r.Iterations > 0 {
		l.line("steps", number(r.Iterations))
	}
	if p := r.Inverse; p != nil && p.TrueError >= 0 {
		l.line("true error", fmt.Sprintf("%.3g%% of the true solution's size", 100*p.TrueError))
	}
	if r.Weighted {
		l.line("weights", "the errors below are weighted means, which do not compare with an unweighted fit's")
	}
	names := []string{"held out", validation, "training", "GCV"}
	percent := func(v float64) string { return fmt.Sprintf("%.1f%%", 100*v) }
	root := func(v float64) string { return brief(math.Sqrt(v)) }
	for _, row := range [][2]string{
		{"df", when(r.Units == nil, number(r.DF))},
		{"RMSE", defined(root, append([]string{"expected on new rows"}, names...), r.NewMSE, r.HoldoutMSE, r.LOOMSE, r.TrainMSE, r.GCV)},
		{"log loss", defined(brief, []string{validation}, r.LogLoss)},
		{"AUC", defined(brief, []string{validation}, r.AUC)},
		{"deviance", defined(brief, names, r.HoldoutDeviance, r.LOODeviance, r.TrainDeviance)},
		{"wrong", defined(percent, append(names[:3:3], "by always guessing the largest class"), r.HoldoutErrorRate, r.LOOErrorRate, r.TrainErrorRate, r.BaselineErrorRate)},
		{"R squared", when(r.Loss == "square", defined(brief, []string{"held out", validation, yardstick}, r.HoldoutR2, r.LOOR2, r.LinearR2))},
		{"coverage", defined(percent, []string{"of the held-out rows lie in their 95% intervals"}, r.HoldoutCoverage)},
		{"norm", number(r.Norm)},
		{"objective", number(r.Objective) + when(!r.Converged, ", not converged")},
	} {
		if row[1] != "" {
			l.line(row[0], row[1])
		}
	}
	switch {
	case r.Units != nil:
		l.line("units", count(*r.Units))
	case r.Rank != nil && r.Exact:
		l.line("spectrum", "exact, rank ", count(*r.Rank))
	case r.Rank != nil:
		l.line("spectrum", "approximate, rank ", count(*r.Rank), when(r.ErrorBound >= 0, ", error bound ", number(r.ErrorBound)),
			when(r.ErrorEstimate >= 0, ", estimated from a sample at ", number(r.ErrorEstimate)))
	}
}

// lasso gives the one-standard-error pick, and the first of the inputs in use.
func (l *listing) lasso(r model.LassoReport, inputs int) {
	const mostListed = 20
	if r.Simplest > 0 {
		l.line("", brief(float64(r.Simplest)), " is the greatest within one standard error of that")
	}
	l.line("in use", humanize.Comma(int64(r.InUse)), " of ", english.Plural(inputs, "input", ""))
	listed := r.Coefficients[:min(len(r.Coefficients), mostListed)]
	if !math.IsNaN(float64(r.Intercept)) {
		l.line("", fmt.Sprintf("%10s  (intercept)", brief(float64(r.Intercept))))
	}
	for _, c := range listed {
		l.line("", fmt.Sprintf("%10s  %s", brief(float64(c.Value)), c.Input))
	}
	if more := len(r.Coefficients) - len(listed); more > 0 {
		l.line("", fmt.Sprintf("%10s  and %d more, which --json lists", "", more))
	}
}

func (l *listing) sklearn(k model.KernelRidge, s model.Settings) {
	l.line("sklearn", fmt.Sprintf("KernelRidge(kernel=%q, alpha=%.6g", k.Kernel, k.Alpha), when(k.Gamma > 0, fmt.Sprintf(", gamma=%.6g", k.Gamma)), ")",
		when(s.Scale == model.Standard && !s.Kernel.Precomputed(), " after StandardScaler"))
	if !s.NoIntercept {
		l.line("", "which has no intercept: it equals --no-intercept")
	}
}
