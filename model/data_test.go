package model

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"regpath/model/analysis"
	"regpath/model/data"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

const plants = `height,soil,note,mass
1.5,sand,a,10
2.5,clay,,20
,sand,c,30
4.5,loam,d,NA
5.5,clay,e,50
7.5,sand,f,0
`

func TestOnlyGapsInUsedColumnsDropRows(t *testing.T) {
	d, err := loadText(t, plants, "-x height -y mass --omit 1")
	if err != nil {
		t.Fatal(err)
	}
	rows := []int{d.RowNumber(0), d.RowNumber(1), d.RowNumber(2)}
	if d.Rows() != 3 || d.Dropped != 2 || !slices.Equal(rows, []int{2, 5, 6}) {
		t.Errorf("got %d rows %v and %d dropped", d.Rows(), rows, d.Dropped)
	}
	if note := d.Notes[len(d.Notes)-1].Text; !strings.Contains(note, "2 of 6") || !strings.Contains(note, "lines 4, 5") {
		t.Errorf("the note is %q", note)
	}
}

func TestTextBecomesIndicatorsOfTheLevelsInUse(t *testing.T) {
	d, err := loadText(t, plants, "-x soil,height -y mass --scale none")
	if err != nil {
		t.Fatal(err)
	}
	want := mat.NewDense(4, 3, []float64{0, 1, 1.5, 1, 0, 2.5, 1, 0, 5.5, 0, 1, 7.5})
	if !mat.Equal(d.Design.X, want) || !slices.Equal(d.Inputs[0].Levels, []string{"clay", "sand"}) {
		t.Errorf("levels %q give\n%v", d.Inputs[0].Levels, mat.Formatted(d.Design.X))
	}
}

func TestLogDropsWhatHasNone(t *testing.T) {
	d, err := loadText(t, plants, "-x height -y mass --log mass")
	if err != nil {
		t.Fatal(err)
	}
	if want := []float64{math.Log(10), math.Log(20), math.Log(50)}; d.Response.Name != "log(mass)" || !slices.Equal(d.Response.Values, want) || d.Dropped != 3 {
		t.Errorf("got %s = %v, with %d dropped", d.Response.Name, d.Response.Values, d.Dropped)
	}
}

func TestStandardScalingAtAnyMagnitude(t *testing.T) {
	for _, column := range []string{"1 2 4", "1e15 1000000000000001 1000000000000003", "1e-300 2e-300 4e-300", "1e300 2e300 4e300"} {
		x := strings.Fields(column)
		d, err := loadText(t, "a,b\n"+x[0]+",1\n"+x[1]+",5\n"+x[2]+",2\n", "-x a -y b")
		if err != nil {
			t.Fatal(err)
		}
		if variance := stat.PopVariance(d.Design.X.RawMatrix().Data, nil); math.Abs(variance-1) > 1e-12 {
			t.Errorf("%s is scaled to variance %v", column, variance)
		}
	}
}

func TestTwoValuedTextIsAClassification(t *testing.T) {
	d, err := loadText(t, "a,b\n1,yes\n2,no\n3,yes\n4,no\n", "-x a -y b")
	if err != nil {
		t.Fatal(err)
	}
	if !d.Response.TwoValued || !slices.Equal(d.Response.Values, []float64{1, 0, 1, 0}) || !slices.Equal(d.Classes()[0].Inputs[0].Values, []float64{2, 4}) {
		t.Errorf("got %+v", d.Response)
	}
	if rate := d.ErrorRate([]float64{0.6, 0.4, 0.4, -0.9}); rate != 0.25 {
		t.Errorf("the error rate is %v", rate)
	}
}

func TestUnfittableDataIsRefusedByName(t *testing.T) {
	for _, c := range []struct{ table, flags, words string }{
		{"a,b\n1,2\n", "-x a -y b", "2 complete rows"},
		{"a,b\n3,1\n3,2\n3,4\n", "-x a -y b", `"a" is constant`},
		{"a,b\n-1e308,1\n1e308,2\n0,3\n", "-x a -y b", "rescale"},
		{"a,b\n1,1e200\n2,2\n3,3\n", "-x a -y b", "too large"},
		{"a,b\n1,1e-200\n2,2e-200\n3,5e-200\n", "-x a -y b", "too little"},
		{plants, "-x height -y soil --log nothing", "--log"},
		{plants, "-x height -y note", "not classes"},
		{plants, "-x soil -y mass --log soil", "holds text"},
		{plants, "-x height -y mass --omit 7", "only 6 rows"},
	} {
		_, err := loadText(t, c.table, c.flags)
		wantError(t, err, "standard input", c.words)
	}
}

func TestAFileWinsOverABuiltInButOnlyIfThereAreFiles(t *testing.T) {
	files := fstest.MapFS{"nile": {Data: []byte("a,b\n1,2\n3,5\n")}, "folder/a.csv": {}}
	for world, rows := range map[*World]int{{Files: files}: 2, {}: 100} {
		if source, err := Open(t.Context(), *world, Settings{Data: "nile"}); err != nil || source.Rows() != rows {
			t.Errorf("want %d rows, got %v, %v", rows, source, err)
		}
	}
	_, err := Open(t.Context(), World{Files: files}, Settings{Data: "folder"})
	wantError(t, err, "folder; name a file")
	_, err = Open(t.Context(), World{}, Settings{Data: "data.go"})
	wantError(t, err, "no file can be opened", "co2")
}

func TestProfilesAndRanking(t *testing.T) {
	s := settings(t, "friedman(rows=400)")
	d := load(t, s)
	for i, p := range data.Profiles(d.Source.Table) {
		total := 0
		for _, count := range p.Counts {
			total += count
		}
		if mean := stat.Mean(d.Source.Columns[i].Values, nil); total != 400 || math.Abs(p.Mean-mean) > 1e-12 {
			t.Errorf("column %d: %+v", i, p)
		}
	}
	ranking, err := analysis.RankingOf(World{}.Machine(), d).Run(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	// The first five inputs matter, the third only through a curve with no slope.
	if slices.Min(ranking[:5]) < 0.03 || slices.Max(ranking[5:10]) > 0.03 || !math.IsNaN(ranking[10]) {
		t.Errorf("the ranking is %.3f", ranking)
	}
}

func TestAWorldsLimitsHoldBeforeAnythingLargeIsMade(t *testing.T) {
	w := World{MaxRows: 100, Stdin: strings.NewReader("1 1:1 9000:2\n2 1:2\n")}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Open(t.Context(), w, Settings{Data: "Friedman( ROWS = 5000000 )"})
	runtime.ReadMemStats(&after)
	if wantError(t, err, "5000000 rows", "100"); after.TotalAlloc-before.TotalAlloc > 10<<20 {
		t.Errorf("refusing took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
	_, err = Open(t.Context(), w, Settings{Data: "-"})
	wantError(t, err, "10000 cells")
}
