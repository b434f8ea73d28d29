package saved

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"regpath/model"
	"regpath/model/fit"

	"gonum.org/v1/gonum/floats"
)

func saveText(t *testing.T, f *model.Fitted) string {
	t.Helper()
	var text strings.Builder
	if _, err := Write(t.Context(), &text, f); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func predictText(t *testing.T, file, table string) (Predictions, error) {
	t.Helper()
	m, err := Read(strings.NewReader(file))
	if err != nil {
		return Predictions{}, err
	}
	s, _ := m.Reading(model.Settings{Data: "-"})
	source, err := model.Open(t.Context(), model.World{Stdin: strings.NewReader(table)}, s)
	if err != nil {
		t.Fatal(err)
	}
	return m.Predict(t.Context(), source)
}

func TestPredictionsAtTheTrainingRowsAreTheFit(t *testing.T) {
	for _, line := range []string{
		"sine(rows=600) --width 0.5 --gamma 1e-6",            // the rank-revealing route
		"friedman(rows=90) --width 4 --gamma 1e-4",           // the dense route
		"friedman(rows=90) --width 4 --gamma 1e-4 --rank 20", // the capped route
		"engel --log income,2 --width 1 --no-intercept --scale none", "nile --kernel laplace+linear --width 1 --filter tsvd",
		"demo --kernel periodic(3)*gaussian(2) --width 1", "demo --kernel sobolev", "sine(rows=9) --width 0.2 --gamma 0",
		"demo --width 1 --penalty l2", "demo --width 1 --penalty l1 --gamma 0.01", "demo --width 1 --penalty l1 --gamma 100",
		"demo --width 1 --units 4 --gamma 0.01", "moons(rows=60) --width 1 --loss hinge --gamma 0.001",
		"friedman(rows=90) --penalty lasso", "friedman(rows=90) --penalty lasso --gamma 100", "moons(rows=60) --loss logistic --penalty elastic(0.3)",
		"demo --loss huber", "moons(rows=60) --loss logistic", "friedman(rows=90) --auto",
		"sine(rows=6000) --kernel matern(1.5) --width 0.005", // the recursion
	} {
		f := fitLine(t, "", line)
		m, err := Read(strings.NewReader(saveText(t, f)))
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		p, err := m.Predict(t.Context(), f.Data.Source)
		if err != nil || !floats.EqualApprox(p.Mean, f.Details().Fitted, 1e-8) || slices.Contains(p.Outside, true) {
			t.Errorf("%s: the predictions are off by %v (%v)", line, floats.Distance(p.Mean, f.Details().Fitted, math.Inf(1)), err)
		}
		if m.predictor.Posterior != nil && !floats.EqualApprox(p.SD, f.Details().SD, 1e-5) {
			t.Errorf("%s: the deviations are off by %v", line, floats.Distance(p.SD, f.Details().SD, math.Inf(1)))
		}
		if m.Report.Gamma != f.Report.Gamma || !slices.Equal(m.Args, f.Settings.Args()) {
			t.Errorf("%s: the file has %q and γ = %v", line, m.Args, m.Report.Gamma)
		}
	}
}

const garden = `sown,soil,water,sprouted
2024-03-01,sand,1.5,no
2024-03-09,clay,2.5,yes
2024-03-15,sand,9,yes
2024-04-02,clay,0.5,no
2024-04-20,sand,6,yes
2024-05-01,clay,1,no
`

// The file was written by format version 1, from garden, and must open for ever. Never rewrite it.
func TestAVersionOneFileOpensWhole(t *testing.T) {
	file, err := os.ReadFile("../../testdata/model-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	m, err := Read(bytes.NewReader(file))
	if err != nil || m.Version != 1 || m.Report.Rows != 6 || m.Report.Kernel != "matern(1.5) + 0.5*linear" {
		t.Fatalf("got %+v (%v)", m, err)
	}
	p, err := predictText(t, string(file), "Water,other,SOIL,sown\n2.5,1,clay,2024-03-09\n,2,sand,2024-03-10\n3,3,peat,2024-04-01\n40,4,sand,2024-04-01\n")
	if err != nil {
		t.Fatal(err)
	}
	fresh := fitText(t, garden, "-x sown,soil,water -y sprouted --log water --kernel matern(1.5)+0.5*linear --width 2 --gamma 0.01")
	if math.Abs(p.Mean[0]-fresh.Details().Fitted[1]) > 1e-9 || math.Abs(p.SD[0]-fresh.Details().SD[1]) > 1e-9 || p.Upper[0]-p.Mean[0] < fit.Z95*p.SD[0] {
		t.Errorf("at a training row it gives %v ± %v, and a fresh fit %v ± %v", p.Mean[0], p.SD[0], fresh.Details().Fitted[1], fresh.Details().SD[1])
	}
	if !math.IsNaN(p.Mean[1]) || !slices.Equal(p.Outside, []bool{false, false, true, true}) || !slices.Equal(p.Class, []string{"yes", "", "yes", "yes"}) {
		t.Errorf("got %+v", p)
	}
}

func TestDamagedNewerAndMismatchedFilesAreNamed(t *testing.T) {
	good := saveText(t, fitText(t, garden, "-x sown,water -y sprouted --width 1 --gamma 0.01"))
	old, err := os.ReadFile("../../testdata/model-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	for words, file := range map[string]string{
		"unexpected end":           strings.Split(good, `"weights"`)[0],
		"checksum":                 strings.Replace(good, `"intercept": 0`, `"intercept": 1`, 1),
		"upgrade regpath":          strings.Replace(good, `"version": 3`, `"version": 99, "inputs": 7`, 1),
		`the type "tame"`:          strings.Replace(string(old), `"time"`, `"tame"`, 1),
		"does not fit it":          strings.Replace(string(old), `"type":"number"`, `"type":"text","levels":["a","b"]`, 1),
		`unknown field "lof"`:      strings.Replace(string(old), `"log"`, `"lof"`, 1),
		`the key "log" is missing`: strings.Replace(string(old), `"log":true,`, "", 1),
	} {
		_, err := predictText(t, file, garden)
		wantError(t, err, words)
	}
	if _, err := Read(strings.NewReader(garden)); !errors.Is(err, ErrNotAModel) {
		t.Errorf("a table gives %v", err)
	}
	for table, words := range map[string]string{"sown,rain\n2024-03-01,1\n": `"water"`, "sown,water\n3.5,1\n": "of type time"} {
		_, err := predictText(t, good, table)
		wantError(t, err, words)
	}
}

func TestNoChangeToALetterOfAFileGoesUnseen(t *testing.T) {
	good := saveText(t, fitText(t, garden, "-x soil,water -y sprouted --warps water=2 --width 1 --gamma 0.01"))
	var tidy bytes.Buffer
	if err := json.Indent(&tidy, []byte(good), "", "\t"); err != nil {
		t.Fatal(err)
	}
	want, err := Read(&tidy)
	if err != nil {
		t.Fatalf("laid out anew, it gives %v", err)
	}
	for i := range len(good) {
		changed := []byte(good)
		changed[i] ^= 1
		if got, err := Read(bytes.NewReader(changed)); err == nil && jsonOf(t, got.file) != jsonOf(t, want.file) { // a last digit may spell the same number
			t.Fatalf("a change at %q is not seen", changed[max(i-20, 0):i+1])
		}
	}
}

func jsonOf(t *testing.T, f *file) string {
	t.Helper()
	text, err := json.Marshal(f)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAFitAtTinyGammaIsSavedWithItsInterval(t *testing.T) {
	const line = "x,y\n0,1\n1,3\n2,5\n3,7\n4,9\n5,11\n"
	p, err := predictText(t, saveText(t, fitText(t, line, "--width 30 --gamma 1e-16")), line)
	if err != nil || !(p.SD[2] < 0.01 && p.Lower[2] <= p.Mean[2]) {
		t.Errorf("got %v ± %v (%v)", p.Mean, p.SD, err)
	}
}

func TestAnInputNamedByANumberIsNotMatchedByPosition(t *testing.T) {
	file := saveText(t, fitText(t, "2,y\n1.5,2\n3,5\n4,4\n", "--header yes -x 2 -y y --width 1"))
	_, err := predictText(t, file, "a,b\n1.5,2\n3,5\n")
	wantError(t, err, `"2"`)
}

func TestSavingSaysWhatTheFileCannotDo(t *testing.T) {
	for flags, words := range map[string]string{"--filter landweber --gamma 0.01": "no sd", "--gamma 1e-15": "lose digits", "--gamma 0.01": ""} {
		notes, err := Write(t.Context(), io.Discard, fitLine(t, "", "sine --width 0.3 "+flags))
		if said := fmt.Sprint(notes); err != nil || !strings.Contains(said, words) || (len(notes) == 1) != (words == "") {
			t.Errorf("%s: %s (%v)", flags, said, err)
		}
	}
}

func TestHowValuesAreSpelledCarriesOverToNewData(t *testing.T) {
	file := saveText(t, fitText(t, "x;y\n1.100;2\n2.300;5\n4.000;4\n-9;1\n", "--decimal , --na -9 --delimiter ; --width 1"))
	m, err := Read(strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	if s, notes := m.Reading(settings(t, "--na 7")); strings.Join(s.Args(), " ") != "--auto=false --decimal , --na 7" || len(notes) != 1 {
		t.Errorf("got %q and %v", s.Args(), notes)
	}
	_, err = model.Open(t.Context(), model.World{Files: fstest.MapFS{"m": {Data: []byte(file)}}}, model.Settings{Data: "m"})
	wantError(t, err, "saved model")
}
