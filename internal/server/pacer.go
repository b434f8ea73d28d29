package server

import (
	"context"
	"io"
	"time"
)

const (
	// stretch is the bytes between pings. At most about two stretches are on their way at once.
	stretch = 8 << 10
	// patience is how long a ping is waited for.
	patience = 5 * time.Second
)

// A pacer holds writes back to the speed of the link. Otherwise megabytes of
// old frames would queue in the buffers on the way; as it is, the program
// skips frames, and the screen stops moving soon after a held key is let go.
type pacer struct {
	ctx context.Context
	out io.Writer
	// ping returns when all that was written before it has arrived.
	ping func()

	// written counts the bytes since the last ping, and answered is closed when that has returned.
	written  int
	answered chan struct{}
}

func (p *pacer) Write(data []byte) (int, error) {
	n, err := p.out.Write(data)
	if p.written += n; p.written >= stretch && p.caughtUp() {
		answered := make(chan struct{})
		p.written, p.answered = 0, answered
		go func() {
			defer close(answered)
			p.ping()
		}()
	}
	return n, err
}

// caughtUp waits for the last ping, and reports whether it has returned.
func (p *pacer) caughtUp() bool {
	if p.answered == nil {
		return true
	}
	select {
	case <-p.answered:
		return true
	case <-p.ctx.Done():
	case <-time.After(patience):
	}
	return false
}
