package load

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/heightmap"
)

// Terrain says how to read a heightmap: a grey PNG, or a .r16 or .raw file of 16-bit samples.
// Its rows run along +X, and follow one another along +Z. All is in metres, whatever [Options.Scale] is.
type Terrain struct {
	// File is a heightmap to add to a level of meshes. Leave it empty if the level is itself a heightmap.
	File string `toml:"heightmap"`
	// Height is the distance from black up to white. It must be given, since no heightmap holds it.
	Height float64
	// Cell is the distance between samples. 0 means 1.
	Cell float64
	// Origin is the corner of least X and Z, at the height of black.
	Origin geom.Vec3
	// Holes is a PNG that is black or transparent where there is no ground, with a pixel for each cell or sample.
	Holes string
	// Flip is the axes along which to reverse the heightmap: "", "x", "z" or "xz".
	Flip string
	// Columns is the samples in a row of a raw file. 0 means that it is square.
	Columns int
	// ByteOrder is a raw file's: "little" or "big". Empty means little, and refuses a file that looks big.
	ByteOrder string
}

// cellsPerTriangle lets [Options.MaxTriangles] bound a terrain too.
const cellsPerTriangle = 16

var byteOrders = map[string]binary.ByteOrder{"": nil, "little": binary.LittleEndian, "big": binary.BigEndian}

func (t *Terrain) check() error {
	_, knownOrder := byteOrders[strings.ToLower(t.ByteOrder)]
	switch {
	case t.Height == 0:
		return errors.New("a heightmap does not say how high it is; set the terrain's height, the metres from black to white, as with --terrain-height 600")
	case !(t.Height >= 0.001 && t.Height <= level.MaxCoordinate):
		return fmt.Errorf("the terrain's height must be from 0.001 to %.0f m, not %v", level.MaxCoordinate, t.Height)
	case t.Cell != 0 && !(t.Cell >= level.MinCell && t.Cell <= level.MaxCoordinate):
		return fmt.Errorf("the terrain's cell must be from %g to %.0f m, not %v", level.MinCell, level.MaxCoordinate, t.Cell)
	case !t.Origin.Finite():
		return fmt.Errorf("the terrain's origin must be finite, not %v", t.Origin)
	case !slices.Contains([]string{"", "x", "z", "xz"}, strings.ToLower(t.Flip)):
		return fmt.Errorf("the terrain's flip must be x, z or xz, not %.24q", t.Flip)
	case t.Columns < 0:
		return fmt.Errorf("the terrain's columns must be positive, not %d", t.Columns)
	case !knownOrder:
		return fmt.Errorf("the terrain's byte order must be little or big, not %.24q", t.ByteOrder)
	}
	return nil
}

// heightmapFormat returns "PNG", "raw" or "". A raw file has no header, so only its name tells.
func heightmapFormat(name string, data []byte) string {
	switch ext := strings.ToLower(path.Ext(name)); {
	case heightmap.IsPNG(data):
		return "PNG"
	case ext == ".r16" || ext == ".raw":
		return "raw"
	}
	return ""
}

// terrain is a heightmap that has been read.
type terrain struct {
	*heightmap.Map
	format string
	bounds geom.Box
}

// read reads the data of t.File. Its errors leave that name to the caller.
func (t *Terrain) read(data []byte, from *folder, maxTriangles int) (got terrain, err error) {
	got.format = heightmapFormat(t.File, data)
	if got.format == "" {
		return got, errors.New("this is not a heightmap; " + asHeightmap)
	}
	if err := t.check(); err != nil {
		return got, err
	}
	if got.format == "PNG" {
		got.Map, err = heightmap.ReadPNG(data, cellsPerTriangle*maxTriangles)
	} else {
		got.Map, err = heightmap.ReadRaw(data, t.Columns, byteOrders[strings.ToLower(t.ByteOrder)], cellsPerTriangle*maxTriangles)
	}
	if err == nil {
		err = t.cutHoles(got.Map, from)
	}
	if err != nil {
		return got, err
	}
	got.bounds = t.place(got.Map)
	if reach := max(reachOf(got.bounds.Min), reachOf(got.bounds.Max), reachOf(t.Origin)); reach > level.MaxCoordinate {
		return got, fmt.Errorf("it reaches more than %g km from the origin; check the terrain's cell, height and origin", level.MaxCoordinate/1000)
	}
	return got, nil
}

func (t *Terrain) cutHoles(m *heightmap.Map, from *folder) error {
	if t.Holes != "" {
		data, err := from.read(t.Holes)
		if err == nil {
			err = m.Mask(data)
		}
		if err != nil {
			return fmt.Errorf("its holes, %s: %w", t.Holes, err)
		}
	}
	if m.Holes != nil && !slices.Contains(m.Holes, false) {
		return errors.New("every cell is a hole: the heightmap is transparent, or its mask is black")
	}
	return nil
}

// place puts a map in the world, and returns its bounds.
func (t *Terrain) place(m *heightmap.Map) geom.Box {
	if strings.ContainsAny(t.Flip, "xX") {
		m.FlipX()
	}
	if strings.ContainsAny(t.Flip, "zZ") {
		m.FlipZ()
	}
	m.Origin, m.Cell = t.Origin, cmp.Or(t.Cell, 1)
	m.Scale(t.Height)
	at := func(x int, sample uint16, z int) geom.Vec3 {
		return m.Origin.Add(geom.Vec3{X: float64(float64(x) * m.Cell), Y: float64(float64(sample) * m.Step), Z: float64(float64(z) * m.Cell)})
	}
	return geom.Box{Min: at(0, slices.Min(m.Samples), 0), Max: at(m.Columns-1, slices.Max(m.Samples), m.Rows-1)}
}

// withTerrainFile adds the heightmap that the options name to the meshes, if there are any.
func (r *Result) withTerrainFile(opts Options, from *folder) (*Result, error) {
	data, err := from.read(opts.Terrain.File)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", opts.Terrain.File, err)
	}
	return r.withTerrain(data, opts, from)
}

func (r *Result) withTerrain(data []byte, opts Options, from *folder) (*Result, error) {
	t, err := opts.Terrain.read(data, from, opts.MaxTriangles)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", opts.Terrain.File, err)
	}
	dropFile(len(t.Samples))
	if r.Format != "" {
		r.Format += " and "
	} else if opts.Scale != 1 || opts.Up != Y || opts.LeftHanded {
		r.Warnings = append(r.Warnings, "the scale and axes are only for meshes; a terrain has a cell, a height and a flip of its own")
	}
	r.Format, r.Source.Terrain = r.Format+t.format, &t.Heightfield
	if r.Triangles > 0 {
		r.Bounds = r.Bounds.Union(t.bounds)
	} else {
		r.Bounds = t.bounds
	}
	r.Warnings = append(r.Warnings, t.Warnings...)
	if reach := max(reachOf(t.bounds.Min), reachOf(t.bounds.Max)); reach > preciseRange {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the terrain reaches %.4g km from the origin, and precision holds to %d km", reach/1000, preciseRange/1000))
	}
	return r, nil
}
