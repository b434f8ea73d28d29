package model

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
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
		if !slices.Equal(got.Rows.Fitted, want.Rows.Fitted) || !slices.Equal(got.Report.X, want.Report.X) || got.Data.Dropped != 0 {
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

func TestAModelDerivesItsInputsFromRawColumns(t *testing.T) {
	f := fitText(t, wholeOrchard(), `--let r=a/b --let idle=n --let q=log(r)*(kind!="elm") -x q --by wet --width 1`)
	file := saveText(t, f)
	for _, table := range []string{wholeOrchard(), strings.Replace(wholeOrchard(), "n,", "r,", 1)} { // a stale r is not trusted
		if p, err := predictText(t, file, table); err != nil || !floats.EqualApprox(p.Mean, f.Rows.Fitted, 1e-8) {
			t.Errorf("the saved model does not give the fit (%v)", err)
		}
	}
	_, err := predictText(t, file, "a,kind,wet\n1,oak,0\n2,ash,1\n")
	wantError(t, err, "r = a/b", `no column "b"`)
	if !strings.Contains(file, `"derived"`) || strings.Contains(saveText(t, fitText(t, wholeOrchard(), "--let h=2*y -y h --width 1")), `"derived"`) {
		t.Error("only a model with derived inputs needs their expressions")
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

func TestEachLevelsCurveIsTheModelsPrediction(t *testing.T) {
	for _, flags := range []string{"", "--penalty l2", "--units 20"} {
		flags += " -x a --by kind --width 1 --gamma 0.001"
		f := fitText(t, wholeOrchard(), flags)
		e := watch(Explore(t.Context(), World{}, f.Data, f.settings), func(s *State) { s.Levels() })
		wait(t, e)
		curves := e.State().Levels()
		if len(curves) != 3 {
			t.Fatalf("%s draws %d curves", flags, len(curves))
		}
		for i, kind := range []string{"ash", "elm", "oak"} {
			p, err := predictText(t, saveText(t, f), fmt.Sprintf("a,kind\n%v,%s\n", curves[i].Along[40], kind))
			if err != nil {
				t.Fatal(err)
			}
			within(t, flags+" at "+kind, curves[i].Mean[40], p.Mean[0], 1e-6)
		}
	}
}
