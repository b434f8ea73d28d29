package cli

import (
	"github.com/spf13/pflag"

	"regpath/model"
)

// takeQuitLine lets a command that chooses columns take all of the explorer's quit line.
// The flags that it has no use for are checked, but are neither heeded nor listed in its help.
func (c *command) takeQuitLine() {
	if c.Flags().Lookup("inputs") == nil {
		return
	}
	unheeded := new(model.Settings).Flags()
	for _, group := range []*pflag.FlagSet{unheeded.Fitting, unheeded.Display} {
		group.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
		c.Flags().AddFlagSet(group) // which skips those that it has
	}
}
