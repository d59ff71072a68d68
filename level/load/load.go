// Package load reads levels and root motion from glTF 2.0 (.gltf, .glb) and Wavefront OBJ files.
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

	// Format is "glTF", "GLB" or "OBJ".
	Format string
	// Triangles counts all that the file draws: those in Source and its
	// platforms and pieces, the Degenerate ones and the Skipped ones.
	Triangles int
	// Bounds holds all of those triangles, in world space and at rest.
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
	return read(name, opts, fsFolder(fsys, name))
}

func fsFolder(fsys fs.FS, name string) folder {
	return folder{
		stat:     func(name string) (fs.FileInfo, error) { return fs.Stat(fsys, name) },
		readFile: func(name string) ([]byte, error) { return fs.ReadFile(fsys, name) },
		resolve: func(rel string) (string, error) {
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
	return read(path, opts, osFolder(path))
}

func osFolder(path string) folder {
	return folder{
		stat:     os.Stat,
		readFile: os.ReadFile,
		resolve: func(rel string) (string, error) {
			return filepath.Join(filepath.Dir(path), filepath.FromSlash(rel)), nil
		},
	}
}

func read(name string, opts Options, from folder) (*Result, error) {
	opts, err := opts.complete()
	if err != nil {
		return nil, err
	}
	s, format, err := parse(name, from, gltf.Config{MaxTriangles: opts.MaxTriangles, NoAnimations: opts.NoAnimations})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	result, err := flatten(s, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	result.Format = format
	return result, nil
}
