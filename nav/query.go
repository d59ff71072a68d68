package nav

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

func (f *Finder) nearestTo(p geom.Vec3, q nearestQuery) (place, bool) {
	if f.patches != nil {
		return f.patches.nearest(p, q)
	}
	return f.mesh.nearest(p, q)
}

func (f *Finder) locate(p geom.Vec3, reach float64, island int32) (place, bool) {
	return f.nearestTo(p, nearestQuery{island: island, reach: f.mesh.reach(reach)})
}

// Nearest returns the point of the mesh that is nearest to a request's From, within its Reach. The status is then [Complete].
// On a [Map], it looks no further than two tiles. Like every query, it drops any paused search.
func (f *Finder) Nearest(r Request) (geom.Vec3, Status) {
	if !f.begin(&r) {
		return geom.Vec3{}, OffMesh
	}
	found, ok := f.locate(r.From, r.Reach, anyIsland)
	return f.point(found, ok)
}

func (f *Finder) point(p place, ok bool) (geom.Vec3, Status) {
	if status := f.unlessWaiting(OffMesh); !ok || status == Waiting {
		return geom.Vec3{}, status
	}
	return f.rounded(p), Complete
}

// Random returns a point within a radius of a request's From, which can be reached without leaving that circle by much.
// All are about as likely, and a seed always picks the same one. The radius is at most four tiles: 51 m by default.
func (f *Finder) Random(r Request, radius float64, seed uint64) (geom.Vec3, Status) {
	const tries, mostTiles = 64, 4
	if !f.begin(&r) || !(radius >= 0) {
		return geom.Vec3{}, OffMesh
	}
	start, ok := f.standing(&r)
	if !ok {
		return f.point(start, false)
	}
	radius = min(radius/f.mesh.scale.cell, float64(mostTiles*tileCells*f.mesh.scale.radius/3)/f.mesh.scale.cell)
	near := f.around(start, radius)
	dice := hasher(seed)
	roll := func() float64 {
		dice = dice.word(0)
		return float64(float64(dice>>11) / (1 << 53))
	}
	// Throwing darts at the circle suits open ground, and keeps all points alike.
	for range tries {
		at := start.pos.Add(geom.Heading(float64(2 * math.Pi * roll())).Scale(float64(radius * math.Sqrt(roll()))).AtHeight(0))
		picked, floors := place{}, 0.0
		for _, polygon := range near {
			if pos, on := over(f.mesh.polygons[polygon].corners, at); on {
				floors++
				if roll()*floors < 1 {
					picked = place{pos, polygon}
				}
			}
		}
		if floors > 0 {
			return f.point(picked, true)
		}
	}
	polygon := near[int(roll()*float64(len(near)))]
	return f.point(place{closest(f.mesh.polygons[polygon].corners, start.pos), polygon}, true)
}

// around returns the polygons that can be reached from a place by way of those that are within a radius of it, in cells.
func (f *Finder) around(from place, radius float64) []int32 {
	f.look++
	f.see(from.polygon)
	f.pending = append(f.pending[:0], from.polygon)
	for i := 0; i < len(f.pending); i++ {
		for j, end := f.linksOf(f.pending[i]); j < end; j++ {
			to := f.mesh.links[j].to
			if f.see(to) && groundDistance(closest(f.mesh.polygons[to].corners, from.pos), from.pos) <= radius {
				f.pending = append(f.pending, to)
			}
		}
	}
	return f.pending
}
