package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"regpath/datasets"
	"regpath/internal/shell"
)

func datasetsCommand() *cobra.Command {
	var format output
	cmd := &cobra.Command{
		Use:   "datasets",
		Short: "List the built-in data, with credits",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("datasets takes no arguments; to look into one, try regpath describe %s", shell.Word(args[0]))
			}
			return format.check()
		},
		RunE: func(*cobra.Command, []string) error { return listDatasets(format) },
	}
	format.register(cmd.Flags(), "write CSV", "write JSON")
	return cmd
}

func listDatasets(format output) error {
	catalog := datasets.Catalog()
	t := table{
		textOf("name", catalog, func(e datasets.Entry) string { return e.Name }),
		numbersOf("rows", catalog, func(e datasets.Entry) float64 { return float64(e.Rows) }),
		textOf("about", catalog, func(e datasets.Entry) string { return e.About }),
	}
	if format.csv || format.json {
		return format.write(os.Stdout, append(t, textOf("credit", catalog, func(e datasets.Entry) string { return e.Credit })))
	}
	if err := format.write(os.Stdout, t); err != nil {
		return err
	}
	var recorded []string
	var credits strings.Builder
	for _, entry := range catalog {
		if !entry.Synthetic {
			recorded = append(recorded, entry.Name)
		}
		if entry.Credit != "" {
			fmt.Fprintf(&credits, "  %-10s%s\n", entry.Name, strings.ReplaceAll(ansi.Wordwrap(entry.Credit, 66, ""), "\n", "\n            "))
		}
	}
	note := fmt.Sprintf("All but the sets from %s to %s are synthetic: most know their true function, and all take arguments as in 'sine(rows=200,noise=0.1,seed=1)'.",
		recorded[0], recorded[len(recorded)-1])
	_, err := fmt.Print("\n", ansi.Wordwrap(note, 78, ""), "\n\nCredits:\n", credits.String())
	return err
}
