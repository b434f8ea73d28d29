package datasets

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestEverNewKeysCostLittle(t *testing.T) {
	const rows = 6000
	var some, none strings.Builder
	for i := range rows {
		fmt.Fprintf(&some, `{"x": %d.5, "k%d": 1, "block%d": %d}`+"\n", i, i, i/(rows/2), i)
		fmt.Fprintf(&none, `{"k%d": 1}`+"\n", i)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	table := mustRead(t, some.String(), Options{})
	_, err := Read(t.Context(), strings.NewReader(none.String()), Options{})
	runtime.ReadMemStats(&after)

	// A column for every key would take eight times this, for each file.
	if spent := after.TotalAlloc - before.TotalAlloc; spent > rows*rows {
		t.Errorf("reading took %d MB", spent>>20)
	}
	if err == nil || !strings.Contains(err.Error(), "6000 keys") {
		t.Errorf("with no common key, got %v", err)
	}
	if len(table.Columns) != 3 || len(table.Notes) != 1 || !strings.Contains(table.Notes[0].Text, "left out 6000 keys") {
		t.Fatalf("%d columns, with the notes %v", len(table.Columns), table.Notes)
	}
	for row, v := range table.Columns[2].Values {
		if present(v) != (row >= rows/2) || present(v) && v != float64(row) {
			t.Fatalf("the key that starts late is %v in row %d", v, row)
		}
	}
}
