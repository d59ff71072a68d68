package owners

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// refuse cuts the owner back to where it is shown. If that is in the air, the room brings it down.
func refuse(d *driver) {
	p := d.p
	body, _ := d.Latest()
	at, why, resumed := *body, world.Teleported, d.allowance.flight.resumed
	if !mayBeHonest(d) {
		why = world.Refused
		p.Counts.RefusedPoses++
	}
	if d.allowance.sinking {
		liftOut(d, &at)
	}
	aloft := !p.World.Version1 && (d.drop.falls || d.check.hovered) && !borne(d, &at)
	at.Halt()
	p.Cut(at.State, why)
	if aloft {
		letGo(d)
		d.drop.falls, d.drop.seized, d.allowance.flight.resumed = true, true, resumed
	}
}

// mayBeHonest reports whether a pose may have failed only because its client paused, or the shadow could not follow it.
func mayBeHonest(d *driver) bool {
	c, second := &d.check, int64(d.p.World.Stage.Hz)
	lostAt := max(d.unheard.tick, d.shown.lateAt)
	switch {
	case d.p.World.Version1:
		return false
	case c.hovered:
		return c.flight.paused > longestPause || lostAt > 0 && lostAt >= c.flight.began-second
	case c.metSolid:
		return lostAt > 0 && lostAt > c.To-second // it may have come to where the owner was
	}
	return c.To < d.unheard.until && d.unheard.tick > c.To-second
}

// liftOut puts feet that have sunk into a one-way solid back on its top.
func liftOut(d *driver, at *world.Body) {
	p := d.p
	above := at.Pos.Add(geom.Vec3{Y: p.Params().CrouchHeight})
	if top, found := p.World.Stage.Solids.At(timeline.Moment{Tick: p.Tick}).Ray(above, at.Pos); found {
		at.State = p.ControllerAt(p.Tick).Place(top.Point, at.Yaw)
		at.Pace, at.Warps, at.Turn = d.body.Pace, d.body.Warps, d.body.Turn
	}
	d.allowance.sinking = false
}
