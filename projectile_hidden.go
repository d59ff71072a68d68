package gait

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Hear is Listen with a place. That is coarse if the player only hears the end, and the hit then has nothing but the same place.
func (p *Projectile) Hear(v *View, f func(Sound, Hit)) {
	p.impacts.hear(v, func(s world.Sound, hit Hit) {
		s.Pos = hit.Point
		f(soundOf(s), hit)
	})
}

// missile keeps a hidden shooter's projectile from a player until it could be seen, and its launch from everyone.
func (p *Projectile) missile() world.Missile {
	return world.Missile{
		Trait: p.flights.index,
		Mask: func(_ *world.Room, e int64, value schema.Row) {
			var f flight
			p.flights.codec.Unpack(value, &f)
			// With the speed, the tick would lead back to the place. Less than 0 says that it is only a name.
			f.Launch.Tick, f.Launch.From = Tick(-e), geom.Vec3{}
			p.flights.codec.Pack(&f, value)
		},
		Withheld: func(room *world.Room, viewer, e int64) bool {
			const ahead = 0.15 // seconds: a client needs a sample from before it comes into sight, even after a loss
			r := (*Room)(room)
			f, _ := p.flights.Get(r, Entity(e))
			if !r.host().Hides(viewer, int64(f.By)) {
				return false
			}
			pose, _ := r.Pose(Entity(e))
			to, _ := p.at(&f.Launch, float64(r.Now()-f.Launch.Tick)/float64(r.host().Stage().Hz)+ahead)
			way := to.Sub(pose.Pos)
			empty := sightOf(&world.Sight{Stage: r.host().Stage(), Platforms: r.host().Platforms()})
			end, _ := empty.Ray(pose.Pos, way, way.Len())
			return !r.host().CouldSee(viewer, pose.Pos, end.Point)
		},
	}
}

// announce sends the end of a projectile to those who see it or its shooter.
func (p *Projectile) announce(r *Room, e, by Entity, hit Hit) {
	host := r.host()
	sees := func(player Entity) bool {
		return player == by || r.Sees(player, e) || r.Sees(player, by) ||
			host.Hides(int64(player), int64(by)) && host.CouldSee(int64(player), hit.Point, hit.Point)
	}
	if !host.Hiding() {
		p.impacts.emit(r, 0, sees, &hit)
		return
	}
	// The distance leads back to a hidden shooter, and a hidden victim goes unnamed.
	for variant := range 4 {
		told, noShooter, noVictim := hit, variant&1 != 0, variant&2 != 0
		if noShooter {
			told.Distance = 0
		}
		if noVictim {
			told = Hit{Point: told.Point, Distance: told.Distance}
		}
		p.impacts.emit(r, 0, func(player Entity) bool {
			hides := func(e Entity) bool { return host.Hides(int64(player), int64(e)) }
			return hides(by) == noShooter && hides(hit.Entity) == noVictim && sees(player)
		}, &told)
	}
	earshot := p.ballistics.Earshot.settled()
	cell, row := earshot.CellOf(hit.Point), make(schema.Row, p.impacts.codec.Len())
	p.impacts.codec.Pack(&Hit{Point: cell.Middle()}, row)
	host.Overhear(world.Overheard{Event: p.impacts.index, From: cell, Payload: func(listener int64, feet geom.Vec3) schema.Row {
		if earshot.Reaches(cell, feet) && host.Hides(listener, int64(by)) && !sees(Entity(listener)) {
			return row
		}
		return nil
	}})
}

// masked reports whether the room has kept the launch's tick and place to itself.
func (l *launch) masked() bool { return l.Tick < 0 }

// isProp reports whether a flight is that of one of the player's own launches.
func (l *launch) isProp(f *flight, v *View) bool {
	if !f.Launch.masked() {
		return l.Tick == f.Launch.Tick
	}
	// The last in its place has ended by the launch, and this one is heard of a little before it is drawn.
	const early = 0.25 // seconds
	return v.guest().Past().Since(int64(l.Tick)) > -early*float64(v.guest().Stage().Hz)
}

// velocityOf returns that of another player's projectile, as it is drawn.
func (p *Projectile) velocityOf(v *View, l *launch, pose *Pose) geom.Vec3 {
	if !l.masked() {
		_, velocity := p.at(l, v.guest().Past().Since(int64(l.Tick))/float64(v.guest().Stage().Hz))
		return velocity
	}
	_, velocity := p.at(l, 0)
	if way := geom.Look(0, pose.Pitch); p.ballistics.Gravity != 0 {
		velocity.Y = velocity.Ground().Len() * way.Y / max(way.Ground().Len(), 0.01)
	}
	return velocity
}
