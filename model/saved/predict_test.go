package saved

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"regpath/model"
	"regpath/model/data"
	"regpath/model/fit"
)

func noiseAt(x float64) float64 { return 0.05 + x*x }

func fanning(x float64, random *rand.Rand) string {
	return fmt.Sprintf("%.5f,%.5f", math.Sin(6*x)+noiseAt(x)*random.NormFloat64(), noiseAt(x))
}

func counts(x float64, random *rand.Rand) string {
	return fmt.Sprint(distuv.Poisson{Lambda: math.Exp(3 * math.Sin(6*x)), Src: random}.Rand())
}

// predictFresh saves a fit, reads it back, and applies it to a table, whose response it also returns.
func predictFresh(t *testing.T, f *model.Fitted, table string) (Predictions, *data.Data) {
	t.Helper()
	m, err := Read(strings.NewReader(saveText(t, f)))
	if err != nil {
		t.Fatal(err)
	}
	d, err := loadText(t, table, "-x x -y y")
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Predict(t.Context(), d.Source)
	if err != nil {
		t.Fatal(err)
	}
	return p, d
}

// coverage returns the share of the rows with x in a range that lie within their intervals.
func coverage(p Predictions, d *data.Data, from, to float64) float64 {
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

func TestTheBandFollowsTheNoise(t *testing.T) {
	table, fresh := observed(1, 400, "y,err", fanning), observed(2, 3000, "y,err", fanning)
	says(t, fitText(t, table, "-x x -y y"), "--sigma band")
	for _, flags := range []string{"", "--auto", "--loss huber"} {
		p, d := predictFresh(t, fitText(t, table, "-x x -y y --sigma auto "+flags), fresh)
		for _, from := range []float64{0, 0.35, 0.7} {
			if got := coverage(p, d, from, from+0.3); got < 0.9 || got > 0.99 {
				t.Errorf("%s: from %v the intervals hold %v", flags, from, got)
			}
		}
	}
	if f := fitText(t, table, "--sigma err --holdout 0.5"); f.Report.HoldoutCoverage < 0.91 || mentions(f, "scatter") || mentions(f, "uneven") {
		t.Errorf("with error bars, the intervals hold %v: %v", f.Report.HoldoutCoverage, f.Notes)
	}
	says(t, fitText(t, table, "--let half=err/2 -x x -y y --sigma half"), "times as much as their error bars")
	even := observed(3, 400, "y", func(x float64, random *rand.Rand) string { return fmt.Sprint(math.Sin(6*x) + 0.3*random.NormFloat64()) })
	if says(t, fitText(t, even, "--sigma auto"), "to be even"); mentions(fitText(t, even, ""), "uneven") {
		t.Error("even noise is called uneven")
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
	for i, x := range d.Inputs[0].Values {
		if !(p.Lower[i] < chance(x) && chance(x) < p.Upper[i]) || p.Upper[i]-p.Lower[i] > 0.1 || math.Abs(p.Mean[i]-f.Details().Fitted[i]) > 1e-8 || (p.Class[i] == "yes") != (p.Mean[i] > 0.5) {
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
	rows := f.Details()
	without, wrong := make([][]float64, 3), 0.0
	for k, class := range p.Classes {
		alone := fitText(t, table, `--let is=y=="`+class+`" -x x -y is`+flags)
		if without[k] = floats.SubTo(make([]float64, 120), alone.Data.Response.Values, alone.Details().LOOResidual); !floats.EqualApprox(p.Scores[k], alone.Details().Fitted, 1e-8) {
			t.Errorf("the scores of %s are not its own fit", class)
		}
	}
	for i, label := range f.Data.Response.Values {
		want := floats.MaxIdx([]float64{without[0][i], without[1][i], without[2][i]})
		if want != int(label) {
			wrong++
		}
		if int(rows.Predicted[i]) != want || p.Class[i] != f.Data.Response.ClassOf(rows.Fitted[i]) {
			t.Errorf("row %d is saved as %s and fitted as %v; left out it is %v, want %d", i+1, p.Class[i], rows.Fitted[i], rows.Predicted[i], want)
		}
	}
	if math.Abs(float64(f.Report.LOOErrorRate)-wrong/120) > 1e-12 || wrong == 0 || wrong > 15 {
		t.Errorf("%v rows are wrong, and the error rate is %v", wrong, f.Report.LOOErrorRate)
	}
	coded := strings.NewReplacer("ash", "2", "elm", "30", "oak", "4").Replace(table)
	if got := fitText(t, coded, "-y y --classes"+flags).Report.LOOErrorRate; got != f.Report.LOOErrorRate {
		t.Errorf("as numbers the classes give %v, and as text %v", got, f.Report.LOOErrorRate)
	}
	says(t, fitText(t, table+"0.5,yew\n", "-y y"+flags), `"yew" has only one row`)
}

func thirds(x float64, random *rand.Rand) string {
	return []string{"elm", "oak", "ash"}[min(max(int(3*x+0.1*random.NormFloat64()), 0), 2)]
}

func TestALearnedIntervalAllowsForTheTuning(t *testing.T) {
	f := fitLine(t, "", "friedman(rows=120) --auto")
	m, err := Read(strings.NewReader(saveText(t, f)))
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Predict(t.Context(), f.Data.Source)
	if err != nil || p.Upper[0]-p.Mean[0] <= fit.Z95*math.Hypot(p.SD[0], f.NoiseSD) {
		t.Errorf("the interval is no wider than the noise and the deviation make it (%v)", err)
	}
}

func TestAModelDerivesItsInputsFromRawColumns(t *testing.T) {
	orchard := observed(9, 60, "a,b,kind,wet,y", func(x float64, random *rand.Rand) string {
		return fmt.Sprintf("%v,%v,%s,%d,%v", 1+x, 1+random.Float64(), thirds(x, random), random.IntN(2), math.Sin(6*x))
	})
	f := fitText(t, orchard, `--let r=a/b --let idle=x --let q=log(r)*(kind!="elm") -x q --by wet --width 1`)
	file := saveText(t, f)
	for _, table := range []string{orchard, strings.Replace(orchard, "x,", "r,", 1)} { // a stale r is not trusted
		if p, err := predictText(t, file, table); err != nil || !floats.EqualApprox(p.Mean, f.Details().Fitted, 1e-8) {
			t.Errorf("the saved model does not give the fit (%v)", err)
		}
	}
	_, err := predictText(t, file, "a,kind,wet\n1,oak,0\n2,ash,1\n")
	wantError(t, err, "r = a/b")
	wantError(t, err, `no column "b"`)
	if !strings.Contains(file, `"derived"`) || strings.Contains(saveText(t, fitText(t, orchard, "--let h=2*y -y h --width 1")), `"derived"`) {
		t.Error("only a model with derived inputs needs their expressions")
	}
}
