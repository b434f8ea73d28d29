package saved

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"regpath/model"
	"regpath/model/data"
)

// A maker returns the cells of a row after x, which end with y.
type maker func(x float64, random *rand.Rand) string

// A trial is a fit with no flags, and what its saved model makes of fresh rows.
type trial struct {
	*model.Fitted
	Predictions
	truth          []float64
	rmse, coverage float64
}

func try(t *testing.T, seed uint64, rows int, header string, training, fresh maker) trial {
	t.Helper()
	f := fitText(t, observed(seed, rows, header, training), "-y y --auto")
	p, d := predictFresh(t, f, observed(seed+1000, 1500, header, fresh))
	if floats.HasNaN(p.Mean) {
		t.Fatal("some row has no prediction")
	}
	truth := d.Response.Values
	return trial{f, p, truth, floats.Distance(p.Mean, truth, 2) / math.Sqrt(1500), coverage(p, d, 0, 1)}
}

func (r trial) want(t *testing.T, rmse float64, args ...string) {
	t.Helper()
	if r.rmse > rmse || r.coverage < 0.9 || r.coverage > 0.995 {
		t.Errorf("on fresh rows the RMSE is %.3g and the intervals hold %.3g, under %q", r.rmse, r.coverage, r.Report.Args)
	}
	for _, arg := range args {
		if !strings.Contains(strings.Join(r.Report.Args, " "), arg) {
			t.Errorf("%q lacks %q", r.Report.Args, arg)
		}
	}
}

// smooth has one more input, and even noise of 0.1.
func smooth(x float64, random *rand.Rand) string {
	a := random.NormFloat64()
	return fmt.Sprintf("%.4f,%.4f", a, math.Sin(5*x)+a+0.1*random.NormFloat64())
}

func TestCleanDataGetsNoNeedlessTreatment(t *testing.T) {
	for seed := range uint64(24) {
		level := float64(seed%2) * 10 // so that a logarithm is open to half of them
		f := fitText(t, observed(seed, 40+10*int(seed), "a,y", func(x float64, random *rand.Rand) string {
			a := random.NormFloat64()
			return fmt.Sprintf("%.4f,%.4f", a, level+math.Sin(5*x)+a*a+0.3*random.NormFloat64())
		}), "-y y --auto")
		if s := f.Settings; !s.Method().Spectral() || s.Sigma != "" || s.ResponseScale != 0 || s.Gaps != model.AutoGaps {
			t.Errorf("seed %d gives %q", seed, f.Report.Args)
		}
	}
}

func TestAGapIsFilledAndMayTellSomething(t *testing.T) {
	gappy := func(x float64, random *rand.Rand) string {
		a, kind, y := fmt.Sprintf("%.4f", random.NormFloat64()), []string{"oak", "elm", ""}[random.IntN(3)], x+0.1*random.NormFloat64()
		if random.IntN(3) == 0 {
			a, y = "", y+2
		}
		if kind == "" {
			y--
		}
		return fmt.Sprintf("%s,%s,,%.4f", a, kind, y)
	}
	r := try(t, 1, 200, "a,kind,void,y", gappy, gappy)
	r.want(t, 0.12, "--gaps fill", "missing(a)=")
	says(t, r.Fitted, "void (empty)")
	trace, err := r.Trace(t.Context(), "a", 3, nil)
	if err != nil || r.Report.Dropped != 0 || !math.IsNaN(trace.At.Unfilled().Values[3]) || math.Abs(trace.Effect[3]-trace.Effect[1]-2) > 0.1 {
		t.Errorf("%d rows are dropped, and the effect of a is %v at %v (%v)", r.Report.Dropped, trace.Effect, trace.At.Values, err)
	}
	again := fitText(t, observed(1, 200, "a,kind,void,y", gappy), strings.ReplaceAll(strings.Join(r.Report.Args, " "), " + ", "+"))
	if !floats.EqualApprox(again.Details().Fitted, r.Details().Fitted, 1e-9) {
		t.Errorf("%q gives another fit", r.Report.Args)
	}
}

func TestOnlyARowWithNoInputAtAllGoesUnanswered(t *testing.T) {
	f := fitText(t, observed(2, 60, "a,y", smooth)+",,3\n", "-y y --auto")
	says(t, f, "dropped 1 of 61 rows")
	p, err := predictText(t, saveText(t, f), "x,a,other\n0.3,,1\n,,2\n")
	if err != nil || !(math.Abs(p.Mean[0]-1) < 0.4) || !math.IsNaN(p.Mean[1]) || !strings.Contains(fmt.Sprint(p.Notes), "no input at all") {
		t.Errorf("got %v and %v (%v)", p.Mean, p.Notes, err)
	}
}

