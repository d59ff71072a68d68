package physics

import (
	"errors"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/bodies"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/level"
)

// State is where a body is, and how it moves.
type State struct {
	// Pos is the origin of its shape. A zero Rot is no rotation.
	Pos geom.Vec3
	Rot geom.Quat
	// Velocity is that of its centre of mass. Spin is about the world's axes, in radians a second.
	Velocity, Spin geom.Vec3
	// Asleep says that it stays as it is until something touches or pushes it.
	Asleep bool
}

func stateOf(s *rigid.State) State { return State{s.Pos, s.Rot, s.Vel, s.Spin, s.Asleep()} }

func (s State) exact() rigid.State {
	exact := rigid.State{Pos: s.Pos, Rot: s.Rot, Vel: s.Velocity, Spin: s.Spin}
	if s.Asleep {
		exact.Sleep()
	}
	return exact
}

func (s State) check() error {
	if !s.Pos.Finite() || !s.Velocity.Finite() || !s.Spin.Finite() || !geom.Finite(s.Rot.X+s.Rot.Y+s.Rot.Z+s.Rot.W) {
		return errors.New("its state has a number that is not finite")
	}
	return within("its furthest coordinate", max(s.Pos.X, -s.Pos.X, s.Pos.Y, -s.Pos.Y, s.Pos.Z, -s.Pos.Z), 0, level.MaxCoordinate)
}

// Body is one body, as the room or the step that found it can read and change it. Keep its Entity, and not this.
//
// Each change wakes it. One with a number that is not finite is ignored, as is any to a body that is gone.
type Body struct {
	access bodies.Access
	id     int64
}

// read returns the body, or a blank one if it is gone.
func (b Body) read() *bodies.Body {
	if b.access != nil {
		if found := b.access.Read(b.id); found != nil {
			return found
		}
	}
	return new(bodies.Body)
}

func (b Body) edit(valid bool, change func(*bodies.Body)) {
	if valid && b.access != nil {
		bodies.Edit(b.access, b.id, func(body *bodies.Body) bool {
			change(body)
			return true
		})
	}
}

// Entity returns the body's entity. On a client, one that its player has just thrown has 0.
func (b Body) Entity() gait.Entity {
	if contact.Thrown(b.id) {
		return 0
	}
	return gait.Entity(b.id)
}

// Is reports whether it is of a kind.
func (b Body) Is(k *Kind) bool { return k.has(b.read()) }

// State returns its state.
func (b Body) State() State { return stateOf(&b.read().State) }

// Mass is in kilograms.
func (b Body) Mass() float64 { return b.read().Mass }

// Thrown returns who made it with [Kind.Throw], and at which tick. For any other body they are 0.
func (b Body) Thrown() (by gait.Entity, at gait.Tick) {
	origin := b.read().Spec.Thrown
	return gait.Entity(origin.By), gait.Tick(origin.Tick)
}

// SetVelocity sets its velocity and its spin.
func (b Body) SetVelocity(velocity, spin geom.Vec3) {
	b.edit(velocity.Finite() && spin.Finite(), func(body *bodies.Body) { body.Vel, body.Spin = velocity, spin })
}

// Impulse changes its momentum, in newton seconds, without turning it.
func (b Body) Impulse(impulse geom.Vec3) {
	b.edit(impulse.Finite(), func(body *bodies.Body) { body.Vel = body.Vel.Add(impulse.Scale(1 / body.Mass)) })
}

// ImpulseAt is Impulse at a point in the world, which also turns it.
func (b Body) ImpulseAt(impulse, point geom.Vec3) {
	b.edit(impulse.Finite() && point.Finite(), func(body *bodies.Body) { body.Push(impulse, point) })
}

// Force pushes it for one tick, in newtons. For a force of its own that acts on every tick, see [Kind.Forces].
func (b Body) Force(force geom.Vec3) { b.Impulse(force.Scale(b.seconds())) }

// Torque turns it for one tick, in newton metres.
func (b Body) Torque(torque geom.Vec3) {
	b.edit(torque.Finite(), func(body *bodies.Body) { body.Twist(torque.Scale(b.seconds())) })
}

func (b Body) seconds() float64 {
	if b.access == nil {
		return 0
	}
	return 1 / float64(b.access.Scene().Stage.Hz)
}

// Teleport gives it a new state, with a cut. Its riders go with it, and its holder drops it. Only the room can do this.
func (b Body) Teleport(to State) error {
	if _, inRoom := b.access.(bodies.InRoom); !inRoom {
		return errors.New("only the room can teleport a body")
	}
	err := to.check()
	b.edit(err == nil, func(body *bodies.Body) {
		body.State, body.Cuts, body.Ties.Holder = to.exact(), body.Cuts+1, bodies.Tie{}
	})
	return err
}

// Grab has a character carry it in front of its eyes, and reports whether it could. The character must be on foot, within
// [MaxReach], empty-handed and strong enough, and nobody else may hold or ride the body. A step acts for its own character alone.
//
// It is dropped if it gets stuck out of reach, or at any cut of the character.
func (b Body) Grab(by gait.Entity) bool {
	return b.access != nil && bodies.Grab(b.access, b.id, int64(by))
}

// Release drops it, at the velocity that it has. To throw it, then set that.
func (b Body) Release() { b.edit(true, func(body *bodies.Body) { body.Ties.Holder = bodies.Tie{} }) }

// Holder returns the character that holds it, or 0.
func (b Body) Holder() gait.Entity { return gait.Entity(b.read().Ties.Holder.Entity) }

// Board has a character within [MaxReach] climb into a free seat, and reports whether it could. A step acts for its own character alone.
//
// A rider goes with the body, and can look about and shoot. It is put out at any cut of its own, such as a death.
func (b Body) Board(who gait.Entity, seat int) bool {
	return b.access != nil && bodies.Board(b.access, b.id, int64(who), seat)
}

// Alight has a rider climb out, as soon as there is room on any side or on the roof. It reports whether that is a rider.
func (b Body) Alight(who gait.Entity) bool {
	return b.access != nil && bodies.Alight(b.access, b.id, int64(who))
}

// Rider returns the character in a seat, or 0.
func (b Body) Rider(seat int) gait.Entity { return riderOf(b.read(), seat) }

func riderOf(b *bodies.Body, seat int) gait.Entity {
	if b == nil || seat < 0 || seat >= MaxSeats {
		return 0
	}
	return gait.Entity(b.Ties.Riders[seat].Entity)
}
