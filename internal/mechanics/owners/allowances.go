package owners

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/move"
)

const (
	// A gap of over stallFrom between ticks is time that the room has lost. At most longestStall of it is excused.
	stallFrom, longestStall = 250 * time.Millisecond, 5 * time.Second
	// allowanceSlack is how much longer than it should an allowance may take to use, or to give up.
	allowanceSlack = 500 * time.Millisecond
	// holdZero makes every velocity positive, for a peak.
	holdZero = 2 * grid.MaxSpeed
)

// allowances is what the room lets an owner do beyond its usual speeds. Each runs out by itself, so none can be saved up.
type allowances struct {
	allowance Allowance
	// The slide lasts until a pose's tick, and the excuse for a stall until one of the room's.
	slideSpeed               float64
	slideUntil, stalledUntil int64
	// speed and lift are as in a Check.
	speed, lift peak
	// hold is the shadow's upward velocity, plus holdZero, in the steps in which it did not fall freely.
	hold peak
}

// peak is the highest of the values that still count.
type peak []lasting

type lasting struct {
	value float64
	until int64
}

func (p *peak) add(value float64, until int64) {
	*p = append(slices.DeleteFunc(*p, func(l lasting) bool { return l.value <= value && l.until <= until }), lasting{value, until})
}

func (p *peak) expire(tick int64) {
	*p = slices.DeleteFunc(*p, func(l lasting) bool { return tick > l.until })
}

func (p *peak) most() float64 { return p.mostAt(0) }

// mostAt leaves out the values that will have expired by a tick.
func (p *peak) mostAt(tick int64) (highest float64) {
	for _, l := range *p {
		if l.until >= tick {
			highest = max(highest, l.value)
		}
	}
	return highest
}

func (a *allowances) expire(poseTick, roomTick int64) {
	a.speed.expire(poseTick)
	a.lift.expire(poseTick)
	a.hold.expire(poseTick)
	if poseTick > a.slideUntil {
		a.allowance.Granted = 0
	}
	if roomTick >= a.stalledUntil {
		a.allowance.Stalled, a.allowance.plainStalled = [3]float64{}, 0
	}
}

// allowSlide allows for what is left of an impulse. It replaces the one before, but for what
// that has covered since the last pose: all of it, if its poses are still waiting for a verdict.
func (a *allowances) allowSlide(p *authority.Player, slide move.Layer, waiting bool) {
	if !slide.Playing() {
		return
	}
	w, hz := p.World, float64(p.World.Stage.Hz)
	left, speed := slide.Seconds-float64(slide.Steps)/hz, slide.Scale/slide.Seconds
	if !waiting {
		if w.Version1 {
			a.expire(p.Tick, w.Tick)
		} else if p.Tick > a.slideUntil {
			a.allowance.Granted = 0
		}
		a.allowance.Granted = min(a.allowance.Granted, 2*a.slideSpeed/PoseHz)
	}
	a.allowance.Granted += float64(left * speed)
	a.slideSpeed, a.slideUntil = speed, p.Tick+int64(float64(left*hz))+w.Ticks(allowanceSlack)
}

// allowStep allows for the velocity of a step in the world, and for steering on top
// of whatever was not the character's own part of it. The owner may be a little out of step.
func (a *allowances) allowStep(p *authority.Player, body *world.Body, velocity geom.Vec3) {
	w, stage := p.World, &p.World.Stage
	until, carried := p.Tick+w.Ticks(allowanceSlack), body.Drift.Len()
	if body.Platform != 0 {
		frame := func(tick int64) geom.Vec3 { return stage.Frame(int(body.Platform), tick).World(body.Local) }
		carried = float64(frame(p.Tick).Sub(frame(p.Tick-1)).Ground().Len() * float64(stage.Hz))
	}
	carried += p.ControllerAt(p.Tick).Footing(&body.State).Conveyor.Len()
	a.speed.expire(p.Tick - w.Ticks(oldestPose))
	a.lift.expire(p.Tick - w.Ticks(oldestPose))
	a.hold.expire(p.Tick - w.Ticks(oldestPose))
	a.speed.add(max(topSpeed(p.Params(), body)+carried, velocity.Ground().Len()), until)

	helped := body.Platform != 0 || body.Mode != 0 || body.Vel.Y > p.Params().JumpSpeed ||
		body.Moves[move.Overriding].Playing() || body.Moves[move.Adding].Playing()
	if helped && velocity.Y > 0 {
		a.lift.add(velocity.Y, until)
	}
	if rise := max(velocity.Y, body.Vel.Y); rise > 0 && w.Step.Adjusted.Lifts() {
		a.lift.add(rise, until)
	}
}

// anticipate allows for a shove that has just been scheduled, until its tick. An engine
// with physics of its own starts one as soon as the game tells it to, which may be before that.
func anticipate(d *driver) {
	if !d.posed {
		return
	}
	speed := topSpeed(d.p.Params(), &d.shadow)
	switch o := &d.p.Orders[len(d.p.Orders)-1]; o.Kind {
	case world.Slide:
		// However fast it is, the wait is worth no more than its length.
		d.speed.add(min(o.Slide.Scale/o.Slide.Seconds, speed+o.Slide.Scale/authority.LongestLead.Seconds()), o.Tick)
	case world.Launch:
		d.speed.add(speed+o.Vel.Ground().Len(), o.Tick)
		d.lift.add(max(o.Vel.Y, 0), o.Tick)
		d.hold.add(holdZero+o.Vel.Y, o.Tick)
	case world.SetMode:
		if o.Index != 0 {
			d.hold.add(holdZero, o.Tick)
		}
	}
}

// watchClock excuses time that has passed for the owners but not for the room: a stall, or the wait for a restore.
func watchClock(w *authority.World, now time.Duration) {
	gap := now - w.Now
	if !w.Ticked {
		gap = 0
		for _, p := range w.Players {
			if d := driverOf(p.Character); d != nil && d.acceptedAt == checkpoint.UnknownTime {
				d.acceptedAt, gap = now, time.Second
			}
		}
	}
	if gap <= stallFrom {
		return
	}
	for _, p := range w.Players {
		if d := driverOf(p.Character); d != nil {
			for i, excused := range d.allowance.Stalled {
				d.allowance.Stalled[i] = min(excused+gap.Seconds(), longestStall.Seconds())
			}
			d.allowance.plainStalled = min(d.allowance.plainStalled+gap.Seconds(), longestStall.Seconds())
			d.stalledUntil = w.Tick + w.Ticks(oldestPose)
		}
	}
}
