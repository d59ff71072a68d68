package vision

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/owners"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/occlusion"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

const (
	// drawnLate is how far behind its newest sample a client may draw a character, unless three snapshots are longer.
	drawnLate = 300 * time.Millisecond
	// A player's link is taken to need firstLead until it has been measured, which takes measuredAfter.
	firstLead, measuredAfter = 500 * time.Millisecond, time.Second
)

// figure is a character or a spectator, as of the newest snapshot.
type figure struct {
	*authority.Character
	body world.Body
	// trail is where it has lately been, since its last cut. The newest comes last.
	trail []footprint
	// cut says that it has jumped to where it is since the last snapshot.
	cut bool
	// ridingUntil is the tick up to which it may be drawn with a platform, which is a while after it has left one.
	ridingUntil int64
	// vel is how fast it has been seen to go, whatever moves it.
	vel geom.Vec3

	// seen is where its body may be drawn, and eye where it may look from. Each is worked out when first needed.
	seen, eye       whereabouts
	hasSeen, hasEye bool

	// pairs has its verdict on each character in range, by ID. looked is set once that is of this snapshot.
	pairs  []pair
	looked bool
	// shown is the characters whose poses its player is sent, by ID, unless that is all of them.
	shown   []int64
	showAll bool
	// listed is the number of the last such list that has it.
	listed int64
	// mates are those whose sight it shares.
	mates []*figure
}

type footprint struct {
	pos  geom.Vec3
	tick int64
}

// follow brings the figure up to date.
func (f *figure) follow() {
	w, cuts, dashed := f.World, f.body.Cuts(), f.body.Moves != move.State{}.Moves
	f.body, f.vel, f.hasSeen, f.hasEye, f.looked = f.Body(), geom.Vec3{}, false, false, false
	f.cut = f.body.Cuts() != cuts
	if f.cut {
		f.trail = f.trail[:0]
	}
	if f.body.Platform != 0 || w.Tick < f.ridingUntil && !f.body.Grounded {
		f.ridingUntil = w.Tick + w.Ticks(time.Second/2)
	}
	_, tick := f.Driver.Latest()
	if n := len(f.trail); n > 0 && tick > f.trail[n-1].tick {
		f.vel = f.body.Pos.Sub(f.trail[n-1].pos).Scale(float64(w.Stage.Hz) / float64(tick-f.trail[n-1].tick))
	} else if n > 0 {
		f.trail, f.vel = f.trail[:n-1], f.body.Vel
	}
	if dashed {
		f.vel = f.body.Vel // the dash is over, or else is allowed for
	}
	oldest := tick - max(w.Ticks(drawnLate), 3*snapshotTicks(w))
	f.trail = append(slices.DeleteFunc(f.trail, func(p footprint) bool { return p.tick < oldest }), footprint{f.body.Pos, tick})
}

func snapshotTicks(w *authority.World) int64 {
	return w.Ticks(time.Second / time.Duration(w.Config.Client.SnapshotHz))
}

// lookFrom returns where its eye may be until its player has had more news: a client that predicts is ahead of the room.
func (f *figure) lookFrom(with *forecast) *whereabouts {
	if f.hasEye {
		return &f.eye
	}
	const eyeHeight, eyeOffset = 0.95, 0.1 // a share of its height; metres from its axis
	w, p, cameraReach := f.World, f.Params(), with.cameraReach
	ticks, predicts := snapshotTicks(w), f.Player != nil && f.Role().Predicts
	if f.Player != nil {
		ticks = min(with.ticksToNews(f.Player), w.Ticks(authority.LongestLead))
	}
	if predicts && w.Tick-f.Joined < w.Ticks(measuredAfter) {
		ticks = max(ticks, w.Ticks(firstLead))
	}
	_, tick := f.Driver.Latest()
	with.start(&f.eye, p, outline{eyeOffset + cameraReach, p.CrouchHeight - p.Radius - cameraReach, float64(eyeHeight*p.Height) + cameraReach}, f.ID)
	f.forecast(with, min(w.Tick-tick, w.Ticks(authority.LongestLead))+ticks, false, !predicts || f.body.Attached)
	f.hasEye = true
	return &f.eye
}

