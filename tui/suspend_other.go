//go:build !unix

package tui

import tea "github.com/charmbracelet/bubbletea"

// suspend does nothing where a process cannot be stopped.
func suspend() tea.Cmd { return nil }
