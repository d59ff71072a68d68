package solids

import (
	"math"
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// longestDoorLead keeps a very slow player from holding up a door that it is next to.
const longestDoorLead = 600 * time.Millisecond

// doors is the room's record of the driven platforms. Their drives are in collide.Platforms.
type doors struct {
	// slots has the place in the feed of each that has been driven.
	slots map[int]int
	// recent is the drives that a shooter may not have heard of.
	recent timeline.Line[madeDrive]
}

type madeDrive struct {
	madeAt   int64
	platform int
	tick     int64
}

func (d madeDrive) When() int64 { return d.madeAt }

// Drive sends a driven platform to a share of its path, from a tick that those near it will hear of in time.
type Drive struct {
	Platform int
	To       float64
}

// Code implements authority.Edit.
func (d *Drive) Code(c *authority.Coder) { c.Values(&d.Platform, &d.To) }

// Valid implements authority.Validator.
func (d Drive) Valid(w *authority.World) bool {
	return w.Stage.Solids.Platforms.Driven(d.Platform) && d.To >= 0 && d.To <= 1
}

// Apply implements authority.Edit.
func (d Drive) Apply(w *authority.World) error {
	r, platforms := authority.StateOf[roomSide](w), &w.Stage.Solids.Platforms
	to := roundShare(d.To)
	if to == platforms.Target(d.Platform) {
		return nil
	}
	baked, tick := &w.Stage.Level.Platforms()[d.Platform-1], w.Tick
	if r.w.Version1 { // a door then waited for every player
		for _, p := range w.Players {
			tick = max(tick, w.Tick+w.Network.LeadTicks(p, w.Ticks(longestDoorLead)))
		}
	} else {
		tick = max(r.ahead(baked.Reach, longestDoorLead), r.inSight(baked.Reach, longestDoorLead))
	}
	drive := platforms.PlanDrive(d.Platform, to, tick)
	drive.From = roundShare(drive.From)
	platforms.AddDrive(drive)

	r.doors.recent.Forget(w.Tick - w.Ticks(memory*time.Second))
	r.doors.recent = slices.DeleteFunc(r.doors.recent, func(old madeDrive) bool { return old.platform == d.Platform && old.tick == drive.Tick })
	r.doors.recent.Add(madeDrive{r.madeAt(), d.Platform, drive.Tick})
	r.publishDoor(d.Platform)
	where := authority.Reshape{Box: baked.Reach, Door: true}
	r.announce(where, drive.Tick, authority.Driven, d.Platform, nil)

	rest := drive.Tick + 1 + int64(math.Ceil(math.Abs(drive.To-drive.From)*baked.Path.Duration()*float64(w.Stage.Hz)))
	r.expectRest(where, -int64(d.Platform), rest)
	return nil
}

// expectDoors allows for the doors at a spawn being heard of after the first steps there.
func (r *roomSide) expectDoors(c *authority.Character) {
	if len(r.doors.slots) > 0 && c.State.Why == world.Spawned {
		c.MayMispredict(wire.Granted, r.w.Tick)
	}
}

func roundShare(share float64) float64 {
	return float64(math.RoundToEven(share*driveSteps) / driveSteps)
}

func (r *roomSide) publishDoor(platform int) {
	slot, known := r.doors.slots[platform]
	if !known {
		slot = r.feed.add(door(platform), false)
		r.doors.slots[platform] = slot
	}
	r.feed.changed(slot, r.w.Stage.Level.Platforms()[platform-1].Reach)
}

// door is a subject: the number of a driven platform.
type door int

func (door) dropID() int64 { return 0 }

func (d door) write(m *messages, held bool, since int64) {
	w := m.to.World
	if !held {
		since = w.Tick - int64(w.Stage.Hz) // its riders are drawn a little in the past
	}
	line := w.Stage.Solids.Platforms.DrivesOf(int(d))
	for _, drive := range line.Since(since - 1) {
		m.record(driveRecord)
		m.drive(drive)
	}
}
