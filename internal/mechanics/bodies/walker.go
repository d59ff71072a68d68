package bodies

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
)

const (
	// A body may rest this far into a character, which is a little more than the solver allows. One that is still
	// pinchDepth in after the character has given way has it against a wall.
	restDepth, pinchDepth = 0.008, 0.02
	// easeSpeed is the least speed at which a character leaves a body that it is inside.
	easeSpeed = 3
)

// walker is one character's dealings with the bodies in a tick.
//
// Its own step meets them as walls. The solver then has a capsule with its mass move at the speed that it meant to, and it
// takes whatever speed that is left with. So it pushes what is light, is stopped by what is heavy, and is shoved by what is fast.
type walker struct {
	*contact.Member
	// near is the bodies within its reach when the tick began, and stoodOn the one that it stood on then.
	near    []*contact.Member
	stoodOn *Body
	// from is where it was then, and warps its count of those.
	from  geom.Vec3
	warps uint8

	// carrier is the body that it stands on or rides in, and local its place in that one's frame.
	carrier *Body
	local   geom.Vec3
	proxy   rigid.Character
	// ground is the velocity of what it stands on.
	ground geom.Vec3
	// pressing is the velocity that bodies took from its step.
	pressing geom.Vec2
}

func (w *walker) start(sc *contact.Scene, m *contact.Member) {
	*w = walker{Member: m, near: w.near, from: m.Character.Pos, warps: m.Character.Warps}
	w.look(sc)
	m.Character.Seated = w.vehicle() != nil
	w.stoodOn = w.footing(sc)
	m.Character.Carried = m.Character.Seated || w.stoodOn != nil // for a tick in which no body steps
}

// look lists the bodies within reach.
func (w *walker) look(sc *contact.Scene) {
	all := sc.Near(w.near[:0], contact.Grown(w.Bounds, contact.MaxReach))
	w.near = all[:0]
	for _, m := range all {
		if b := bodyOf(m); b != nil && !w.Character.Attached {
			b.ID, w.near = m.ID, append(w.near, m)
		}
	}
}

func (w *walker) vehicle() *Body {
	for _, m := range w.near {
		b := bodyOf(m)
		if seat := b.SeatOf(w.ID); seat >= 0 && b.Ties.Riders[seat].holds(w.Member) {
			return b
		}
	}
	return nil
}

// solids yields the bodies that stop the character and are within a margin of it.
func (w *walker) solids(margin float64) func(yield func(*Body) bool) {
	return func(yield func(*Body) bool) {
		box := contact.Grown(w.Bounds, margin)
		for _, m := range w.near {
			if !m.Bounds.Overlaps(box) {
				continue
			}
			if solid, _ := m.Body.Stops(w.ID); solid && !yield(bodyOf(m)) {
				return
			}
		}
	}
}

// footing returns the body that the character stands on, or nil.
func (w *walker) footing(sc *contact.Scene) *Body {
	const probe = 0.02
	c := w.Character
	if !c.Grounded || c.Platform != 0 || c.Seated || c.Attached {
		return nil
	}
	feet := motor.Capsule(sc.Params(w.Member), &c.State)
	feet.Feet.Y, feet.Radius = feet.Feet.Y+probe, feet.Radius-probe/8
	down := geom.Vec3{Y: -2 * probe}
	for b := range w.solids(probe) {
		if hit, ok := b.Sweep(feet, down); ok && hit.Normal.Y > 0.1 {
			if floor, onFloor := sc.Stage.Solids.At(timeline.Moment{Tick: sc.Tick}).Sweep(feet, down); !onFloor || !sc.Walkable(w.Member, floor.Normal) || floor.Fraction > hit.Fraction && sc.Walkable(w.Member, hit.Normal) {
				return b
			}
		}
	}
	return nil
}

// prepare follows the character's step, and reports whether it has a proxy for the solver.
func (w *walker) prepare(sc *contact.Scene, set *Settings) bool {
	c, seconds := w.Character, 1/float64(sc.Stage.Hz)
	if c.Warps != w.warps {
		w.look(sc)
		w.stoodOn, w.from = nil, c.Pos
	}
	w.carrier = w.vehicle()
	c.Seated = w.carrier != nil
	if !c.Seated {
		w.carrier = w.footing(sc)
		w.changeFooting(sc)
	}
	c.Carried = w.carrier != nil
	if c.Carried {
		w.local = w.carrier.Local(c.Pos)
	}
	if !c.Solid() {
		return false
	}

	w.proxy = rigid.Character{ID: w.ID, Capsule: sc.Capsule(w.Member), Mass: set.Mass, Layer: 1 << CharacterLayer}
	// It takes the same step again, among bodies that have yet to take theirs.
	w.proxy.Feet = w.from
	if c.Grounded && c.Platform == 0 {
		w.proxy.Feet.Y = c.Pos.Y
	}
	if b := w.carrier; b != nil {
		w.proxy.On, w.ground = b.ID, b.VelocityAt(c.Pos)
		w.weighOn(b, float64(min(set.Mass, b.Mass)*sc.Params(w.Member).Gravity)*seconds)
	} else if c.Platform != 0 {
		was := sc.Stage.Frame(int(c.Platform), sc.Tick-1).World(c.Local)
		w.ground = c.Pos.Sub(was).Scale(1 / seconds)
	}
	w.ground = w.ground.Add(c.Conveyor.AtHeight(0))
	w.proxy.Vel = w.press(sc, set.Strength/set.Mass*seconds).Add(w.ground)
	return true
}

