package jobs

import (
	"context"
	"slices"
	"sync/atomic"
	"time"
)

// A Job is one run of a task.
type Job struct {
	ctx    context.Context
	cancel context.CancelFunc
	ticket *ticket
	// delay lets a job be overtaken before it has cost anything.
	delay time.Duration
	// work runs on any goroutine, and deliver on the queue's own.
	work     func(Reporter)
	deliver  func() error
	progress atomic.Pointer[Progress]

	// wanted is whether the latest plan asked for the job.
	wanted bool
	idle   bool
}

// Run does the work, on any goroutine, and reports whether there is a result to
// pass to [Queue.Finish]. It returns early if the job is no longer wanted.
func (j *Job) Run() bool {
	select {
	case <-time.After(j.delay):
		j.RunNow(nil)
	case <-j.ctx.Done():
	}
	return j.Wanted()
}

// RunNow does the work without the job's delay.
func (j *Job) RunNow(report Reporter) {
	j.work(func(p Progress) {
		j.progress.Store(&p)
		report.On(p.Task)(p.Done)
	})
}

// Wanted reports whether the job has been neither overtaken nor finished.
func (j *Job) Wanted() bool { return j != nil && j.ctx.Err() == nil }

// A Queue holds the jobs that are wanted. A job leaves it when it is overtaken,
// and only a job that is in it can deliver: that is why a stale result never
// replaces a newer one. Its methods belong to one goroutine.
type Queue struct {
	ctx context.Context
	// jobs have been asked for and not finished; fresh are those not yet handed out.
	jobs, fresh []*Job
	// round counts the plans.
	round int
	// finished is the standing of the job that the next plan follows from. The jobs of that plan go on with it.
	finished standing
}

// NewQueue returns a queue whose jobs end when ctx does.
func NewQueue(ctx context.Context) *Queue { return &Queue{ctx: ctx} }

// Context returns the context that the queue was made with.
func (q *Queue) Context() context.Context { return q.ctx }

func (q *Queue) add(delay time.Duration) *Job {
	job := &Job{ticket: ticketOf(q.ctx, q.finished), delay: delay, wanted: true}
	job.ctx, job.cancel = context.WithCancel(q.ctx)
	q.jobs, q.fresh = append(q.jobs, job), append(q.fresh, job)
	return job
}

// Replan runs plan, and cancels every job that it did not ask for.
func (q *Queue) Replan(plan func()) {
	q.round++
	for _, job := range q.jobs {
		job.wanted = false
	}
	plan()
	q.finished = standing{}
	for _, job := range slices.Clone(q.jobs) {
		if !job.wanted {
			q.remove(job)
		}
	}
}

// Fresh returns the jobs that have become due since the last call.
func (q *Queue) Fresh() []*Job {
	fresh := q.fresh
	q.fresh = nil
	return fresh
}

// Oldest returns the unfinished job that was asked for first, or nil if there is none but idle ones.
func (q *Queue) Oldest() *Job {
	if i := slices.IndexFunc(q.jobs, func(j *Job) bool { return !j.idle }); i >= 0 {
		return q.jobs[i]
	}
	return nil
}

// Asking reports whether the plan in hand has asked for a job that is not idle.
func (q *Queue) Asking() bool {
	return slices.ContainsFunc(q.jobs, func(j *Job) bool { return j.wanted && !j.idle })
}

// Finish hands the result of a job that has run to its slot, unless it has been overtaken.
func (q *Queue) Finish(job *Job) (delivered bool, err error) {
	wanted := job.Wanted()
	q.remove(job)
	if !wanted {
		return false, nil
	}
	q.finished = job.ticket.standing
	return true, job.deliver()
}

// Progress returns how far the oldest job that has reported is. Idle jobs count only while another may be waiting for their result.
func (q *Queue) Progress() (Progress, bool) {
	for _, job := range q.jobs {
		if p := job.progress.Load(); p != nil && q.Oldest() != nil {
			return *p, true
		}
	}
	return Progress{}, false
}

func (q *Queue) remove(job *Job) {
	job.cancel()
	same := func(j *Job) bool { return j == job }
	q.jobs, q.fresh = slices.DeleteFunc(q.jobs, same), slices.DeleteFunc(q.fresh, same)
}