func TestWildValuesAreTakenForGaps(t *testing.T) {
	wild := func(x float64, random *rand.Rand) string {
		row := smooth(x, random)
		if k := random.IntN(60); k < 2 {
			_, y, _ := strings.Cut(row, ",")
			return []string{"1e6,", "-99999,"}[k] + y
		}
		return row
	}
	r := try(t, 3, 200, "a,y", wild, smooth)
	r.want(t, 0.13, "--gaps fill")
	says(t, r.Fitted, "far from the rest")
	skewed := observed(4, 500, "a,y", func(x float64, random *rand.Rand) string { return fmt.Sprint(math.Exp(2*random.NormFloat64()), ",", x) })
	if d, err := loadText(t, skewed, "--gaps fill"); err != nil || d.Mended {
		t.Errorf("a long tail is taken for wild (%v)", err)
	}
}

func TestAConstantFlagCostsNoOtherInput(t *testing.T) {
	flagged := func(_ float64, random *rand.Rand) string {
		big := random.IntN(2)
		return fmt.Sprintf("no,%s,%.4f", []string{"no", "yes"}[big], float64(big)+0.1*random.NormFloat64())
	}
	f := fitText(t, observed(5, 80, "rare,big,y", flagged)+"0.5,yes,no,\n", "-y y --auto")
	if !slices.Contains(f.Report.X, "big") || slices.Contains(f.Report.X, "rare") {
		t.Errorf("the inputs are %v", f.Report.X)
	}
}

func TestTheLossAndTheNoiseFollowTheData(t *testing.T) {
	slipping := func(x float64, random *rand.Rand) string {
		if random.IntN(30) == 0 {
			return fmt.Sprintf("%.4f,50", random.NormFloat64())
		}
		return smooth(x, random)
	}
	try(t, 6, 200, "a,y", slipping, smooth).want(t, 0.13, "--loss huber")
	fanning := func(x float64, random *rand.Rand) string {
		return fmt.Sprint(math.Sin(6*x) + noiseAt(x)*random.NormFloat64())
	}
	r := try(t, 7, 300, "y", fanning, fanning)
	r.want(t, 0.52, "--sigma band")
	quiet, loud := floats.MinIdx(r.Inputs[0].Values), floats.MaxIdx(r.Inputs[0].Values)
	if ratio := (r.Upper[loud] - r.Lower[loud]) / (r.Upper[quiet] - r.Lower[quiet]); ratio < 4 || r.Report.Weighted {
		t.Errorf("the interval is %v times as wide at the loud end, or the fit is weighted", ratio)
	}
	for table, flags := range map[string]string{observed(6, 200, "a,y", slipping): "--loss square", observed(7, 300, "y", fanning): "--sigma none"} {
		if f := fitText(t, table, "-y y --auto "+flags); !f.Method.Spectral() || flags == "--sigma none" && f.Data.Noise != nil {
			t.Errorf("%s is overruled by %q", flags, f.Report.Args)
		}
	}
}

func TestASkewedResponseKeepsItsUnits(t *testing.T) {
	growing := func(x float64, random *rand.Rand) string {
		a := random.NormFloat64()
		return fmt.Sprintf("%.4f,%.5g", a, math.Exp(3*x+0.5*a+0.3*random.NormFloat64()))
	}
	r := try(t, 8, 300, "a,y", growing, growing)
	r.want(t, 3.6, "--response-scale log")
	mean, rows := stat.Mean(r.truth, nil), r.Details().Predictions()
	if bias := stat.Mean(r.Mean, nil) / mean; r.Report.Y != "y" || math.Abs(bias-1) > 0.06 || math.Abs(math.Sqrt(float64(r.Report.NewMSE))/r.rmse-1) > 0.3 {
		t.Errorf("%s is predicted %v times too high, with the error %v against %v", r.Report.Y, bias, math.Sqrt(float64(r.Report.NewMSE)), r.rmse)
	}
	if mse := floats.Dot(rows.LOOResidual, rows.LOOResidual) / 300; math.Abs(mse/float64(r.Report.LOOMSE)-1) > 1e-9 {
		t.Errorf("the rows have the error %v, and the report %v", mse, r.Report.LOOMSE)
	}
	effects, _, err := r.Influences(t.Context(), nil)
	if err != nil || math.Abs(effects[0].Slope/(3*mean)-1) > 0.2 {
		t.Errorf("the slope of x is %v, want %v (%v)", effects[0].Slope, 3*mean, err)
	}
}

