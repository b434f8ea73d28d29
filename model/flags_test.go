package model

import (
	"cmp"
	"flag"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"regpath/datasets"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

func formula(text string) solver.Formula {
	parsed, err := solver.ParseFormula(text)
	if err != nil {
		panic(err)
	}
	return parsed
}

// everySetting has no field at its default.
func everySetting() Settings {
	var loss fit.Loss
	var penalty fit.Penalty
	operator, err := solver.ParseOperator("exp(-s*min(t, 1))")
	if err := cmp.Or(err, loss.Set("huber(0.25)"), penalty.Set("l1")); err != nil {
		panic(err)
	}
	return Settings{
		Data: "my data.csv",
		Read: datasets.Options{
			Format: datasets.FormatCSV, Delimiter: '\t', Decimal: ',', Header: datasets.HeaderNo,
			Skip: 2, Sheet: "Sheet 2", Dates: datasets.DatesDMY, NA: []string{"-99", "n, a"}, NotNA: []string{"NA"},
		},
		Let: []string{"r=a/b", "s=min(a, 1)"}, Drop: []string{"id,n"}, Where: []string{`kind == "a, b"`, "-x < 1"}, By: "kind", Weights: "n", Sigma: "auto", Exposure: "years", ResponseScale: 2, Gaps: FillGaps, Classes: true,
		X: []string{"a,b", "-c"}, Y: "d e", Log: []string{"d e"}, Omit: data.Rows{{First: 3, Last: 3}, {First: 7, Last: 9}}, Scale: Unscaled,
		Discount: data.Rows{{First: 5, Last: 5}}, Series: "north, a",
		Widths: data.InputValues{{Input: "a,b", Value: 2}, {Input: "-c", Value: 0.5}}, Warps: data.InputValues{{Input: "p=q", Value: -3}}, Auto: AutoOff,
		Add: []data.Point{{X: 1, Y: -2}, {X: 0.5, Y: 3}}, Loss: loss, Penalty: penalty, Units: 7,
		Holdout: data.Holdout{Fraction: 0.2, Last: 0}, Group: []string{"site"}, DF: 4.5, Select: solver.LCurve, Noise: 0.3, Filter: solver.Filters()[3],
		Kernel: formula("matern(1.5) + 2*linear"), Width: Searched(), Gamma: Fixed(0), NoIntercept: true, Rank: 50, Memory: 500e6,
		InverseSettings: InverseSettings{Operator: operator, Domain: solver.Domain{Min: -1, Max: 2.5}, Nonnegative: true, Intercept: true},
		Display: Display{
			PinNonnegative: true, View: DataView, Band: NoBand, Pin: Pin{0.5, 1e-3, formula("features(a, b)"), true}, PinFilter: solver.Filters()[1], PinLoss: loss, Class: "oak", Along: "-c", Frame: analysis.Frame{Zoom: -1, PanX: 0.25, PanY: -0.125},
			Parts: true, Rate: true, Ahead: data.Horizon{Span: 86400, Timed: true}, Crosshair: Place{86400, true, true}, Cursor: 4, Scroll: 10, Panel: 2, Highlight: 3, Study: StudySettings{PicardPage, -0.25}, Components: ComponentSettings{CCA, "a,-c"}, Theme: Light, Charset: Braille,
		},
	}
}

// zeroFields returns the exported fields of a struct, at any depth, that are at their zero value.
func zeroFields(v reflect.Value) []string {
	var names []string
	for field, value := range v.Fields() {
		switch {
		case !field.IsExported():
		case value.IsZero():
			names = append(names, field.Name)
		case value.Kind() == reflect.Struct:
			names = append(names, zeroFields(value)...)
		}
	}
	return names
}

func TestEverySettingSurvivesTheCommandLine(t *testing.T) {
	want := everySetting()
	// Columns is a saved model's to set, and MaxCells the world's. A holdout and a horizon are each of one kind.
	if zero := zeroFields(reflect.ValueOf(want)); !slices.Equal(zero, []string{"Columns", "MaxCells", "Last", "Latest", "Steps", "Usual"}) {
		t.Fatalf("everySetting leaves %v at the default", zero)
	}
	got, err := parse(want.Args()...)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%q gives\n%+v (%v), want\n%+v", want.Args(), got, err, want)
	}
	if args := (Settings{}).Args(); len(args) != 0 {
		t.Errorf("the defaults are spelled %q", args)
	}
}

func TestAnyNamesAndNumbersSurviveTheCommandLine(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.OneOf(rapid.StringN(1, 8, -1), rapid.SampledFrom([]string{"-", "--", "-x", `"`, "a,b", "[]"}))
		positive := rapid.Float64Range(math.SmallestNonzeroFloat64, math.MaxFloat64)
		want := Settings{
			Data: name.Draw(t, "data"), X: rapid.SliceOfN(name, 1, 3).Draw(t, "x"), Y: name.Draw(t, "y"),
			Width: Fixed(positive.Draw(t, "width")), Gamma: Fixed(positive.Draw(t, "gamma")),
			Memory:  Bytes(rapid.Int64Range(0, 1<<40).Draw(t, "memory")),
			Display: Display{Charset: Charset(rapid.IntRange(0, 2).Draw(t, "charset"))},
		}
		if got, err := parse(want.Args()...); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives\n%+v (%v), want\n%+v", want.Args(), got, err, want)
		}
	})
}

func TestBadValuesAreRefusedWithTheRemedy(t *testing.T) {
	for line, remedy := range map[string]string{
		"gamma -1": "0 or above", "gamma NaN": "finite", "gamma Inf": "finite", "gamma 1,5": "finite number",
		"width 0": "above 0", "rank 0": "1 or above", "memory lots": "500MB", "kernel gausian": "gaussian",
		"scale log": "standard, none", "omit 5-2": "40-45", "pin 1": "0.5,1e-3", "zoom 99": "-2 to 24",
		"delimiter ;;": "one character", "decimal ;": ".,", "view ": "fit",
	} {
		name, value, _ := strings.Cut(line, " ")
		_, err := Settings{}.With(name, value)
		wantError(t, err, name, remedy)
	}
}

func TestRowsMerge(t *testing.T) {
	rows := settings(t, "--omit 9,3-5 --omit 6,20-22,21").Omit
	if got := rows.String(); got != "3-6,9,20-22" {
		t.Errorf("got %s", got)
	}
	for row, want := range map[int]bool{2: false, 3: true, 6: true, 7: false, 9: true, 22: true, 23: false} {
		if rows.Has(row) != want {
			t.Errorf("Has(%d) is not %v", row, want)
		}
	}
}
