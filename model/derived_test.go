package model

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"regpath/model/fit"
	"regpath/solver"
)

// orchard returns the rows that keep holds for, of 60. Each kind has a curve of its own.
func orchard(keep func(i int) bool) string {
	table := "n,a,b,kind,wet,y\n"
	for i := range 60 {
		if a, b := 1+math.Mod(0.37*float64(i), 3), 1.5+math.Cos(float64(i*i)); keep(i) {
			table += fmt.Sprintf("%d,%g,%g,%s,%d,%g\n", i+1, a, b, []string{"oak", "elm", "ash"}[i%3], i/7%2, math.Sin(2*a)+float64(i%3)+0.05*b)
		}
	}
	return table
}

func wholeOrchard() string { return orchard(func(int) bool { return true }) }

func TestASubsetIsFittedAsAFileOfItsRowsWouldBe(t *testing.T) {
	for _, flags := range []string{"-x a,kind --width 1", "-x a --width 1 --holdout 0.25", "--drop n --auto"} {
		got := fitText(t, wholeOrchard(), flags+` --where kind!="elm" --where wet==1`)
		want := fitText(t, orchard(func(i int) bool { return i%3 != 1 && i/7%2 == 1 }), flags)
		if !slices.Equal(got.Details().Fitted, want.Details().Fitted) || !slices.Equal(got.Report.X, want.Report.X) || got.Data.Dropped != 0 {
			t.Errorf("%s gives %+v, want %+v", flags, got.Report, want.Report)
		}
		for i := range got.Data.Rows() {
			if number := want.Data.Source.Columns[0].Values[want.Data.RowNumber(i)-1]; got.Data.RowNumber(i) != int(number) {
				t.Fatalf("%s: row %v has the number %d", flags, number, got.Data.RowNumber(i))
			}
		}
	}
}

func TestGuessesPassOverWhatIsDroppedOrGivesTheResponseAway(t *testing.T) {
	for flags, want := range map[string]string{
		"--drop b": "y ~ a wet", "--drop b -x b": "y ~ b", "--let r=a/b --drop wet": "y ~ a b r", "--let h=y/2 --let g=h+a": "y ~ a b wet",
		"--let h=y/b -y h": "h ~ a wet", "--where wet==1": "y ~ a b", "--where a>2": "y ~ a b wet", "--by kind -x a": "y ~ a kind", "--drop y,wet": "b ~ a",
		"--drop b,wet --let h=y/2 --auto": "y ~ a kind", `--where kind=="oak" --drop b --auto`: "y ~ a wet",
	} {
		r := fitText(t, wholeOrchard(), flags+" --width 1").Report
		if got := r.Y + " ~ " + strings.Join(r.X, " "); got != want {
			t.Errorf("%s gives %s, want %s", flags, got, want)
		}
	}
}

func TestBadChoicesOfDataAreRefusedByName(t *testing.T) {
	for flags, want := range map[string]string{
		"--where a>9": "--where: `a>9` holds for none", "--where a": "not true or false", "--where n==1": "that --where keeps", "--let a=1": "already",
		"--let r=knd": `did you mean "kind"`, "--drop wte": `did you mean "wet"`, "--by knid": `did you mean "kind"`, "-x a,wet --widths wte=2": `did you mean "wet"`,
		"--by a": "at most 12", "--by wet -y wet": "is the response", `--by kind --where kind=="oak"`: "two values or more", "--let a/b": "NAME=EXPR",
	} {
		_, err := loadText(t, wholeOrchard(), flags)
		wantError(t, err, want)
	}
	wantError(t, Settings{Where: []string{"a >"}}.Check(), "--where", "after `a >`")
}

func TestEachLevelsCurveIsTheFitAtThatLevel(t *testing.T) {
	for _, flags := range []string{"", "--penalty l2", "--units 20"} {
		flags += " -x a --by kind --width 1 --gamma 0.001"
		f := fitText(t, wholeOrchard(), flags)
		e := watch(Explore(t.Context(), World{}, f.Data, f.Settings), func(s *State) { s.Levels() })
		wait(t, e)
		curves := e.State().Levels()
		if len(curves) != 3 {
			t.Fatalf("%s draws %d curves", flags, len(curves))
		}
		for i, kind := range f.Data.Inputs[1].Levels {
			point := f.Data.Design.Encode([][]float64{{curves[i].Along[40]}, {float64(i)}})
			p, err := fit.ValuesAt(t.Context(), f.Path, f.Fit, solver.Reading{Points: point})
			if err != nil {
				t.Fatal(err)
			}
			within(t, flags+" at "+kind, curves[i].Mean[40], p.Mean[0], 1e-6)
		}
	}
}
