package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

// A piece of work takes so many steps of a billion multiply-adds.
type piece struct {
	steps int
	bytes int64
}

// A simulation runs jobs in rounds. In each, every job that the budget has not paused takes a step.
type simulation struct {
	t      *testing.T
	budget *Budget
	tick   atomic.Pointer[chan struct{}]
	round  int
	// ended holds the round in which each job ended, or 0.
	ended []*int
}

func simulate(t *testing.T, cores int, memory int64, script func(*simulation)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &simulation{t: t, budget: NewBudget(cores, memory)}
		s.tick.Store(new(make(chan struct{})))
		script(s)
	})
}

// start begins a job, and returns where it will put the round of its end.
func (s *simulation) start(ctx context.Context, pieces ...piece) (ended *int) {
	return s.run(AsOneJob(ctx), pieces...)
}

func (s *simulation) run(ctx context.Context, pieces ...piece) (ended *int) {
	ended = new(int)
	s.ended = append(s.ended, ended)
	go func() {
		for _, p := range pieces {
			if s.work(ctx, p) != nil {
				break
			}
		}
		*ended = s.round
	}()
	synctest.Wait()
	return ended
}

func (s *simulation) work(ctx context.Context, p piece) error {
	leave, err := s.budget.Admit(ctx, Cost{1e9 * float64(p.steps), p.bytes})
	if err != nil {
		return err
	}
	defer leave()
	for i := 0; i < p.steps && ctx.Err() == nil; i++ {
		<-*s.tick.Load()
	}
	return nil
}

// step runs a round.
func (s *simulation) step() {
	s.round++
	close(*s.tick.Swap(new(make(chan struct{}))))
	synctest.Wait()
}

// finish runs rounds until every job has ended, and checks that all memory is given back.
func (s *simulation) finish() {
	s.t.Helper()
	for slices.ContainsFunc(s.ended, func(ended *int) bool { return *ended == 0 }) {
		if s.step(); s.round > 10_000 || s.budget.free < 0 {
			s.t.Fatalf("in round %d, %d bytes are free", s.round, s.budget.free)
		}
	}
	if s.budget.free != s.budget.room || len(s.budget.places) > 0 {
		s.t.Errorf("%d bytes are free, and %d places are left", s.budget.free, len(s.budget.places))
	}
}

const huge = 1 << 40

func TestModestWorkWaitsForNothingLarge(t *testing.T) {
	for name, steps := range map[string]func(job int) int{
		"equal":        func(int) int { return 100 },
		"ever larger":  func(job int) int { return 32 << (job / 4) },
		"ever smaller": func(job int) int { return 1024 >> min(job, 5) },
	} {
		for _, memory := range []int64{64 << 20, 1 << 30, 4 << 30} {
			t.Run(fmt.Sprint(name, memory), func(t *testing.T) {
				simulate(t, 2, memory, func(s *simulation) {
					for job := range 16 {
						s.start(s.t.Context(), piece{steps(job), huge})
					}
					modest := s.start(s.t.Context(), piece{1, 1 << 20}, piece{4, 4 << 20}, piece{1, 1 << 20})
					s.start(s.t.Context(), piece{100, huge})
					if s.finish(); *modest != 6 {
						t.Errorf("six steps took %d rounds", *modest)
					}
				})
			})
		}
	}
}

func TestLargeJobsFinishOneAfterAnother(t *testing.T) {
	simulate(t, 2, 4<<30, func(s *simulation) {
		const pieces, steps = 8, 10
		for range 16 {
			s.start(s.t.Context(), slices.Repeat([]piece{{steps, huge}}, pieces)...)
		}
		s.finish()
		for i, ended := range s.ended {
			if older := i < len(s.ended)/2; *ended > (i+1)*pieces*steps || older && *s.ended[max(i-1, 0)] > *ended {
				t.Errorf("job %d ended in round %d", i, *ended)
			}
		}
	})
}

func TestAStreamOfSmallJobsStarvesNoLargeOne(t *testing.T) {
	simulate(t, 1, 4<<30, func(s *simulation) {
		large := s.start(s.t.Context(), piece{20, huge}, piece{20, huge})
		for range 50 {
			s.start(s.t.Context(), piece{2, 1})
			s.step()
		}
		if s.finish(); *large != 40 {
			t.Errorf("forty steps took %d rounds", *large)
		}
	})
}

func TestLargerWorkIsPausedForSmaller(t *testing.T) {
	simulate(t, 2, 4<<30, func(s *simulation) {
		s.start(s.t.Context(), piece{1000, huge})
		middling := s.start(s.t.Context(), piece{100, huge})
		s.start(s.t.Context(), piece{10, huge})
		if s.finish(); *middling != 100+10-1 { // it ends the step that it has begun
			t.Errorf("the middling job ended in round %d", *middling)
		}
	})
}

