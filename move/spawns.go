package move

import (
	"cmp"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

const (
	maxSpawns = 48
	// Distances in the search are in cells of the survey, each about a character wide.
	spawnSpacing = 3
	// ampleRoom is how far from any wall or drop a spot counts as open floor.
	ampleRoom = 3
)

// Spawns returns the level's named spawns. If it has none, it returns up to a few
// dozen found on the main floor near the level's detail, a few metres apart and
// connected on foot, the most central first. It is empty only if nothing in the
// level can be stood on. The search is repeatable but not free: keep the result.
func (c *Controller) Spawns() []level.Spawn {
	l := c.world.level
	if named := l.Spawns(); len(named) > 0 {
		return named
	}
	center := c.world.limits.Clamp(detailCenter(l.Triangles()))
	if spawns := c.spawnsAround(center); len(spawns) > 0 {
		return spawns
	}
	// The detail has no floor near it, so try the largest floors anywhere.
	floors := slices.DeleteFunc(slices.Clone(l.Triangles()), func(t level.Triangle) bool {
		return math.Abs(t.Normal().Y) < c.minGroundY
	})
	slices.SortStableFunc(floors, func(a, b level.Triangle) int { return cmp.Compare(b.Area(), a.Area()) })
	for _, t := range floors {
		at := centroid(t)
		if s := c.Place(at, 0); s.Grounded && !s.Crouched {
			if spawns := c.spawnsAround(at); len(spawns) > 0 {
				return spawns
			}
			return []level.Spawn{{Pos: s.Pos}}
		}
	}
	return nil
}

func centroid(t level.Triangle) geom.Vec3 { return t[0].Add(t[1]).Add(t[2]).Scale(1.0 / 3) }

// detailCenter returns the median of the triangles. Unlike the middle of the
// bounds, it ignores a vast ground plane or a far backdrop.
func detailCenter(triangles []level.Triangle) geom.Vec3 {
	var xs, ys, zs []float64
	for _, t := range triangles {
		c := centroid(t)
		xs, ys, zs = append(xs, c.X), append(ys, c.Y), append(zs, c.Z)
	}
	median := func(values []float64) float64 {
		slices.Sort(values)
		return float64((values[len(values)/2] + values[(len(values)-1)/2]) / 2)
	}
	return geom.Vec3{X: median(xs), Y: median(ys), Z: median(zs)}
}

func (c *Controller) spawnsAround(center geom.Vec3) []level.Spawn {
	s := c.survey(center.Ground())
	floor := s.mainFloor()
	if len(floor) == 0 {
		return nil
	}
	room := s.roomOf(floor)
	most := 0
	for _, i := range floor {
		most = max(most, room[i])
	}
	distance := func(i int) float64 { return s.spots[i].pos.Sub(center).Len() }
	open := slices.DeleteFunc(floor, func(i int) bool { return room[i] < min(most, ampleRoom) })
	heart := slices.MinFunc(open, func(i, j int) int { return cmp.Compare(distance(i), distance(j)) })

	var spawns []level.Spawn
	spacing := float64(spawnSpacing*s.cell) - minSnap
	nearby, _ := s.spread([]int{heart})
	for _, i := range nearby {
		pos := s.spots[i].pos
		crowds := func(o level.Spawn) bool { return o.Pos.Sub(pos).Len() < spacing }
		if room[i] < min(most, 1) || slices.ContainsFunc(spawns, crowds) {
			continue
		}
		// Facing the first spawn puts the others in view.
		yaw := s.spots[heart].pos.Sub(pos).Ground().Yaw()
		if spawns = append(spawns, level.Spawn{Pos: c.Place(pos, yaw).Pos, Yaw: yaw}); len(spawns) == maxSpawns {
			break
		}
	}
	return spawns
}