func TestCountsAreNeverPredictedBelowZero(t *testing.T) {
	r := try(t, 9, 200, "y", counts, counts)
	if slices.Min(r.Lower) < 0 || slices.Min(r.Mean) < 0 {
		t.Errorf("an interval reaches %v, under %q", slices.Min(r.Lower), r.Report.Args)
	}
}

func TestClassesGetProbabilities(t *testing.T) {
	chance := func(x float64) float64 { return 1 / (1 + math.Exp(12-16*x)) }
	two := func(x float64, random *rand.Rand) string {
		return map[bool]string{true: "1", false: "0"}[random.Float64() < chance(x)]
	}
	r := try(t, 10, 400, "y", two, two)
	var loss, least float64
	for i, x := range r.Inputs[0].Values {
		least -= math.Log(math.Abs(1-r.truth[i]-chance(x))) / 1500
		loss -= math.Log(math.Abs(1-r.truth[i]-r.Mean[i])) / 1500
	}
	if s := r.Report; slices.Min(r.Lower) < 0 || slices.Max(r.Upper) > 1 || loss > least+0.03 || math.Abs(float64(s.LogLoss)-loss) > 0.05 || s.AUC < 0.93 || math.Abs(float64(s.BaselineErrorRate)-0.25) > 0.05 {
		t.Errorf("the log loss is %v where the truth's is %v; the report has %v, %v and %v", loss, least, s.LogLoss, s.AUC, s.BaselineErrorRate)
	}

	f := fitText(t, observed(11, 150, "y", thirds), "-y y --auto")
	p, _ := predictFresh(t, f, observed(12, 50, "y", thirds))
	for i := range p.Mean {
		chances := []float64{p.Scores[0][i], p.Scores[1][i], p.Scores[2][i]}
		if slices.Min(chances) < 0 || math.Abs(floats.Sum(chances)-1) > 1e-12 || p.Class[i] != p.Classes[floats.MaxIdx(chances)] {
			t.Fatalf("row %d is %s with %v", i+1, p.Class[i], chances)
		}
	}
}

// Left out, the scores of a flat fit run against the labels, which must not pass for knowing them.
func TestNoiseGetsNoSkill(t *testing.T) {
	coin := observed(13, 100, "y", func(_ float64, random *rand.Rand) string { return fmt.Sprint(random.IntN(2)) })
	if r := fitText(t, coin, "--width 1 --gamma 1000").Report; r.AUC != 0.5 || r.LogLoss < 0.68 {
		t.Errorf("the AUC is %v and the log loss %v", r.AUC, r.LogLoss)
	}
}

func TestTheErrorOnNewRowsAllowsForTheLearningAndForCopies(t *testing.T) {
	wide := func(x float64, random *rand.Rand) (row string) {
		for range 7 {
			row += fmt.Sprintf("%.3f,", random.NormFloat64())
		}
		return row + fmt.Sprintf("%.3f", 3*x+random.NormFloat64())
	}
	var claimed, naive float64
	for seed := range uint64(12) {
		r := try(t, seed, 35, "a,b,c,d,e,f,g,y", wide, wide)
		claimed += math.Log(float64(r.Report.NewMSE)/r.rmse/r.rmse) / 12
		naive += math.Log(float64(r.Report.LOOMSE)/r.rmse/r.rmse) / 12
	}
	if math.Abs(claimed) > 0.15 || naive > -0.2 {
		t.Errorf("new_mse is %.2f of the error, and loo_mse %.2f", math.Exp(claimed), math.Exp(naive))
	}

	once := observed(14, 60, "a,y", smooth)
	twice := once + once[strings.Index(once, "\n")+1:]
	const flags = "-y y --width 1 --gamma 1e-6"
	single, double := fitText(t, once, flags).Report, fitText(t, twice, flags).Report
	if math.Abs(float64(double.NewMSE/single.LOOMSE)-1) > 0.05 || double.LOOMSE > single.LOOMSE/2 {
		t.Errorf("with copies, new_mse is %v and loo_mse %v; without, %v", double.NewMSE, double.LOOMSE, single.LOOMSE)
	}
	p, d := predictFresh(t, fitText(t, twice, "-y y --auto"), observed(15, 1000, "a,y", smooth))
	if held := coverage(p, d, 0, 1); held < 0.9 {
		t.Errorf("with copies, the intervals hold %v", held)
	}
}

