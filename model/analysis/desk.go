package analysis

import "regpath/model/internal/jobs"

// A Desk holds the answers to one exploration's analyses.
type Desk struct {
	Queue *jobs.Queue
	// Planning is whether asking starts work, and Current whether the state on show is the one that the settings ask for.
	Planning, Current bool

	// The analyses of the data outlive those of a scene, which keep its decomposition alive.
	ofScene, ofData jobs.Board
}

// Clear lets go of the analyses of earlier scenes, but for those that are on show.
func (d *Desk) Clear() { d.ofScene.Prune(d.Queue) }

// settled reports whether the fit on show is the final one, so that work on it will not be wasted.
func (s *State) settled() bool { return s.desk.Current && !s.Path.Preview }

// Ask returns the answer to a task if it is ready. If not, it is worked out once the fit on show is final.
func Ask[V any, T jobs.Task[V]](s *State, task T) (V, bool) {
	return askOn(s, &s.desk.ofScene, s.settled(), task)
}

// askOn starts the work only if it is due.
func askOn[V any, T jobs.Task[V]](s *State, board *jobs.Board, due bool, task T) (V, bool) {
	slot := jobs.SlotFor[T](board, s.desk.Queue)
	if due && s.desk.Planning {
		return slot.Need(s.desk.Queue, task)
	}
	return slot.Find(task)
}

// latest is [Ask] for what stays on show while it is worked out afresh. The state is stale meanwhile.
func latest[V any, T jobs.Task[V]](s *State, task T) V { return latestOn(s, s.settled(), task) }

func latestOn[V any, T jobs.Task[V]](s *State, due bool, task T) V {
	value, ok := askOn(s, &s.desk.ofScene, due, task)
	if !ok {
		var earlier, zero T
		value, earlier = jobs.SlotFor[T](&s.desk.ofScene, s.desk.Queue).Last()
		s.Stale = s.Stale || !jobs.Same(earlier, zero)
	}
	return value
}
