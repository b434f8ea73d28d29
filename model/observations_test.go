package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"regpath/model/data"

	"gonum.org/v1/gonum/floats"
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

func TestOutliersDoNotRuleHubersFit(t *testing.T) {
	table := observed(4, 200, "y", func(x float64, random *rand.Rand) string {
		return fmt.Sprint(math.Sin(25*x) + 0.1*random.NormFloat64() + 300*float64(random.IntN(25)/24))
	})
	says(t, fitText(t, table, ""), "--loss huber")
	for _, flags := range []string{"--loss huber", "--loss huber --auto"} {
		f := fitText(t, table, flags)
		truth := each(f.Data.Inputs[0].Values, func(x float64) float64 { return math.Sin(25 * x) })
		if miss := floats.Distance(f.Details().Fitted, truth, 2) / math.Sqrt(200); miss > 0.06 || f.Report.Delta < 0.1 || f.Report.Delta > 0.2 {
			t.Errorf("%s misses the truth by %v, with δ = %v", flags, miss, f.Report.Delta)
		}
	}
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
		"--sigma auto -y two": "no error bars", "--loss huber(-1)": "above 0", "--loss poisson(2)": "takes no number", "--loss huber --gamma 0": "above 0", "--pin 1,1 --pin-loss hinge --weights w": "cannot be combined",
	} {
		s, err := parse(strings.Fields("- -y y --width 1 --let two=x>2 " + flags)...)
		if s.X == nil {
			s.X = []string{"x"}
		}
		if err == nil {
			err = s.Check()
		}
		var d *data.Data
		if err == nil {
			d, err = Load(t.Context(), World{Stdin: strings.NewReader(table)}, s)
		}
		if err == nil {
			_, err = Fit(t.Context(), World{}, d, s, nil)
		}
		wantError(t, err, want)
	}
}
