package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"regpath/tui"
)

func tourCommand() *cobra.Command {
	c := &command{Command: &cobra.Command{
		Use:   "tour [FILE] [-- STATE]",
		Short: "Take a guided tour of regularization, or a lesson of your own",
		Long: `tour leads through a lesson in live pictures. FILE is a lesson file, or one of the
built-in lessons: basics, which is the default, theory and inverse.

STATE is data and flags to open the step on, in place of its own. The quit line gives it.`,
		Example: `  regpath tour
  regpath tour theory
  regpath tour week3.txt --step 4`,
	}}
	var name string
	var state []string
	c.Args = func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, state = args[:dash], args[dash:]
		}
		if len(args) > 1 {
			return usagef("expected one lesson, but got %q; a lesson brings its own data", args)
		}
		if len(args) == 1 {
			name = args[0]
		}
		return nil
	}
	step := c.Flags().Int("step", 1, "begin at step `N`")
	display := c.settings.Flags().Display
	c.Flags().AddFlag(display.Lookup("theme"))
	c.Flags().AddFlag(display.Lookup("ascii"))
	return c.runs(func(ctx context.Context) error { return c.tour(ctx, name, *step, state) })
}

func (c *command) tour(ctx context.Context, name string, step int, state []string) error {
	lesson, err := openLesson(ctx, name)
	if err != nil {
		return err
	}
	s, err := lesson.Settings(step, state)
	switch {
	case err != nil:
		return usageError{err}
	case !interactive():
		return errors.New("the tour needs a terminal; over SSH, connect with ssh -t")
	}
	s.Theme, s.Charset = c.settings.Theme, c.settings.Charset
	c.settings = s
	return c.explore(ctx, func(x *tui.Explorer) { x.Teach(lesson, step) })
}

// openLesson reads a file, which wins over a built-in lesson of the same name. Its data is looked for beside it first.
func openLesson(ctx context.Context, name string) (*tui.Lesson, error) {
	builtin, unknown := tui.BuiltinLesson(name)
	info, err := os.Stat(name)
	switch absent := errors.Is(err, fs.ErrNotExist); {
	case unknown == nil && (name == "" || absent || err == nil && info.IsDir()):
		return builtin, nil
	case absent:
		return nil, unknown
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s: it is a folder; name a lesson in it", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the lesson: %w", err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return tui.ReadLesson(ctx, world(), name, file, func(data string) string {
		beside := filepath.Join(filepath.Dir(name), data)
		if info, err := os.Stat(beside); err == nil && !info.IsDir() && !filepath.IsAbs(data) {
			return beside
		}
		return data
	})
}
