package gait

import (
	"iter"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Flying yields the projectiles to draw in this frame. Their props are among a client's other
// characters too: leave those out, or the player's own would be drawn twice.
func (p *Projectile) Flying(v *View) iter.Seq[Flight] {
	return func(yield func(Flight) bool) {
		self := v.Self()
		own, _ := p.launches.Get(v, self)
		var props [mostInFlight]Entity
		for e, f := range p.flights.All(v) {
			if f.By == self && own.Latest[f.Place].isProp(&f, v) {
				props[f.Place] = e
				own.Latest[f.Place].Yaw, own.Latest[f.Place].Pitch = f.Launch.Yaw, f.Launch.Pitch // with any secret spread
			} else if pose, drawn := v.Pose(e); drawn {
				if !yield(Flight{f.By, f.Launch.Tick, e, pose.Pos, p.velocityOf(v, &f.Launch, &pose)}) {
					return
				}
			}
		}
		for place, prop := range props {
			if m, ok := p.own(v, &own.Latest[place], place, prop); ok && !yield(m) {
				return
			}
		}
	}
}

// drawable offers Flying to the bindings.
func (p *Projectile) drawable(name string) world.Drawable {
	draw := func(v *world.View, each func(world.Thing)) {
		for f := range p.Flying((*View)(v)) {
			each(world.Thing{By: int64(f.By), Since: int64(f.Launched), Entity: int64(f.Entity), Pos: f.Pos, Velocity: f.Velocity})
		}
	}
	replaces := func(v *world.View, prop int64) bool {
		_, flies := p.flights.Get((*View)(v), Entity(prop))
		return flies
	}
	return world.Drawable{Kind: "projectile", Name: name, Draw: draw, Replaces: replaces}
}

// own returns one of the player's own projectiles, if it is still flying. It leaves at the predicted time, and flies
// slowly until the time at which others are drawn has caught up with it.
func (p *Projectile) own(v *View, l *launch, place int, prop Entity) (m Flight, flying bool) {
	const ownPace = 2.0 / 3
	guest := v.guest()
	stage, predicted := guest.Stage(), guest.Platforms().Since(int64(l.Tick))
	age := max(float64(predicted*ownPace), guest.Past().Since(int64(l.Tick)), 0)
	last := float64(p.ballistics.Lifetime.Seconds() * float64(stage.Hz))
	if ended, _ := p.endings.Get(v, v.Self()); ended.Launched[place] == uint16(l.Tick) {
		last = float64(ended.Flew[place])
		if h := p.ballistics.Handling; prop == 0 && h != nil && h.secret {
			return m, false // only its prop knew its way
		}
	}
	if l.Tick == 0 || age >= last {
		return m, false
	}
	m = Flight{By: v.Self(), Launched: l.Tick, Entity: prop}
	m.Pos, m.Velocity = p.at(l, age/float64(stage.Hz))
	if prop != 0 && age <= guest.Past().Since(int64(l.Tick)) {
		return m, true // The room's prop has caught up.
	}
	// Until then, news of hitting a wall would come too late, so look for one here, along a few chords of the arc.
	const chords = 4
	for i, from := 1, l.From; i <= chords; i++ {
		to, _ := p.at(l, float64(age*float64(i))/chords/float64(stage.Hz))
		if isWalled(guest, from, to) {
			return m, false
		}
		from = to
	}
	return m, true
}

// isWalled reports whether the level or a body at rest lies across a line. One that moves may have come there after the projectile.
func isWalled(guest world.Guest, from, to geom.Vec3) bool {
	_, blocked := guest.Stage().Solids.Still(guest.Platforms()).Ray(from, to)
	for _, b := range guest.Bodies() {
		if shape, known := b.Detail.(world.Shootable); !blocked && known && b.Asleep && shape.StopsShots(guest.Self()) {
			_, blocked = shape.RayAt(b.Pos, b.Rot, from, to)
		}
	}
	return blocked
}
