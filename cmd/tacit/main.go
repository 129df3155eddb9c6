// Tacit is automatic memory for coding agents. Run "tacit help" for its commands.
package main

import (
	"os"

	"github.com/tacit/tacit/internal/cli"
)

func main() { os.Exit(cli.Main()) }
