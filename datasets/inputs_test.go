package datasets

import (
	"fmt"
	"strings"
	"testing"
)

func TestAllInputs(t *testing.T) {
	row := func(i int) string {
		flag, sparse := min(i%39, 1), ""
		if i%2 == 0 {
			sparse = fmt.Sprint(i * i)
		}
		return fmt.Sprintf("2020-%02d-01,%c,%d,%v,n%d,%d,%s,7,%v,%v", 1+i*7%12, 'a'+i%3, flag, 0.37*float64(i*i%11), i, 500+3*i%41, sparse, float64(i%7)/3, float64(i%9)/7)
	}
	inOrder := func(i int) string { return fmt.Sprintf("%d-01-01,%v,%v", 1980+i, float64(i%7)/3, float64(i%9)/7) }
	for _, c := range []struct {
		header       string
		row          func(int) string
		inputs, note string
	}{
		{"day,kind,flag,a,name,user_id,sparse,same,Y1,Y2", row, "day, kind, flag, a",
			"left out Y1 (named like the response); user_id (an identifier); name (too many different values); sparse (too many missing values); same (constant)"},
		{"v1,v2,v3,v4,v5,v6,v7,v8,v9,v10", row, "v1, v2, v3, v4, v6, v9", "v5 (too many"},
		{"day,a,b", inOrder, "day, a", ""},
	} {
		text := c.header + "\n"
		for i := range 40 {
			text += c.row(i) + "\n"
		}
		table, err := Read(t.Context(), strings.NewReader(text), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if inputs, notes := table.AllInputs(len(table.Columns)-1, false); table.list(inputs) != c.inputs || !strings.Contains(fmt.Sprint(notes), c.note) {
			t.Errorf("%s gives %s and %v", c.header, table.list(inputs), notes)
		}
	}
}
