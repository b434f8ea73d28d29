package view

import "testing"

func TestAConditionNumberShowsNoDigitThatIsRounding(t *testing.T) {
	for _, c := range [][2]string{
		{eigenvalueRatio(0.46, 4.04e-15), "> 1e12"}, {eigenvalueRatio(0.46, 3.99e-15), "> 1e12"}, {eigenvalueRatio(1, 0), "> 1e12"},
		{eigenvalueRatio(0.46, 1.83e-10), "2.5e9"}, {singularValueRatio(0.4, 3e-8), "> 1e6"}, {singularValueRatio(1, 0.003), "330"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
