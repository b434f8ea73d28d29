//go:build unix

package cli

import (
	"context"
	"errors"
	"os"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/sys/unix"

	"regpath/internal/keys"
	"regpath/model"
	"regpath/tui"
)

// runExplorer runs an explorer on the terminal's keys.
func runExplorer(ctx context.Context, x *tui.Explorer, t tui.Terminal, s model.Settings) error {
	k, err := openKeyboard()
	if err != nil {
		return err
	}
	defer k.close()
	options := []tea.ProgramOption{tea.WithInput(k)}
	if worthAsking(t, s) {
		options = append(options, followGround(k)...)
	}
	return x.Run(ctx, options...)
}

// A keyboard reads whole keys. It stays a file, for Bubble Tea to set its modes and wait on it.
type keyboard struct {
	*os.File
	keys keys.Reader
}

// openKeyboard returns standard input, or the process' terminal if the data is piped.
func openKeyboard() (*keyboard, error) {
	file := os.Stdin
	if !isTerminal(file) {
		var err error
		if file, err = os.Open("/dev/tty"); err != nil {
			return nil, err
		}
	}
	return &keyboard{file, keys.Reader{Source: device{file}}}, nil
}

func (k *keyboard) Read(p []byte) (int, error) { return k.keys.Read(p) }

func (k *keyboard) ready(wait time.Duration) bool { return k.keys.Source.Ready(wait) }

func (k *keyboard) inForeground() bool {
	foreground, errTerminal := unix.IoctlGetInt(int(k.Fd()), unix.TIOCGPGRP)
	group, errGroup := unix.Getpgid(0)
	return errTerminal == nil && errGroup == nil && foreground == group
}

func (k *keyboard) close() {
	if k.File != os.Stdin {
		_ = k.Close()
	}
}

// A device is a terminal as a [keys.Source].
type device struct{ *os.File }

// Ready uses select, since poll does not work on macOS' terminals.
func (d device) Ready(wait time.Duration) bool {
	for deadline := time.Now().Add(wait); ; {
		var readable unix.FdSet
		readable.Set(int(d.Fd()))
		left := unix.NsecToTimeval(int64(max(time.Until(deadline), 0)))
		if n, err := unix.Select(int(d.Fd())+1, &readable, nil, nil, &left); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}
