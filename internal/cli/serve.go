package cli

import "github.com/spf13/cobra"

// addServing adds the SSH server and shell completion.
func addServing(*cobra.Command) {}
