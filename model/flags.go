package model

import (
	"fmt"
	"math"
	"strings"

	"regpath/model/analysis"
	"regpath/model/fit"

	"github.com/spf13/pflag"
)

// Flags are the command line's view of a [Settings], in groups.
type Flags struct {
	Columns, Fitting, Display, Reading *pflag.FlagSet
}

// Flags returns flags that read and write s. They are the one definition of
// how a setting is spelled and checked: typed values and [Settings.Args] use them too.
func (s *Settings) Flags() Flags {
	return Flags{s.columnFlags(), s.fittingFlags(), s.displayFlags(), s.readingFlags()}
}

func newGroup(title string) *pflag.FlagSet {
	group := pflag.NewFlagSet(title, pflag.ContinueOnError)
	group.SortFlags = false
	return group
}

func (s *Settings) columnFlags() *pflag.FlagSet {
	f := newGroup("Columns")
	f.StringArrayVarP(&s.X, "inputs", "x", s.X, "input `COLS`, by name, position, FIRST:LAST or 'PREFIX*'; separated by commas (default: guessed)")
	f.StringVarP(&s.Y, "response", "y", s.Y, "response `COL` (default: guessed)")
	f.StringArrayVar(&s.Where, "where", s.Where, "keep the rows where `EXPR` holds, such as 'x > 0 and kind == \"a\"'")
	f.StringArrayVar(&s.Let, "let", s.Let, "add a column by `NAME=EXPR`, such as ratio=a/b; repeatable")
	f.StringArrayVar(&s.Drop, "drop", s.Drop, "never guess `COLS` for the inputs or the response")
	f.StringVar(&s.By, "by", s.By, "make `COL` an input, and draw a curve for each of its values")
	f.StringVar(&s.Weights, "weights", s.Weights, "weight the rows by `COL`")
	f.Var(sigmaValue{s}, "sigma", "take error bars from `COL`; or auto to estimate uneven noise, band to do so only for the band, none for constant noise")
	f.StringVar(&s.Exposure, "exposure", s.Exposure, "fit counts as a rate per unit of `COL`")
	f.Var(choice[Gaps]{&s.Gaps}, "gaps", "drop the rows that have a missing input, or fill missing and extreme values (default: fill if learning)")
	f.Var(choice[ResponseScale]{&s.ResponseScale}, "response-scale", "the response's `SCALE`: none, log, nonnegative or probability; results keep the data's units")
	f.BoolVar(&s.Classes, "classes", s.Classes, "treat a numeric response as class labels")
	f.StringArrayVar(&s.Log, "log", s.Log, "take the natural logarithm of `COLS`")
	f.Var(&s.Omit, "omit", "leave out `ROWS`, such as 3,17,40-45")
	f.Var(discountValue{s}, "discount", "treat `ROWS` as outliers, drawn but not fitted; none keeps all (default: a forecast finds them)")
	f.StringVar(&s.Series, "series", s.Series, "if the file has several series, forecast only the one called `NAME`")
	f.Var((*pointsValue)(&s.Add), "add", "add a row at `X,Y`, with one input; repeatable")
	f.Var((*holdoutValue)(&s.Holdout), "holdout", "test on a `FRACTION` of the rows, or on last:N or latest:N, kept out of the fit")
	f.StringArrayVar(&s.Group, "group", s.Group, "hold out whole groups of rows that agree in `COLS` (a fifth, unless --holdout says)")
	f.Var(choice[Scale]{&s.Scale}, "scale", "which inputs get mean 0 and variance 1: all (standard), none, or the numeric ones")
	f.Var(inputValuesFlag{&s.Widths, false}, "widths", "give inputs their own widths, as `COL=W,...`; a larger W makes an input matter less")
	f.Var(inputValuesFlag{&s.Warps, true}, "warps", "compress skewed inputs, as `COL=K,...`: linear up to K, and logarithmic beyond")
	return f
}

