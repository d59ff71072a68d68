package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
)

func levelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "level",
		Short:   "Inspect level files",
		Example: "  gait level check castle.glb\n  gait level path castle.glb --from=0,0,0 --to=12,3,-4",
	}
	cmd.AddCommand(levelCheckCommand(), levelPathCommand(), levelMotionCommand(), levelRigCommand())
	return cmd
}

// convert returns what f makes of each item. It is never nil, so that scripts get an empty JSON list and not null.
func convert[From, To any](items []From, f func(From) To) []To {
	list := make([]To, len(items))
	for i, item := range items {
		list[i] = f(item)
	}
	return list
}

// errZeroScale refuses what package load would take for 1.
var errZeroScale = errors.New("the level's scale must be a positive number, not 0")

// levelFlags are the flags of every command that reads a level file.
type levelFlags struct {
	opts load.Options
	cmd  *cobra.Command
}

// registerAxes adds the flags that take a file's units and axes to Gait's.
func (f *levelFlags) registerAxes(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.Float64Var(&f.opts.Scale, "scale", 1, "`metres` in one of the level's units, such as 0.01 for centimetres")
	flags.TextVar(&f.opts.Up, "up", load.Y, "the level's vertical `axis`: y or z")
	flags.BoolVar(&f.opts.LeftHanded, "left-handed", false, "mirror the level's X axis")
}

func (f *levelFlags) register(cmd *cobra.Command) {
	f.registerAxes(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.opts.Solid, "solid", nil, "only nodes that match these `patterns` are solid, with their children")
	flags.StringSliceVar(&f.opts.NotSolid, "not-solid", nil, "nodes that match these `patterns` are not solid, nor their children")
	flags.StringSliceVar(&f.opts.Spawns, "spawn-nodes", nil, "nodes that match these `patterns` are the spawn points")
	flags.StringSliceVar(&f.opts.Markers, "markers", nil, "only nodes that match these `patterns` are markers")
	flags.BoolVar(&f.opts.NoAnimations, "no-animations", false, "read animated nodes at rest, and not as platforms")

	t := &f.opts.Terrain
	flags.StringVar(&t.File, "terrain", "", "a heightmap `file` to add to the level: .png, .r16 or .raw")
	flags.Float64Var(&t.Height, "terrain-height", 0, "the `metres` from black to white in the heightmap")
	flags.Float64Var(&t.Cell, "terrain-cell", 0, "the `metres` between the heightmap's samples; 0 is 1")
	flags.Var((*pointFlag)(&t.Origin), "terrain-origin", "the `x,y,z` of the heightmap's least corner, at the height of black")
	flags.StringVar(&t.Holes, "terrain-holes", "", "a PNG `file` that is black where the terrain has holes")
	flags.StringVar(&t.Flip, "terrain-flip", "", "the `axes` along which to reverse the heightmap: x, z or xz")
	flags.IntVar(&t.Columns, "terrain-columns", 0, "the `samples` in a row of a raw heightmap that is not square")
	flags.StringVar(&t.ByteOrder, "terrain-byte-order", "", "a raw heightmap's byte `order`: little or big")
}

// open reads and bakes a level, and prints its warnings to stderr.
func (f *levelFlags) open(path string) (*level.Level, error) {
	result, l, err := f.read(path)
	if err == nil {
		f.warn(path, result)
	}
	return l, err
}

func (f *levelFlags) warn(path string, result *load.Result) {
	for _, warning := range result.Warnings {
		f.cmd.PrintErrf("warning: %s: %s\n", path, warning)
	}
}

func (f *levelFlags) read(path string) (*load.Result, *level.Level, error) {
	if f.opts.Scale == 0 {
		return nil, nil, usageError(errZeroScale)
	}
	result, err := readInterruptibly(f.cmd.Context(), func() (*load.Result, error) { return load.LevelFile(path, f.opts) })
	if err != nil {
		return nil, nil, err
	}
	l, err := readInterruptibly(f.cmd.Context(), func() (*level.Level, error) { return level.Bake(result.Source) })
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return result, l, nil
}
