package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

func newSchema() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of scenario files, for an editor",
		Example: "  simrun schema > scenario.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			schema, err := scenario.Schema()
			if err == nil {
				_, err = fmt.Fprintf(command.OutOrStdout(), "%s\n", schema)
			}
			return err
		},
	}
}
