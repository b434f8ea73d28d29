package expr

import (
	"math"
	"testing"
)

func TestArithmetic(t *testing.T) {
	for _, c := range []struct {
		text, canonical string
		want            float64 // at x = 3
	}{
		{"1+2*x", "1 + 2*x", 7},
		{"(1+2)*x", "(1 + 2)*x", 9},
		{"(10-x)-(2-1)", "10 - x - (2 - 1)", 6},
		{"12/x/2", "12/x/2", 2},
		{"12/(x*2)", "12/(x*2)", 2},
		{"-x**2", "-x^2", -9},
		{"(-x)^2", "(-x)^2", 9},
		{"2^x^2", "2^x^2", 512},
		{"(2^x)^2", "(2^x)^2", 64},
		{"2^-1 - -x", "2^-1 - -x", 3.5},
		{".50e1*'x'", "5*x", 15},
		{"COS(pi*x)", "cos(pi*x)", -1},
		{"`pi` + 'it''s \"a\"'", `"pi" + "it's ""a"""`, 6},
		{"max(0,x-1)*sign(-x)", "max(0, x - 1)*sign(-x)", -2},
		{"1w/24h + 1y/12mo", "1w/24h + 1y/12mo", 8},
		{"x>2&&!(x=4)||x<>3", "x > 2 and not x == 4 or x != 3", 1},
		{"x<2 AND (x>0 OR x>=3)", "x < 2 and (x > 0 or x >= 3)", 0},
		{"2*(x<=3) + (not not x)", "2*(x <= 3) + (not not x)", 3},
		{"(1<x)==(x<2)", "(1 < x) == (x < 2)", 0},
		{"not + or", `"not" + or`, 6},
		{"(2020-3-1 - 2020-02-28 12:00)/1d", "(2020-03-01 - 2020-02-28T12:00:00)/1d", 1.5},
		{"day(2024-01-31) + daysleft(2024-01-31)", "day(2024-01-31) + daysleft(2024-01-31)", 31},
		{"100*week(2021-01-03) + daysleft(2024-02-27)", "100*week(2021-01-03) + daysleft(2024-02-27)", 5302},
		{"weekday(2024-12-29) + year(1969-12-31T23:59)", "weekday(2024-12-29) + year(1969-12-31T23:59:00)", 1976},
	} {
		s := NewScanner(c.text)
		e := s.Expression()
		if s.Fault != nil || s.Kind != End {
			t.Errorf("%s: stopped at %+v with %+v", c.text, s.Token, s.Fault)
			continue
		}
		got := make([]float64, 1)
		e.Evaluate(got, func(string) []float64 { return []float64{3} })
		if e.String() != c.canonical || !(math.Abs(got[0]-c.want) <= 1e-14) {
			t.Errorf("%s reads as %v = %g, want %s = %g", c.text, e, got[0], c.canonical, c.want)
		}
	}
}
