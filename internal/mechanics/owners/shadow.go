package owners

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// followShadow entitles the owner to whatever a step has just done to the shadow.
func followShadow(d *driver, from *world.Body) {
	p, w, step := d.p, d.p.World, d.p.World.Step
	d.led = false
	d.allowSlide(p, step.Slid, d.doubted)
	if was := w.Stage.ParamsOf(from); was != p.Params() && p.Tick >= d.formerUntil {
		d.former, d.formerUntil = was, p.Tick+w.Ticks(authority.LongestLead)
		if now := p.Params(); now.Gravity != was.Gravity || now.JumpSpeed != was.JumpSpeed || now.MaxFallSpeed != was.MaxFallSpeed {
			d.hold.add(holdZero+max(d.shadow.Vel.Y, 0), d.formerUntil)
		}
	}
	if d.shadow.Warps != from.Warps {
		if step.Crush.Platform != 0 || p.Mispredictions(w.Tick)&wire.Filled != 0 || d.shown.far(w) || d.drop.adrift {
			// Its own physics, a gap in its inputs or the wait to be shown may have hidden this teleport from the owner.
			defer w.Acted(w.Act(world.Actor{Kind: "a step that the owner may have missed"}))
			p.Cut(d.shadow.State, world.Teleported)
			return
		}
		d.body = d.shadow
		if !d.doubted { // or the poses that have waited for this would be stale
			d.tick = max(d.tick, p.Tick-1)
		}
		d.allowance.sinking = false
		d.settle()
		p.Moved()
		return
	}
	w.Stage.Carry(&from.State, p.Tick-1)
	velocity := d.shadow.Pos.Sub(from.Pos).Scale(float64(w.Stage.Hz))
	if from.Moves[move.Sliding].Playing() || step.Slid.Playing() {
		velocity = geom.Vec3{} // a slide is allowed for by its length
	}
	d.allowStep(p, &d.shadow, velocity)
	allowHold(d, from, velocity)
	switch {
	case d.drop.adrift:
		d.shown.body, d.shown.tick = d.shadow, max(d.shown.tick, float64(p.Tick))
		p.Moved()
	case p.Tick-d.tick > 2*poseGap(w):
		leadShadow(d) // or an owner could roam unseen, by sending inputs and no poses
	}
}

// unheard is what the room goes by while an owner's inputs are missing.
type unheard struct {
	// tick is that of the last step that had none.
	tick int64
	// Before until, the owner may carry on in the mode or the glide that its last input had it in.
	until             int64
	speed, lift, hold float64
}

// allowHold lets the owner fall no faster than the shadow does, while the game keeps that from falling freely.
func allowHold(d *driver, from *world.Body, velocity geom.Vec3) {
	p, w, shadow, u := d.p, d.p.World, &d.shadow, &d.unheard
	if w.Version1 {
		return
	}
	const rounding = 0.01
	params, adjusted, until := p.Params(), &w.Step.Adjusted, p.Tick+w.Ticks(allowanceSlack)
	free := max(from.Vel.Y-params.Gravity/float64(w.Stage.Hz), -params.MaxFallSpeed)
	inMode, up := shadow.Mode != 0 && !w.Rules.OnGround(shadow.Mode), max(shadow.Vel.Y, velocity.Y)
	slowed := !from.Grounded && !shadow.Grounded && !shadow.Bump.Hit && from.Jumping.Coyote == 0 && shadow.Vel.Y > free+rounding
	played := shadow.Moves[move.Overriding].Playing() || shadow.Moves[move.Adding].Playing()
	held := inMode || shadow.Attached || slowed || !shadow.Grounded && (played || adjusted.Vertical || adjusted.Lifts())
	if held {
		d.hold.add(holdZero+up, until)
	}
	switch {
	case u.tick == p.Tick && p.Tick < u.until:
		d.speed.add(u.speed, until)
		d.lift.add(u.lift, until)
		d.hold.add(holdZero+u.hold, until)
	case u.tick == p.Tick:
	case inMode:
		*u = unheard{u.tick, p.Tick + w.Ticks(oldestPose), velocity.Len(), max(up, 0), up}
	case held && up <= 0:
		*u = unheard{u.tick, p.Tick + w.Ticks(oldestPose), 0, 0, up}
	case u.until > until:
		u.until = until
	}
}

// leadShadow brings the shadow to the pose that is shown. It is there already if the owner moves with Gait's controller.
// Its velocity stays its own, so that no pose can vouch for the next.
func leadShadow(d *driver) {
	w, tick, shadow, body := d.p.World, d.p.Tick, &d.shadow, &d.body
	aloft := d.allowance.flight.aloft
	if d.shown.far(w) {
		body, aloft = &d.shown.body, d.shown.legs[0].aloft
	}
	pos := body.Pos
	if d.doubted && len(d.shown.legs) == 0 && body.Platform == 0 {
		pos = pos.Add(nextStride(d))
	}
	if shadow.Pos == pos {
		return
	}
	d.led = true
	switch {
	case w.Version1:
	case shadow.Grounded:
		shadow.Drift = geom.Vec2{} // its landing has ended any launch, whatever the owner says
	case shadow.Vel.Y > 0:
		aloft = true // it has been launched a little before the owner
	}
	// To say that it stands in the air must not earn an owner a jump.
	shadow.Pos, shadow.Grounded, shadow.Crouched = pos, body.Grounded && !aloft, body.Crouched
	shadow.Platform, shadow.Local = body.Platform, body.Local
	w.Stage.Carry(&shadow.State, tick)
	// A pose may be a little way into a wall, and being pushed out of that must not count as speed.
	shadow.Pos = d.p.ControllerAt(tick).Place(shadow.Pos, 0).Pos
	if shadow.Platform != 0 {
		shadow.Local = w.Stage.Frame(int(shadow.Platform), tick).Local(shadow.Pos)
	}
}

// nextStride returns a little more of the way that the owner was going. At the end of a backlog the shadow has inputs
// from long after, which may lead away from the portal that the owner was about to enter. It is too short to cross a wall.
func nextStride(d *driver) geom.Vec3 {
	const steps, ofRadius = 3, 0.9
	way := d.body.Vel
	return way.Unit().Scale(min(steps*way.Len()/float64(d.p.World.Stage.Hz), ofRadius*d.p.Params().Radius))
}
