package cli

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/web"
)

func wasmCommand(app App) *cobra.Command {
	return &cobra.Command{
		Use:   "wasm DIR",
		Short: "Build the game's client for a page of your own",
		Long: `Wasm writes game.wasm, offline.wasm and Go's wasm_exec.js to a folder.

They compress better than what "go build" writes. Only offline.wasm can run a room itself.`,
		Example: "  gait wasm site",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			files, err := web.BuildClient(cmd.Context(), web.Options{Client: app.Client, Progress: buildProgress(cmd.ErrOrStderr())})
			if err != nil {
				return err
			}
			if err := os.MkdirAll(args[0], 0o755); err != nil {
				return err
			}
			for _, name := range slices.Sorted(maps.Keys(files)) {
				if err := os.WriteFile(filepath.Join(args[0], name), files[name], 0o644); err != nil {
					return err
				}
			}
			return nil
		},
	}
}
