//go:build !unix

package cli

import (
	"context"

	"regpath/model"
	"regpath/tui"
)

// Windows' console gives keys as events, which cannot be cut, and is asked nothing.

func runExplorer(ctx context.Context, x *tui.Explorer, _ tui.Terminal, _ model.Settings) error {
	return x.Run(ctx)
}

func stillTerminal(model.Settings) tui.Terminal { return localTerminal() }

func hasJobControl() bool { return false }
