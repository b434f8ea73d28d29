package cli

import (
	"context"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"
	"time"
)

func TestTheTunerLeavesTheServersLimitAlone(t *testing.T) {
	const limit = 100 << 20
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	settle := tuneCollector()
	cmd := serveCommand(settle)
	cmd.SetArgs([]string{"--listen", "127.0.0.1:0", "--memory", "100MiB", "--host-key", filepath.Join(t.TempDir(), "key")})
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	serving.Go(func() {
		defer stop()
		if err := cmd.ExecuteContext(ctx); err != nil {
			t.Error(err)
		}
	})
	for debug.SetMemoryLimit(-1) != limit && ctx.Err() == nil {
		time.Sleep(time.Millisecond)
	}
	runtime.GC()
	settle() // as the first collection does, sooner or later
	if got := debug.SetMemoryLimit(-1); got != limit {
		t.Errorf("the limit is %d", got)
	}
}
