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
	f.StringArrayVarP(&s.X, "inputs", "x", s.X, "input `COLS`, by name, position, FIRST:LAST or 'PREFIX*'; commas or repeats (default: guessed)")
	f.StringVarP(&s.Y, "response", "y", s.Y, "response `COL` (default: guessed)")
	f.StringArrayVar(&s.Where, "where", s.Where, "keep the rows where `EXPR` holds, such as 'x > 0 and kind == \"a\"'")
	f.StringArrayVar(&s.Let, "let", s.Let, "derive a column, as in ratio=a/b: `NAME=EXPR`; repeats")
	f.StringArrayVar(&s.Drop, "drop", s.Drop, "never guess `COLS` for the inputs or the response")
	f.StringVar(&s.By, "by", s.By, "make `COL` an input, colour the rows by it and draw a curve a level")
	f.StringVar(&s.Weights, "weights", s.Weights, "weigh the rows by `COL`")
	f.Var(sigmaValue{s}, "sigma", "error bars from `COL`; auto estimates the noise along the inputs, band does so for the band alone, none keeps it even")
	f.StringVar(&s.Exposure, "exposure", s.Exposure, "fit counts as a rate per unit of `COL`")
	f.Var(choice[Gaps]{&s.Gaps}, "gaps", "drop the rows with a gap in an input, or fill gaps and wild values (default: fill if learning)")
	f.Var(choice[ResponseScale]{&s.ResponseScale}, "response-scale", "fit on the `SCALE` none, log, nonnegative or probability; results keep the data's units")
	f.BoolVar(&s.Classes, "classes", s.Classes, "take a numeric response for the labels of classes")
	f.StringArrayVar(&s.Log, "log", s.Log, "take the natural logarithm of `COLS`")
	f.Var(&s.Omit, "omit", "leave out `ROWS`, such as 3,17,40-45")
	f.Var(discountValue{s}, "discount", "take `ROWS` for wild: drawn but not fitted; none keeps all (default: a forecast finds them)")
	f.StringVar(&s.Series, "series", s.Series, "of stacked series, forecast the one of this `NAME`")
	f.Var((*pointsValue)(&s.Add), "add", "add a row at `X,Y`, with one input; repeats")
	f.Var((*holdoutValue)(&s.Holdout), "holdout", "test on a `FRACTION` of the rows, or on last:N or latest:N, kept out of the fit")
	f.StringArrayVar(&s.Group, "group", s.Group, "hold out whole groups of rows that agree in `COLS` (a fifth, unless --holdout says)")
	f.Var(choice[Scale]{&s.Scale}, "scale", "give each input mean 0 and variance 1, or leave it, or leave only text")
	f.Var(inputValuesFlag{&s.Widths, false}, "widths", "divide scaled inputs by widths of their own: `COL=W,...`")
	f.Var(inputValuesFlag{&s.Warps, true}, "warps", "draw in the long tail of inputs, beyond a knee in their units: `COL=K,...`")
	return f
}

func (s *Settings) fittingFlags() *pflag.FlagSet {
	f := newGroup("Fitting")
	f.VarPF(autoValue{&s.Auto}, "auto", "", "learn the inputs, their widths and the kernel, as far as they are not given (default: unless a kernel, width, gamma, df, penalty or units is)").NoOptDefVal = "true"
	f.Var(kernelValue{s}, "kernel", "the kernel `EXPR`, such as matern(1.5) or 'gaussian + periodic(1y)' (default: gaussian, or learned)")
	f.Var(dialValue{&s.Width, false}, "width", "kernel width `W`, in scaled inputs (default: by --select)")
	f.Var(dialValue{&s.Gamma, true}, "gamma", "regularization `G`; 0 is the pseudosolution (default: by --select)")
	f.Var(positiveValue{&s.DF}, "df", "set gamma by the degrees of freedom `N`")
	f.TextVar(&s.Select, "select", s.Select, "the `RULE` that chooses: loo, gcv, evidence, lcurve, discrepancy, quasi")
	f.Var(positiveValue{&s.Noise}, "noise", "the noise's `SD`, for the discrepancy rule (default: estimated)")
	f.TextVar(&s.Filter, "filter", s.Filter, "the filter `NAME`: tikhonov, tsvd, cutoff, iterated(k), landweber, nu")
	f.Var(lossValue{s}, "loss", "the loss `NAME`: "+fit.LossUsage())
	f.Var(penaltyValue{s}, "penalty", "the penalty `NAME`: kernel; lasso or elastic(ALPHA), to select inputs; l2 or l1, on the units' weights")
	f.Var(wholeValue{&s.Units, 1, math.MaxInt32}, "units", "use only `N` kernel units, chosen greedily")
	s.addInverseFlags(f)
	f.BoolVar(&s.NoIntercept, "no-intercept", s.NoIntercept, "fit no free constant")
	f.Var(wholeValue{&s.Rank, 1, math.MaxInt32}, "rank", "cap the decomposition at rank `R`")
	f.Var(&s.Memory, "memory", "cap data and decomposition at `SIZE`, such as 500MB (default: 2GiB each)")
	return f
}

