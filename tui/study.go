package tui

// studyKeys returns the bindings of the kernel and theory views.
func studyKeys() []binding { return nil }