func TestWorkThatWaitsCanBeCancelled(t *testing.T) {
	simulate(t, 2, 4<<30, func(s *simulation) {
		s.start(s.t.Context(), piece{10, huge})
		s.step()
		ctx, cancel := context.WithCancel(s.t.Context())
		s.start(s.t.Context(), piece{10, huge})
		s.start(s.t.Context(), piece{10, huge})
		s.start(s.t.Context(), piece{10, huge}) // the last for which the newest have memory
		waiting := s.start(ctx, piece{10, huge})
		cancel()
		synctest.Wait()
		if s.finish(); *waiting != 1 {
			t.Errorf("it ended in round %d", *waiting)
		}
	})
}

func TestAJobLendsItsCoreToOneWhoseResultItNeeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, memo := NewBudget(1, 1<<30), Memo[int, int]{Keep: 1}
		first, second := AsOneJob(t.Context()), AsOneJob(t.Context())
		leave, _ := b.Admit(first, Cost{})
		defer leave()
		go func() {
			_, _ = memo.Get(second, 0, func() (int, error) {
				leave, err := b.Admit(second, Cost{})
				defer leave()
				return 7, err
			})
		}()
		synctest.Wait()
		if got, err := memo.Get(first, 0, func() (int, error) { return 0, errors.New("worked out twice") }); got != 7 {
			t.Errorf("got %d (%v)", got, err)
		}
		inner, err := b.Admit(first, Cost{})
		if inner(); err != nil || ticketOf(first, standing{}).place.Load() == nil {
			t.Errorf("a piece within another gave up their place (%v)", err)
		}
	})
}

// An asking task asks for some work, and answers with its job's standing.
type asking struct {
	budget *Budget
	work   float64
}

func (a asking) Run(ctx context.Context, _ Reporter) (standing, error) {
	leave, err := a.budget.Admit(ctx, Cost{MultiplyAdds: a.work})
	defer leave()
	return ticketOf(ctx, standing{}).standing, err
}

func TestTheStepsOfAPlanAreOneJobUntilTheNextKey(t *testing.T) {
	b, q := NewBudget(1, 1<<30), NewQueue(t.Context())
	var slot Slot[asking, standing]
	step := func(work float64) standing {
		q.Replan(func() { slot.Need(q, asking{b, work}) })
		job := q.Oldest()
		job.RunNow(nil)
		if _, err := q.Finish(job); err != nil {
			t.Fatal(err)
		}
		got, _ := slot.Last()
		return got
	}
	step(1)
	next := step(2)
	q.Replan(func() {})
	if fresh := step(4); next != (standing{1, 3}) || fresh != (standing{3, 4}) {
		t.Errorf("the second step stands at %v, and the step after a rest at %v", next, fresh)
	}
}

func TestAJobThatExpectsMuchWorkIsLargeFromItsFirstStep(t *testing.T) {
	simulate(t, 2, 4<<30, func(s *simulation) {
		for range 16 {
			ctx := AsOneJob(s.t.Context())
			s.budget.Expect(ctx, Cost{MultiplyAdds: 1e11})
			s.run(ctx, piece{1, 1}, piece{2, 1}, piece{100, huge})
		}
		modest := s.start(s.t.Context(), piece{8, 1})
		if s.finish(); *modest != 8 {
			t.Errorf("eight steps took %d rounds", *modest)
		}
	})
}

func TestWorkThatOnlyLooksLargePassesThoseAheadOfIt(t *testing.T) {
	for _, queued := range []int{1, 4, 16} {
		simulate(t, 2, 4<<30, func(s *simulation) {
			for range queued {
				s.start(s.t.Context(), piece{10, 8 << 20}, piece{100, huge})
			}
			for range 20 {
				s.step()
			}
			ctx := AsOneJob(s.t.Context())
			s.budget.Expect(ctx, Cost{MultiplyAdds: 1e13})
			quick := s.run(ctx, piece{1, 1}, piece{2, huge})
			if s.finish(); *quick != 20+3 {
				t.Errorf("behind %d jobs, three steps took %d rounds", queued, *quick-20)
			}
		})
	}
}

func TestALargeJobIsNotPausedOverWhatModestWorkWaitsFor(t *testing.T) {
	simulate(t, 2, 4<<30, func(s *simulation) {
		s.start(s.t.Context(), piece{100, huge})
		memo, large := Memo[int, int]{Keep: 1}, AsOneJob(s.t.Context())
		s.budget.Expect(large, Cost{MultiplyAdds: 1e13})
		shared := func(ctx context.Context) (ended *int) {
			ended = new(int)
			s.ended = append(s.ended, ended)
			go func() {
				_, _ = memo.Get(ctx, 0, func() (int, error) { return 0, s.work(ctx, piece{4, 1}) })
				*ended = s.round
			}()
			synctest.Wait()
			return ended
		}
		shared(large)
		s.start(s.t.Context(), piece{100, huge})
		modest := shared(AsOneJob(s.t.Context()))
		if s.finish(); *modest != 4 {
			t.Errorf("four steps took %d rounds", *modest)
		}
	})
}
