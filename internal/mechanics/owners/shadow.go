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
	d.allowSlide(p, step.Slid)
	if was := w.Stage.ParamsOf(from); was != p.Params() && p.Tick >= d.formerUntil {
		d.former, d.formerUntil = was, p.Tick+w.Ticks(authority.LongestLead)
	}
	if d.shadow.Warps != from.Warps {
		if step.Crush.Platform != 0 || p.Mispredictions(w.Tick)&wire.Filled != 0 {
			// Its own physics, or a gap in its inputs, may have hidden this teleport from the owner.
			defer w.Acted(w.Act(world.Actor{Kind: "a step that the owner may have missed"}))
			p.Cut(d.shadow.State, world.Teleported)
			return
		}
		d.body, d.tick = d.shadow, max(d.tick, p.Tick-1)
		p.Moved()
		return
	}
	w.Stage.Carry(&from.State, p.Tick-1)
	velocity := d.shadow.Pos.Sub(from.Pos).Scale(float64(w.Stage.Hz))
	if from.Moves[move.Sliding].Playing() || step.Slid.Playing() {
		velocity = geom.Vec3{} // a slide is allowed for by its length
	}
	d.allowStep(p, &d.shadow, velocity)
	if p.Tick-d.tick > 2*poseGap(w) {
		leadShadow(d) // or an owner could roam unseen, by sending inputs and no poses
	}
}

// leadShadow brings the shadow to the last pose. It is there already if the owner moves with Gait's controller.
// Its velocity stays its own, so that no pose can vouch for the next.
func leadShadow(d *driver) {
	w, tick, shadow, body := d.p.World, d.p.Tick, &d.shadow, &d.body
	if shadow.Pos == body.Pos {
		return
	}
	shadow.Pos, shadow.Grounded, shadow.Crouched = body.Pos, body.Grounded, body.Crouched
	shadow.Platform, shadow.Local = body.Platform, body.Local
	w.Stage.Carry(&shadow.State, tick)
	// A pose may be a little way into a wall, and being pushed out of that must not count as speed.
	shadow.Pos = d.p.ControllerAt(tick).Place(shadow.Pos, 0).Pos
	if shadow.Platform != 0 {
		shadow.Local = w.Stage.Frame(int(shadow.Platform), tick).Local(shadow.Pos)
	}
}
