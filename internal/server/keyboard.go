package server

import (
	"errors"
	"io"
	"sync"
	"sync/atomic"

	tea "github.com/charmbracelet/bubbletea"
)

// mostUnheard bounds the input that has not yet made a key. Bubble Tea holds a paste whole until it ends.
const mostUnheard = 64 << 10

var errLongPaste = errors.New("the paste is too long; to fit your own data, pipe it in")

// A keyboard is a program's input.
type keyboard struct {
	in io.Reader
	// started is called before the first read, and flooded when there is too much input.
	started func()
	flooded func(error)

	once    sync.Once
	unheard atomic.Int64
}

func (k *keyboard) Read(p []byte) (int, error) {
	k.once.Do(k.started)
	n, err := k.in.Read(p)
	if k.unheard.Add(int64(n)) > mostUnheard {
		k.flooded(errLongPaste)
		return 0, io.EOF
	}
	return n, err
}

// heard is told of every message that the program gets.
func (k *keyboard) heard(msg tea.Msg) {
	switch msg.(type) {
	case tea.KeyMsg, tea.MouseMsg:
		k.unheard.Store(0)
	}
}
