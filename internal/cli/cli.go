// Package cli is the command line: one file for each command, and what they share.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"regpath/datasets"
	"regpath/internal/shell"
	"regpath/solver"
	"regpath/tui"
)

// The exit codes.
const (
	exitFailure = 1
	exitUsage   = 2
)

// Main runs a command line and returns its exit code.
func Main(args []string) int {
	root := rootFor(args, commands(tuneCollector()))
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Version = version()
	root.SetVersionTemplate("regpath {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	root.SetHelpFunc(help)
	root.SetArgs(append([]string{}, args...))
	return report(root.Execute())
}

// commands returns the means to make each command, by its name.
func commands(settleCollector func()) map[string]func() *cobra.Command {
	return map[string]func() *cobra.Command{
		"show": showCommand, "fit": fitCommand, "path": pathCommand, "spectrum": spectrumCommand,
		"components": componentsCommand, "effects": effectsCommand, "forecast": forecastCommand, "predict": predictCommand,
		"export": exportCommand, "describe": describeCommand, "datasets": datasetsCommand, "tour": tourCommand,
		"solve": solveCommand,
		"serve": func() *cobra.Command { return serveCommand(settleCollector) },
	}
}

// rootFor returns the commands under their root. If the arguments start with one, it is
// made alone: the others' flags would take a tenth of a short run.
func rootFor(args []string, all map[string]func() *cobra.Command) *cobra.Command {
	if len(args) > 0 && all[args[0]] != nil {
		root := &cobra.Command{Use: "regpath"}
		root.AddCommand(all[args[0]]())
		return root
	}
	root := explorerCommand()
	for _, build := range all {
		root.AddCommand(build())
	}
	addCompletion(root)
	return root
}

// A usageError is a fault in the command line, as opposed to the data.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func flagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if _, quotes := errors.AsType[*solver.SyntaxError](err); quotes {
			return usageError{invalid.Unwrap()}
		}
		return usagef("--%s cannot be %q: %w", invalid.GetFlag().Name, invalid.GetValue(), invalid.Unwrap())
	}
	return usagef("%w; see %s --help", err, cmd.CommandPath())
}

// report prints an error and returns the exit code for it.
func report(err error) int {
	if err == nil {
		return 0
	}
	stop, stopped := errors.AsType[signalError](err)
	if !stopped || err.Error() != stop.Error() { // a signal alone needs no words
		fmt.Fprintln(os.Stderr, "regpath:", shell.Inert(err.Error()))
	}
	if stopped {
		return stop.exitCode()
	}
	if crash, ok := errors.AsType[*tui.PanicError](err); ok {
		fmt.Fprint(os.Stderr, crash.Stack)
	}
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailure
}

// printNotes writes notes to standard error.
func printNotes(lists ...[]datasets.Note) {
	for _, note := range slices.Concat(lists...) {
		fmt.Fprintln(os.Stderr, shell.Note(note))
	}
}

// version returns the module's version, or the commit that it was built from.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "development build"
}
