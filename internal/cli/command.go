package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/data"
	"regpath/tui"
)

// cacheBytes bounds the recent decompositions that an explorer keeps.
const cacheBytes = 1 << 30

// A command is one that works on data: it owns the settings that its flags fill in.
type command struct {
	*cobra.Command
	settings model.Settings
	flags    model.Flags
	// visitor is nil unless the command runs for one, over SSH.
	visitor *visitor
}

// newCommand returns a command that takes DATA and the flags for reading it.
func newCommand(cmd *cobra.Command) *command {
	c := &command{Command: cmd}
	c.flags = c.settings.Flags()
	c.Flags().SortFlags = false
	c.Args = c.takeData
	return c.with(c.flags.Reading)
}

// with adds groups of flags, each of which gets its own heading in the help.
func (c *command) with(groups ...*pflag.FlagSet) *command {
	for _, group := range groups {
		group.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{groupAnnotation: {group.Name()}} })
		c.Flags().AddFlagSet(group)
	}
	return c
}

// runs sets what the command does.
func (c *command) runs(run func(context.Context) error) *cobra.Command {
	c.takeQuitLine()
	c.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := c.settings.Check(); err != nil {
			return usageError{err}
		}
		if c.visitor, _ = cmd.Context().Value(visitorKey{}).(*visitor); c.visitor != nil {
			var err error
			if c.visitor.world, err = c.visitor.Open(&c.settings); err != nil {
				return err
			}
		}
		return run(cmd.Context())
	}
	return c.Command
}

// takeData settles what DATA is: the argument, or piped input, or else the demo.
func (c *command) takeData(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) > 1 && cmd.HasSubCommands():
		cmd.SuggestionsMinimumDistance = 2
		if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
			return usagef("there is no command %q; did you mean %s?", args[0], strings.Join(similar, " or "))
		}
		fallthrough
	case len(args) > 1:
		return usagef("expected one DATA, but got %q; quote a name that has spaces, and see %s --help", args, cmd.CommandPath())
	case len(args) == 1 && args[0] == "":
		return usagef("DATA is empty; give a file, - or a built-in name")
	case len(args) == 1:
		c.settings.Data = args[0]
	case cmd.Context().Value(visitorKey{}) == nil && piped(os.Stdin):
		c.settings.Data = "-"
	}
	return nil
}

func piped(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode()&fs.ModeCharDevice == 0
}

// world returns the machine that this runs on. An explorer holds one decomposition
// while it works on the next, so each may have a third of the memory.
func world() model.World {
	return model.World{Files: localFiles{}, Stdin: os.Stdin, MaxMemory: machineMemory() / 3}
}

// load reads the data.
func (c *command) load(ctx context.Context, m *meter) (*data.Data, error) {
	c.beginReading(m)
	return model.Load(ctx, c.world(), c.settings)
}

// start reads the data and begins to explore it.
func (c *command) start(ctx context.Context, m *meter) (*model.Exploration, error) {
	data, err := c.load(ctx, m)
	if err != nil {
		return nil, err
	}
	w := c.world()
	if c.visitor == nil {
		w.Cache = model.NewCache(explorerCache(w, c.settings.Memory))
	}
	return model.Explore(ctx, w, data, c.settings), nil
}

// finished returns an exploration with nothing left to compute.
func (c *command) finished(ctx context.Context) (*model.Exploration, error) {
	m := c.startMeter()
	defer m.stop()
	e, err := c.start(ctx, m)
	if err == nil {
		err = tui.Finish(e, m.report)
	}
	if err != nil {
		return nil, err
	}
	m.stop()
	c.printNotes(e.State().Data.Notes, e.State().Notes(), c.strayPage())
	return e, nil
}

// strayPage warns of a page that was asked for and is not on show. It is no error, since a quit line keeps the page of a view that was left.
func (c *command) strayPage() []datasets.Note {
	page := c.settings.Study.Page
	for _, home := range []model.View{model.KernelView, model.TheoryView} {
		if c.Flags().Changed("page") && home != c.settings.View && slices.Contains(home.Pages(), page) {
			return []datasets.Note{{Warning: true, Text: fmt.Sprintf("the %v view has no page %v; add --view %v to see it", c.settings.View, page, home)}}
		}
	}
	return nil
}
