package cli

import (
	"fmt"
	"go/token"

	"github.com/spf13/cobra"
)

// goNames are the flags of a command that prints a Go file with one variable.
type goNames struct{ variable, pkg string }

func (n *goNames) register(cmd *cobra.Command, variable string) {
	cmd.Flags().StringVar(&n.variable, "var", variable, "the Go variable's `name`")
	cmd.Flags().StringVar(&n.pkg, "package", "main", "the Go package's `name`")
}

// check is given the name of the package that the file imports.
func (n *goNames) check(imported string) error {
	switch {
	case !token.IsIdentifier(n.variable) || n.variable == imported:
		return usageError(fmt.Errorf("--var: %q cannot name a Go variable here", n.variable))
	case !token.IsIdentifier(n.pkg):
		return usageError(fmt.Errorf("--package: %q cannot name a Go package", n.pkg))
	}
	return nil
}
