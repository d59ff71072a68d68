package motor

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/move"
)

// Placer finds where characters can stand, for all that puts them somewhere by other means than a step.
type Placer struct{ space }

// SetTick sets the tick at which the world is seen from now on. Until it is first called, only the fixed level is solid.
func (p *Placer) SetTick(tick int64) { p.view.At(timeline.Moment{Tick: tick}) }

// PinPlatforms is like [Placer.SetTick], but the level's platforms stand still wherever place says.
func (p *Placer) PinPlatforms(tick int64, place func(platform int) geom.Frame) {
	p.view.Pin(timeline.Moment{Tick: tick}, place)
}

// Fallen reports whether a character has fallen out of the level.
func (p *Placer) Fallen(s move.State) bool {
	return !s.Pos.Finite() || s.Pos.Y < p.view.World.Lowest-p.params.FallMargin
}

// Place returns the state of a character put at pos by a spawn or a teleport: at
// rest, inside the bounds, and moved out of any triangle it would be sunk in. It
// is crouched if only that fits, and grounded if it is on the floor. A position
// that is not finite gives a character that has [Placer.Fallen].
func (p *Placer) Place(pos geom.Vec3, yaw float64) move.State {
	var s move.State
	if geom.Finite(yaw) {
		s.Yaw = yaw
	}
	b := p.body(&move.State{Pos: p.limits.Clamp(pos)})
	b.focus(0, 0)
	s.Crouched = b.makeRoom()
	if landed := b; landed.descend(minSnap, landed.onStairs) != nothing {
		b.pos, b.grounded, b.floor = landed.pos, true, landed.floor
	}
	b.store(&s)
	return s
}

// makeRoom frees the body as near as it can to where it is, and reports whether
// it had to crouch.
func (b *body) makeRoom() (crouched bool) {
	const rings, headings = 8, 8
	origin := b.pos
	if b.unstick() {
		return false
	}
	b.height = b.params.CrouchHeight
	if b.unstick() {
		return true
	}
	b.height = b.params.Height
	for ring := range rings {
		distance := float64(float64(ring+1) * b.params.Radius)
		for i := range headings + 1 {
			offset := geom.Vec3{Y: distance}
			if i < headings {
				offset = geom.Heading(float64(i) * 2 * math.Pi / headings).Scale(distance).AtHeight(0)
			}
			b.pos = origin.Add(offset)
			if b.unstick() && b.limits.Contains(b.pos) {
				return false
			}
		}
	}
	b.pos = origin
	return false
}

// Beside returns the place reached by walking from one by a horizontal offset. It
// fails if a wall or a drop is in the way. If from is in the air, the walk starts
// on the ground below it.
func (p *Placer) Beside(from geom.Vec3, offset geom.Vec2) (geom.Vec3, bool) {
	const maxWalk = 1 << 16 // strides
	strides := math.Ceil(2 * offset.Len() / p.params.Radius)
	if !from.Finite() || !offset.Finite() || strides > maxWalk {
		return geom.Vec3{}, false
	}
	s := p.Place(from, 0)
	b := p.body(&s)
	depth := b.pos.Y - p.level().Bounds().Min.Y + minSnap
	b.grounded = b.descend(max(depth, minSnap), b.onStairs) != nothing
	if !b.grounded {
		return geom.Vec3{}, false
	}
	goal := b.pos.Ground().Add(offset)
	for range int(strides) {
		b.vel = offset.Scale(1 / strides).AtHeight(0)
		b.focus(b.vel.Len(), 0)
		b.walk(1)
		if !b.grounded {
			return geom.Vec3{}, false
		}
	}
	// Brushing past something is fine; being turned away is not.
	if b.pos.Ground().Sub(goal).Len() > min(p.params.Radius, offset.Len()/4)+skin {
		return geom.Vec3{}, false
	}
	s = p.Place(b.pos, 0)
	if !s.Grounded || s.Crouched {
		return geom.Vec3{}, false
	}
	return s.Pos, true
}

// Locate finds the platform under a character that was put somewhere by other
// means than a step. It changes only Platform and Local.
func (p *Placer) Locate(s *move.State) {
	// An engine with physics of its own may keep its feet a little off the floor.
	const reach = 0.1
	s.Platform, s.Local = 0, geom.Vec3{}
	if !s.Grounded || p.view.LevelOnly() {
		return
	}
	b := p.body(s)
	b.pos.Y += reach
	b.focus(0, 2*reach)
	if b.descend(2*reach, b.onStairs) != nothing && b.floor != collide.Level {
		b.board(s, s.Pos)
	}
}
