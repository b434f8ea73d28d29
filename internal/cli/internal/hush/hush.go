// Package hush keeps Bubble Tea from asking the terminal for its colours as it is imported, which
// holds every command up for seconds on a terminal that does not answer, and eats what was typed ahead.
//
// A dumb terminal is not asked, so TERM says that until [End]. Go initializes packages in the order of their
// paths, each once its imports are. This one imports only os, and so comes before runtime/debug,
// for which Bubble Tea waits. It must import nothing else.
package hush

import "os"

var kind, known = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// End puts TERM back.
func End() {
	if known {
		_ = os.Setenv("TERM", kind)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
