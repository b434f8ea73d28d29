// Regpath explores regularization paths of kernel regression in a terminal.
package main

import (
	"os"

	"regpath/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
