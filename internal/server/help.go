package server

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"regpath/datasets"
	"regpath/internal/shell"
)

// help tells a visitor what may be asked for.
func (s *Server) help() string {
	const width = 100
	var names []string
	for _, table := range s.world.Tables {
		names = append(names, shell.Inert(table.Name))
	}
	for _, entry := range datasets.Catalog() {
		if !s.offers(entry.Name) {
			names = append(names, entry.Name)
		}
	}
	at, limits := s.config.Address, s.config.Limits
	return fmt.Sprintf(`regpath fits a kernel regression to a table and lets you explore it live.

  %s
      open the explorer; press ? for the keys
  %s
      take the tour
  %s
      print one frame
  %s < data.csv
      print one frame of your own data, up to %s and %d rows; nothing is kept

%s

Flags:
%s`,
		at.Command("DATA", "FLAGS"), at.Command(string(tourVerb)), at.Command(string(showVerb), "DATA", "FLAGS"),
		at.Command(), &limits.Upload, limits.Rows,
		ansi.Wordwrap("DATA is one of "+strings.Join(names, ", ")+".", width, ""),
		new(request).flags(limits).FlagUsagesWrapped(width))
}
