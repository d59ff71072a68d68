package motor

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// skin is how far a character may sink into what it touches. Queries use a
// capsule that is smaller by this much, and the character stops this far before
// what they hit. So rounding a position never embeds it, and sliding along a
// surface never catches on the seams between its triangles.
const skin = 4.0 / grid.PerMetre

// space is what a character moves through: everything solid, the bounds, and the parameters that
// say what it can stand on. The motor sees the world through its view, its obstacles and nothing else.
type space struct {
	revision
	view *collide.View
	// Obstacles is nil unless the caller has set some for the character in hand.
	Obstacles Obstacles
	params    move.Params
	// using is where the parameters were last copied from.
	using *move.Params
	// dt is the length of a step, in seconds.
	dt     float64
	limits geom.Box
	// minGroundY is the least upward part of the normal of walkable ground.
	minGroundY float64
}

func newSpace(w *collide.World, p move.Params) space {
	s := space{view: w.NewView(), dt: 1 / float64(w.Platforms.Hz)}
	s.setParams(p)
	return s
}

func (w *space) setParams(p move.Params) {
	// A ramp built at exactly MaxSlope is walkable, even after a trip through float32.
	const slack = 1e-5
	_, cos := geom.SinCos(p.MaxSlope)
	w.params, w.limits, w.minGroundY = p, grid.Limits(p.Bounds), cos-slack
}

func (w *space) level() *level.Level { return w.view.World.Level }

func (w *space) walkable(normal geom.Vec3) bool { return normal.Y >= w.minGroundY }

// overlap returns the deepest contact of a capsule's core.
func (w *space) overlap(c level.Capsule) (collide.Contact, bool) { return w.view.Overlap(core(c)) }

// sweep returns what a capsule's core meets first. The bounds count as part of the level.
func (w *space) sweep(c level.Capsule, delta geom.Vec3) (hit collide.Hit, ok bool) {
	hit, ok = w.sweepSolids(core(c), delta)
	if w.limits.Contains(c.Feet.Add(delta)) {
		return hit, ok
	}
	lo, hi := c.Feet.Sub(w.limits.Min), w.limits.Max.Sub(c.Feet)
	for _, side := range [...]struct {
		gap    float64
		normal geom.Vec3
	}{
		{lo.X, geom.Vec3{X: 1}}, {lo.Y, geom.Vec3{Y: 1}}, {lo.Z, geom.Vec3{Z: 1}},
		{hi.X, geom.Vec3{X: -1}}, {hi.Y, geom.Vec3{Y: -1}}, {hi.Z, geom.Vec3{Z: -1}},
	} {
		gap, closing := math.Max(side.gap+skin, 0), -delta.Dot(side.normal)
		if closing > gap+negligible && (!ok || gap/closing < hit.Fraction) {
			point := c.Feet.Add(delta.Scale(gap / closing))
			hit, ok = collide.Hit{Hit: level.Hit{Fraction: gap / closing, Point: point, Normal: side.normal, Face: side.normal}}, true
		}
	}
	return hit, ok
}

// probeDirections are up and the four sides.
var probeDirections = [...]geom.Vec3{{Y: 1}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1}}

// backsAround counts the probeDirections in which a character sees the back of a
// triangle, as it does from inside a solid. It returns 0 if any of them is open.
func (w *space) backsAround(feet geom.Vec3) (backs int) {
	eye, far := feet.Add(geom.Vec3{Y: float64(w.params.Height / 2)}), w.level().Bounds().Size().Len()
	for _, way := range probeDirections {
		hit, ok := w.view.Ray(eye, eye.Add(way.Scale(far)))
		if !ok {
			return 0
		}
		if hit.Face.Dot(way) > 0 {
			backs++
		}
	}
	return backs
}

// core returns a capsule without its skin.
func core(c level.Capsule) level.Capsule {
	c.Feet.Y += skin
	c.Radius -= skin
	c.Height -= 2 * skin
	return c
}
