package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"regpath/model/data"
)

// herd returns a table in no order of time, in which debt has gaps.
func herd() string {
	random, table := rand.New(rand.NewPCG(3, 4)), "when,pen,a1,a2,debt,town,gain\n"
	for i := range 80 {
		a, debt := 1+random.Float64(), fmt.Sprintf("%.3f", random.Float64())
		if i == 3 || i == 40 {
			debt = ""
		}
		table += fmt.Sprintf("%d-06-01,%d,%.3f,%.3f,%s,%c,%.3f\n", 1900+i*37%80, i/8, a, 1+random.Float64(), debt, 'p'+i%3, a+float64(i%3)+0.05*random.NormFloat64())
	}
	return table
}

func mustLoad(t *testing.T, table, flags string) *data.Data {
	t.Helper()
	d, err := loadText(t, table, flags)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTheHeldOutRowsDoNotDependOnTheInputs(t *testing.T) {
	for _, flags := range []string{" --holdout 0.25", " --group pen"} {
		whole := mustLoad(t, herd(), "--width 1 -x a1"+flags).HeldOut.RowNumbers().Values
		gappy := mustLoad(t, herd(), "--width 1 -x a1,debt"+flags).HeldOut.RowNumbers().Values
		if whole = slices.DeleteFunc(whole, func(row float64) bool { return row == 4 || row == 41 }); !slices.Equal(whole, gappy) {
			t.Errorf("%s holds out %v, and with gaps %v", flags, whole, gappy)
		}
	}
}

func TestAGroupIsNotGuessed(t *testing.T) {
	for _, flags := range []string{"--width 1", "--auto"} {
		d := fitText(t, herd(), "--group pen,a2 "+flags).Data
		if names := d.InputNames(); slices.Contains(names, "pen") || slices.Contains(names, "a2") {
			t.Errorf("%s: the inputs are %v", flags, names)
		}
	}
	if name := mustLoad(t, herd(), "--group gain").Response.Name; name == "gain" {
		t.Error("the group is the response")
	}
	const days = "animal,day,y\n1,1,2.5\n1,2,3.5\n1,3,4\n2,1,2\n2,2,3\n2,3,4.5\n3,1,1\n3,2,3\n3,3,5\n"
	if names := mustLoad(t, days, "--group animal --width 1").InputNames(); !slices.Equal(names, []string{"day"}) {
		t.Errorf("the inputs are %v", names)
	}
}

func TestLatestGoesByATimeThatIsNoInput(t *testing.T) {
	for _, inputs := range []string{"a1", "a1,a2"} {
		for _, row := range mustLoad(t, herd(), "--holdout latest:5 -x "+inputs).HeldOut.RowNumbers().Values {
			if (int(row)-1)*37%80 < 75 {
				t.Errorf("-x %s holds out row %v", inputs, row)
			}
		}
	}
}

func TestLogPassesOverTheResponse(t *testing.T) {
	d := mustLoad(t, herd(), "-x a1:debt -y a2 --log a*")
	if got := fmt.Sprint(d.Response.Name, d.InputNames()); got != "a2[log(a1) debt]" {
		t.Errorf("got %s", got)
	}
}

func TestAGuessedResponseIsNoted(t *testing.T) {
	for flags, want := range map[string]bool{"--width 1": true, "--auto": true, "--auto -y gain": false} {
		if fitText(t, herd(), flags).says("guessed that the response is gain; -y") != want {
			t.Errorf("%s: the note should be there: %v", flags, want)
		}
	}
	if mustLoad(t, strings.Replace(herd(), "gain", "target", 1), "--width 1").Guessed {
		t.Error("target is taken for a guess")
	}
}

func importances(t *testing.T, table, flags string) map[string]float64 {
	t.Helper()
	list, _, err := fitText(t, table, flags).Influences(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	shares := map[string]float64{}
	for _, e := range list {
		shares[e.Input.Name] = e.Importance
	}
	return shares
}

func TestImportanceIsWhatAnInputAddsOrElseItsFairShare(t *testing.T) {
	random, table := rand.New(rand.NewPCG(7, 8)), "a,b,c,town,region,y\n"
	for i := range 300 {
		a, gap, c, town := random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), i%4
		table += fmt.Sprintf("%.6f,%.6f,%.6f,t%d,r%d,%.6f\n", a, a+0.01*gap, c, town, town/2, gap+c+2*float64(town/2))
	}
	// Each of the three terms has variance 1. Swapped whole, a and b would each have 333,000%.
	got := importances(t, table, "-x a:region --kernel linear --gamma 1e-9")
	for name, want := range map[string]float64{"a": 1.0 / 3, "b": 1.0 / 3, "c": 1.0 / 3, "town": 1.0 / 6, "region": 1.0 / 6} {
		if !(math.Abs(got[name]-want) < 0.08) {
			t.Errorf("%s has the importance %v, want %v", name, got[name], want)
		}
	}
}

func TestInputsThatStandInForOneAnotherShareTheirImportance(t *testing.T) {
	random, table := rand.New(rand.NewPCG(3, 4)), "a1,a2,a3,a4,a5,a6,b,y\n"
	for range 300 {
		a, b := 2*random.Float64()-1, random.NormFloat64()
		for range 6 {
			table += fmt.Sprintf("%.6f,", a+0.003*random.NormFloat64())
		}
		table += fmt.Sprintf("%.6f,%.6f\n", b, 3*math.Sqrt(3)*a+b)
	}
	// The copies make nine tenths of the variance. The fit may use all of them or few, and their part may be a curve.
	for _, flags := range []string{
		"-y y --kernel linear --gamma 0.01", "-y y --penalty lasso --gamma 0.05", "--let z=10.06*a1^2+b -y z --width 5 --gamma 1e-6",
	} {
		got, sum := importances(t, table, "-x a1:b "+flags), 0.0
		for name, share := range got {
			if name != "b" {
				sum += share
			}
		}
		if math.Abs(sum-0.9) > 0.1 || math.Abs(got["b"]-0.1) > 0.03 {
			t.Errorf("%s gives %v", flags, got)
		}
	}
	lasso := fitText(t, table, "-x a1:b -y y --penalty lasso --gamma 5.5")
	list, _, _ := lasso.Influences(t.Context(), nil)
	for _, e := range list {
		if (e.Slope == 0) != (e.Importance == 0) || lasso.InUse == 7 {
			t.Errorf("of %v in use, %s has the slope %v and the importance %v", lasso.InUse, e.Input.Name, e.Slope, e.Importance)
		}
	}
}

func TestAGapInACorrelatedInputKeepsItsImportance(t *testing.T) {
	random, table := rand.New(rand.NewPCG(9, 8)), "a,b,y\n"
	for i := range 200 {
		a := random.NormFloat64()
		b, y := fmt.Sprint(a+0.1*random.NormFloat64()), 0.1*a
		if i%5 == 0 {
			b, y = "", y+3
		}
		table += fmt.Sprintf("%v,%s,%v\n", a, b, y)
	}
	if got := importances(t, table, "--gaps fill -x a,b --kernel linear --gamma 1e-6"); !(math.Abs(got["b"]-1) < 0.2) {
		t.Errorf("got %v", got)
	}
}
