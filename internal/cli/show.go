package cli

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"regpath/tui"
)

func showCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "show [DATA]",
		Short: "Print one finished frame of the explorer",
		Example: `  regpath show co2
  regpath show data.csv --view data --size 100x30
  regpath show nile --ascii > nile.txt`,
	})
	var frame size
	c.Flags().Var(&frame, "size", "the frame's `COLUMNSxLINES` (default: the terminal's, or 120x40)")
	c.with(c.flags.Columns, c.flags.Fitting, c.flags.Display)
	return c.runs(func(ctx context.Context) error { return c.show(ctx, frame) })
}

func (c *command) show(ctx context.Context, frame size) error {
	e, err := c.finished(ctx)
	if err != nil {
		return err
	}
	if err := tui.CheckFocus(e); err != nil {
		return usagef("%w", err)
	}
	if frame == (size{}) {
		frame = size{120, 40}
		if width, height, ok := terminalSize(os.Stdout); ok {
			frame = size{width, max(height-2, 1)} // leaves the command and the next prompt in sight
		}
	}
	_, err = fmt.Println(tui.Frame(e, stillTerminal(c.settings), frame.width, frame.height))
	return err
}

// size is the flag value of a frame's size. The zero size is none.
type size struct{ width, height int }

func (*size) Type() string { return "size" }

func (s *size) String() string {
	if *s == (size{}) {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.width, s.height)
}

func (s *size) Set(text string) error {
	columns, lines, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	width, _ := strconv.Atoi(columns)
	height, _ := strconv.Atoi(lines)
	if width < 1 || width > tui.MaxWidth || height < 1 || height > tui.MaxHeight {
		return fmt.Errorf("give columns and lines as in 120x40, up to %dx%d", tui.MaxWidth, tui.MaxHeight)
	}
	*s = size{width, height}
	return nil
}
