package datasets

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"strings"
)

//go:embed data/*.csv
var embedded embed.FS

// recorded is a real set, kept in data/NAME.csv. It lists the units of that file's columns.
type recorded []string

func (units recorded) table(e Entry, args string) (*Table, error) {
	if strings.TrimSpace(args) != "" {
		return nil, fmt.Errorf("%s is real data and takes no arguments: rows, noise and seed are for synthetic sets", e.Name)
	}
	data, err := embedded.ReadFile("data/" + e.Name + ".csv")
	if err != nil {
		return nil, err
	}
	t, err := Read(context.Background(), bytes.NewReader(data), Options{})
	if err != nil {
		return nil, err
	}
	t.Format, t.lines = "built-in", nil
	for i, unit := range units {
		t.Columns[i].Unit = unit
	}
	return t, nil
}
