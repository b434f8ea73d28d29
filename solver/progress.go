package solver

import "sync"

// meter passes progress on one call at a time, and only when it has risen.
type meter struct {
	mu     sync.Mutex
	report func(done float64)
	done   float64
}

// stage is the stretch of a meter that one piece of work fills.
type stage struct {
	meter  *meter
	lo, hi float64
}

// wholeStage returns the stage from 0 to 1. report may be nil.
func wholeStage(report func(done float64)) stage { return stage{&meter{report: report}, 0, 1} }

// part returns the stretch between two shares of s.
func (s stage) part(from, to float64) stage { return stage{s.meter, s.point(from), s.point(to)} }

// rest returns the stretch of s that the meter has not reached.
func (s stage) rest() stage {
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	return stage{s.meter, max(s.lo, s.meter.done), s.hi}
}

func (s stage) point(share float64) float64 {
	if share >= 1 {
		return s.hi
	}
	return s.lo + share*(s.hi-s.lo)
}

// reach records that a share of s is done.
func (s stage) reach(share float64) {
	const leastStep = 1e-3

	m := s.meter
	if m.report == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if done := s.point(share); done >= m.done+leastStep || done == 1 && m.done < 1 {
		m.done = done
		m.report(done)
	}
}
