package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// groupAnnotation is the key under which a flag names its heading in the help.
const groupAnnotation = "group"

// help prints a command's help, with its flags in groups.
func help(cmd *cobra.Command, _ []string) {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\nUsage:\n  %s\n", cmp.Or(cmd.Long, cmd.Short), cmd.UseLine())
	if cmd.HasExample() {
		fmt.Fprintf(&out, "\nExamples:\n%s\n", cmd.Example)
	}
	if cmd.HasAvailableSubCommands() {
		out.WriteString("\nCommands:\n")
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				fmt.Fprintf(&out, "  %-12s%s\n", sub.Name(), sub.Short)
			}
		}
	}
	width, _, _ := terminalSize(os.Stdout)
	for _, heading := range []string{"Flags", "Columns", "Fitting", "Display", "Reading"} {
		group := pflag.NewFlagSet(heading, pflag.ContinueOnError)
		group.SortFlags = false
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if append(flag.Annotations[groupAnnotation], "Flags")[0] == heading {
				group.AddFlag(withOneDefault(*flag))
			}
		})
		if group.HasFlags() {
			fmt.Fprintf(&out, "\n%s:\n%s", heading, group.FlagUsagesWrapped(width))
		}
	}
	fmt.Print(out.String())
}

// withOneDefault keeps pflag from adding a default to a text that explains its own.
func withOneDefault(flag pflag.Flag) *pflag.Flag {
	if strings.Contains(flag.Usage, "(default:") {
		flag.Value = struct{ pflag.Value }{flag.Value} // of a type that pflag does not know, "" is the zero value
		flag.DefValue = ""
	}
	return &flag
}
