package cli

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"regpath/datasets"
	"regpath/internal/expr"
	"regpath/internal/shell"
	"regpath/model"
	"regpath/solver"
)

// Column names are taken from so many bytes of a file, or given up on after so long.
const (
	headBytes = 256 << 10
	headTime  = time.Second
)

// addCompletion tells the shell what the arguments and flags of a command, and of those under it, can be.
func addCompletion(cmd *cobra.Command) {
	cmd.ValidArgsFunction = completeArgument
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { _ = cmd.RegisterFlagCompletionFunc(flag.Name, completerOf(flag)) })
	for _, sub := range cmd.Commands() {
		addCompletion(sub)
	}
}

// completerOf goes by what the help calls a flag's value, so that a new flag needs no line here.
func completerOf(flag *pflag.Flag) cobra.CompletionFunc {
	switch value, _ := pflag.UnquoteUsage(flag); {
	case value == "FILE":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case value == "COL", value == "COLS":
		return completeColumn(value == "COLS")
	case flag.Name == "kernel":
		return offer(kernelChoices())
	case flag.Name == "select":
		return offer(namesOf(solver.Selectors()))
	case flag.Name == "filter":
		return offer(namesOf(solver.Filters()))
	case flag.Name == "format":
		return offer(formatChoices())
	case strings.Contains(value, "|"):
		return offer(strings.Split(value, "|"))
	case strings.Contains(flag.Value.Type(), "|"):
		return offer(strings.Split(flag.Value.Type(), "|"))
	default:
		return cobra.NoFileCompletions
	}
}

func offer(choices []cobra.Completion) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return startingWith(typed, choices), cobra.ShellCompDirectiveNoFileComp
	}
}

// startingWith also drops what the shell would misread or act on. A tab leads a choice's description.
func startingWith(typed string, choices []cobra.Completion) []cobra.Completion {
	return slices.DeleteFunc(slices.Clone(choices), func(choice cobra.Completion) bool {
		word, _, _ := strings.Cut(choice, "\t")
		return !strings.HasPrefix(word, typed) || shell.Inert(word) != word
	})
}

func namesOf[T fmt.Stringer](values []T) (names []cobra.Completion) {
	for _, value := range values {
		names = append(names, value.String())
	}
	return names
}

func kernelChoices() (choices []cobra.Completion) {
	for _, family := range solver.Families() {
		choices = append(choices, cobra.CompletionWithDesc(family.Name, family.Example+": "+family.About))
	}
	return choices
}

func formatChoices() []cobra.Completion {
	var formats []datasets.Format
	for f := datasets.FormatAuto; f.UnmarshalText([]byte(f.String())) == nil; f++ {
		formats = append(formats, f)
	}
	return namesOf(formats)
}

// completeArgument offers what a command's usage line has in the next place.
func completeArgument(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	switch at := dataPosition(cmd); {
	case len(args) < at:
		return nil, cobra.ShellCompDirectiveDefault
	case len(args) == at, strings.Contains(cmd.Use, "DATA..."):
		return completeData(typed)
	default:
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}

// dataPosition returns the place of DATA among a command's arguments, or -1.
func dataPosition(cmd *cobra.Command) int {
	return slices.IndexFunc(strings.Fields(cmd.Use)[1:], func(word string) bool { return strings.Contains(word, "DATA") })
}

// completeData offers the built-in sets and files. The shell lists files only when it is offered nothing else.
func completeData(typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var choices []cobra.Completion
	for _, entry := range datasets.Catalog() {
		choices = append(choices, cobra.CompletionWithDesc(entry.Name, entry.About))
	}
	if len(startingWith(typed, choices)) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "."):
		case isFolder(name):
			choices = append(choices, name+"/")
		default:
			choices = append(choices, name)
		}
	}
	choices, directive := startingWith(typed, choices), cobra.ShellCompDirectiveNoFileComp
	if slices.ContainsFunc(choices, func(choice cobra.Completion) bool { return strings.HasSuffix(choice, "/") }) {
		directive |= cobra.ShellCompDirectiveNoSpace // the name goes on
	}
	return choices, directive
}

// isFolder follows links.
func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// completeColumn offers the columns of the DATA on the line. In a list, it completes the last.
func completeColumn(list bool) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var s model.Settings
		if at := dataPosition(cmd); 0 <= at && at < len(args) {
			s.Data = args[at]
		}
		s.Flags().Reading.VisitAll(func(flag *pflag.Flag) {
			if given := cmd.Flag(flag.Name); given != nil && given.Changed {
				_ = flag.Value.Set(given.Value.String())
			}
		})
		before := ""
		if list {
			before = typed[:strings.LastIndex(typed, ",")+1]
		}
		var choices []cobra.Completion
		for _, column := range slices.Concat(columnsOf(s), derivedColumns(cmd)) {
			if !slices.Contains(strings.Split(before, ","), column.Name) {
				choices = append(choices, before+column.Name)
			}
		}
		return startingWith(typed, choices), cobra.ShellCompDirectiveNoFileComp
	}
}

// derivedColumns returns the columns that --let names on the line.
func derivedColumns(cmd *cobra.Command) (columns []datasets.Column) {
	definitions, _ := cmd.Flags().GetStringArray("let")
	for _, definition := range definitions {
		name, _, err := expr.Definition(definition)
		if err == nil && !slices.ContainsFunc(columns, func(c datasets.Column) bool { return c.Name == name }) {
			columns = append(columns, datasets.Column{Name: name})
		}
	}
	return columns
}

// columnsOf returns the columns of a built-in set or a regular file, or none if they cannot be had quickly.
func columnsOf(s model.Settings) []datasets.Column {
	ctx, cancel := context.WithTimeout(context.Background(), headTime)
	defer cancel()
	var w model.World
	if rest, ok := strings.CutPrefix(s.Data, "~/"); ok { // the shell has not expanded the line
		home, _ := os.UserHomeDir()
		s.Data = home + "/" + rest
	}
	if info, err := os.Stat(s.Data); err == nil && info.Mode().IsRegular() {
		w.Stdin, s.Data = bytes.NewReader(headOf(s.Data)), "-"
	} else {
		s.Data, _, _ = strings.Cut(s.Data, "(") // its arguments change only the rows
	}
	source, err := model.Open(ctx, w, s)
	if err != nil {
		return nil
	}
	return source.Columns
}

// headOf returns a small file whole, and the first lines of a large one.
func headOf(name string) []byte {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close() //nolint:errcheck // It was only read.
	head, _ := io.ReadAll(io.LimitReader(file, headBytes))
	if unpacked, err := gzip.NewReader(bytes.NewReader(head)); err == nil {
		head, _ = io.ReadAll(io.LimitReader(unpacked, headBytes))
	} else if len(head) < headBytes {
		return head
	}
	if end := bytes.LastIndexByte(head, '\n'); end > 0 {
		return head[:end+1]
	}
	return head
}