func (s *Settings) fittingFlags() *pflag.FlagSet {
	f := newGroup("Fitting")
	f.VarPF(autoValue{&s.Auto}, "auto", "", "learn whichever of the inputs, widths and kernel are not given (default: on, unless a kernel, width, gamma, df, penalty or units is given)").NoOptDefVal = "true"
	f.Var(kernelValue{s}, "kernel", "the kernel `EXPR`, such as matern(1.5) or 'gaussian + periodic(1y)' (default: gaussian, or learned)")
	f.Var(dialValue{&s.Width, false}, "width", "the kernel's width (bandwidth) `W`, in scaled inputs (default: chosen by --select)")
	f.Var(dialValue{&s.Gamma, true}, "gamma", "the regularization strength `G`; larger is smoother, and 0 is none (default: chosen by --select)")
	f.Var(positiveValue{&s.DF}, "df", "choose gamma to give `N` degrees of freedom")
	f.TextVar(&s.Select, "select", s.Select, "the `RULE` that chooses gamma and the width: loo (leave-one-out), gcv, evidence, lcurve, discrepancy, quasi")
	f.Var(positiveValue{&s.Noise}, "noise", "the noise's standard deviation `SD`, for the discrepancy rule (default: estimated)")
	f.TextVar(&s.Filter, "filter", s.Filter, "the filter `NAME`: tikhonov, tsvd, cutoff, iterated(k), landweber, nu")
	f.Var(lossValue{s}, "loss", "the loss `NAME`: "+fit.LossUsage())
	f.Var(penaltyValue{s}, "penalty", "the penalty `NAME`: kernel (ridge); lasso or elastic(ALPHA), to select inputs; l2 or l1, on the rows' coefficients")
	f.Var(wholeValue{&s.Units, 1, math.MaxInt32}, "units", "centre the kernel on only `N` rows, chosen greedily")
	s.addInverseFlags(f)
	f.BoolVar(&s.NoIntercept, "no-intercept", s.NoIntercept, "fit no constant term")
	f.Var(wholeValue{&s.Rank, 1, math.MaxInt32}, "rank", "cap the decomposition at rank `R`")
	f.Var(&s.Memory, "memory", "limit the memory of the data and the decomposition to `SIZE`, such as 500MB (default: 2GiB each)")
	return f
}

func (s *Settings) displayFlags() *pflag.FlagSet {
	f := newGroup("Display")
	f.Var(choice[View]{&s.View}, "view", "the view to show, by `NAME`: "+strings.Join(choice[View]{&s.View}.choices(), ", "))
	f.Var(choice[Band]{&s.Band}, "band", "95% band for the mean, for a new point, or none")
	f.Var(&s.Pin, "pin", "also draw the fit at width and gamma `W,G[,KERNEL]`")
	f.TextVar(&s.PinFilter, "pin-filter", s.PinFilter, "the pinned fit's filter `NAME`")
	f.Var(&s.PinLoss, "pin-loss", "the pinned fit's loss `NAME`")
	f.BoolVar(&s.PinNonnegative, "pin-nonnegative", s.PinNonnegative, "keep the pinned fit's solution from being negative")
	f.StringVar(&s.Along, "along", s.Along, "with several inputs, draw the fit along `COL`")
	f.StringVar(&s.Class, "class", s.Class, "with three or more classes, show the class `NAME` (default: the first)")
	f.Var(wholeValue{&s.Frame.Zoom, MinZoom, analysis.MaxZoom}, "zoom", "magnify the inputs' range by 2 to the power `N`")
	f.Var(panValue{&s.Frame}, "pan", "move the chart by `X[,Y]`, in fractions of the range")
	f.BoolVar(&s.Parts, "parts", s.Parts, "with one input, draw the trend, the seasons and the remainder separately")
	f.BoolVar(&s.Rate, "rate", s.Rate, "with one input, draw the trend's rate of change")
	f.Var((*horizonValue)(&s.Ahead), "ahead", "forecast `N` steps, a span such as 5y, or auto")
	f.Var(&s.Crosshair, "crosshair", "with one input, put a crosshair at `X`")
	f.Var(wholeValue{&s.Cursor, 0, math.MaxInt32}, "cursor", "select mode, row or column `N`")
	f.Var(wholeValue{&s.Scroll, 0, math.MaxInt32}, "scroll", "scroll the table down by `N` rows")
	f.Var(wholeValue{&s.Panel, 0, math.MaxInt16}, "panel", "show only the view's panel `N`, at full size")
	f.Var(wholeValue{&s.Highlight, 0, math.MaxInt16}, "highlight", "dim all but the chart's series `N`")
	s.Study.addFlags(f)
	s.Components.addFlags(f)
	f.Var(choice[Theme]{&s.Theme}, "theme", "colours for a dark or a light background")
	f.VarPF(switchValue{choice[Charset]{&s.Charset}}, "ascii", "", "draw in 7-bit ASCII; auto follows the locale").NoOptDefVal = "true"
	return f
}

