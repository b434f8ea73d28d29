package tui

func componentActions() actions { return nil }
