//go:build cgo

package capi

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait/level"
)

// geometry returns one of the last frame's chunks or, for noChunk, the level unless it is in chunks. It may be nil.
func (s *session) geometry(chunk i32) (*level.Level, error) {
	switch {
	case chunk == noChunk && (s.level == nil || len(s.level.Chunks()) > 0):
		return nil, nil
	case chunk == noChunk:
		return s.level, nil
	case !slices.Contains(s.picture.chunks, int(chunk)):
		return nil, fmt.Errorf("chunk %d is not among those of gait_chunks", chunk)
	}
	return s.level.Chunk(int(chunk)), nil
}

func (s *session) chunkTriangles(chunk i32, out *cTriangle, capacity i32) (int, error) {
	geometry, err := s.geometry(chunk)
	if err != nil {
		return 0, err
	}
	var triangles []level.Triangle
	if geometry != nil {
		triangles = geometry.Triangles()
	}
	return putTriangles(out, capacity, triangles)
}

func putTriangles(out *cTriangle, capacity i32, triangles []level.Triangle) (int, error) {
	return putFixed(out, capacity, triangles, func(t level.Triangle) cTriangle { return cTriangle{toVec3(t[0]), toVec3(t[1]), toVec3(t[2])} })
}

func (s *session) tiles(chunk i32) ([]level.Heightfield, error) {
	geometry, err := s.geometry(chunk)
	if geometry == nil {
		return nil, err
	}
	return geometry.Terrain(), nil
}

func (s *session) terrain(chunk i32, out *cTile, capacity, size i32) (int, error) {
	tiles, err := s.tiles(chunk)
	if err != nil {
		return 0, err
	}
	return putList(out, capacity, size, leastTile, tiles, func(t level.Heightfield) cTile {
		return cTile{origin: toVec3(t.Origin), cell: double(t.Cell), columns: i32(t.Columns), rows: i32(t.Rows)}
	})
}

func (s *session) tile(chunk, index i32) (*level.Heightfield, error) {
	tiles, err := s.tiles(chunk)
	if err != nil {
		return nil, err
	}
	return at(tiles, index, "tile")
}

func (s *session) heights(chunk, index i32, out *double, capacity i32) (int, error) {
	t, err := s.tile(chunk, index)
	if err != nil {
		return 0, err
	}
	return putFixed(out, capacity, t.Samples, func(sample uint16) double { return double(float64(sample) * t.Step) })
}

func (s *session) holes(chunk, index i32, out *cBool, capacity i32) (int, error) {
	t, err := s.tile(chunk, index)
	if err != nil {
		return 0, err
	}
	return putFixed(out, capacity, t.Holes, toBool)
}

func (s *session) setViewpoint(at *cVec3) error {
	switch {
	case s.conn == nil:
		return s.joined()
	case at == nil:
		return s.conn.Client().SetViewpoint(nil)
	}
	return s.conn.Client().SetViewpoint(new(fromVec3(*at)))
}