func claims(x float64, random *rand.Rand) string {
	years := 0.2 + 5*random.Float64()
	return fmt.Sprintf("%.3f,%v", years, distuv.Poisson{Lambda: years * math.Exp(x), Src: random}.Rand())
}

func TestAnExposureIsAnOffset(t *testing.T) {
	table := observed(16, 400, "years,y", claims)
	f := fitText(t, table, "-y y --exposure years --kernel linear --gamma 1e-9")
	counts, fitted, x := f.Data.Observed().Values, f.Details().Predictions().Fitted, f.Data.Inputs[0].Values
	if math.Abs(floats.Sum(fitted)-floats.Sum(counts)) > 1e-3 || math.Abs(floats.Dot(fitted, x)-floats.Dot(counts, x)) > 1e-3 {
		t.Error("the expected counts do not solve the likelihood's equations")
	}
	p, d := predictFresh(t, f, table)
	if held := coverage(p, d, 0, 1); !floats.EqualApprox(p.Mean, fitted, 1e-6) || held < 0.95 || len(f.Report.X) != 1 {
		t.Errorf("the saved model gives other counts, or holds %v, from %v", held, f.Report.X)
	}

	glm := 1 / math.Sqrt(floats.Sum(fitted)*stat.PopVariance(x, fitted))
	for _, flags := range []string{"--exposure years", "--let r=y/years -y r --weights years", "--let r=y/years/1000 -y r --weights years"} {
		effects, _, err := fitText(t, table, "-x x --loss poisson --kernel linear --gamma 1e-12 "+flags).Influences(t.Context(), nil)
		if err != nil || math.Abs(effects[0].SlopeSD/glm-1) > 0.1 {
			t.Errorf("%s: the slope's deviation is %v, and a GLM's %v (%v)", flags, effects[0].SlopeSD, glm, err)
		}
	}
	_, err := loadText(t, table+"0.5,0,1\n", "--exposure years")
	wantError(t, err, `"years" is 0 in row 401`)
}

func TestLevelsSortByTheirNumbers(t *testing.T) {
	want := []string{"<25", "25-29", "30-35", ">35", "100", "age 2.25", "age 2.5", "age 10", data.MissingLevel}
	table := "age,x,y\n"
	for i, level := range slices.Backward(want) {
		table += fmt.Sprintf("%s,%d,%d\n", strings.TrimSuffix(level, data.MissingLevel), i%4, i*i)
	}
	if d, err := loadText(t, table, "-x age,x -y y --gaps fill"); err != nil || !slices.Equal(d.Inputs[0].Levels, want) {
		t.Errorf("got %v (%v)", d.Inputs[0].Levels, err)
	}
}

func TestATableInOrderOfDateKeepsTheInputsThatHelp(t *testing.T) {
	for _, weight := range []float64{0, 5} {
		random, table := rand.New(rand.NewPCG(1, 2)), "year,heat,level\n"
		for i := range 120 {
			heat := random.NormFloat64()
			table += fmt.Sprintf("%d-01-01,%.3f,%.3f\n", 1900+i, heat, 0.1*float64(i)+weight*heat+random.NormFloat64())
		}
		if r := fitText(t, table, "-y level --auto").Report; slices.Contains(r.X, "heat") != (weight > 0) || r.LOOMSE > 1.3 {
			t.Errorf("at a weight of %v, %v give the error %v", weight, r.X, r.LOOMSE)
		}
	}
}

func TestRareCountsAreNoOutliers(t *testing.T) {
	rare := func(x float64, random *rand.Rand) string {
		return fmt.Sprint(distuv.Poisson{Lambda: 0.3 * x * x, Src: random}.Rand())
	}
	for seed := range uint64(4) {
		if r := try(t, seed, 300, "y", rare, rare); math.Abs(stat.Mean(r.Mean, nil)-0.1) > 0.05 {
			t.Errorf("%q predict %v on average", r.Report.Args, stat.Mean(r.Mean, nil))
		}
	}
}

