//go:build unix

package tui

import (
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// suspend stops the process as Ctrl-Z does. [tea.Suspend] would wait for ever where the signal is ignored or discarded.
func suspend() tea.Cmd { return tea.Exec(stop{}, func(error) tea.Msg { return tea.ResumeMsg{} }) }

// A stop is run while the terminal is released.
type stop struct{}

func (stop) Run() error {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	err := syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-continued:
	case <-time.After(250 * time.Millisecond): // a process that has been stopped does not get here
	}
	return err
}

func (stop) SetStdin(io.Reader)  {}
func (stop) SetStdout(io.Writer) {}
func (stop) SetStderr(io.Writer) {}
