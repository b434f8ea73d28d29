package server

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"regpath/model/data"
)

// named returns the tables under names that differ from each other, and cannot be taken for a verb or a flag.
func named(tables []*data.Source, commands ...Command) []*data.Source {
	reserved := func(name string) bool {
		return isVerb(name) || name == software || slices.ContainsFunc(commands, func(c Command) bool { return c.Name == name })
	}
	var all []*data.Source
	for _, table := range tables {
		renamed, base := *table, cmp.Or(strings.TrimLeft(table.Name, "-"), "data")
		renamed.Name = base
		for n := 2; reserved(renamed.Name) || holds(all, renamed.Name); n++ {
			renamed.Name = fmt.Sprint(base, "-", n)
		}
		all = append(all, &renamed)
	}
	return all
}

func holds(tables []*data.Source, name string) bool {
	return slices.ContainsFunc(tables, func(table *data.Source) bool { return table.Name == name })
}

func (s *Server) offers(name string) bool { return holds(s.world.Tables, name) }

// opening returns the name of the data that a visitor gets without asking.
func (s *Server) opening() string {
	if len(s.world.Tables) > 0 {
		return s.world.Tables[0].Name
	}
	return "demo"
}
