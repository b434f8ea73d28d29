package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// observed returns a table of x on [0, 1] and of what row makes of it.
func observed(seed uint64, rows int, header string, row func(x float64, random *rand.Rand) string) string {
	random, lines := rand.New(rand.NewPCG(seed, 2)), []string{"x," + header}
	for range rows {
		x := random.Float64()
		lines = append(lines, fmt.Sprintf("%.5f,%s", x, row(x, random)))
	}
	return strings.Join(lines, "\n") + "\n"
}

func noiseAt(x float64) float64 { return 0.05 + x*x }

func fanning(x float64, random *rand.Rand) string {
	return fmt.Sprintf("%.5f,%.5f", math.Sin(6*x)+noiseAt(x)*random.NormFloat64(), noiseAt(x))
}

func counts(x float64, random *rand.Rand) string {
	return fmt.Sprint(distuv.Poisson{Lambda: math.Exp(3 * math.Sin(6*x)), Src: random}.Rand())
}

func thirds(x float64, random *rand.Rand) string {
	return []string{"elm", "oak", "ash"}[min(max(int(3*x+0.1*random.NormFloat64()), 0), 2)]
}

// predictFresh saves a fit, reads it back, and applies it to a table, whose response it also returns.
func predictFresh(t *testing.T, f *Fitted, table string) (Predictions, *Data) {
	t.Helper()
	saved, err := ReadSaved(strings.NewReader(saveText(t, f)))
	if err != nil {
		t.Fatal(err)
	}
	d, err := loadText(t, table, "-x x -y y")
	if err != nil {
		t.Fatal(err)
	}
	p, err := saved.Predict(t.Context(), d.Source)
	if err != nil {
		t.Fatal(err)
	}
	return p, d
}

// coverage returns the share of the rows with x in a range that lie within their intervals.
func coverage(p Predictions, d *Data, from, to float64) float64 {
	var within, all float64
	for i, y := range d.Response.Values {
		if x := d.Inputs[0].Values[i]; from <= x && x < to {
			if all++; p.Lower[i] <= y && y <= p.Upper[i] {
				within++
			}
		}
	}
	return within / all
}

func TestAWeightCountsAsSoManyCopies(t *testing.T) {
	const flags = " --scale none --width 0.3 --gamma 0.001"
	weighted, copied := "x,y,n\n", "x,y\n"
	for i := range 30 {
		row := fmt.Sprintf("%v,%v", float64(i)/30, i*i%7)
		weighted, copied = weighted+fmt.Sprintf("%s,%d\n", row, i%4), copied+strings.Repeat(row+"\n", i%4)
	}
	for _, loss := range []string{"square", "huber(1)", "poisson"} {
		got, want := fitText(t, weighted, "--weights n --loss "+loss+flags), fitText(t, copied, "--loss "+loss+flags)
		within(t, loss+"'s objective", float64(got.Report.Objective), float64(want.Report.Objective), 1e-9)
		within(t, loss+"'s error", float64(got.Report.TrainMSE), float64(want.Report.TrainMSE), 1e-6)
		if says(t, got, "dropped 8 rows of weight 0"); got.Report.Dropped != 8 || got.Report.Y != "y" || len(got.Report.X) != 1 {
			t.Errorf("got %+v", got.Report)
		}
	}
}

func TestTheBandFollowsTheNoise(t *testing.T) {
	table, fresh := observed(1, 400, "y,err", fanning), observed(2, 3000, "y,err", fanning)
	says(t, fitText(t, table, "-x x -y y"), "--sigma auto")
	for _, flags := range []string{"", "--auto", "--loss huber"} {
		p, d := predictFresh(t, fitText(t, table, "-x x -y y --sigma auto "+flags), fresh)
		for _, from := range []float64{0, 0.35, 0.7} {
			if got := coverage(p, d, from, from+0.3); got < 0.9 || got > 0.99 {
				t.Errorf("%s: from %v the intervals hold %v", flags, from, got)
			}
		}
	}
	if f := fitText(t, table, "--sigma err --holdout 0.5"); f.Report.HoldoutCoverage < 0.91 || f.says("scatter") || f.says("uneven") {
		t.Errorf("with error bars, the intervals hold %v: %v", f.Report.HoldoutCoverage, f.Notes)
	}
	says(t, fitText(t, table, "--let half=err/2 -x x -y y --sigma half"), "times as much as their error bars")
	even := observed(3, 400, "y", func(x float64, random *rand.Rand) string { return fmt.Sprint(math.Sin(6*x) + 0.3*random.NormFloat64()) })
	if says(t, fitText(t, even, "--sigma auto"), "to be even"); fitText(t, even, "").says("uneven") {
		t.Error("even noise is called uneven")
	}
}

