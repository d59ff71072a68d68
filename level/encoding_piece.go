package level

import (
	"slices"

	"github.com/gaitnet/gait/geom"
)

// The sections for pieces, and for platforms that tilt or have a surface.
//
//	pieces     a count, then for each: its name, 1 for a prefab or else 0, its surface,
//	           and as text a baked level that ends at its spawns
//	platforms  for each platform: its surface, and then 0, or 1 and each key's tilt as x and z
//	surface    1 if it is one-way or else 0, and then 0, or 1 and slippery and the conveyor's x, y, z
func appendPiece(data []byte, p *Piece, shape []byte) []byte {
	data = appendSurface(appendBool(appendText(data, p.Name), p.Prefab), p.Surface)
	return append(appendCount(data, len(shape)), shape...)
}

// platformDetails returns the platforms' section, or nil if all are plain and upright.
func platformDetails(platforms []Platform) (data []byte) {
	needed := false
	for _, p := range platforms {
		tilted := tilts(p.Path)
		needed = needed || tilted || p.Surface != Surface{}
		data = appendBool(appendSurface(data, p.Surface), tilted)
		for i := 0; tilted && i < len(p.Path); i++ {
			data = appendFloats(data, 8, p.Path[i].Tilt.X, p.Path[i].Tilt.Z)
		}
	}
	if !needed {
		return nil
	}
	return data
}

func tilts(path geom.Curve) bool {
	return slices.ContainsFunc(path, func(k geom.Key) bool { return k.Tilt != geom.Tilt{} })
}

func appendBool(data []byte, set bool) []byte {
	if set {
		return append(data, 1)
	}
	return append(data, 0)
}

func appendSurface(data []byte, s Surface) []byte {
	numbers := s.Slippery != 0 || s.Conveyor != geom.Vec3{}
	data = appendBool(appendBool(data, s.OneWay), numbers)
	if numbers {
		data = appendFloats(data, 8, s.Slippery, s.Conveyor.X, s.Conveyor.Y, s.Conveyor.Z)
	}
	return data
}

func (d *decoder) bool(what string) bool { return d.number(what, 0, 1) == 1 }

func (d *decoder) surface() (s Surface) {
	s.OneWay = d.bool("the one-way flag")
	if d.bool("a surface's flag") {
		s.Slippery, s.Conveyor = d.float(8), d.point(8)
	}
	return s
}

func (d *decoder) pieces() {
	l := d.level
	triangles := l.count
	for _, p := range l.platforms {
		triangles += p.Shape.count
	}
	for i := range d.count("the piece count", 1, MaxPieces, 40) {
		p := BakedPiece{Name: string(d.text("a name's length")), Prefab: d.bool("the prefab flag"), Surface: d.surface()}
		var err error
		p.Shape, err = decode(d.text("a shape's length"), false)
		if err == nil {
			err = l.pieces.add(p)
		}
		if err != nil {
			d.failf("piece %d: %w", i, err)
			return
		}
		triangles += p.Shape.count
		if triangles > MaxTriangles {
			d.failf("with its pieces the level has over %d triangles", MaxTriangles)
			return
		}
	}
	l.pieces.index()
}

func (d *decoder) platformDetails() {
	needed := false
	for i := range d.level.platforms {
		p := &d.level.platforms[i]
		p.Surface = d.surface()
		if d.bool("the tilt flag") {
			for k := range p.Path {
				p.Path[k].Tilt = geom.Tilt{X: d.float(8), Z: d.float(8)}
			}
		}
		if err := checkMotion(p.Path, p.Driven, p.Surface); err != nil {
			d.failf("platform %d: %w", i, err)
			return
		}
		p.Reach, needed = reach(p.Shape.Bounds(), p.Path), needed || tilts(p.Path) || p.Surface != Surface{}
	}
	if !needed {
		d.failf("the platforms' section says nothing")
	}
}
