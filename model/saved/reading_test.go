package saved

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

const exactly = " -y y --width 1 --gamma 1e-4"

// numbered returns a table with a response after each of some rows, which bars part.
func numbered(header, rows, delimiter string) string {
	table := header + delimiter + "y\n"
	for i, row := range strings.Split(rows, "|") {
		table += fmt.Sprintf("%s%s%d\n", row, delimiter, i*i%7+i)
	}
	return table
}

func mustPredict(t *testing.T, file, table string) Predictions {
	t.Helper()
	p, err := predictText(t, file, table)
	if err != nil {
		t.Fatalf("%q: %v", table, err)
	}
	return p
}

func TestARowAloneIsPredictedAsItWasFitted(t *testing.T) {
	for _, c := range []struct{ header, rows, delimiter, flags string }{
		{"code", "A1|02134|B2|2134|C3|1.10|D4|1.1|E5|F6", ",", "-x code"},
		{"a,code", "1,02134|2,A1|3,B2|4,C3", ",", `--let near=code=="02134" -x a,near`},
		{"site", "old mill|quay|new mill 2|quay", ",", "-x site"},
		{"site,a", "old mill,1 kg|quay side,2 kg|Average,3 kg|Total,5 kg|quay side,4 kg", ",", "-x site,a"},
		{"a;b", "1,250;1|2,5;2|3,125;3|0,75;4", ";", "-x a,b"},
		{"a", "1,250|2,5|3,125|0,75", ";", "-x a"},
		{"a;b", "1.250;1|2.000,5;2|950;3|12.000;4", ";", "-x a,b"},
		{"a\tb", "1,250\t1|2,000.5\t2|950\t3|12,000\t4", "\t", "-x a,b"},
		{"sown", "01/02/2024|25/02/2024|03/04/2024|12/01/2024", ",", "-x sown"},
		{"sown", "01/02/2024|02/25/2024|03/04/2024|12/01/2024", ",", "--let m=month(sown) -x m"},
		{"size", "900|5K|1.2M|3M|40K", ",", "-x size"},
		{"wait", "5 m|2 h|30 s|1 h", ",", "-x wait"},
		{"share", "5%|12.5%|80%|33%", ",", "-x share"},
		{"date", "20240105|20240301|20231224|20240611", ",", "-x date"},
		{"date", "3|20240301|25000|7", ",", "-x date"},
		{"at", "1700000000000|1700086400123|1700172800000|1700259200456", ",", "-x at"},
		{"year,month", "2020,Jan|2020,Feb|2021,Mar|2022,Apr", ",", "-x date"},
		{"year,day", "2020,5|2020,100|2021,20|2022,300", ",", "-x date"},
		{"a,b", "1,1|2,2|3,low|4,4|5,5|6,7|7,1", ",", "-x a,b --gaps fill"},
	} {
		f := fitText(t, numbered(c.header, c.rows, c.delimiter), c.flags+exactly)
		file := saveText(t, f)
		for i, row := range strings.Split(c.rows, "|") {
			p, err := predictText(t, file, c.header+"\n"+row+"\n")
			loneGap := strings.HasSuffix(row, "low") // which is too few to learn gaps from
			if err != nil || len(p.Mean) != 1 || !(math.Abs(p.Mean[0]-f.Details().Fitted[i]) < 1e-6) || p.Outside[0] != loneGap {
				t.Errorf("%q under %q gives %v, and was fitted as %v (%v)", row, c.header, p.Mean, f.Details().Fitted[i], err)
			}
		}
	}
}

func TestOtherSpellingsOfAValueAreThatValue(t *testing.T) {
	for _, c := range []struct{ fitted, given, flags string }{
		{"True|False|True|False", "TRUE|no|1|0", ""},
		{"yes|no|yes|no", "true|False|1.0|N", ""},
		{"1|0|1|0", "True|FALSE|yes|0", ""},
		{"1|0|1|0", "True|FALSE|yes|0", "--by v -x a"},
		{"Old Mill|quay|Öl|quay", "old  MILL| QUAY |öL|ｑｕａｙ.", ""},
		{"elm|oak|ash|elm", "ELM|Oak|ash|Elm", `--let is=v=="elm" -x a,is`},
		{"02134|A1|B2|C3", "2134|a1|B2|C3", ""},
		{"1.5|2.125|3.5|4.25", `"1,5"|"2,125"|"3,5"|"4,25"`, ""},
		{"25/02/2024|01/02/2024|03/04/2024|05/01/2024", "02/25/2024|02/01/2024|04/03/2024|01/05/2024", ""},
	} {
		table := func(values string) string {
			return numbered("a,v", "1,"+strings.ReplaceAll(values, "|", "|2,"), ",")
		}
		if c.flags == "" {
			c.flags = "-x a,v"
		}
		f := fitText(t, table(c.fitted), c.flags+exactly)
		if p := mustPredict(t, saveText(t, f), table(c.given)); !floats.EqualApprox(p.Mean, f.Details().Fitted, 1e-6) {
			t.Errorf("%s is not read as %s: %v", c.given, c.fitted, p.Notes)
		}
	}
}

func TestWhatTheModelNeverSawIsNamed(t *testing.T) {
	for _, c := range []struct{ fitted, given, flags, words string }{
		{"mill|MILL|quay", "Mill", "-x v", `v: the model never saw "Mill"`},
		{"M|F|M", "no", "-x v", `v: the model never saw "no"`},
		{"elm|oak|ash", "yew", `--let is=v=="elm" -x is`, `v: the model never saw "yew"`},
		{"0.1|0.5|0.7", "12%", "-x v", "marked %"},
		{"10%|50%|70%", "0.12", "-x v", "taken for percentages"},
		{"1 kg|5 kg|7 kg", "2 lb", "-x v", "number in kg"},
		{"1|5|7", "2024-01-05", "-x v", "of type number"},
	} {
		p, err := predictText(t, saveText(t, fitText(t, numbered("v", c.fitted, ","), c.flags+exactly)), "v\n"+c.given+"\n")
		if said := fmt.Sprint(p.Notes, err); !strings.Contains(said, c.words) {
			t.Errorf("%s after %s: %s", c.given, c.fitted, said)
		}
	}
}

func TestAnEarlierVersionMatchesLevelsToo(t *testing.T) {
	file, err := os.ReadFile("../../testdata/model-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	if p := mustPredict(t, string(file), "water,soil,sown\n2,clay,2024-03-09\n2,CLAY,2024-03-09\n"); p.Mean[0] != p.Mean[1] {
		t.Errorf("got %v", p.Mean)
	}
}