func TestManyOrHugeOutliersAreDiscounted(t *testing.T) {
	for _, c := range []struct{ every, size int }{{7, 30}, {200, 1e9}} {
		row := 0
		spoiled := func(x float64, random *rand.Rand) string {
			if row++; row%c.every == 0 {
				return fmt.Sprint(random.NormFloat64(), ",", float64(c.size)*(1+random.Float64()))
			}
			return smooth(x, random)
		}
		try(t, 17, 200, "a,y", spoiled, smooth).want(t, 0.2, "--loss huber")
	}
}

func TestCodesAreGapsAndFarValuesThatTellAreNot(t *testing.T) {
	coded := func(x float64, random *rand.Rand) string {
		age := 20 + 60*random.Float64()
		rows := []string{fmt.Sprint("-9,", x+0.1*random.NormFloat64()), fmt.Sprint(age, ",-999"), fmt.Sprint(age, ",", x+0.1*random.NormFloat64())}
		return rows[min(random.IntN(10), 2)]
	}
	f := fitText(t, observed(18, 150, "age,y", coded), "-y y --auto")
	says(t, f, "--not-na=-999")
	if p, err := predictText(t, saveText(t, f), "x,age\n0.5,-9\n"); err != nil || f.Report.NewMSE > 0.02 || p.Outside[0] || !math.IsNaN(p.Inputs[1].Values[0]) {
		t.Errorf("the error is %v, and the code is read as %v (%v)", f.Report.NewMSE, p.Inputs, err)
	}

	dosed := func(x float64, random *rand.Rand) string {
		dose := random.Float64()
		if random.IntN(10) == 0 {
			dose = 100 + 100*dose
		}
		return fmt.Sprint(dose, ",", x+dose/10+0.1*random.NormFloat64())
	}
	try(t, 19, 200, "dose,y", dosed, dosed).want(t, 0.15)
}

func TestALoneInputIsKeptWithItsGaps(t *testing.T) {
	for _, lone := range []func(float64) string{func(x float64) string { return fmt.Sprint(x) }, func(x float64) string { return []string{"low", "high"}[int(2*x)] }} {
		random, table := rand.New(rand.NewPCG(20, 2)), "a,y\n"
		for i := range 150 {
			x := random.Float64()
			row := []string{fmt.Sprint(",", 3+0.1*random.NormFloat64()), fmt.Sprint(lone(x), ",", x+0.1*random.NormFloat64())}
			table += row[min(i%4, 1)] + "\n"
		}
		f := fitText(t, table, "--auto")
		p, err := predictText(t, saveText(t, f), "a,other\n,1\n")
		if err != nil || f.Report.Dropped != 0 || !(math.Abs(p.Mean[0]-3) < 0.1) {
			t.Errorf("%v predict %v at a gap (%v)", f.Report.X, p.Mean, err)
		}
	}
}

func TestAGapThatTheModelNeverSawIsFlagged(t *testing.T) {
	p, err := predictText(t, saveText(t, fitText(t, observed(21, 60, "a,y", smooth), "-y y --auto")), "x,a\n0.3,\n0.3,0\n")
	if err != nil || !slices.Equal(p.Outside, []bool{true, false}) || !strings.Contains(fmt.Sprint(p.Notes), "a: filled 1 row") {
		t.Errorf("got %v and %v (%v)", p.Outside, p.Notes, err)
	}
}

func TestNoiseMayChangeAlongAnIdleInput(t *testing.T) {
	labs := func(x float64, random *rand.Rand) string {
		lab := random.IntN(2)
		return fmt.Sprint([]string{"north", "south"}[lab], ",", random.Float64(), ",", 3*math.Sin(9*x)+(0.1+float64(lab))*random.NormFloat64())
	}
	r := try(t, 22, 300, "lab,a,y", labs, labs)
	r.want(t, 0.85, "--sigma band")
	widths := floats.SubTo(make([]float64, len(r.Upper)), r.Upper, r.Lower)
	if ratio := slices.Max(widths) / slices.Min(widths); ratio < 4 {
		t.Errorf("the widest interval is %v times the narrowest", ratio)
	}
}

func TestSortedRowsGetTheSameScale(t *testing.T) {
	rows := strings.Fields(observed(23, 200, "y", func(x float64, random *rand.Rand) string { return fmt.Sprint(math.Exp(4*x + 0.5*random.NormFloat64())) }))
	slices.Sort(rows[1:])
	if r := fitText(t, strings.Join(rows, "\n"), "--auto").Report; r.ResponseScale != "log" {
		t.Errorf("got %q", r.Args)
	}
}
