package server

import (
	"fmt"
	"strings"
	"testing"
)

func TestModestWorkEndsBeforeAnyOfTheLargeJobsAheadOfIt(t *testing.T) {
	const queued = 12
	f := serve(t, func(c *Config) { c.Limits.Cores = 2 })
	for i := range queued {
		_, session := f.connect()
		must(t, session.Start(fmt.Sprintf("show friedman(rows=5000,seed=%d)", i+1)))
	}
	f.log.until(t, "all to join", func(log string) bool { return strings.Count(log, "msg=joined") == queued })
	poll(t, "large work to wait", func() bool { return running("jobs.pausing.Err") }) // whether to start or to go on
	out, _, _ := f.run("show friedman(rows=150)", "")
	if wantWords(t, out, "exact"); strings.Count(f.log.await(t, "why=done"), "why=done") != 1 || !running("jobs.pausing.Err") {
		t.Errorf("large jobs ended first:\n%s", f.log.all())
	}
}
