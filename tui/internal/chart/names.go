package chart

import (
	"strings"

	"regpath/tui/internal/screen"
	"regpath/tui/internal/text"
)

// abridged returns the names of some items in at most width cells each, cut so that they can be told apart.
func abridged[T any](c screen.Canvas, items []T, width int, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	names = text.AbridgeAll(names, width)
	for i, short := range names {
		if c.ASCII && !strings.HasSuffix(short, "…") { // whose ellipsis takes two cells, and would push the end off
			names[i] = strings.ReplaceAll(short, "…", "~")
		}
	}
	return names
}
