package load

import (
	"fmt"
	"strings"

	"github.com/gaitnet/gait/internal/tools/tomlfile"
)

// terrainFile is a .toml that names a heightmap, says how to read it, and may name meshes that stand on it.
type terrainFile struct {
	Terrain
	Meshes string
}

func readTerrainFile(name string, data []byte, opts Options, from *folder) (*Result, error) {
	if opts.Terrain != (Terrain{}) {
		return nil, fmt.Errorf("%s: this file says how to read its terrain, so it takes no other terrain options", name)
	}
	var f terrainFile
	file, err := tomlfile.Decode(name, data, &f)
	if err != nil {
		return nil, err
	}
	if f.File == "" {
		return nil, file.Locate(tomlfile.BadKey("heightmap", "is missing: it names the terrain's .png, .r16 or .raw file"))
	}
	if f.Height == 0 {
		return nil, file.Locate(tomlfile.BadKey("height", "is missing or 0: it is the metres from black to white"))
	}
	if err := f.check(); err != nil {
		return nil, file.Locate(err)
	}
	for _, path := range []*string{&f.File, &f.Holes, &f.Meshes} {
		if *path == "" {
			continue
		}
		rel := *path
		// Backslashes come from Windows, and a file should work anywhere.
		if *path, err = from.resolve(name, strings.ReplaceAll(rel, `\`, "/")); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", name, rel, err)
		}
	}
	opts.Terrain = f.Terrain
	result, err := f.readMeshes(opts, from)
	if err == nil {
		result, err = result.withTerrainFile(opts, from)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return result, nil
}

func (f *terrainFile) readMeshes(opts Options, from *folder) (*Result, error) {
	if f.Meshes == "" {
		return new(Result), nil
	}
	data, err := from.read(f.Meshes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Meshes, err)
	}
	return readMeshes(f.Meshes, data, opts, from)
}
