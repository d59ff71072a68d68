package viewer

// web/viewer/level.ts is the twin of this file.

import (
	"encoding/binary"
	"net/http"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

type object = map[string]any

func (v *viewer) withLevel(serve func(http.ResponseWriter, *level.Level)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if l, ok := v.levels.Load(r.PathValue("hash")); ok {
			serve(w, l.(*level.Level))
		} else {
			http.NotFound(w, r)
		}
	}
}

func serveLevel(w http.ResponseWriter, l *level.Level) {
	point := func(p geom.Vec3) object { return object{"x": p.X, "y": p.Y, "z": p.Z} }
	box := func(b geom.Box) object { return object{"min": point(b.Min), "max": point(b.Max)} }
	surface := func(s level.Surface) object {
		return object{"oneWay": s.OneWay, "slippery": s.Slippery, "conveyor": point(s.Conveyor)}
	}
	platforms, pieces, markers := []object{}, []object{}, []object{}
	for _, p := range l.Platforms() {
		platforms = append(platforms, object{"name": p.Name, "driven": p.Driven, "count": len(p.Shape.Triangles()), "surface": surface(p.Surface)})
	}
	for _, p := range l.Pieces() {
		pieces = append(pieces, object{"name": p.Name, "prefab": p.Prefab, "count": len(p.Shape.Triangles()), "surface": surface(p.Surface)})
	}
	for _, m := range l.Markers() {
		markers = append(markers, object{"name": m.Name, "position": point(m.Pos), "yaw": m.Yaw, "box": box(m.Box), "extras": m.Extras})
	}
	answer(w, object{"bounds": box(l.Bounds()), "count": l.TriangleCount(), "platforms": platforms, "pieces": pieces, "markers": markers})
}

// serveTriangles sends the level's and then each platform's and piece's, as nine float64 apiece. There may be millions.
func serveTriangles(w http.ResponseWriter, l *level.Level) {
	w.Header().Set("Content-Type", "application/octet-stream")
	_ = binary.Write(w, binary.LittleEndian, l.Triangles()) // The page has gone.
	for _, p := range l.Platforms() {
		_ = binary.Write(w, binary.LittleEndian, p.Shape.Triangles())
	}
	for _, p := range l.Pieces() {
		_ = binary.Write(w, binary.LittleEndian, p.Shape.Triangles())
	}
}

// serveTerrain sends a count of tiles, and for each eight float64, its samples and its holes.
func serveTerrain(w http.ResponseWriter, l *level.Level) {
	w.Header().Set("Content-Type", "application/octet-stream")
	tiles := l.Terrain()
	_ = binary.Write(w, binary.LittleEndian, float64(len(tiles))) // The page has gone.
	for _, t := range tiles {
		head := []float64{t.Origin.X, t.Origin.Y, t.Origin.Z, t.Cell, t.Step, float64(t.Columns), float64(t.Rows), float64(len(t.Holes))}
		for _, part := range []any{head, t.Samples, t.Holes} {
			_ = binary.Write(w, binary.LittleEndian, part)
		}
	}
}
