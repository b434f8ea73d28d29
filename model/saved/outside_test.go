package saved

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// ring returns rows around the unit circle, with an input that is idle.
func ring(seed uint64, rows int) string {
	return observed(seed, rows, "a,b,y,side", func(_ float64, random *rand.Rand) string {
		b, a := math.Sincos(2 * math.Pi * random.Float64())
		radius := 1 + 0.05*random.NormFloat64()
		return fmt.Sprintf("%.4f,%.4f,%.4f,%s", radius*a, radius*b, a*b+0.05*random.NormFloat64(), thirds((a+1)/2, random))
	})
}

func shareOutside(p Predictions) (share float64) {
	for _, outside := range p.Outside {
		share += indicator(outside) / float64(len(p.Outside))
	}
	return share
}

func TestAHoleInTheDataIsOutside(t *testing.T) {
	table := ring(1, 400)
	for _, flags := range []string{
		"-x a,b -y y", "-x a,b -y y --rank 8", "-x a,b -y side", "-x a,b -y y --penalty l1", "-x a,b -y y --kernel linear+laplace",
		"-x x,a,b -y y --widths x=100", "-x x,a,b -y y --kernel gaussian[a,b]",
	} {
		file := saveText(t, fitText(t, table, flags+" --width 1 --gamma 1e-3"))
		own, fresh := shareOutside(mustPredict(t, file, table)), shareOutside(mustPredict(t, file, ring(2, 1000)))
		if hole := shareOutside(mustPredict(t, file, "x,a,b\n0.5,0,0\n0.5,0.4,0.4\n")); own > 0 || fresh > 0.03 || hole < 1 {
			t.Errorf("%s: of the training rows %v are outside, of fresh ones %v, and of the hole %v", flags, own, fresh, hole)
		}
	}
}

func TestAnIdleInputMakesNoRowFar(t *testing.T) {
	table := observed(3, 200, "twin,y", func(x float64, _ *rand.Rand) string { return fmt.Sprintf("%.5f,%.5f", x, math.Sin(6*x)) })
	for flags, want := range map[string]bool{"": true, "--widths twin=1000": false, "--kernel gaussian[x]": false} {
		file := saveText(t, fitText(t, table, "-x x,twin -y y --width 1 --gamma 1e-3 "+flags))
		if got := mustPredict(t, file, "x,twin\n0.1,0.9\n0.9,1.05\n1.05,0.9\n").Outside; !slices.Equal(got, []bool{want, want, true}) {
			t.Errorf("%q: outside is %v", flags, got)
		}
	}
}

func TestALoneTrainingRowBeyondTheSampleIsInside(t *testing.T) {
	table := ring(4, 12000) + "0.5,0,0,0,oak\n" + strings.SplitN(ring(5, 100), "\n", 2)[1]
	file := saveText(t, fitText(t, table, "-x a,b -y y --width 1 --gamma 1e-3 --rank 4"))
	if own := shareOutside(mustPredict(t, file, table)); own > 0 {
		t.Errorf("%v of the training rows are outside", own)
	}
}
