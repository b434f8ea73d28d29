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
					"code": fmt.Sprint(1 + mixed%3), "flag": fmt.Sprint(mixed % 2), "marks": fmt.Sprint(3 + mixed%6),
					"tail": fmt.Sprint(12/(mixed+2) + mixed%2), "signed": fmt.Sprint(mixed-20, ".5"), "rising": fmt.Sprint(row, ".5"),
					"clock": fmt.Sprintf("%02d:%02d", mixed%24, mixed), "hhmm": fmt.Sprintf("%d%02d", mixed%24, mixed),
					"many": fmt.Sprint(mixed * mixed / 20), "hours": fmt.Sprint(mixed%24, ".5"), "long": fmt.Sprintf("%d:00:00", 2*mixed),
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

func TestDefaultResponseIsMeasured(t *testing.T) {
	for columns, want := range map[string]string{
		"dose rain utm_e utm_n":       "rain ~ dose, utm_e, utm_n",
		"dose height glon glat":       "height ~ dose, glon, glat",
		"dose flux gal_l gal_b":       "flux ~ dose, gal_l, gal_b",
		"dose flux utmx utmy":         "flux ~ dose, utmx, utmy",
		"dose flow +/-":               "flow ~ dose",
		"phase flux flux_err":         "flux ~ phase",
		"phase flux(Jy) e_flux(Jy)":   "flux(Jy) ~ phase",
		"phase mag magerr":            "mag ~ phase",
		"v dv i di":                   "i ~ v",
		"v i di=signed":               "di ~ v, i",
		"dose mean sd":                "mean ~ dose",
		"a rate rateLower rateUpper":  "rate ~ a",
		"a rate lower_ci upper_ci":    "rate ~ a",
		"flux flux_err":               "flux ~",
		"when=falling uncertainty a":  "a ~ when",
		"step error":                  "error ~ step",
		"strike sigma price":          "price ~ strike, sigma",
		"a temp temp_max":             "temp_max ~ a, temp",
		"x y dy":                      "y ~ x",
		"x y sigma":                   "y ~ x",
		"x y height":                  "height ~ x, y",
		"zinc X Y":                    "zinc ~ X, Y",
		"x y depth":                   "depth ~ x, y",
		"x y h h_err":                 "h ~ x, y",
		"x y lead zinc":               "zinc ~ x, y, lead",
		"x=rising y a b":              "y ~ x, a, b",
		"a b x y":                     "y ~ a, b, x",
		"x y y_true":                  "y ~ x, y_true",
		"x x2 y":                      "y ~ x, x2",
		"t=rising x y":                "y ~ t, x",
		"x y group=code":              "y ~ x, group",
		"x y z group=code":            "z ~ x, y, group",
		"heat x y z":                  "heat ~ x, y, z",
		"when=falling x y z":          "x ~ when",
		"rain lon lat":                "rain ~ lon, lat",
		"rain Easting Northing":       "rain ~ Easting, Northing",
		"rain x_km y_km":              "rain ~ x_km, y_km",
		"mag ra dec":                  "mag ~ ra, dec",
		"oct nov dec":                 "dec ~ oct, nov",
		"short long":                  "long ~ short",
		"elevation lon lat":           "elevation ~ lon, lat",
		"lon lat soil=code":           "soil ~ lon, lat",
		"d=falling lat lng depth mag": "mag ~ d",
		"d=falling depth flow":        "depth ~ d",
		"d=falling acc_x acc_y temp":  "acc_x ~ d",
		"d=falling season=code a":     "a ~ d",
		"d=falling season=code":       "season ~ d",
		"a b origin=code":             "b ~ a, origin",
		"a b built_year=panel":        "b ~ a, built_year",
		"a b soil_type=many":          "b ~ a, soil_type",
		"a b age=many":                "age ~ a, b",
		"a b smoker=flag":             "b ~ a, smoker",
		"a b outcome=flag":            "outcome ~ a, b",
		"x1 x2 kind=flag":             "kind ~ x1, x2",
		"a b quality=marks":           "quality ~ a, b",
		"a b quality=code":            "b ~ a, quality",
		"a b faults=tail":             "faults ~ a, b",
		"a b count=code":              "count ~ a, b",
		"d=falling peak_tm=clock a":   "a ~ d",
		"d=falling sunrise=clock a":   "a ~ d",
		"d=falling sunrise=clock":     "sunrise ~ d",
		"d=falling dep_time=hhmm a":   "a ~ d",
		"a b start_hour=hours":        "b ~ a, start_hour",
		"a b time":                    "time ~ a, b",
		"a pace=clock":                "pace ~ a",
		"a repair=long":               "repair ~ a",
	} {
		if got := defaults(mustRead(t, synthetic(columns), Options{})); got != want {
			t.Errorf("%s: got %s, want %s", columns, got, want)
		}
	}
	if s, err := mustRead(t, synthetic("x y height"), Options{}).Select([]string{"x"}, ""); err != nil || s.Y != 1 {
		t.Errorf("x alone should explain y: got %v, %v", s, err)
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
		{[]string{"1,2,a,4,5,6,kind"}, "", "no numeric column is left"},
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
