package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Crew is a team that stays awake between loops, for a long run of loops that
// each take only microseconds: less than it takes to wake a thread.
type Crew struct {
	size      int
	backward  bool // the direction of the latest loop
	loop      atomic.Pointer[loop]
	dismissed atomic.Bool
	fault     fault

	sleepers atomic.Int32
	bell     sync.Cond
}

// loop is one call of Crew.For. Worker w's share is the chunks from w·n/size on,
// of which taken[w] are handed out.
type loop struct {
	n        int
	body     func(i int)
	backward bool
	taken    []atomic.Int32
	finished atomic.Int32
}

// WithCrew calls lead with a crew, and dismisses the crew when lead returns.
func (t Team) WithCrew(lead func(*Crew)) {
	c := &Crew{size: min(t.Workers(), runtime.GOMAXPROCS(0))}
	c.bell.L = new(sync.Mutex)
	var wg sync.WaitGroup
	for worker := 1; worker < c.size; worker++ {
		wg.Go(func() { c.follow(worker) })
	}
	defer wg.Wait()
	defer c.ring()
	defer c.dismissed.Store(true)
	lead(c)
}

// For calls body once for each chunk i in [0, n) and waits for all the calls. A
// worker starts on the same share of the chunks each time, from the end where it
// last stopped, so that it finds their data in its cache. Then it helps with the
// other shares: a worker that has lost its core delays only a chunk it has begun.
//
// Only the lead may call For. A panic in body is raised again there.
func (c *Crew) For(n int, body func(i int)) {
	if n == 1 {
		body(0)
		return
	}
	c.backward = !c.backward
	l := &loop{n: n, body: body, backward: c.backward, taken: make([]atomic.Int32, c.size)}
	c.loop.Store(l)
	c.ring()
	c.work(l, 0)
	c.await(func() bool { return int(l.finished.Load()) == n })
	c.fault.raise()
}

// Queue is For for chunks of uneven cost, which are handed out in order to whichever worker is free.
func (c *Crew) Queue(n int, body func(i int)) {
	var next atomic.Int32
	c.For(min(n, c.size), func(int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			body(i)
		}
	})
}

func (c *Crew) follow(worker int) {
	var last *loop
	for {
		c.await(func() bool { return c.loop.Load() != last || c.dismissed.Load() })
		if c.dismissed.Load() {
			return
		}
		last = c.loop.Load()
		c.work(last, worker)
	}
}

func (c *Crew) work(l *loop, worker int) {
	var done int32
	for step := range c.size {
		share := (worker + step) % c.size
		start, end := share*l.n/c.size, (share+1)*l.n/c.size
		for {
			i := start + int(l.taken[share].Add(1)) - 1
			if i >= end {
				break
			}
			if l.backward {
				i = start + end - 1 - i
			}
			c.run(l.body, i)
			done++
		}
	}
	if done > 0 && int(l.finished.Add(done)) == l.n {
		c.ring()
	}
}

func (c *Crew) run(body func(i int), i int) {
	defer c.fault.catch()
	body(i)
}

// await returns once ready is true. It spins for a fraction of a millisecond,
// letting other goroutines run now and then, and after that sleeps until a ring.
func (c *Crew) await(ready func() bool) {
	const yields, spins = 8, 10_000
	for range yields {
		for range spins {
			if ready() {
				return
			}
		}
		runtime.Gosched()
	}
	c.bell.L.Lock()
	defer c.bell.L.Unlock()
	c.sleepers.Add(1)
	defer c.sleepers.Add(-1)
	for !ready() {
		c.bell.Wait()
	}
}

// ring makes the sleepers look again. It must follow every change that they await.
func (c *Crew) ring() {
	if c.sleepers.Load() > 0 {
		c.bell.L.Lock()
		defer c.bell.L.Unlock()
		c.bell.Broadcast()
	}
}
