package bake

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// upright is the Y of a normal below which a face counts as a vertical wall, with no top.
const upright = 1e-9

// face is a triangle, with its inside on the left of its edges on the map.
type face struct {
	corners level.Triangle
	normal  geom.Vec3 // never downward
	// seam marks the edges across which the same plane carries on.
	seam [3]bool
	// oneWay is set for the top of a solid that stops only what comes down onto it.
	oneWay bool
	// added is set if it is no part of the level.
	added bool
}

func cross(a, b geom.Vec2) float64 { return float64(a.X*b.Y) - float64(a.Y*b.X) }

func newFaces(triangles []level.Triangle) []face {
	faces := make([]face, len(triangles))
	owners := make(map[[2]geom.Vec3]int32, len(triangles))
	for i, t := range triangles {
		f := face{corners: t, normal: t.Normal()}
		if f.normal.Y < 0 {
			f.normal = f.normal.Scale(-1)
		} else {
			f.corners[1], f.corners[2] = t[2], t[1]
		}
		faces[i] = f
		for e := 0; e < 3 && f.normal.Y > upright; e++ {
			owners[[2]geom.Vec3{f.corners[e], f.corners[(e+1)%3]}] = int32(i)
		}
	}
	for i := range faces {
		f := &faces[i]
		for e := range 3 {
			other, ok := owners[[2]geom.Vec3{f.corners[(e+1)%3], f.corners[e]}]
			f.seam[e] = ok && f.coplanar(&faces[other])
		}
	}
	return faces
}

func (f *face) coplanar(g *face) bool {
	for _, corner := range g.corners {
		if math.Abs(corner.Sub(f.corners[0]).Dot(f.normal)) > touch {
			return false
		}
	}
	return f.normal.Y > upright
}

// adjoins reports whether two faces share a corner.
func (f *face) adjoins(g *face) bool {
	return slices.ContainsFunc(f.corners[:], func(c geom.Vec3) bool { return slices.Contains(g.corners[:], c) })
}

// height returns the height of the face's plane, which must not be upright.
func (f *face) height(at geom.Vec2) float64 {
	return f.corners[0].Y - at.Sub(f.corners[0].Ground()).Dot(f.normal.Ground())/f.normal.Y
}

// edge is a side of a face, measured for many columns to use.
type edge struct {
	from          geom.Vec3
	heading       geom.Vec2 // of length 1
	length, grade float64   // on the map
	sine          float64   // of its slope
}

func (f *face) edges() (edges [3]edge) {
	for i, from := range f.corners {
		span := f.corners[(i+1)%3].Sub(from)
		edges[i] = edge{from: from, heading: geom.Vec2{X: 1}}
		// An upright edge is left as a point: its other end belongs to the next edge.
		if length := span.Ground().Len(); length > upright {
			edges[i] = edge{from, span.Ground().Scale(1 / length), length, span.Y / length, span.Y / span.Len()}
		}
	}
	return edges
}

// inside returns how far a point is to the left of the edge.
func (e *edge) inside(at geom.Vec2) float64 { return cross(e.heading, at.Sub(e.from.Ground())) }

// ball returns the height of the centre of a ball that rests on the edge (side 1)
// or hangs under it (side -1), and how far above or below the contact that is.
func (e *edge) ball(at geom.Vec2, radius, side float64) (centre, rise float64, ok bool) {
	offset := at.Sub(e.from.Ground())
	along, aside := offset.Dot(e.heading), cross(e.heading, offset)
	// The edge's upright plane cuts the ball in a circle.
	circle := float64(radius*radius) - float64(aside*aside)
	if circle <= 0 {
		return 0, 0, false
	}
	contact := geom.Clamp(along+float64(side*math.Sqrt(circle)*e.sine), 0, e.length)
	left := circle - float64((contact-along)*(contact-along))
	if left <= 0 {
		return 0, 0, false
	}
	rise = math.Sqrt(left)
	return e.from.Y + float64(contact*e.grade) + float64(side*rise), rise, true
}
