package level

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// Bake indexes a source for queries, dropping triangles that have no area. The
// same source always bakes to the same bytes. A large one is cut into [Level.Chunks].
func Bake(src Source) (*Level, error) { return bakeCut(src, needsChunks) }

// bakeCut bakes a source, in chunks if cut says so of its fixed geometry.
func bakeCut(src Source, cut func(content) bool) (*Level, error) {
	own, err := src.fixed()
	if err != nil {
		return nil, fmt.Errorf("level: %w", err)
	}
	count, chunked := len(own.triangles), content{}
	if cut(own) {
		own, chunked = chunked, own
	}
	data, err := bake(src, own, count)
	if err != nil {
		return nil, fmt.Errorf("level: %w", err)
	} else if !chunked.empty() {
		return bakeChunks(cutUp(chunked), data)
	}
	// Decode the bytes rather than build the level directly, so that the baker has exactly what its clients will.
	return Decode(data)
}

// fixed checks a source's own triangles and terrain. It needs no triangles if it has other ground.
func (src *Source) fixed() (c content, err error) {
	c.triangles, err = withArea(src.Triangles)
	otherGround := src.Terrain != nil || slices.ContainsFunc(src.Pieces, func(p Piece) bool { return !p.Prefab })
	if err != nil && (!otherGround || !errors.Is(err, errNoTriangle)) {
		return c, err
	}
	if src.Terrain != nil {
		if c.terrain, err = src.Terrain.bake(); err != nil {
			return c, fmt.Errorf("terrain: %w", err)
		}
	}
	return c, nil
}

// bake encodes a source with other fixed geometry in place of its own, which has count triangles.
func bake(src Source, fixed content, count int) ([]byte, error) {
	for i, s := range src.Spawns {
		if err := checkSpawn(s); err != nil {
			return nil, fmt.Errorf("spawn %d: %w", i, err)
		}
	}
	if len(src.Platforms) > MaxPlatforms || len(src.Markers) > MaxMarkers {
		return nil, fmt.Errorf("%d platforms and %d markers, but the limits are %d and %d", len(src.Platforms), len(src.Markers), MaxPlatforms, MaxMarkers)
	}
	for i := range src.Markers {
		if err := checkMarker(&src.Markers[i]); err != nil {
			return nil, fmt.Errorf("marker %d (%.40q): %w", i, src.Markers[i].Name, err)
		}
	}
	if err := checkBodies(src.Bodies); err != nil {
		return nil, err
	}
	shapes, taken := make([][]byte, len(src.Platforms)), map[string]bool{}
	for i, p := range src.Platforms {
		triangles, err := withArea(p.Triangles)
		if err == nil {
			err = checkPlatform(p.Name, p.Path, p.Driven, p.Surface, taken)
		}
		if err != nil {
			return nil, fmt.Errorf("platform %d (%.40q): %w", i, p.Name, err)
		}
		shapes[i], count = bakeMesh(triangles, nil), count+len(triangles)
	}
	pieces, inPieces, err := bakePieces(src.Pieces)
	if err != nil {
		return nil, err
	}
	count += inPieces
	if count > MaxTriangles {
		return nil, fmt.Errorf("%d triangles, over the limit of %d; use a simpler mesh for collision", count, MaxTriangles)
	}
	more := sections{piecesSection: pieces, platformsSection: platformDetails(src.Platforms)}
	if fixed.terrain != nil {
		more[terrainSection] = appendTerrain(nil, fixed.terrain)
	}
	return appendParts(bakeMesh(fixed.triangles, src.Spawns), &src, shapes, more.join()), nil
}

var errNoTriangle = errors.New("no solid triangle")

// withArea checks triangles, and returns those that have an area. It fails if there are none.
func withArea(triangles []Triangle) ([]Triangle, error) {
	flat := false
	for i := range triangles {
		for corner := range 3 {
			if err := checkPoint(triangles[i][corner]); err != nil {
				return nil, fmt.Errorf("triangle %d, corner %d: %w", i, corner, err)
			}
		}
		flat = flat || !triangles[i].HasArea()
	}
	solid := triangles
	if flat {
		solid = slices.DeleteFunc(slices.Clone(triangles), func(t Triangle) bool { return !t.HasArea() })
	}
	if len(solid) == 0 {
		return nil, fmt.Errorf("%w: %d given, none with an area", errNoTriangle, len(triangles))
	}
	return solid, nil
}

// Triangle is a solid face. It blocks from both sides, so its winding does not
// matter to collision.
type Triangle [3]geom.Vec3

// Spawn is a place where a character may appear.
type Spawn struct {
	Pos geom.Vec3 // the feet
	Yaw float64
}

// Source is a level before baking, in world space.
type Source struct {
	Triangles []Triangle
	// Terrain may be nil. A level that has one needs no triangles.
	Terrain *Heightfield
	// Spawns may be empty: a room then finds its own on open floor.
	Spawns []Spawn
	// Platforms move. Their triangles are not among the others.
	Platforms []Platform
	Markers   []Marker
	// Bodies are spawned by a game that has physics. They are not among the triangles either.
	Bodies []Body
	// Pieces are parts, which have a surface or can be removed, and prefabs. Nor are they among the triangles.
	Pieces []Piece
}