// changeFooting converts the velocity on getting on or off a body, as it is relative to what is underfoot.
func (w *walker) changeFooting(sc *contact.Scene) {
	c := w.Character
	if w.carrier == w.stoodOn || c.Pinned {
		return
	}
	vel := c.Vel
	if w.stoodOn != nil {
		left := grid.RoundVec(w.stoodOn.VelocityAt(c.Pos))
		vel = vel.Add(left)
		if !c.Grounded {
			c.Drift = c.Drift.Add(left.Ground())
		}
	}
	if w.carrier != nil {
		vel = vel.Sub(w.carrier.VelocityAt(c.Pos))
	}
	if c.Grounded {
		vel.Y = 0
	}
	sc.SetVelocity(w.Member, vel)
}

// weighOn presses on the body underfoot. A light one bears no more than its own weight, or it would not hold still.
func (w *walker) weighOn(b *Body, impulse float64) {
	if b.Fixed || b.Held {
		return
	}
	if b.Asleep() && (w.Character.Vel != geom.Vec3{} || b != w.stoodOn) {
		b.Wake()
	}
	if !b.Asleep() {
		b.Push(geom.Vec3{Y: -impulse}, w.Character.Pos)
	}
}

// press returns the character's velocity with what it lost against bodies put back. Its strength adds at most gain to that.
func (w *walker) press(sc *contact.Scene, gain float64) geom.Vec3 {
	c := w.Character
	vel, wish := c.Vel.Ground(), motor.WishedVelocity(sc.Params(w.Member), &c.State, c.Input)
	for b := range w.solids(contact.Touching) {
		touch, ok := b.Overlap(widened(sc.Capsule(w.Member), contact.Touching))
		if !ok || b == w.carrier || touch.Normal.Ground().Len() < 0.3 {
			continue
		}
		if touch.Depth-contact.Touching > pinchDepth {
			w.proxy.Mass = 0
			return c.Vel
		}
		into := touch.Normal.Ground().Scale(-1 / touch.Normal.Ground().Len())
		speed := c.Coast.Dot(into)
		if wanted := wish.Dot(into); wanted > speed {
			speed = min(max(speed, 0)+gain, wanted)
		} else {
			speed = min(speed, max(wanted, speed-float64(sc.Params(w.Member).Acceleration/float64(sc.Stage.Hz))))
		}
		if lost := speed - vel.Dot(into); lost > 0 && speed > 0 {
			vel = vel.Add(into.Scale(lost))
		}
	}
	w.pressing = vel.Sub(c.Vel.Ground())
	return vel.AtHeight(c.Vel.Y)
}

// finish follows the solver's step.
func (w *walker) finish(sc *contact.Scene) {
	c := w.Character
	switch {
	case c.Seated:
		w.ride(sc)
		return
	case c.Pinned:
		return
	case w.carrier != nil:
		if by := w.carrier.World(w.local).Sub(c.Pos); by.Len() > 0.5/grid.PerMetre {
			sc.Shove(w.Member, by, false)
		}
	}
	if !c.Solid() {
		return
	}
	if vel := w.proxy.Vel.Sub(w.ground).Ground(); vel != c.Vel.Ground() {
		sc.SetVelocity(w.Member, vel.AtHeight(c.Vel.Y))
	}
	if length := w.pressing.Len(); length > 0 {
		// What stopped its step may have given way since, so it goes on as far as its proxy did.
		into := w.pressing.Scale(1 / length)
		if left := w.from.Add(w.proxy.Vel.Scale(1 / float64(sc.Stage.Hz))).Sub(c.Pos).Ground().Dot(into); left > 0 {
			sc.Shove(w.Member, into.Scale(left).AtHeight(0), true)
		}
	}
	for b := range w.solids(0) {
		if touch, ok := b.Overlap(sc.Capsule(w.Member)); ok && touch.Depth > restDepth {
			w.giveWay(sc, b, touch)
		}
	}
}

// giveWay moves the character out of a body that has come into it. A light one is left for the solver to move.
func (w *walker) giveWay(sc *contact.Scene, b *Body, touch level.Contact) {
	most := (easeSpeed + float64(2*b.VelocityAt(touch.Point).Len())) / float64(sc.Stage.Hz)
	depth, flat := touch.Depth-restDepth/2, touch.Normal.Ground()
	switch {
	case sc.Walkable(w.Member, touch.Normal):
		sc.Shove(w.Member, geom.Vec3{Y: min(touch.Depth/touch.Normal.Y, most)}, true)
	case b.heavy() && flat.Len() > 0.1:
		sc.Shove(w.Member, flat.Scale(depth/flat.Dot(flat)).Limit(most).AtHeight(0), true)
	}
}