func (s *Settings) displayFlags() *pflag.FlagSet {
	f := newGroup("Display")
	f.Var(choice[View]{&s.View}, "view", "the view to show, by `NAME`: "+strings.Join(choice[View]{&s.View}.choices(), ", "))
	f.Var(choice[Band]{&s.Band}, "band", "95% band for the mean, for a new point, or none")
	f.Var(&s.Pin, "pin", "also draw the fit at width and gamma `W,G[,KERNEL]`")
	f.TextVar(&s.PinFilter, "pin-filter", s.PinFilter, "the pinned fit's filter `NAME`")
	f.Var(&s.PinLoss, "pin-loss", "the pinned fit's loss `NAME`")
	f.BoolVar(&s.PinNonnegative, "pin-nonnegative", s.PinNonnegative, "the pinned fit's solution is never negative")
	f.StringVar(&s.Along, "along", s.Along, "with several inputs, draw the fit along `COL`")
	f.StringVar(&s.Class, "class", s.Class, "of three or more classes, study the fit to `NAME` (default: the first)")
	f.Var(wholeValue{&s.Frame.Zoom, MinZoom, analysis.MaxZoom}, "zoom", "magnify the inputs' range by 2 to the power `N`")
	f.Var(panValue{&s.Frame}, "pan", "move the frame by `X[,Y]`, in shares of the range")
	f.BoolVar(&s.Parts, "parts", s.Parts, "with one input, stack the trend, the seasons and the rest")
	f.BoolVar(&s.Rate, "rate", s.Rate, "with one input, draw the trend's rate of change")
	f.Var((*horizonValue)(&s.Ahead), "ahead", "forecast `N` steps, a span such as 5y, or auto")
	f.Var(&s.Crosshair, "crosshair", "with one input, put a crosshair at `X`")
	f.Var(wholeValue{&s.Cursor, 0, math.MaxInt32}, "cursor", "select mode, row or column `N`")
	f.Var(wholeValue{&s.Scroll, 0, math.MaxInt32}, "scroll", "scroll the table on by `N` rows")
	f.Var(wholeValue{&s.Panel, 0, math.MaxInt16}, "panel", "show only the view's panel `N`, at full size")
	f.Var(wholeValue{&s.Highlight, 0, math.MaxInt16}, "highlight", "dim all but the chart's series `N`")
	s.Study.addFlags(f)
	s.Components.addFlags(f)
	f.Var(choice[Theme]{&s.Theme}, "theme", "colours for a dark or a light ground")
	f.VarPF(switchValue{choice[Charset]{&s.Charset}}, "ascii", "", "draw in 7-bit ASCII; auto goes by the locale").NoOptDefVal = "true"
	return f
}

func (s *Settings) readingFlags() *pflag.FlagSet {
	f, read := newGroup("Reading"), &s.Read
	f.TextVar(&read.Format, "format", read.Format, "file format `NAME`: csv, json, jsonl, xlsx, libsvm, arff, parquet")
	f.Var(markValue{&read.Delimiter, ""}, "delimiter", "field separator `CHAR`, or tab or space")
	f.Var(markValue{&read.Decimal, ".,"}, "decimal", "decimal mark `CHAR`")
	f.TextVar(&read.Header, "header", read.Header, "`yes|no`: whether the first row holds names")
	f.Var(wholeValue{&read.Skip, 0, math.MaxInt32}, "skip", "pass over the first `N` lines")
	f.StringVar(&read.Sheet, "sheet", read.Sheet, "a workbook's sheet, by `NAME` or position")
	f.TextVar(&read.Dates, "dates", read.Dates, "the order of day and month: `dmy|mdy`")
	f.StringArrayVar(&read.NA, "na", read.NA, "also read `VALUE` as missing; repeats")
	f.StringArrayVar(&read.NotNA, "not-na", read.NotNA, "read `VALUE`, such as NA, as text and not as missing; repeats")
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
