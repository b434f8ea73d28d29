package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"regpath/internal/server"
	"regpath/model"
)

// takeHome lists the commands that visitors may run. Each must use the machine only through the methods of host.go.
func takeHome() []func() *cobra.Command {
	return []func() *cobra.Command{
		fitCommand,
		pathCommand,
		spectrumCommand,
		effectsCommand,
		forecastCommand,
		solveCommand,
		describeCommand,
		componentsCommand,
		exportCommand,
	}
}

// mostVisitorSteps bounds --steps, whose work the server's budget does not weigh.
const mostVisitorSteps = 1000

// A visitor is who a command runs for, over SSH. Its world is known once the data is.
type visitor struct {
	server.Visitor
	world model.World
}

type visitorKey struct{}

func visitorCommands() (commands []server.Command) {
	for _, build := range takeHome() {
		commands = append(commands, server.Command{Name: build().Name(), Run: func(ctx context.Context, v server.Visitor, args []string) error {
			err := runFor(ctx, &visitor{Visitor: v}, build(), args)
			if errors.As(err, new(usageError)) {
				return server.UsageError{Err: err}
			}
			return err
		}})
	}
	return commands
}

// runFor does what Cobra's Execute does, less the commands that it adds and the state that it shares.
func runFor(ctx context.Context, v *visitor, cmd *cobra.Command, args []string) error {
	flags := cmd.Flags()
	flags.Usage = func() {}
	switch err := flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		_, err = fmt.Fprintf(v.Out, "%s\n\nUsage:\n  %s [FLAGS]\n\nFlags:\n%s", cmd.Short, cmd.Use, flags.FlagUsagesWrapped(100))
		return err
	case err != nil:
		return flagError(cmd, err)
	}
	if err := checkVisitorFlags(flags); err != nil {
		return err
	}
	cmd.SetContext(context.WithValue(ctx, visitorKey{}, v))
	if err := cmd.ValidateArgs(flags.Args()); err != nil {
		return err
	}
	return cmd.RunE(cmd, flags.Args())
}

// checkVisitorFlags goes by what the help calls a flag's value, so that a new flag needs no line here.
func checkVisitorFlags(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if value, _ := pflag.UnquoteUsage(flag); value == "FILE" && flag.Value.String() != "-" {
			err = usagef("--%s: %w", flag.Name, errNoFiles)
		}
	})
	if steps, absent := flags.GetInt("steps"); absent == nil && steps > mostVisitorSteps {
		return usagef("--steps cannot be %d: this server allows %d", steps, mostVisitorSteps)
	}
	return err
}
