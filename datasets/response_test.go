package datasets

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTheLastColumnIsTheResponseUnlessItNamesSomething(t *testing.T) {
	const rows = 300
	random := rand.New(rand.NewPCG(1, 2))
	order, block := random.Perm(rows), 0
	normal := func(int) any { return int(50 + 8*random.NormFloat64()) }
	class := func(row int) any { return string(rune('A' + row%7)) }
	for _, c := range []struct {
		name, why string
		value     func(row int) any
		want      bool
	}{
		{"k", "a measurement in whole numbers", normal, true},
		{"k", "counts", func(int) any { return int(6 * random.ExpFloat64()) }, true},
		{"k", "counts that the file is sorted by", func(row int) any { return 900 / (rows + 10 - row) }, true},
		{"k", "prices", func(int) any { return 100_000 + random.IntN(900_000) }, true},
		{"k", "each row twice", func(row int) any { return 1000 * order[row/2] }, true},
		{"track", "a name", normal, false},
		{"k", "uneven blocks", func(int) any { block += random.IntN(8) / 7; return 300 + 3*block }, false},
		{"k", "a panel in order of time", func(row int) any { return 7 * order[row%30] }, false},
		{"k", "groups in any order", func(int) any { return 1 + random.IntN(40) }, false},
		{"k", "shuffled row numbers", func(row int) any { return 5000 + order[row] }, false},
		{"k", "a count within groups", func(row int) any { return 1 + row%47%29 }, false},
		{"k", "doses", func(row int) any { return 0.5 * float64(1+row%3) }, false},
		{"label", "row numbers", func(row int) any { return row + 1 }, false},
		{"label", "names", func(row int) any { return fmt.Sprint("n", row) }, false},
		{"label", "classes", class, true},
		{"Class Labels", "classes", class, true},
		{"y", "classes", class, true},
		{"species", "classes", class, true},
		{"ticket class", "classes", class, false},
	} {
		var text strings.Builder
		fmt.Fprintf(&text, "a,b,c,%s\n", c.name)
		for row := range rows {
			fmt.Fprintf(&text, "%.3f,%.3f,%.3f,%v\n", random.Float64(), random.Float64(), random.Float64(), c.value(row))
		}
		s, err := mustRead(t, text.String(), Options{}).Select(nil, "")
		if err != nil || (s.Y == 3) != c.want {
			t.Errorf("%s, %s: the response is column %d (%v)", c.name, c.why, s.Y+1, err)
		}
	}
}

func TestAnIdentifierIsNoLastResort(t *testing.T) {
	if got := defaults(mustRead(t, synthetic("kind=two id=whole"), Options{})); got != "kind ~" {
		t.Errorf("got %s", got)
	}
	_, err := mustRead(t, synthetic("name=words Chick=many id=whole"), Options{}).Select(nil, "")
	if err == nil || !strings.Contains(err.Error(), "only identifiers") {
		t.Errorf("got %v", err)
	}
}
