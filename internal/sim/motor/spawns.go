package motor

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
)

const (
	maxSpawns    = 48
	fewSpawns    = 16
	leastSpawns  = 4
	spawnSpacing = 7.5 // radii
	// rivalShare is how many times lower than the main floor's score another's may be, and still be used.
	rivalShare = 4
)

// Spawns returns the level's named spawns. If it has none, it returns up to a few
// dozen found on the main floor, a few metres apart and the most central first, and
// any reason to doubt that guess. It is empty only if nothing in the level can be stood
// on. The search is repeatable but not free: keep the result.
func (p *Placer) Spawns() (spawns []level.Spawn, doubt string) {
	if named := p.level().Spawns(); len(named) > 0 {
		return named, ""
	}
	// It never sets a tick, and so sees no platforms, which would move on.
	finder := spawnFinder{Placer{newSpace(p.view.World, p.params)}}
	finder.revision = p.revision
	spawns, reason := finder.find()
	if reason == "" && len(spawns) < leastSpawns {
		reason = "there is room for few"
	}
	if reason == "" || len(spawns) == 0 {
		return spawns, ""
	}
	return spawns, fmt.Sprintf("the level names no spawns, and the guess around %s is in doubt, as %s", placeName(spawns[0].Pos), reason)
}

func placeName(p geom.Vec3) string { return fmt.Sprintf("(%.1f, %.1f, %.1f)", p.X, p.Y, p.Z) }

// spawnFinder searches a level for open floor.
type spawnFinder struct{ Placer }

func (sf *spawnFinder) find() (spawns []level.Spawn, doubt string) {
	m := sf.mapFloors(sf.limits.Clamp(sf.detailCenter()))
	if wider := sf.widerFloor(m); wider != nil {
		m, doubt = wider, "most of its triangles are away from that floor"
	}
	if spawns := sf.spawnsOn(m); len(spawns) > 0 {
		return spawns, cmp.Or(doubt, m.doubt())
	}
	// The detail has no floor near it, so try the largest floors anywhere.
	for _, at := range sf.floorsBySize() {
		if s := sf.Place(at, 0); s.Grounded && !s.Crouched {
			if spawns = sf.spawnsOn(sf.mapFloors(at)); len(spawns) == 0 {
				spawns = []level.Spawn{{Pos: s.Pos}}
			}
			return spawns, "there is no floor where most of its triangles are"
		}
	}
	return nil, ""
}

// widerFloor maps the place with the most flat area, if the floor there far outdoes a map's own.
// Loose pieces beside a level can have more triangles than the level itself.
func (sf *spawnFinder) widerFloor(m *floorMap) *floorMap {
	if m.bestScore()*rivalShare > fullScore || !sf.knowsBuildings() {
		return nil
	}
	areas, side := map[geom.Vec2]float64{}, float64(mapReach*m.cell)
	most, widest := 0.0, m.center
	for t := range collide.FixedTriangles(sf.level()) {
		if at := centroid(t); sf.isFloor(t) && sf.limits.Contains(at) {
			square := geom.Vec2{X: math.Floor(at.X / side), Y: math.Floor(at.Z / side)}
			areas[square] += t.Area()
			if areas[square] > most {
				most, widest = areas[square], at
			}
		}
	}
	if widest.Sub(m.center).Ground().Len() < side/2 {
		return nil
	}
	if wider := sf.mapFloors(widest); wider.bestScore() > m.bestScore()*rivalShare {
		return wider
	}
	return nil
}

func (sf *spawnFinder) isFloor(t level.Triangle) bool { return math.Abs(t.Normal().Y) >= sf.minGroundY }

// floorsBySize returns the middle of each triangle that is flat enough to stand on, the largest first, and then some points of the terrain.
func (sf *spawnFinder) floorsBySize() (places []geom.Vec3) {
	floors := slices.DeleteFunc(slices.Collect(collide.FixedTriangles(sf.level())), func(t level.Triangle) bool { return !sf.isFloor(t) })
	slices.SortStableFunc(floors, func(a, b level.Triangle) int { return cmp.Compare(b.Area(), a.Area()) })
	for _, t := range floors {
		places = append(places, centroid(t))
	}
	const across = 32 // samples of any terrain
	bounds := sf.level().Bounds()
	for i := range across * across {
		x := geom.Lerp(bounds.Min.X, bounds.Max.X, (float64(i%across)+0.5)/across)
		z := geom.Lerp(bounds.Min.Z, bounds.Max.Z, (float64(i/across)+0.5)/across)
		if y, ok := sf.level().TerrainHeight(x, z); ok {
			places = append(places, geom.Vec3{X: x, Y: y, Z: z})
		}
	}
	return places
}

func centroid(t level.Triangle) geom.Vec3 { return t[0].Add(t[1]).Add(t[2]).Scale(1.0 / 3) }

// detailCenter returns the median of the triangles. Unlike the middle of the
// bounds, it ignores a vast ground plane or a far backdrop.
func (sf *spawnFinder) detailCenter() geom.Vec3 {
	var xs, ys, zs []float64
	l, count := sf.level(), 0
	stride := 1
	if sf.knowsBuildings() {
		stride += l.TriangleCount() / 65536 // a sample will do
	}
	for t := range collide.FixedTriangles(l) {
		if count%stride == 0 {
			c := centroid(t)
			xs, ys, zs = append(xs, c.X), append(ys, c.Y), append(zs, c.Z)
		}
		count++
	}
	if count == 0 {
		return l.Bounds().Center()
	}
	median := func(values []float64) float64 {
		slices.Sort(values)
		return float64((values[len(values)/2] + values[(len(values)-1)/2]) / 2)
	}
	return geom.Vec3{X: median(xs), Y: median(ys), Z: median(zs)}
}

func (sf *spawnFinder) spawnsOn(m *floorMap) (spawns []level.Spawn) {
	if len(m.floors) == 0 {
		return nil
	}
	main, clearance, spacing := m.floors[0], m.clearance(), float64(spawnSpacing*sf.params.Radius)
	spawns = sf.addSpawns(nil, maxSpawns, spacing, m.outwards(main, clearance, 1))

	// A cramped level needs the edges of its floor too, and any other floor that rivals it, but not its roof.
	for _, f := range m.floors {
		if len(spawns) >= fewSpawns || f.score*rivalShare < main.score {
			break
		}
		if !f.roof || main.roof {
			spawns = sf.addSpawns(spawns, fewSpawns, spacing/2, m.outwards(f, clearance, 0))
		}
	}
	return spawns
}

// addSpawns takes places in order, skipping any within spacing of a spawn, until there are count spawns.
func (sf *spawnFinder) addSpawns(spawns []level.Spawn, count int, spacing float64, places []geom.Vec3) []level.Spawn {
	for _, pos := range places {
		crowds := func(o level.Spawn) bool { return o.Pos.Sub(pos).Len() < spacing-minSnap }
		if len(spawns) >= count || slices.ContainsFunc(spawns, crowds) {
			continue
		}
		if s := sf.Place(pos, 0); s.Grounded && !s.Crouched {
			// Facing the first place puts the others in view.
			spawns = append(spawns, level.Spawn{Pos: s.Pos, Yaw: places[0].Sub(pos).Ground().Yaw()})
		}
	}
	return spawns
}
