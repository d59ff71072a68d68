// Package load reads levels and root motion from glTF 2.0 (.gltf, .glb) and Wavefront OBJ files,
// and terrain from heightmaps (.png, .r16, .raw) or a .toml that describes one.
//
// A file gives the same bits on every processor. A bad one gives an error that
// names the file, the place in it and the cause.
package load

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/gltf"
)

// Result is a level as read from a file.
type Result struct {
	// Source holds the solid triangles, spawns, platforms, pieces, markers and bodies, for [level.Bake].
	Source level.Source
	// SpawnNames holds the node's name for each of Source.Spawns.
	SpawnNames []string

	// Format is "glTF", "GLB" or "OBJ", or for a heightmap "PNG" or "raw". With both it is like "GLB and PNG".
	Format string
	// Triangles counts all that the file draws: those in Source and its
	// platforms and pieces, the Degenerate ones and the Skipped ones.
	Triangles int
	// Bounds holds all of those triangles, in world space and at rest, and the terrain.
	Bounds geom.Box
	// Degenerate counts the triangles of solid nodes that have no area.
	Degenerate int
	// Skipped lists the nodes whose triangles are not solid, in file order.
	Skipped []Skipped
	// Warnings tell of what was read in a way that the author may not expect.
	Warnings []string
}

// Skipped is a node whose triangles are not solid.
type Skipped struct {
	Name      string // or its place in the file, if it has none
	Reason    string // "navmesh", "spawn", "volume", "body", "skinned", "excluded" or "not included"
	Triangles int
}

// Level reads the level called name, and any buffers it refers to, from fsys.
func Level(fsys fs.FS, name string, opts Options) (*Result, error) {
	return read(name, opts, fsFolder(fsys))
}

func fsFolder(fsys fs.FS) *folder {
	return &folder{
		stat:     func(name string) (fs.FileInfo, error) { return fs.Stat(fsys, name) },
		readFile: func(name string) ([]byte, error) { return fs.ReadFile(fsys, name) },
		resolve: func(name, rel string) (string, error) {
			if full := path.Join(path.Dir(name), rel); fs.ValidPath(full) {
				return full, nil
			}
			return "", errors.New("it is outside the file system that holds the level")
		},
	}
}

// LevelFile reads a level by its operating system path. Its buffers may be in any
// folder that a relative path reaches, so use [Level] for levels you don't trust.
func LevelFile(path string, opts Options) (*Result, error) {
	return read(path, opts, osFolder())
}

func osFolder() *folder {
	return &folder{
		stat:     os.Stat,
		readFile: os.ReadFile,
		resolve: func(name, rel string) (string, error) {
			if filepath.IsAbs(rel) { // which a terrain file may have, but not glTF
				return rel, nil
			}
			return filepath.Join(filepath.Dir(name), filepath.FromSlash(rel)), nil
		},
	}
}

func read(name string, opts Options, from *folder) (*Result, error) {
	opts, err := opts.complete()
	if err != nil {
		return nil, err
	}
	data, err := from.read(name)
	switch isHeightmap := heightmapFormat(name, data) != ""; {
	case err != nil:
	case strings.EqualFold(path.Ext(name), ".toml"):
		return readTerrainFile(name, data, opts, from)
	case isHeightmap && opts.Terrain.File != "":
		err = fmt.Errorf("this is a heightmap and so is %s, but a level has only one", opts.Terrain.File)
	case isHeightmap:
		opts.Terrain.File = name
		return new(Result).withTerrain(data, opts, from)
	case opts.Terrain.File == "" && opts.Terrain != Terrain{}:
		err = errors.New("there are terrain options, but no heightmap; name one, as with --terrain")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	result, err := readMeshes(name, data, opts, from)
	if err != nil || opts.Terrain.File == "" {
		return result, err
	}
	if result, err = result.withTerrainFile(opts, from); err != nil {
		return nil, fmt.Errorf("%s: its terrain, %w", name, err)
	}
	return result, nil
}

// dropFile collects a file that held many triangles or samples. Left alone, it would double the heap that baking may grow to.
func dropFile(items int) {
	if items > 1<<19 {
		runtime.GC()
	}
}

func readMeshes(name string, data []byte, opts Options, from *folder) (*Result, error) {
	s, format, err := parse(name, data, from, gltf.Config{MaxTriangles: opts.MaxTriangles, NoAnimations: opts.NoAnimations})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	result, err := flatten(s, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	result.Format = format
	dropFile(result.Triangles)
	return result, nil
}
