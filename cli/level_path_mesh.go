package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/internal/tools/build/cache"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

// meshFlags are the flags that say where a navmesh comes from.
type meshFlags struct {
	level     *levelFlags
	readyMade string
	nodes     []string
	noCache   bool
}

// register adds the flags. Level gives the units and axes of a ready-made mesh.
func (f *meshFlags) register(cmd *cobra.Command, level *levelFlags) {
	f.level = level
	flags := cmd.Flags()
	flags.StringVar(&f.readyMade, "navmesh", "", "use the ready-made navmesh in this `file`, in the level's units and axes")
	flags.StringSliceVar(&f.nodes, "navmesh-nodes", nil, "use the nodes that match these `patterns` as a ready-made navmesh")
	flags.BoolVar(&f.noCache, "no-cache", false, "bake the navmesh afresh, and do not keep it")
}

// open returns a finder for a level file, with its doors as they start.
func (f *meshFlags) open(path string, params move.Params, r nav.Request) (*nav.Finder, error) {
	l, err := f.level.open(path)
	if err != nil {
		return nil, err
	}
	var mesh *nav.Mesh
	if f.imports() {
		mesh, err = f.importMesh(path, params)
	} else if mesh, err = f.bake(l, params); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	if err != nil {
		return nil, err
	}
	m, err := nav.NewMap(mesh, l, params)
	if m == nil {
		return nil, err
	} else if err != nil {
		f.level.cmd.PrintErrf("warning: %s: %v\n", path, err)
	}
	if m.Plain(r) {
		return nav.NewFinder(mesh), nil
	}
	return m.NewFinder(), nil
}

func (f *meshFlags) imports() bool { return f.readyMade != "" || len(f.nodes) > 0 }

func (f *meshFlags) importMesh(levelPath string, params move.Params) (*nav.Mesh, error) {
	opts, path := f.level.opts, cmp.Or(f.readyMade, levelPath)
	if path == "" {
		return nil, usageError(errors.New("--navmesh-nodes needs a file to find them in: give --level or --navmesh"))
	}
	ctx := f.level.cmd.Context()
	result, err := readInterruptibly(ctx, func() (*load.Result, error) {
		return load.LevelFile(path, load.Options{Scale: opts.Scale, Up: opts.Up, LeftHanded: opts.LeftHanded, Solid: f.nodes})
	})
	if err != nil {
		return nil, err
	}
	f.level.warn(path, result)
	mesh, err := readInterruptibly(ctx, func() (*nav.Mesh, error) { return nav.Import(result.Source.Triangles, params) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return mesh, nil
}

// bake goes through the cache. A large level is left to be baked on demand.
func (f *meshFlags) bake(l *level.Level, params move.Params) (*nav.Mesh, error) {
	cmd, key, store := f.level.cmd, nav.KeyOf(l, params), f.store()
	if nav.Large(l, params) {
		return nav.OnDemand(l, params, store)
	}
	if store != nil {
		if mesh, err := nav.Decode(store.Load(cacheKey(key))); err == nil && mesh.Key() == key && !mesh.OnDemand() {
			return mesh, nil
		}
	}
	mesh, err := nav.Bake(cmd.Context(), l, params, bakeProgress(cmd.ErrOrStderr()))
	if err == nil && store != nil {
		store.Save(cacheKey(key), mesh.Bytes())
	}
	return mesh, err
}

// cacheKey differs from a mesh's own key, so that one which an earlier and worse bake has cached is not used.
func cacheKey(key nav.Key) nav.Key {
	const bake = 2
	key[len(key)-1] += bake
	return key
}

// store returns the cache, or nil. A cache that fails costs only time, so it only warns.
func (f *meshFlags) store() nav.Store {
	warn := func(err error) {
		f.level.cmd.PrintErrf("warning: the navmesh is not kept (%v): set GAIT_CACHE to a folder for it\n", err)
	}
	dir, err := cache.Dir()
	switch {
	case f.noCache:
		return nil
	case err != nil:
		warn(err)
		return nil
	}
	return &meshCache{dir: filepath.Join(dir, "navmesh"), limit: meshCacheBytes, failed: warn}
}

// bakeProgress writes one line that grows by tenths, which suits a terminal and a log alike.
func bakeProgress(w io.Writer) func(done, total int) {
	shown := 0
	return func(done, total int) {
		if done == 1 {
			fmt.Fprint(w, "baking the navmesh:")
		}
		if tenths := 10 * done / total; tenths > shown {
			shown = tenths
			fmt.Fprintf(w, " %d%%", 10*tenths)
		}
		if done == total {
			fmt.Fprintln(w)
		}
	}
}
