package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"regpath/internal/shell"
	"regpath/tui"
)

func explorerCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use: "regpath [DATA]",
		Long: `regpath fits a kernel regression to a table and lets you explore it live:
left and right change the regularization gamma, up and down the kernel's width.

DATA is a file, - for standard input, or a built-in name (see regpath datasets).
With no DATA, piped input is read, or else a small demo opens.`,
		Example: `  regpath                              the demo; press ? for the keys
  regpath co2                          44 years of carbon dioxide
  regpath data.csv -x time -y level    your own columns
  cat data.csv | regpath               from a pipe
  regpath 'sine(rows=500,noise=0.3)'   synthetic data with a known truth
  regpath fit data.csv --json          the numbers, for a script`,
	})
	c.with(c.flags.Columns, c.flags.Fitting, c.flags.Display).learning()
	return c.runs(func(ctx context.Context) error {
		if !interactive() {
			return c.show(ctx, size{})
		}
		return c.explore(ctx, func(*tui.Explorer) {})
	})
}

// explore runs the explorer, once prepare has had it.
func (c *command) explore(ctx context.Context, prepare func(*tui.Explorer)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	m := startMeter()
	e, err := c.start(ctx, m)
	m.stop()
	if err != nil {
		return err
	}

	// Until here a signal may simply end the process. From here the terminal must be restored first.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	go func() {
		select {
		case received := <-signals:
			cancel(signalError{received})
		case <-ctx.Done():
		}
	}()
	explorer := tui.New(e, localTerminal())
	prepare(explorer)
	if err := explorer.Run(ctx); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	settings, _ := e.Held()
	_, err = fmt.Println(shell.Line(append([]string{"regpath"}, settings.Args()...)))
	return err
}

// A signalError says that a signal ended the explorer.
type signalError struct{ signal os.Signal }

func (e signalError) Error() string { return e.signal.String() }

// exitCode is the one that a shell reports for a process that the signal killed.
func (e signalError) exitCode() int {
	number, _ := e.signal.(syscall.Signal)
	return 128 + int(number)
}
