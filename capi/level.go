//go:build cgo

package capi

import "github.com/gaitnet/gait/level"

// The level here is the last that a frame was on, and is empty before the first.

func (s *session) platforms() []level.BakedPlatform {
	if s.level == nil {
		return nil
	}
	return s.level.Platforms()
}

func (s *session) markers() []level.Marker {
	if s.level == nil {
		return nil
	}
	return s.level.Markers()
}

func (s *session) pieces() []level.BakedPiece {
	if s.level == nil {
		return nil
	}
	return s.level.Pieces()
}

func toPiece(p level.BakedPiece) cPiece {
	return cPiece{conveyor: toVec3(p.Surface.Conveyor), slippery: double(p.Surface.Slippery), prefab: toBool(p.Prefab), one_way: toBool(p.Surface.OneWay)}
}

func (s *session) pieceTriangles(piece i32, out *cTriangle, capacity i32) (int, error) {
	baked, err := at(s.pieces(), piece, "piece")
	if err != nil {
		return 0, err
	}
	return putTriangles(out, capacity, baked.Shape.Triangles())
}

func toMarker(m level.Marker) cMarker {
	return cMarker{placement: toPlacement(m.Placement), min: toVec3(m.Box.Min), max: toVec3(m.Box.Max)}
}

func (s *session) triangles(platform i32, out *cTriangle, capacity i32) (int, error) {
	if platform == noPlatform {
		return s.chunkTriangles(noChunk, out, capacity)
	}
	baked, err := at(s.platforms(), platform, "platform")
	if err != nil {
		return 0, err
	}
	return putTriangles(out, capacity, baked.Shape.Triangles())
}
