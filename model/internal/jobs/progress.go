// Package jobs schedules slow work, and knows nothing of what the work is.
//
// A plan asks [Slot]s for the answers to [Task]s. A [Queue] holds the jobs that
// the latest plan left wanting, a [Cache] shares results, and a [Budget] shares
// cores and memory.
//
// On a server, a job is one command or the work that one key starts; γ keys on a spectral fit never wait. schedule.go lets
// small jobs pass large ones, and work that several visitors want runs once. Work that looks large but has low rank can still
// wait for a later large job, or for memory. This measures how much longer modest work takes behind large jobs:
//
//	go test ./internal/bench -run '^$' -bench Fairness -benchtime 1x -timeout 1h
package jobs

// Progress says what slow work is being done and how far it is, from 0 to 1.
type Progress struct {
	Task string
	Done float64
}

// A Reporter is told of progress, from any goroutine. It may be nil.
type Reporter func(Progress)

// On returns a function that reports how far one task is.
func (r Reporter) On(task string) func(done float64) {
	return func(done float64) {
		if r != nil {
			r(Progress{task, done})
		}
	}
}
