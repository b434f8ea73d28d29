package model

import (
	"context"
	"slices"
	"sync/atomic"
	"time"
)

// A Job is slow work that an [Exploration] wants done.
type Job struct {
	ctx    context.Context
	cancel context.CancelFunc
	// delay lets a job be overtaken before it has cost anything.
	delay time.Duration
	// work runs on any goroutine, and deliver on the exploration's own.
	work     func()
	deliver  func() error
	progress atomic.Pointer[Progress]
	report   Reporter

	// wanted is whether the latest plan asked for the job.
	wanted bool
}

// Run does the work, on any goroutine, and reports whether there is a result to
// pass to [Exploration.Finish]. It returns early if the job is no longer wanted.
func (j *Job) Run() bool {
	select {
	case <-time.After(j.delay):
		j.work()
	case <-j.ctx.Done():
	}
	return j.ctx.Err() == nil
}

func (j *Job) note(p Progress) {
	j.progress.Store(&p)
	if j.report != nil {
		j.report(p)
	}
}

// A slot holds the answer to one kind of question, and the job that is working on the next.
type slot[K comparable, V any] struct {
	// delay is the delay of the slot's jobs.
	delay time.Duration

	answer *answer[K, V]
	// asked is the latest question. It has a job, unless that has failed or been cancelled.
	asked  K
	job    *Job
	failed bool
	// round is that of the latest plan that asked.
	round int
}

// last returns the latest answer, whatever its question was.
func (s *slot[K, V]) last() (value V) {
	if s.answer != nil {
		value = s.answer.value
	}
	return value
}

// get returns the answer to a question, if the slot has it.
func (s *slot[K, V]) get(key K) (value V, ok bool) {
	if s.answer == nil || s.answer.key != key {
		return value, false
	}
	return s.answer.value, true
}

// need returns the answer to a question if the slot has it, and otherwise sees
// to it that a job is working on it. A question that failed is not tried again
// while it is still being asked, but is if the settings come back to it.
func (s *slot[K, V]) need(q *queue, key K, work func(context.Context, Reporter) (V, error)) (value V, ok bool) {
	if key != s.asked {
		s.asked, s.job, s.failed = key, nil, false
	}
	s.failed, s.round = s.failed && s.round >= q.round-1, q.round
	switch {
	case s.answer != nil && s.answer.key == key:
		return s.answer.value, true
	case s.failed:
		return value, false
	case s.job != nil && s.job.ctx.Err() == nil:
		s.job.wanted = true
		return value, false
	}

	job := q.add(s.delay)
	var result V
	var err error
	job.work = func() { result, err = work(job.ctx, job.note) }
	job.deliver = func() error {
		if s.failed = err != nil; !s.failed {
			s.answer = &answer[K, V]{key, result}
		}
		return err
	}
	s.job = job
	return value, false
}

// A queue holds the jobs that are wanted. A job leaves it when it is overtaken,
// and only a job that is in it can deliver: that is why a stale result never
// replaces a newer one.
type queue struct {
	ctx context.Context
	// jobs have been asked for and not finished; fresh are those not yet handed out.
	jobs, fresh []*Job
	// round counts the plans.
	round int
}

func (q *queue) add(delay time.Duration) *Job {
	job := &Job{delay: delay, wanted: true}
	job.ctx, job.cancel = context.WithCancel(q.ctx)
	q.jobs, q.fresh = append(q.jobs, job), append(q.fresh, job)
	return job
}

// replan runs plan, and cancels every job that it did not ask for.
func (q *queue) replan(plan func()) {
	q.round++
	for _, job := range q.jobs {
		job.wanted = false
	}
	plan()
	for _, job := range slices.Clone(q.jobs) {
		if !job.wanted {
			q.remove(job)
		}
	}
}

// remove ends a job, and reports whether it was still wanted.
func (q *queue) remove(job *Job) bool {
	wanted := job.ctx.Err() == nil
	job.cancel()
	same := func(j *Job) bool { return j == job }
	q.jobs, q.fresh = slices.DeleteFunc(q.jobs, same), slices.DeleteFunc(q.fresh, same)
	return wanted
}
