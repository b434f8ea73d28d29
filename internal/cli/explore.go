package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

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
	c.with(c.flags.Columns, c.flags.Fitting, c.flags.Display)
	return c.runs(func(ctx context.Context) error {
		if !interactive() {
			return c.show(ctx, size{})
		}
		c.settings.Data = cmp.Or(c.settings.Data, "demo")
		c.settings = c.settings.ForExplorer()
		return c.explore(ctx, func(*tui.Explorer) {})
	})
}

// explore runs the explorer, once prepare has had it.
func (c *command) explore(ctx context.Context, prepare func(*tui.Explorer)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m := startMeter()
	e, err := c.start(ctx, m)
	m.stop()
	if err != nil {
		return err
	}

	// Until here a signal may simply end the process. From here the terminal must be restored first.
	ctx, stop := untilSignal(ctx)
	defer stop()
	terminal := localTerminal()
	terminal.Suspend, terminal.Writer = hasJobControl(), localWriter{ctx}
	explorer := tui.New(e, terminal)
	prepare(explorer)
	err = runExplorer(ctx, explorer, terminal, c.settings)
	switch unwritten := errors.Is(err, tui.ErrUnwritten); {
	case ctx.Err() != nil && unwritten:
		return fmt.Errorf("%w: %w", context.Cause(ctx), err)
	case err != nil && !unwritten:
		return cmp.Or(context.Cause(ctx), err)
	}
	_, errPrint := fmt.Println(shell.Line(append([]string{"regpath"}, explorer.Args()...)))
	return cmp.Or(err, errPrint)
}
