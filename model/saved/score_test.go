package saved

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTheErrorIsInTheUnitsOfThePredictions(t *testing.T) {
	row := func(x float64, random *rand.Rand) string {
		years := 1 + random.IntN(3)
		return fmt.Sprintf("%d,%.0f", years, float64(years)*math.Exp(3+x+0.1*random.NormFloat64()))
	}
	table, fresh := observed(1, 150, "years,y", row), observed(2, 400, "years,y", row)
	for _, flags := range []string{
		"-x x,years -y y", "-x x,years -y y --log y", "-x x,years -y y --response-scale log",
		"-x x -y y --loss poisson --exposure years", "-x x,years --let root=sqrt(y) -y root",
	} {
		f := fitText(t, table, flags+" --width 3 --gamma 1e-4")
		file := saveText(t, f)
		p := mustPredict(t, file, fresh+"0.5,1,\n,,30\n")
		if s := p.Score; s == nil || s.Rows > 401 || math.Abs(s.RMSE/math.Sqrt(float64(f.Report.NewMSE))-1) > 0.25 || s.Coverage < 0.85 {
			t.Errorf("%s: got %+v, and new_mse is %v", flags, s, f.Report.NewMSE)
		}
		if !strings.Contains(fmt.Sprint(p.Notes), "in 400 rows: RMSE") {
			t.Errorf("%s: %v", flags, p.Notes)
		}
		for _, without := range []string{"x,years\n0.5,1\n", "x,years,y\n0.5,1,\n", "x,years,y\n0.5,1,?\n", "x,years,y\n0.5,1,2024-01-05\n"} {
			if p := mustPredict(t, file, without); p.Score != nil {
				t.Errorf("%s: %q scores %+v", flags, without, p.Score)
			}
		}
	}
}

func TestClassesGetAnErrorRateAndALogLoss(t *testing.T) {
	coin := func(yes, no string) func(float64, *rand.Rand) string {
		return func(x float64, random *rand.Rand) string {
			return map[bool]string{true: yes, false: no}[random.Float64() < x]
		}
	}
	for _, c := range []struct {
		fitted, given func(float64, *rand.Rand) string
		flags         string
		probabilities bool
	}{
		{coin("yes", "no"), coin("TRUE", "FALSE"), "--loss logistic", true},
		{coin("1", "0"), coin("yes", "no"), "--response-scale probability", true},
		{coin("7", "2"), coin("7", "2"), "--loss hinge", false},
		{thirds, thirds, "--response-scale probability", true},
		{thirds, thirds, "", false},
	} {
		f := fitText(t, observed(1, 300, "y", c.fitted), "-y y --width 1 --gamma 1e-3 "+c.flags)
		s := mustPredict(t, saveText(t, f), observed(2, 1000, "y", c.given)).Score
		if s == nil || s.Rows != 1000 || !(math.Abs(s.ErrorRate-float64(f.Report.LOOErrorRate)) < 0.07) ||
			c.probabilities != (math.Abs(s.LogLoss-float64(f.Report.LogLoss)) < 0.1) {
			t.Errorf("%q: got %+v, and the report has %v and %v", c.flags, s, f.Report.LOOErrorRate, f.Report.LogLoss)
		}
	}
}
