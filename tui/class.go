package tui

func classActions() actions { return nil }
