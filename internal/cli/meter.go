package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"regpath/model"
)

// A meter shows progress on standard error, if that is a terminal and the work has lasted.
type meter struct {
	latest atomic.Pointer[model.Progress]
	// stop erases the meter. It may be called more than once.
	stop func()
}

func startMeter() *meter {
	m := &meter{stop: func() {}}
	if !isTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" {
		return m
	}
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { m.draw(done) })
	m.stop = sync.OnceFunc(func() {
		close(done)
		drawing.Wait()
	})
	return m
}

func (m *meter) report(p model.Progress) { m.latest.Store(&p) }

func (m *meter) draw(done <-chan struct{}) {
	const (
		interval  = 200 * time.Millisecond
		length    = 20
		eraseLine = "\r\x1b[K"
	)
	ticker, erase := time.NewTicker(interval), ""
	defer ticker.Stop()
	for {
		select {
		case <-done:
			fmt.Fprint(os.Stderr, erase)
			return
		case <-ticker.C:
		}
		p := m.latest.Load()
		if p == nil {
			continue
		}
		line := p.Task + "..."
		if 0 < p.Done && p.Done < 1 {
			line = fmt.Sprintf("%s [%-*s] %2.0f%%", p.Task, length, strings.Repeat("=", int(p.Done*length)), 99*p.Done)
		}
		erase = eraseLine
		fmt.Fprint(os.Stderr, erase, line)
	}
}
