package datasets_test

import (
	"context"
	"fmt"
	"strings"

	"regpath/datasets"
)

func ExampleRead() {
	file := strings.NewReader("Run 7\n\nDose;Effect\n0,5;12\n1,5;oops\n4,0;30\n")
	table, err := datasets.Read(context.Background(), file, datasets.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	chosen, err := table.Select(nil, "")
	if err != nil {
		fmt.Println(err)
		return
	}
	x, y := table.Columns[chosen.X[0]], table.Columns[chosen.Y]
	fmt.Println(table.Format)
	fmt.Println(x.Name, x.Values, y.Name, y.Values)
	fmt.Println(table.Notes[0].Text)
	fmt.Println(y.Notes[0].Text)
	// Output:
	// CSV, semicolons, decimal comma
	// Dose [0.5 1.5 4] Effect [12 NaN 30]
	// skipped 1 line above the table (line 1)
	// read as missing: 1 cell with no number, such as "oops" (line 5)
}

func ExampleBuiltin() {
	table, _, err := datasets.Builtin("runge(rows=3,noise=0.1,seed=1)")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(table.Columns[0].Values, table.Columns[1].Values)
	fmt.Println(table.Truth.Func([]float64{0.2}))
	// Output:
	// [-0.319428043 0.657569713 0.819915876] [0.319566715 0.092148181 0.076165948]
	// 0.5
}
