package room

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/world"
)

const (
	// A gap of over stallFrom between ticks is time that the room has lost.
	// At most longestStall of it is excused.
	stallFrom, longestStall = 250 * time.Millisecond, 5 * time.Second
	// grantSlack is how much longer than it should a grant may take to use, or to give up.
	grantSlack = 500 * time.Millisecond
)

// grants is what the room has allowed an owner beyond its usual speeds. Each
// runs out by itself, so none can be saved up.
type grants struct {
	allowance world.Allowance
	// The slide lasts until a pose's tick, and the excuse for a stall until one of the room's.
	slideSpeed               float64
	slideUntil, stalledUntil int64
	// former holds speeds that the owner may not yet know are gone, the highest first.
	former []formerHaste
}

type formerHaste struct {
	haste float64
	until int64
}

// grantSlide allows for an impulse. It replaces the one before, but for what
// that has covered since the last pose.
func (s *seat) grantSlide(metres, speed float64) {
	if s.owner == nil || metres == 0 {
		return
	}
	g := &s.owner.grants
	g.expire(s.tick, s.room.tick)
	g.allowance.Granted = metres + min(g.allowance.Granted, 2*g.slideSpeed/world.PoseHz)
	g.slideSpeed = speed
	g.slideUntil = s.tick + int64(float64(metres/speed*float64(s.room.stage.Hz))) + s.room.ticks(grantSlack)
}

// keepHaste allows for a speed that has just been changed, until the news has reached the owner.
func (s *seat) keepHaste(haste float64) {
	g := &s.owner.grants
	until := s.room.tick + s.room.ticks(min(s.conn.RTT, time.Second)+grantSlack)
	g.former = slices.DeleteFunc(g.former, func(f formerHaste) bool { return f.haste <= haste })
	g.former = append(g.former, formerHaste{haste, until})
}

func (g *grants) mostHaste(current float64) float64 {
	if len(g.former) > 0 {
		return max(current, g.former[0].haste)
	}
	return current
}

func (g *grants) expire(poseTick, roomTick int64) {
	g.former = slices.DeleteFunc(g.former, func(f formerHaste) bool { return poseTick > f.until })
	if poseTick > g.slideUntil {
		g.allowance.Granted = 0
	}
	if roomTick >= g.stalledUntil {
		g.allowance.Stalled = [3]float64{}
	}
}

// excuseStall allows for time that passed for the owners but not for the room.
func (r *Room) excuseStall(gap time.Duration) {
	if gap <= stallFrom {
		return
	}
	for _, s := range r.seats {
		if o := s.owner; o != nil {
			for i, excused := range o.allowance.Stalled {
				o.allowance.Stalled[i] = min(excused+gap.Seconds(), longestStall.Seconds())
			}
			o.stalledUntil = r.tick + r.ticks(oldestPose)
		}
	}
}
