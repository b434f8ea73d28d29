package server

import (
	"strings"

	"regpath/internal/shell"
)

// protected returns what [model.SplitArgs] reads as one word. Its quotes are not those that the shell will put round it.
func protected(word string, dialect shell.Dialect) string {
	if word != "" && !strings.ContainsAny(word, " \t\r\n'\"\\") {
		return word
	}
	if dialect == shell.Windows {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}