func TestOutliersDoNotRuleHubersFit(t *testing.T) {
	table := observed(4, 200, "y", func(x float64, random *rand.Rand) string {
		return fmt.Sprint(math.Sin(25*x) + 0.1*random.NormFloat64() + 300*float64(random.IntN(25)/24))
	})
	says(t, fitText(t, table, ""), "--loss huber")
	for _, flags := range []string{"--loss huber", "--loss huber --auto"} {
		f := fitText(t, table, flags)
		truth := each(f.Data.Inputs[0].Values, func(x float64) float64 { return math.Sin(25 * x) })
		if miss := floats.Distance(f.Rows.Fitted, truth, 2) / math.Sqrt(200); miss > 0.06 || f.Report.Delta < 0.1 || f.Report.Delta > 0.2 {
			t.Errorf("%s misses the truth by %v, with δ = %v", flags, miss, f.Report.Delta)
		}
	}
}

func TestCountsGetIntervalsOfWholeNumbers(t *testing.T) {
	f := fitText(t, observed(5, 300, "y", counts), "--loss poisson")
	p, d := predictFresh(t, f, observed(6, 3000, "y", counts))
	if high, low := coverage(p, d, 0.1, 0.4), coverage(p, d, 0.6, 1); high < 0.93 || high > 0.99 || low < 0.95 {
		t.Errorf("the intervals hold %v of high counts, and %v of low ones", high, low)
	}
	miss := 0.0
	for i, x := range d.Inputs[0].Values {
		if miss += math.Abs(math.Log(p.Mean[i])-3*math.Sin(6*x)) / 3000; p.Lower[i] < 0 || p.Upper[i] != math.Round(p.Upper[i]) {
			t.Fatalf("at %v the rate is %v, in [%v, %v]", x, p.Mean[i], p.Lower[i], p.Upper[i])
		}
	}
	if miss > 0.25 {
		t.Errorf("the log rate is off by %v on average", miss)
	}
}

func TestLogisticGivesProbabilitiesAndEffectsOnTheirLogOdds(t *testing.T) {
	chance := func(x float64) float64 { return 1 / (1 + math.Exp(3-6*x)) }
	table := observed(7, 1500, "y", func(x float64, random *rand.Rand) string {
		return map[bool]string{true: "yes", false: "no"}[random.Float64() < chance(x)]
	})
	f := fitText(t, table, "--loss logistic --kernel linear")
	p, d := predictFresh(t, f, table)
	classes, _ := f.Classes()
	for i, x := range d.Inputs[0].Values {
		if !(p.Lower[i] < chance(x) && chance(x) < p.Upper[i]) || p.Upper[i]-p.Lower[i] > 0.1 || p.Class[i] != classes[i] || (p.Class[i] == "yes") != (p.Mean[i] > 0.5) {
			t.Fatalf("at %v: %s with %v in [%v, %v], and the truth is %v", x, p.Class[i], p.Mean[i], p.Lower[i], p.Upper[i], chance(x))
		}
	}
	list, notes, err := f.Influences(t.Context(), nil)
	if err != nil || math.Abs(list[0].Slope-6) > 2*list[0].SlopeSD || list[0].SlopeSD > 0.5 || !strings.Contains(fmt.Sprint(notes), "log odds") {
		t.Errorf("got %+v, %v and %v", list, notes, err)
	}
	says(t, fitText(t, "x,y\n1,a\n2,a\n3,a\n7,b\n8,b\n9,b\n", "-y y --loss logistic --width 1 --gamma 1e-9"), "separable")
}

