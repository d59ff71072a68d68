package motor

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

const (
	mapReach   = 48 // cells from the centre to the edge
	mapSide    = 2*mapReach + 1
	maxStoreys = 64
	// spotScore is that of a plain spot, and fullScore that of a floor that fills the map.
	spotScore = 8
	fullScore = spotScore * mapSide * mapSide
)

// floorMap is a coarse map of where a character can stand and walk, taken on a
// grid of columns.
type floorMap struct {
	center geom.Vec3
	cell   float64
	spots  []spot
	floors []floor
}

// spot is a place to stand.
type spot struct {
	pos    geom.Vec3
	column int
	// score is how strongly the spot suggests that its floor is the one to play on.
	score int
	// roof is set if it is open to the sky, with room to stand below.
	roof  bool
	links []int // the spots of the four neighbouring columns that can be walked to
}

func (sf *spawnFinder) mapFloors(center geom.Vec3) *floorMap {
	// Columns are about a character apart, and closer in a level that is only a few of those wide.
	cell := float64(2.5 * sf.params.Radius)
	if size := sf.level().Bounds().Size(); max(size.X, size.Z) < 12*cell {
		cell = float64(cell / 4)
	}
	s := &floorMap{center: center, cell: cell}
	inner := sf.limits.Grow(geom.Vec3{X: -sf.params.Radius, Z: -sf.params.Radius})
	columns := make([][]int, mapSide*mapSide)
	for i := range columns {
		x, z := i%mapSide, i/mapSide
		at := center.Ground().Add(geom.Vec2{X: float64(x - mapReach), Y: float64(z - mapReach)}.Scale(cell))
		for _, sp := range sf.spotsAt(at) {
			if inner.Contains(sp.pos) {
				sp.column = i
				columns[i] = append(columns[i], len(s.spots))
				s.spots = append(s.spots, sp)
			}
		}
		if x > 0 {
			s.link(sf, columns[i], columns[i-1])
		}
		if z > 0 {
			s.link(sf, columns[i], columns[i-mapSide])
		}
	}
	s.floors = s.findFloors()
	return s
}

// spotsAt returns the places to stand in one column, from the top down.
func (sf *spawnFinder) spotsAt(at geom.Vec2) []spot {
	bounds := sf.level().Bounds()
	from, to := at.AtHeight(bounds.Max.Y+1), at.AtHeight(bounds.Min.Y-1)
	var spots []spot
	underSky := false // the last place with room to stand had nothing over it
	for storey := range maxStoreys {
		hit, ok := sf.view.Ray(from, to)
		if !ok {
			break
		}
		from.Y = hit.Point.Y - skin
		feet, ok := sf.standOn(hit.Hit)
		// From the underside of a thin slab, a character is lifted to its top again.
		if !ok || sf.knowsBuildings() && len(spots) > 0 && spots[len(spots)-1].pos.Y-feet.Y < sf.params.Radius {
			continue
		}
		if underSky {
			spots[0].score, spots[0].roof = spots[0].score/2, sf.knowsBuildings()
		}
		underSky = storey == 0
		if storey > 0 && sf.backsAround(feet) == len(probeDirections) {
			continue
		}
		// Winding is only a hint, but a floor that faces down is likely the top of a hollow shell.
		sp := spot{pos: feet, score: spotScore}
		if hit.Face.Y < 0 {
			sp.score /= 4
		}
		spots = append(spots, sp)
	}
	return spots
}

// standOn returns where the feet are when a character stands over a point of the level, if it can.
func (sf *spawnFinder) standOn(hit level.Hit) (feet geom.Vec3, ok bool) {
	if !sf.walkable(hit.Normal) {
		return feet, false
	}
	// The capsule's round end holds the feet above a slope, and steps may hold them higher.
	p := &sf.params
	lift := p.StepHeight + p.Radius/hit.Normal.Y - p.Radius + minSnap
	body := level.Capsule{Feet: hit.Point.Add(geom.Vec3{Y: lift}), Radius: p.Radius, Height: p.Height}
	down := geom.Vec3{Y: -lift - minSnap}
	landing, ok := sf.view.Sweep(body, down)
	if !ok || !sf.walkable(landing.Normal) && !onEdge(landing.Hit) {
		return feet, false
	}
	body.Feet = body.Feet.Add(down.Scale(landing.Fraction))
	_, sunk := sf.overlap(body)
	return body.Feet, !sunk
}

// link joins the spots of two neighbouring columns where one can walk both ways between them.
func (s *floorMap) link(sf *spawnFinder, these, those []int) {
	for _, i := range these {
		for _, j := range those {
			a, b := &s.spots[i], &s.spots[j]
			if sf.adjoins(a.pos, b.pos) {
				a.links, b.links = append(a.links, j), append(b.links, i)
			}
		}
	}
}

func (sf *spawnFinder) adjoins(a, b geom.Vec3) bool {
	if b.Y < a.Y {
		a, b = b, a
	}
	way := b.Sub(a)
	if way.Y > way.Ground().Len()+sf.params.StepHeight {
		return false
	}
	// Over gentle ground, one sweep just above it saves a walk.
	if way.Y < minSnap || sf.knowsBuildings() && way.Y <= sf.params.StepHeight {
		capsule := core(level.Capsule{Feet: a, Radius: sf.params.Radius, Height: sf.params.Height})
		if sf.knowsBuildings() {
			capsule.Feet.Y += float64(sf.params.StepHeight / 2)
		}
		if _, blocked := sf.view.Sweep(capsule, way); !blocked {
			return true
		}
	}
	end, ok := sf.Beside(a, way.Ground())
	return ok && math.Abs(end.Y-b.Y) < sf.params.Radius
}