func (s *Settings) readingFlags() *pflag.FlagSet {
	f, read := newGroup("Reading"), &s.Read
	f.TextVar(&read.Format, "format", read.Format, "file format `NAME`: csv, json, jsonl, xlsx, libsvm, arff, parquet")
	f.Var(markValue{&read.Delimiter, ""}, "delimiter", "field separator `CHAR`, or tab or space")
	f.Var(markValue{&read.Decimal, ".,"}, "decimal", "decimal mark `CHAR`")
	f.TextVar(&read.Header, "header", read.Header, "`yes|no`: whether the first row holds names")
	f.Var(wholeValue{&read.Skip, 0, math.MaxInt32}, "skip", "skip the first `N` lines")
	f.StringVar(&read.Sheet, "sheet", read.Sheet, "a workbook's sheet, by `NAME` or position")
	f.TextVar(&read.Dates, "dates", read.Dates, "the order of day and month: `dmy|mdy`")
	f.StringArrayVar(&read.NA, "na", read.NA, "also read `VALUE` as missing; repeatable")
	f.StringArrayVar(&read.NotNA, "not-na", read.NotNA, "read `VALUE`, such as NA, as text and not as missing; repeatable")
	return f
}

// All returns the groups as one set.
func (f Flags) All() *pflag.FlagSet {
	all := newGroup("")
	for _, group := range []*pflag.FlagSet{f.Columns, f.Fitting, f.Display, f.Reading} {
		all.AddFlagSet(group)
	}
	return all
}

// With returns s with one flag set from text, as if it were given on the command line.
// Of gamma and df, the one given last holds.
func (s Settings) With(flag, text string) (Settings, error) {
	if flag == "gamma" || flag == "df" {
		s = s.WithGamma(Dial{})
	}
	found := s.Flags().All().Lookup(flag)
	if found != nil {
		if list, ok := found.Value.(pflag.SliceValue); ok { // a flag that repeats adds to its list
			err := list.Replace(append(list.GetSlice(), text))
			return s, err
		}
	}
	if found == nil {
		return s, fmt.Errorf("there is no setting %q", flag)
	}
	if err := found.Value.Set(text); err != nil {
		return s, fmt.Errorf("%s cannot be %q: %w", flag, text, err)
	}
	return s, nil
}

// Args returns the arguments that give s: the data, then every flag that is not at its default.
func (s Settings) Args() []string {
	var args []string
	s = s.columns()
	defaults := new(Settings).Flags().All()
	s.Flags().All().VisitAll(func(flag *pflag.Flag) {
		if flag.Value.String() != defaults.Lookup(flag.Name).Value.String() {
			args = append(args, spell(flag)...)
		}
	})
	switch {
	case s.Data == "":
		return args
	case s.Data != "-" && strings.HasPrefix(s.Data, "-"):
		return append(args, "--", s.Data)
	default:
		return append([]string{s.Data}, args...)
	}
}

// spell returns the arguments that give a flag its value.
func spell(flag *pflag.Flag) []string {
	name, values := "--"+flag.Name, []string{flag.Value.String()}
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand
	}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	var args []string
	for _, value := range values {
		switch flag.NoOptDefVal {
		case "":
			args = append(args, name, value)
		case value:
			args = append(args, name)
		default:
			args = append(args, name+"="+value)
		}
	}
	return args
}
