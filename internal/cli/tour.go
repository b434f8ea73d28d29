package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"regpath/tui"
)

func tourCommand() *cobra.Command {
	c := &command{Command: &cobra.Command{
		Use:   "tour",
		Short: "Take a guided tour of regularization, in live pictures",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("tour takes no arguments; it brings its own data")
			}
			return nil
		},
	}}
	display := c.settings.Flags().Display
	c.Flags().AddFlag(display.Lookup("theme"))
	c.Flags().AddFlag(display.Lookup("ascii"))
	return c.runs(func(ctx context.Context) error {
		if !interactive() {
			return errors.New("the tour needs a terminal; over SSH, connect with ssh -t")
		}
		return c.explore(ctx, (*tui.Explorer).StartTour)
	})
}
