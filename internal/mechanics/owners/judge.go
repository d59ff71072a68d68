package owners

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// oldestPose is how old a pose may be: a whole trail, and the trip here.
const oldestPose = 3 * time.Second

// poseGap returns the most ticks between the poses of an owner that is moving.
func poseGap(w *authority.World) int64 { return int64(w.Stage.Hz/PoseHz + 1) }

// takePoses judges the poses whose ticks have come.
func takePoses(p *authority.Player) {
	w, d := p.World, driverOf(p.Character)
	// A policy's verdict may lead to a hook that takes the character back.
	for ; d != nil && len(d.waiting) > 0 && d.waiting[0].Tick <= p.Tick; d = driverOf(p.Character) {
		pose := d.waiting[0]
		if p.HasCallBy(pose.Tick) {
			return // a late call runs first, as it may allow this very move
		}
		d.waiting = slices.Delete(d.waiting, 0, 1)
		if !d.posed {
			beginPosing(d, pose.Tick-1)
		}
		switch {
		case pose.Tick > max(d.tick, w.Tick-w.Ticks(oldestPose)) || w.Tick < d.stalledUntil:
			judge(d, pose)
		case len(d.waiting) > 0:
			p.Counts.StalePoses++
		default:
			// An owner that has stopped will not say so again, so its last pose waits for the next tick.
			pose.Tick = max(d.tick, p.Tick) + 1
			d.waiting = append(d.waiting, pose)
		}
	}
	if d != nil && d.posed {
		standStill(d)
	}
}

// beginPosing takes over from the inputs, which have moved the character since the handover.
func beginPosing(d *driver, tick int64) {
	d.body, d.shadow, d.posed, d.tick, d.acceptedTick = d.p.State, d.p.State, true, tick, tick
	if slide := d.body.Moves[move.Sliding]; slide.Playing() {
		d.allowSlide(d.p, slide)
	} else {
		d.allowStep(d.p, &d.body, d.body.Vel)
	}
}

// standStill takes a beat that has passed with no pose to mean that the character stood still, on whatever it was on.
func standStill(d *driver) {
	stage := &d.p.World.Stage
	known := min(d.p.Tick, d.complete)
	if beat := clock.FirstTick(clock.Beat(known, PoseHz, stage.Hz), PoseHz, stage.Hz); beat > d.tick {
		d.tick, d.body.Vel = beat, geom.Vec3{}
		stage.Carry(&d.body.State, beat)
		leadShadow(d)
		d.p.Moved()
	}
}

// judge accepts a pose, or cuts the owner back to the last one.
func judge(d *driver, pose Pose) {
	p, w := d.p, d.p.World
	layout, stage, row := &w.Rules.Layout, &w.Stage, d.room.row
	actor := world.Actor{Kind: "policy", Name: d.policy.Name}
	if d.policy == stock {
		actor.Kind = "the stock policy"
	}
	defer w.Acted(w.Act(actor))

	d.expire(pose.Tick, w.Tick)
	d.check = Check{
		Room: &w.Game, Stage: stage, Entity: p.ID, Current: stage.Pose(&d.body, world.Player), From: max(d.tick, pose.Tick-poseGap(w)), To: pose.Tick,
		Elapsed: float64(max(pose.Tick-d.acceptedTick, 0)) / float64(stage.Hz), RoomElapsed: (w.Now - d.acceptedAt).Seconds(),
		Speed: max(d.speed.most(), topSpeed(p.Params(), &d.shadow)), Lift: d.lift.most(), Allowance: d.allowance,
		Params: p.Params(),
	}
	if pose.Tick < d.formerUntil {
		d.check.former = d.former
	}
	c, next := &d.check, d.body
	if on := c.Current.Platform; on != 0 && c.From > d.tick {
		c.Current.Pos = stage.Frame(on, c.From).World(d.body.Local) // it has ridden on in silence
	}
	next.SetPose(d.room.Unpack(pose.Fields, row))
	p.ControllerAt(pose.Tick).Locate(&next.State)
	c.Candidate = stage.Pose(&next, world.Player)

	// A frozen or dead character is held to the stock policy whatever its own, as that alone knows what it has been entitled to.
	frozen := d.policy != stock && (d.shadow.Dead || pose.Tick < d.shadow.FrozenUntil)
	if frozen && !Stock(c) || !d.policy.Accept(c) || !p.Permits(layout.WithPose, row) {
		p.Counts.RefusedPoses++
		at := d.body
		at.Halt()
		p.Cut(at.State, world.Refused)
		return
	}
	layout.Copy(layout.WithPose, p.Row, row)
	accept(d, next, pose.Tick)
}

func accept(d *driver, next world.Body, tick int64) {
	p, w := d.p, d.p.World
	p.Counts.Poses++
	if tick > d.tick {
		next.Vel = next.Pos.Sub(d.body.Pos).Scale(float64(w.Stage.Hz) / float64(tick-d.tick))
	}
	if next.Grounded {
		next.Vel.Y = 0
	}
	d.body, d.tick = next, max(d.tick, tick)
	d.allowance, d.acceptedTick, d.acceptedAt = d.check.Allowance, d.tick, w.Now
	leadShadow(d)
	p.Moved()
	if p.ControllerAt(p.Tick).Fallen(d.body.State) {
		p.Fall()
	}
}
