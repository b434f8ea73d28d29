package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"regpath/datasets"
)

func TestATimeFarFromTheRestIsLeftOutAndNamed(t *testing.T) {
	year := func(i int) string { return fmt.Sprint(1990 + i) }
	for _, c := range []struct {
		at    func(int) string
		rows  int
		typos map[int]string
		want  string
	}{
		{month, 60, map[int]string{0: "1900-01-01"}, "line 2:"},
		{month, 60, map[int]string{30: "0202-07-01"}, "line 32:"},
		{month, 60, map[int]string{59: "2204-12-01"}, "line 61:"},
		{month, 1400, map[int]string{1399: "2216-08-01"}, "line 1401:"},
		{day, 300, map[int]string{3: "2002-01-04", 9: "2120-01-10", 200: "9999-12-31"}, "lines 5, 11, 202:"},
		{year, 30, map[int]string{29: "2119"}, "line 31:"},
		{day, 300, map[int]string{299: "2021-06-01"}, ""},
		{count, 30, map[int]string{29: "2119"}, ""},
	} {
		table := seriesOf(c.rows, func(i int) string { return cmp.Or(c.typos[i], c.at(i)) }, sales, 0.3)
		for flags, want := range map[string]string{"-x 1 -y 2": c.want, "-x 1 -y 2 --gaps drop": ""} {
			d, err := loadText(t, table, flags)
			if err != nil {
				t.Fatal(err)
			}
			named := slices.ContainsFunc(d.Notes, func(n datasets.Note) bool { return n.Warning && strings.Contains(n.Text, "left out "+want) })
			if left := c.rows - d.Rows(); named != (want != "") || named && left != len(c.typos) || !named && left > 0 {
				t.Errorf("%v with %s: %d rows are left out, and the notes are %v", c.typos, flags, left, d.Notes)
			}
		}
	}
}
