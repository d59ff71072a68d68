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

// takePoses judges the poses whose ticks have come, and shows as much of those accepted as it may.
func takePoses(p *authority.Player) {
	// A verdict or a fall may lead to a hook that takes the character back.
	d := driverOf(p.Character)
	for d != nil && len(d.waiting) > 0 && d.waiting[0].Tick <= p.Tick && takePose(d) {
		d = driverOf(p.Character)
	}
	if d == nil || !d.posed {
		return
	}
	if len(d.waiting) == 0 || d.waiting[0].Tick > p.Tick {
		standStill(d)
	}
	if !p.World.Version1 {
		watchFall(d)
		show(d)
	}
}

// takePose deals with the first waiting pose, unless that must wait longer.
func takePose(d *driver) bool {
	p, w, pose := d.p, d.p.World, d.waiting[0]
	if p.HasCallBy(pose.Tick) {
		return false // a late call runs first, as it may allow this very move
	}
	if d.doubted && d.shown.late(p.Tick) || len(d.shown.legs) == MaxPoses {
		return false
	}
	d.waiting = slices.Delete(d.waiting, 0, 1)
	if !d.posed {
		beginPosing(d, pose.Tick-1)
	}
	switch {
	case d.drop.voids(d, pose.Tick):
		p.Counts.StalePoses++
		giveBack(d)
	case pose.Tick > max(d.tick, w.Tick-w.Ticks(oldestPose)) || w.Tick < d.stalledUntil || d.doubted:
		judge(d, pose)
	case len(d.waiting) > 0:
		p.Counts.StalePoses++
	default:
		// An owner that has stopped will not say so again, so its last pose waits for the next tick.
		pose.Tick = max(d.tick, p.Tick) + 1
		d.waiting = append(d.waiting, pose)
	}
	return true
}

// beginPosing takes over from the inputs, which have moved the character since the handover.
func beginPosing(d *driver, tick int64) {
	d.body, d.shadow, d.posed, d.tick, d.acceptedTick = d.p.State, d.p.State, true, tick, tick
	d.settle()
	if slide := d.body.Moves[move.Sliding]; slide.Playing() {
		d.allowSlide(d.p, slide, false)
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
		if len(d.shown.legs) == 0 && !d.drop.adrift {
			d.shown.jumpTo(&d.body, beat)
			leadShadow(d)
			d.p.Moved()
		}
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
		Speed: d.topSpeed(), Lift: d.lift.most(), Allowance: d.allowance, Params: p.Params(),
		supports: d, version1: p.World.Version1, held: len(d.hold) > 0, heldAt: d.hold.most() - holdZero, slideSpeed: d.slideSpeed,
	}
	d.check.warmingUp = warmingUp(d)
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
	if !d.led && pose.Tick == p.Tick && next.Pos == d.shadow.Pos {
		c.stepped = &d.shadow
	}

	// A frozen or dead character is held to the stock policy whatever its own, as that alone knows what it has been entitled to.
	frozen := d.policy != stock && (d.shadow.Dead || pose.Tick < d.shadow.FrozenUntil)
	c.mayHover = frozen
	ok := !frozen || Stock(c)
	c.mayHover = false
	switch {
	case ok && d.policy.Accept(c) && p.Permits(layout.WithPose, row):
		layout.Copy(layout.WithPose, p.Row, row)
		accept(d, next, pose.Tick)
	case !d.doubted && d.shown.late(p.Tick):
		// The shadow has yet to pass this way, and may find a jump pad or a ladder here.
		d.doubted, d.waiting = true, slices.Insert(d.waiting, 0, pose)
	default:
		refuse(d)
	}
}

// topSpeed returns the most that the owner has lately been entitled to over the ground.
func (d *driver) topSpeed() float64 {
	return max(d.speed.most(), topSpeed(d.p.Params(), &d.shadow), d.drop.speed)
}

func accept(d *driver, next world.Body, tick int64) {
	p, w, c := d.p, d.p.World, &d.check
	p.Counts.Poses++
	if tick > d.tick {
		next.Vel = next.Pos.Sub(d.body.Pos).Scale(float64(w.Stage.Hz) / float64(tick-d.tick))
	}
	if next.Grounded {
		next.Vel.Y = 0
	}
	if !c.falls {
		c.flight = flight{}
	}
	d.drop.heard(d, tick)
	d.body, d.tick, d.doubted, d.pace = next, max(d.tick, tick), false, c.pace
	d.allowance, d.acceptedTick, d.acceptedAt = c.Allowance, d.tick, w.Now
	if w.Version1 {
		moved(d)
		return
	}
	d.shown.delayed = d.shown.delayed || tick < p.Tick-poseGap(w) || w.Tick < d.stalledUntil
	d.shown.legs = append(d.shown.legs, leg{to: next, tick: d.tick, ticks: float64(max(c.To-c.From, 0)), pace: c.pace, aloft: c.flight.aloft})
}

// moved tells the room that the character is shown somewhere new.
func moved(d *driver) {
	p := d.p
	leadShadow(d)
	p.Moved()
	if body, _ := d.Latest(); p.ControllerAt(p.Tick).Fallen(body.State) {
		p.Fall()
	}
}
