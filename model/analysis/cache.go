package analysis

import "regpath/model/internal/jobs"

// A Cache holds the answers to one exploration's analyses.
type Cache struct {
	Queue *jobs.Queue
	// Planning is whether asking starts work, and Current whether the state on show is the one that the settings ask for.
	Planning, Current bool
	// The analyses of the data outlive those of a scene, its pin and its class, which keep decompositions alive.
	ofData, ofScene, ofPin, ofClass jobs.Board
}

// Clear lets go of the analyses of earlier scenes, but for those that are on show.
func (c *Cache) Clear() {
	for _, board := range []*jobs.Board{&c.ofScene, &c.ofPin, &c.ofClass} {
		board.Prune(c.Queue)
	}
}

// settled reports whether the fit on show is the final one, so that work on it will not be wasted.
func (s *State) settled() bool { return s.cache.Current && !s.Traits.Preview }

// ask returns the answer to a task if it is ready. If not, it is worked out once the fit on show is final.
func ask[V any, T jobs.Task[V]](s *State, task T) (V, bool) {
	return askOn(s, s.board, s.settled(), task)
}

// askOn starts the work only if it is due.
func askOn[V any, T jobs.Task[V]](s *State, board *jobs.Board, due bool, task T) (V, bool) {
	slot := jobs.SlotFor[T](board, s.cache.Queue)
	if due && s.cache.Planning {
		return slot.Need(s.cache.Queue, task)
	}
	return slot.Find(task)
}

// latest is [ask] for what stays on show while it is worked out afresh. The state is stale meanwhile.
func latest[V any, T jobs.Task[V]](s *State, task T) V { return latestOn(s, s.settled(), task) }

func latestOn[V any, T jobs.Task[V]](s *State, due bool, task T) V {
	value, ok := askOn(s, s.board, due, task)
	if !ok {
		var earlier, zero T
		if value, earlier = jobs.SlotFor[T](s.board, s.cache.Queue).Last(); !jobs.Same(earlier, zero) {
			s.markStale()
		}
	}
	return value
}

func (s *State) markStale() {
	for ; s != nil; s = s.whole {
		s.Stale = true
	}
}
