package server

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"regpath/datasets"
	"regpath/internal/shell"
)

// help tells a visitor what may be asked for at an address.
func (s *Server) help(at Address) string {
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
	limits := s.config.Limits
	var commands []string
	for _, c := range s.config.Commands {
		commands = append(commands, c.Name)
	}
	lessons, follow := "basics, theory, inverse", ""
	if s.class.Lesson != nil {
		lessons += ", " + shell.Inert(s.class.Lesson.Name())
	}
	if s.config.PresenterKeys != "" {
		follow = fmt.Sprintf("  %s\n      follow the presenter; G goes off on your own, and J comes back\n", at.Command(string(followVerb)))
	}
	return fmt.Sprintf(`regpath fits a kernel regression to a table and lets you explore it live.

  %s
      open the explorer; press ? for the keys
  %s
      take the tour, or a lesson: %s
%s  %s
      print one frame
  %s < data.csv
      print one frame of your own data, up to %s and %d rows; nothing is kept
  %s
      print a result, as text or with --csv or --json; - as DATA reads what you pipe in.
      COMMAND is one of %s.
      Each takes --help, and export -o - gives SVG

%s

Flags:
%s`,
		at.Command("DATA", "FLAGS"), at.Command(string(tourVerb), "LESSON"), lessons, follow, at.Command(string(showVerb), "DATA", "FLAGS"),
		at.Command(), &limits.Upload, limits.Rows,
		at.printing("COMMAND", "DATA", "FLAGS"), strings.Join(commands, ", "),
		ansi.Wordwrap("DATA is one of "+strings.Join(names, ", ")+".", width, ""),
		new(request).flags(limits).FlagUsagesWrapped(width))
}