func TestSeveralClassesAreEachFittedAgainstTheRest(t *testing.T) {
	const flags = " --width 0.5 --gamma 0.001"
	table := observed(8, 120, "y", thirds)
	f := fitText(t, table, "-y y"+flags)
	p, _ := predictFresh(t, f, table)
	fitted, leftOut := f.Classes()
	without, wrong := make([][]float64, 3), 0.0
	for k, class := range p.Classes {
		alone := fitText(t, table, `--let is=y=="`+class+`" -x x -y is`+flags)
		if without[k] = floats.SubTo(make([]float64, 120), alone.Data.Response.Values, alone.Rows.LOOResidual); !floats.EqualApprox(p.Scores[k], alone.Rows.Fitted, 1e-8) {
			t.Errorf("the scores of %s are not its own fit", class)
		}
	}
	for i, label := range f.Data.Response.Values {
		want := floats.MaxIdx([]float64{without[0][i], without[1][i], without[2][i]})
		if want != int(label) {
			wrong++
		}
		if leftOut[i] != p.Classes[want] {
			t.Errorf("left out, row %d is %s, want %s", i+1, leftOut[i], p.Classes[want])
		}
	}
	if within(t, "the error rate", float64(f.Report.LOOErrorRate), wrong/120, 1e-12); !slices.Equal(p.Class, fitted) || wrong == 0 || wrong > 15 {
		t.Errorf("%v rows are wrong, or the saved model gives other classes", wrong)
	}
	coded := strings.NewReplacer("ash", "2", "elm", "30", "oak", "4").Replace(table)
	if got := fitText(t, coded, "-y y --classes"+flags).Report.LOOErrorRate; got != f.Report.LOOErrorRate {
		t.Errorf("as numbers the classes give %v, and as text %v", got, f.Report.LOOErrorRate)
	}
	says(t, fitText(t, table+"0.5,yew\n", "-y y"+flags), `"yew" has only one row`)
}

func TestTheOrderOfTheClassesNamesChangesNothing(t *testing.T) {
	table := numbers(3, 150, 3, func(x []float64, _ float64) float64 {
		return 7 + float64(min(int(math.Abs(x[0])), 1)+2*min(int(math.Abs(x[1])), 1))/100000
	})
	rate := func(flags string, names ...string) Score {
		named := strings.NewReplacer("7.00000\n", names[0]+"\n", "7.00001\n", names[1]+"\n", "7.00002\n", names[2]+"\n", "7.00003\n", names[3]+"\n").Replace(table)
		return fitText(t, named, "-y y "+flags).Report.LOOErrorRate
	}
	for _, flags := range []string{"", "--auto"} {
		if one, other := rate(flags, "a", "b", "c", "d"), rate(flags, "c", "a", "d", "b"); one != other || one > 0.25 {
			t.Errorf("%s: the error rate is %v, and under other names %v", flags, one, other)
		}
	}
}

func TestAClassThatIsAllHeldOutIsNamed(t *testing.T) {
	const table = "x,y\n1,a\n2,a\n3,b\n4,b\n5,c\n6,c\n7,d\n8,d\n"
	says(t, fitText(t, table, "-y y --holdout last:2"), `"d" is held out`)
	_, err := loadText(t, table, "-y y --holdout last:4")
	wantError(t, err, `"c" is held out`)
}

func TestFaultyObservationsAreRefusedByName(t *testing.T) {
	const table = "x,y,w,z,kind,n\n1,2,1,1,a,0\n2,-3,-1,0,b,0\n3,5,2,1e-9,c,0\n4,4,1,1,a,0\n5,1,1,1,b,0\n"
	for flags, want := range map[string]string{
		"--weights w": `negative, and "w" is -1 in row 2`, "--sigma z": "an error bar of 0", "--sigma z --omit 2": "too unequal",
		"--weights kind": "needs numbers", "--weights ww": `"w"`, "--weights z --sigma z": "give one",
		"--weights z --loss hinge": "cannot be combined", "--weights z --penalty l2": "cannot be combined", "--sigma auto --loss poisson": "no error bars",
		"--loss poisson": `"y" is negative in row 2`, "--loss poisson -y n": "some count above 0", "--loss poisson -y x --log x -x z": "drop that --log",
		"--loss logistic": "two values", "--loss logistic -y kind": "has 3", "--loss huber -y kind": "3 classes", "--sigma auto -y kind": "no error bars",
		"--sigma auto -y two": "no error bars", "--loss huber(-1)": "above 0", "--loss poisson(2)": "only huber", "--loss huber --gamma 0": "above 0", "--pin-loss hinge": "--pin-loss takes",
	} {
		s, err := parse(strings.Fields("- -y y --width 1 --let two=x>2 " + flags)...)
		if s.X == nil {
			s.X = []string{"x"}
		}
		if err == nil {
			err = s.Check()
		}
		var d *Data
		if err == nil {
			d, err = Load(t.Context(), World{Stdin: strings.NewReader(table)}, s)
		}
		if err == nil {
			_, err = Fit(t.Context(), World{}, d, s, nil)
		}
		wantError(t, err, want)
	}
}