// drawnAt returns where a client may draw its body before the next news. That is mostly in the past,
// and reaches into the future only as far as lost snapshots use up the client's delay.
func (f *figure) drawnAt(with *forecast) *whereabouts {
	if f.hasSeen {
		return &f.seen
	}
	stage, p := &f.World.Stage, f.Params()
	limbs, scale := stage.Rules.Limbs, stage.RigScale(stage.SizeOf(&f.body))
	radius := max(p.Radius, float64(max(limbs.Reach, stage.Rules.Shape.BodyRadius)*scale))
	with.start(&f.seen, p, outline{radius, float64(limbs.Bottom * scale), max(p.Height, float64(limbs.Top*scale))}, 0)
	// A client draws platforms at its own tick, and vehicles too if they are near. Their riders go with them.
	ticks := snapshotTicks(f.World)
	if f.World.Tick < f.ridingUntil {
		with.riding = authority.LongestLead.Seconds()
	} else if f.carried() {
		ticks = f.World.Ticks(firstLead)
	}
	f.forecast(with, ticks, true, true)
	f.hasSeen = true
	return &f.seen
}

// carried reports whether it goes faster than it could by itself, as in a vehicle.
func (f *figure) carried() bool {
	b := &f.body
	return f.vel.Ground().Len() > topSpeed(f.Params(), b)+b.Drift.Len()+1 && !f.Role().Follows && b.Moves == move.State{}.Moves
}

// forecast finishes the whereabouts that have been started, for some ticks ahead and perhaps back along the trail.
func (f *figure) forecast(with *forecast, ticks int64, shown, trail bool) {
	seconds := float64(ticks) / float64(f.World.Stage.Hz)
	with.add(&f.body, f.travel(seconds, shown), seconds, true)
	if trail && !with.lost {
		for _, p := range f.trail {
			include(&with.to.zones[0].fits[tight].Cylinder, around(p.pos, travel{}, with.outline))
		}
	}
	with.finish(seconds, f.vel)
}

// travel returns how far it can get by steering, by what it has begun, and by what the room has ordered.
func (f *figure) travel(seconds float64, shown bool) travel {
	// For an owner, that is the room's estimate: its poses do not say what it has begun.
	w, body, vel := f.World, *f.Driver.Start(), f.vel
	stage, p := &w.Stage, f.Params()
	of := func(b *world.Body) travel { return travelOf(stage.Rules, p, b, stage.Hz, seconds) }
	t := of(&body)
	if speed, _, _, owned := owners.ShownSpeed(f.Character); owned && geom.Finite(speed) {
		if !shown {
			speed /= 2 // only the room catches up at twice the speed
		}
		t.out, vel.X, vel.Z = max(t.out, float64(speed*seconds)), 0, 0
	}

	// What carries or pushes it is in no velocity of its own. That may speed up as it does.
	if own := max(topSpeed(p, &body), body.Vel.Len()); vel.Len() > own+1 || body.Attached {
		t = t.plus(within(vel.Scale(seconds)))
	}
	for i := range f.Orders {
		if order := &f.Orders[i]; order.Kind != world.Grant {
			w.Step.Apply(order, &body, nil)
			t = t.or(of(&body))
		}
	}
	return t
}

// include grows a cylinder as little as will hold another.
func include(c *occlusion.Cylinder, d occlusion.Cylinder) {
	way := d.Centre.Sub(c.Centre)
	if beyond := way.Len() + d.Radius - c.Radius; beyond > 0 {
		c.Centre, c.Radius = c.Centre.Add(way.Limit(beyond/2)), c.Radius+float64(beyond/2)
	}
	c.Bottom, c.Top = min(c.Bottom, d.Bottom), max(c.Top, d.Top)
}
