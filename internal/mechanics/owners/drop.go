package owners

import (
	"cmp"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	// longestHang is how long a character waits in the air for its owner's poses.
	longestHang = 500 * time.Millisecond
	// longDrop is how long the room must have dropped a character to give it back before it lands.
	longDrop = time.Second
	// The first frames of a page are slow. So a flight that begins within warmUp of joining may pause until longestWarmUp after that.
	warmUp, longestWarmUp = 2 * time.Second, 15 * time.Second
)

// drop brings down a character that its owner has left in the air, by showing its shadow.
type drop struct {
	// falls says that the stock policy judged the last pose. No other knows of gravity.
	falls bool
	// due is the room's tick at which it lets go. Each pose puts that off by the time that the pose covers.
	due int64
	// adrift says that it has let go. Poses that were only held up still take the character back, unless it is seized.
	adrift, seized bool
	// speed is what the owner was entitled to when the room let go. It lasts until the owner lands.
	speed float64
}

// heard takes note of the pose that is being accepted.
func (r *drop) heard(d *driver, tick int64) {
	w, aloft := d.p.World, d.check.flight.aloft
	due := w.Tick + w.Ticks(longestHang)
	if aloft {
		due = min(due, r.due+max(tick-d.acceptedTick, 0))
	} else if r.speed > 0 {
		d.speed.add(r.speed, tick+w.Ticks(allowanceSlack))
		r.speed = 0
	}
	r.falls, r.due, r.adrift = d.check.falls, due, r.adrift && due < w.Tick
}

// voids reports whether a pose comes too late to take the character back: it does not carry on from the last.
func (r *drop) voids(d *driver, tick int64) bool {
	r.seized = r.seized || r.adrift && tick-d.acceptedTick > d.p.World.Ticks(longestHang)+poseGap(d.p.World)
	return r.seized
}

// watchFall lets go of a character whose time is up, and gives a seized one back once it has landed.
func watchFall(d *driver) {
	p, w, r := d.p, d.p.World, &d.drop
	switch {
	case !r.falls:
	case r.adrift && !d.shadow.Dead && p.ControllerAt(p.Tick).Fallen(d.shadow.State):
		p.Fall()
	case r.seized:
		if d.shadow.Grounded || heldUp(d) {
			cutToShadow(d)
		}
	case r.adrift && d.doubted:
		r.adrift = false
	case r.adrift:
		// Inputs that come without poses show that this is no outage.
		r.seized = w.Tick > r.due+w.Ticks(oldestPose) || p.HeldInput().Move != geom.Vec2{} || d.tick > d.acceptedTick+w.Ticks(longestHang)
	case len(d.shown.legs) > 0 || d.doubted || w.Tick < r.due-w.Ticks(longestHang)/2:
	case warmingUp(d) || borne(d, &d.shown.body):
		r.due = w.Tick + w.Ticks(longestHang)
	case w.Tick > r.due:
		r.speed = d.topSpeed()
		letGo(d)
	}
}

func warmingUp(d *driver) bool {
	w, joined, began := d.p.World, d.p.Joined, cmp.Or(d.allowance.flight.began, d.acceptedTick)
	return began < joined+w.Ticks(warmUp) && w.Tick < joined+w.Ticks(longestWarmUp)
}

// heldUp reports whether the game keeps the character from falling at all just now.
func heldUp(d *driver) bool {
	return d.p.Params().Gravity == 0 || d.shadow.Attached || d.hold.mostAt(d.p.Tick) >= holdZero || d.lift.mostAt(d.p.Tick) > 0
}

// borne reports whether a body may stay where it is.
func borne(d *driver, body *world.Body) bool {
	if body.Platform != 0 || heldUp(d) {
		return true
	}
	params, feet := d.p.Params(), body.Pos
	if d.allowance.sinking {
		feet.Y += params.Height // or the room would finish a drop through a one-way solid
	}
	under := d.supportUnder(params, d.p.Tick, feet, body.Pos.Y-reach(params, 0))
	return under.ground || under.normal.Y >= steepSlope
}

// letGo has the character fall straight down from where it is shown.
func letGo(d *driver) {
	shadow := &d.shadow
	shadow.Pos, shadow.Vel, shadow.Drift = d.shown.body.Pos, geom.Vec3{}, geom.Vec2{}
	shadow.Grounded, shadow.Platform, shadow.Local = false, 0, geom.Vec3{}
	d.drop.adrift, d.drop.due = true, d.p.World.Tick
}

// giveBack lets an owner that is heard from again finish a long fall by itself, once.
func giveBack(d *driver) {
	w := d.p.World
	if d.allowance.flight.resumed || w.Tick < d.drop.due+w.Ticks(longDrop) {
		return
	}
	cutToShadow(d)
	d.allowance.flight = flight{resumed: true, paused: longestPause}
}

func cutToShadow(d *driver) {
	w := d.p.World
	defer w.Acted(w.Act(world.Actor{Kind: "a fall that the owner did not make"}))
	d.p.Cut(d.shadow.State, world.Teleported)
}
