package keys

import (
	"io"
	"time"
)

// Stream returns a source for input that can be waited for only by reading it, such as an SSH session's.
func Stream(in io.Reader) Source { return &stream{in: in} }

type stream struct {
	in io.Reader
	// ahead is the read of one byte that Ready has begun, or nil.
	ahead *lookahead
}

type lookahead struct {
	done chan struct{}
	next [1]byte
	n    int
	err  error
}

func (s *stream) Ready(wait time.Duration) bool {
	if s.ahead == nil {
		a := &lookahead{done: make(chan struct{})}
		s.ahead = a
		go func() {
			defer close(a.done)
			a.n, a.err = s.in.Read(a.next[:])
		}()
	}
	select {
	case <-s.ahead.done:
		return true
	case <-time.After(wait):
		return false
	}
}

func (s *stream) Read(p []byte) (int, error) {
	a := s.ahead
	if a == nil {
		return s.in.Read(p)
	}
	<-a.done
	s.ahead = nil
	return copy(p, a.next[:a.n]), a.err
}
