package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// untilSignal holds off the signals that would end the process, for work that must tidy up
// first. One of them ends the context instead, with a [signalError] as its cause.
func untilSignal(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	signals, done := make(chan os.Signal, 1), make(chan struct{})
	for _, fatal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(fatal) { // as under nohup
			signal.Notify(signals, fatal)
		}
	}
	go func() {
		defer close(done)
		if received, ok := <-signals; ok {
			cancel(signalError{received})
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		<-done
		cancel(nil)
	}
}

// uninterrupted runs work under [untilSignal]. A signal that it did not heed is its error.
func uninterrupted(work func(context.Context) error) error {
	ctx, stop := untilSignal(context.Background())
	err := work(ctx)
	stop()
	if received, ok := errors.AsType[signalError](context.Cause(ctx)); ok && err == nil {
		return received
	}
	return err
}

// A signalError says that a signal ended the work.
type signalError struct{ signal os.Signal }

func (e signalError) Error() string { return e.signal.String() }

// exitCode is the one that a shell reports for a process that the signal killed.
func (e signalError) exitCode() int {
	number, _ := e.signal.(syscall.Signal)
	return 128 + int(number)
}
