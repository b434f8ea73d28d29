package text

import (
	"math"
	"testing"

	"regpath/internal/clock"
)

func TestSpellings(t *testing.T) {
	for _, c := range [][2]string{
		{Number(2.1), "2.10"}, {Number(0.99996), "1.00"}, {Number(-412.4), "-412"}, {Number(55306.2), "55,306"},
		{Number(3.2e-6), "3.2e-6"}, {Number(math.NaN()), None}, {Number(math.Inf(-1)), "-∞"},
		{Short(0.5), "0.5"}, {Short(100), "100"}, {Value(1700000000), "1700000000"}, {Value(0.1 + 0.2), "0.3"},
		{Duration(0.0042), "4.2 ms"}, {Duration(90), "90 s"}, {Duration(5.3 * 365.25 * 86400), "5.3 years"},
		{Moment(82800, clock.Fixed(3600)), "1970-01-02"}, {Moment(-1, clock.Zone{}), "1969-12-31 23:59:59"},
		{Abridge("温度温度", 5), "温度…"}, {Clean("a\x1b[2J\tb\u202e"), "a\ufffd[2J b\ufffd"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
