package datasets

import (
	"fmt"
	"strings"
	"testing"
)

func TestRangesAndPatterns(t *testing.T) {
	for _, c := range []struct{ columns, x, y, drop, want string }{
		{"a b c d", "a:c", "", "", "d ~ a, b, c"},
		{"a b c d", "3:1,b", "", "", "d ~ a, b, c"},
		{"a b c d", "a:d", "b", "", "b ~ a, c, d"},
		{"a b c d", "*", "", "", "d ~ a, b, c"},
		{"fat n1 n2 n10", "n*", "", "", "fat ~ n1, n2, n10"},
		{"fat n1 n2 n10", "N?", "fat", "", "fat ~ n1, n2"},
		{"fat n1 n2 n10", "n*", "", "n2", "fat ~ n1, n10"},
		{"a target t1 t2", "t*", "", "", "target ~ t1, t2"},
		{"a target t1 t2", "", "", "t*", "target ~ a"},
		{"a b target", "", "", "target", "b ~ a"},
		{"a b c d", "", "", "c:d", "b ~ a"},
		{"a b a:b a* y", "a:b,a*", "", "", "y ~ a:b, a*"},
		{"p:1 p:2 p:3 y", "p:1:p:2", "", "", "y ~ p:1, p:2"},
		{"q[l/s] q[m/s] y", "q[*", "", "", "y ~ q[l/s], q[m/s]"},
		{"a b y", "z*", "", "", `no column matches "z*"`},
		{"a b y", "a:z", "", "", `in the range "a:z": no column "z"`},
		{"a b y", "a:", "", "", `in the range "a:"`},
		{"a b y", "y*", "", "", `"y*" matches only y`},
	} {
		table, err := mustRead(t, synthetic(c.columns), Options{}).Drop([]string{c.drop})
		if err != nil {
			t.Fatal(err)
		}
		s, err := table.Select([]string{c.x}, c.y)
		got := table.Columns[s.Y].Name + " ~ " + table.list(s.X)
		if err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %s (%v)", fmt.Sprint(c), got, err)
		}
	}
}

func TestAnEmptyListIsRefused(t *testing.T) {
	if columns, err := mustRead(t, synthetic("a b"), Options{}).FindAll([]string{" ,"}); err == nil {
		t.Errorf("got %v", columns)
	}
}
