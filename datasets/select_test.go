package datasets

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// synthetic writes a table of 40 rows. Each column is name=kind, and a bare name is a measurement.
func synthetic(columns string) string {
	var text strings.Builder
	for row := -1; row < 40; row++ {
		var line []string
		for i, column := range strings.Fields(columns) {
			name, kind, _ := strings.Cut(column, "=")
			mixed := (row + 1) * (7 + 6*i) % 41
			value := fmt.Sprintf("%d.5", mixed)
			switch {
			case row < 0:
				value = name
			case kind == "gappy" && row%4 == 0, kind == "sparse" && row%4 != 0, kind == "early" && row < 3, kind == "late" && row > 36:
				value = ""
			default:
				if special, ok := map[string]string{
					"counter": fmt.Sprint(row + 1), "whole": fmt.Sprint(100 + mixed), "flat": fmt.Sprint(row / 39),
					"years": fmt.Sprint(1980 + row), "panel": fmt.Sprint(2000 + row%4), "months": fmt.Sprint(1 + row%12),
					"byMonth": fmt.Sprint(2000 + row/12), "falling": fmt.Sprintf("%d-06-01", 2020-row),
					"shuffled": fmt.Sprintf("%d-06-01", 1950+mixed), "two": []string{"no", "yes"}[row%2], "words": "w" + value,
				}[kind]; ok {
					value = special
				}
			}
			line = append(line, value)
		}
		text.WriteString(strings.Join(line, ",") + "\n")
	}
	return text.String()
}

func TestDefaultColumns(t *testing.T) {
	for columns, want := range map[string]string{
		"a b c":                              "c ~ a, b",
		"y a b":                              "y ~ a, b",
		"x y z":                              "z ~ x, y",
		"a Target y":                         "Target ~ a, y",
		"a class=two b":                      "class ~ a, b",
		"a b label=words":                    "b ~ a",
		"n=counter a b userId=whole":         "b ~ a",
		"a b c=flat d=sparse":                "b ~ a",
		"a=gappy b c":                        "c ~ b",
		"a=early b=late c":                   "c ~ a",
		"a=early b=early c":                  "c ~ a, b",
		"a b year=years":                     "a ~ year",
		"when=falling a b":                   "a ~ when",
		"when=shuffled a b":                  "b ~ a",
		"when=shuffled a":                    "a ~ when",
		"a b year=panel":                     "b ~ a",
		"month=months a b":                   "b ~ a",
		"year=byMonth month=months a b":      "a ~ date",
		"year=years a response":              "response ~ year",
		"step=counter a":                     "a ~ step",
		"id=counter a":                       "a ~",
		"mm grid=whole hour name=words mass": "mass ~ mm, grid, hour",
	} {
		if got := defaults(mustRead(t, synthetic(columns), Options{})); got != want {
			t.Errorf("%s: got %s, want %s", columns, got, want)
		}
	}
}

func TestSelect(t *testing.T) {
	table := mustRead(t, "Flow Rate,\"a,b\",a,b,A,3,kind,none\n1.5,2,3,4,5,6,p,\n2.5,1,7,3,9,8,q,\n", Options{})
	for _, c := range []struct {
		x    []string
		y    string
		want string
	}{
		{[]string{"flow_rate"}, " B", "{[0] 3}"},
		{[]string{"a,b"}, "A", "{[1] 4}"},
		{[]string{"b,a", "b", "kind"}, "1", "{[3 2 6] 0}"},
		{[]string{"3"}, "", "{[5] 4}"},
		{nil, "kind", "{[0 1 2 3 4 5] 6}"},
		{[]string{"a"}, "a", "both the response and an input"},
		{[]string{"a,zz"}, "b", `no column "zz": the columns are Flow Rate, a,b, a`},
		{nil, "9", `no column "9"`},
		{nil, "a ", "any of the columns a, A"},
		{[]string{"none"}, "a", `"none" is empty`},
		{[]string{"1,2,a,4,5,6"}, "", "no numeric column is left"},
	} {
		s, err := table.Select(c.x, c.y)
		if got := fmt.Sprint(s, err); !strings.Contains(got, c.want) {
			t.Errorf("Select(%q, %q) = %s, want %s", c.x, c.y, got, c.want)
		}
	}
}

func TestMeasurementsLeaveOutUnusableColumns(t *testing.T) {
	table := mustRead(t, "id\tn\tv\n7\t1,234\t5\n9\t5,678\t7\n", Options{})
	if got := table.Measurements(); !slices.Equal(got, []int{2}) {
		t.Errorf("got %v", got)
	}
	if _, err := table.Select([]string{"id"}, "v"); err != nil {
		t.Errorf("the other columns are not usable: %v", err)
	}
}

func TestDeclaredLevelsKeepTheirNumbers(t *testing.T) {
	table := mustRead(t, "@attribute a {10,2.5,-1}\n@attribute b {1,x}\n@data\n10,1\n?,x\n-1,1\n2.5,1\n", Options{})
	for i, want := range []string{"a: 10 _ -1 2.5", `b: "1" "x" "1" "1"`} {
		if got := cells(table.Columns[i].Numeric()); got != want || table.Columns[i].Kind != Text {
			t.Errorf("got %s from %s, want %s", got, cells(table.Columns[i]), want)
		}
	}
}
