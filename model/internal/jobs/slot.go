package jobs

import (
	"context"
	"time"
)

// A Task is slow work and the whole of its input. Run can read nothing but the
// task, so tasks that are the [Same] have the same answer, and no key can leave anything out.
type Task[V any] interface {
	Run(context.Context, Reporter) (V, error)
}

// A Slot holds the answer to one task, and the job that is working on the next. The zero Slot is empty.
type Slot[T Task[V], V any] struct {
	// Delay is how long the slot's jobs wait to be overtaken.
	Delay time.Duration
	// Idle is whether nobody waits for them, so that the queue does not count them as unfinished.
	Idle bool

	answer *answer[T, V]
	// asked is the latest task. It has a job, unless that has failed or been cancelled.
	asked  T
	job    *Job
	failed bool
	// round is that of the latest plan that asked.
	round int
}

type answer[K, V any] struct {
	key   K
	value V
}

// Last returns the latest answer and its task, or zeros if there has been none.
func (s *Slot[T, V]) Last() (value V, task T) {
	if s.answer != nil {
		value, task = s.answer.value, s.answer.key
	}
	return value, task
}

// Find returns the answer to a task, if the slot has it.
func (s *Slot[T, V]) Find(task T) (value V, ok bool) {
	if s.answer == nil || !Same(s.answer.key, task) {
		return value, false
	}
	return s.answer.value, true
}

// Put gives the slot an answer that is known already.
func (s *Slot[T, V]) Put(task T, value V) { s.answer = &answer[T, V]{task, value} }

// Now returns the answer to a task that is too quick to be worth a job.
func (s *Slot[T, V]) Now(q *Queue, task T) (value V, ok bool) {
	if value, ok = s.Find(task); ok {
		return value, true
	}
	value, err := task.Run(q.ctx, nil)
	if err == nil {
		s.Put(task, value)
	}
	return value, err == nil
}

// Working reports whether the slot has a job.
func (s *Slot[T, V]) Working() bool { return s.job.Wanted() }

// Failed reports whether the latest task has failed.
func (s *Slot[T, V]) Failed() bool { return s.failed }

// Need returns the answer to a task if the slot has it, and otherwise sees to it
// that a job is working on it. A task that failed is not tried again while it
// is still being asked for, but is if a later plan comes back to it.
func (s *Slot[T, V]) Need(q *Queue, task T) (value V, ok bool) {
	if !Same(task, s.asked) {
		s.asked, s.job, s.failed = task, nil, false
	}
	s.failed, s.round = s.failed && s.round >= q.round-1, q.round
	switch value, ok = s.Find(task); {
	case ok || s.failed:
	case s.job.Wanted():
		s.job.wanted = true
	default:
		s.start(q, task)
	}
	return value, ok
}

func (s *Slot[T, V]) start(q *Queue, task T) {
	job := q.add(s.Delay)
	job.idle = s.Idle
	var value V
	var err error
	job.work = func(report Reporter) { value, err = task.Run(pausing{job.ctx, job.ticket}, report) }
	job.deliver = func() error {
		s.job, s.failed = nil, err != nil
		if !s.failed {
			s.Put(task, value)
		}
		return err
	}
	s.job = job
}
