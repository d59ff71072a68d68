package bake

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// maxStops bounds the links of one lift.
const maxStops = 8

// Stops returns the places on a looping platform's path at which it waits or turns back. With under two, it is no lift.
func Stops(path geom.Curve) (stops []geom.Key) {
	const apart = 1 // metres
	for i, n := 0, len(path)-1; i < n && len(stops) < maxStops; i++ {
		k := path[i]
		in, out := k.Pos.Sub(path[(i+n-1)%n].Pos), path[i+1].Pos.Sub(k.Pos)
		known := slices.ContainsFunc(stops, func(s geom.Key) bool { return s.Pos.Sub(k.Pos).Len() < apart })
		if !known && (in.Dot(out) < 0 || out.Len() < touch) {
			stops = append(stops, k)
		}
	}
	return stops
}

// Deck returns where to stand on a platform, in its own frame: the middle of its lowest floor.
func Deck(shape *level.Level) (deck geom.Vec3, ok bool) {
	const mostFaces = 8
	box := shape.Bounds()
	middle := box.Center().Ground()
	for from, faces := box.Max.Y+1, 0; faces < mostFaces; faces++ {
		hit, found := shape.Ray(middle.AtHeight(from), middle.AtHeight(min(box.Min.Y-1, from)))
		if !found {
			break
		}
		if !ok || hit.Face.Y > 0 && hit.Point.Y < deck.Y-1 {
			deck, ok = hit.Point, true
		}
		from = hit.Point.Y - touch
	}
	return deck, ok
}

// Landings returns the places beside a stopped platform that a character walks to from its deck, and back.
func Landings(scene Scene, p move.Params, platform collide.Solid, deck geom.Vec3) (landings []geom.Vec3) {
	const hz = 30
	scene.Added = append(slices.Clip(scene.Added), platform)
	p.WalkSpeed, p.Acceleration, p.DeadZone = p.Radius*hz/4, 0, 0
	walker, err := scene.controller(p, hz)
	if err != nil {
		return nil
	}
	// walk reports whether it gets to a point of the map, with no more of a fall than a step down.
	walk := func(s *move.State, to geom.Vec2) bool {
		start := s.Pos.Y
		for range int(8*to.Sub(s.Pos.Ground()).Len()/p.Radius) + hz/2 {
			walker.Step(s, move.Input{Move: to.Sub(s.Pos.Ground()).Scale(4 / p.Radius)})
		}
		return s.Grounded && to.Sub(s.Pos.Ground()).Len() < p.Radius/4 && math.Abs(s.Pos.Y-start) <= 2*p.StepHeight
	}
	half := platform.Shape.Bounds().Size().Scale(0.5).Add(geom.Vec3{X: 2 * p.Radius, Z: 2 * p.Radius})
	for _, side := range [...]geom.Vec3{{X: half.X}, {X: -half.X}, {Z: half.Z}, {Z: -half.Z}} {
		s := walker.Place(platform.World(deck), 0)
		if !walk(&s, platform.World(deck.Add(side)).Ground()) {
			continue
		}
		landing := s.Pos
		if walk(&s, platform.World(deck).Ground()) {
			landings = append(landings, landing)
		}
	}
	return landings
}
