package lab

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/room"
)

const (
	// warmUp is the time at the start during which frames are not measured.
	warmUp = 2 * time.Second
	// stillSpeed is the speed below which a repeated position does not count as a frozen frame:
	// 1 cm, the wire's precision, per snapshot at the default rate.
	stillSpeed = 0.2
	// judgeEvery is how often the frames that wait for their truth are looked at.
	judgeEvery = 100 * time.Millisecond
)

// measures counts corrections, commands' results, and how well frames were drawn.
type measures struct {
	causes            map[client.Cause]int
	results           map[string]int
	largestCorrection float64
	sizes             sizeCounts
	// firstDivergence describes the first correction with CauseDiverged.
	firstDivergence string

	frames, frozen, extrapolated int
	horizontal, vertical, delay  histogram
	stillPerTick                 float64
	// These are the errors of predicted others, and of bodies.
	predicted, predictedBodies, interpolatedBodies histogram
}

// judge measures the bodies' frames and the jumps whose truth has come.
func (l *Lab) judge() {
	l.bodies.judge()
	l.jumps.judge(l.now-truthWait, l.room.TickHz(), l.report)
	l.agenda.add(l.now+judgeEvery, l.judge)
}

// updateCounter measures bytes per update, where an update is one moved entity, for one viewer, in one snapshot.
type updateCounter struct {
	// Counting starts once everyone has joined.
	allJoined    bool
	bytes, count int64
	// npcs has the positions of the NPCs and props that have stepped since the last snapshot, and npcsBefore those of the one before.
	npcs, npcsBefore map[gait.Entity]geom.Vec3
	// bodies has those that have moved or turned since the last snapshot.
	bodies map[gait.Entity]bool
}

// lastFrame is how a viewer last drew a character.
type lastFrame struct {
	place
	tick float64
}

// repeats reports whether two places are the same, allowing for rounding in a platform's frame.
func (p place) repeats(last place) bool {
	return p == last || p.platform != 0 && p.platform == last.platform && p.pos.Sub(last.pos).Len() < 1e-9
}

// measureFrame measures how the player has just drawn another.
func (p *player) measureFrame(of *player, c *client.Character) {
	l := p.lab
	late := l.scenario.Room.SpectatorDelay.Seconds()
	if p.Spectator && late > 0 {
		return // it is meant to be behind
	}
	last, start := &p.lastDrawn[of.number], max(l.scenario.StartTick, int64(math.Ceil(late*float64(l.room.TickHz()))))
	now := lastFrame{of.truth.placeOf(c, p.client.PlatformFrames()), float64(int64(c.Tick)-start) + c.Fraction}
	repeated := now.repeats(last.place)
	stuck := repeated && now.tick == last.tick
	*last = now
	if l.now < warmUp {
		return
	}
	m, hz := &l.measures, float64(l.room.TickHz())
	if c.Predicted {
		of.truth.judge(m, frame{p, of, c.Tick, c.Fraction, now.place, c.Cut, false, true})
		return
	}
	m.frames++
	if c.Extrapolated {
		m.extrapolated++
	}
	delay := l.Now() - now.tick/hz
	m.delay.add(delay)
	l.report.addDelay(delay)
	// If the drawn tick is stuck too, judge by the latest true speed, as the character may have started moving since.
	if stuck && of.truth.lastStride > m.stillPerTick {
		m.frozen++
		repeated = false
	}
	of.truth.judge(m, frame{p, of, c.Tick, c.Fraction, now.place, c.Cut, repeated, false})
}

// addTick counts the updates that are due, if the room's latest tick had a snapshot.
func (u *updateCounter) addTick(r *room.Room, players []*player, viewRadius float64) {
	tick, hz, every := int64(r.Now()), r.TickHz(), r.SnapshotHz()
	if clock.Beat(tick, every, hz) == clock.Beat(tick-1, every, hz) {
		return
	}
	var moved []gait.Entity
	for _, p := range players {
		if t := &p.truth; t.ticks != nil && t.at(t.last).start.pos != t.atSnapshot {
			t.atSnapshot = t.at(t.last).start.pos
			moved = append(moved, p.entity)
		}
	}
	for e, pos := range u.npcs {
		if before, existed := u.npcsBefore[e]; !existed || before != pos {
			moved = append(moved, e)
		}
	}
	moved = slices.AppendSeq(moved, maps.Keys(u.bodies))
	clear(u.bodies)
	u.npcs, u.npcsBefore = u.npcsBefore, u.npcs
	clear(u.npcs)
	if u.allJoined {
		u.count += sightings(r.World(), moved, viewRadius)
	} else {
		u.allJoined = !slices.ContainsFunc(players, func(p *player) bool { return !p.left && !p.client.Joined() })
	}
}

// sightings counts the pairs of a player and one of the entities that is within its view radius.
func sightings(world *gait.Room, entities []gait.Entity, radius float64) (pairs int64) {
	place := func(e gait.Entity) geom.Vec2 {
		pose, _ := world.Pose(e)
		return pose.Pos.Ground()
	}
	places := make([]geom.Vec2, len(entities))
	for i, e := range entities {
		places[i] = place(e)
	}
	for viewer := range world.Players() {
		from := place(viewer)
		for i, at := range places {
			if off := at.Sub(from); entities[i] != viewer && (radius == 0 || off.Dot(off) <= float64(radius*radius)) {
				pairs++
			}
		}
	}
	return pairs
}

// histogram counts values in thousandths up to 10, so that a long run takes no more memory.
type histogram struct {
	counts []int // nil until it is used
	total  int
	most   float64
}

func (h *histogram) add(x float64) {
	if h.counts == nil {
		h.counts = make([]int, 10000)
	}
	h.counts[int(min(max(math.Ceil(x*1000), 0), float64(len(h.counts)-1)))]++
	h.total++
	h.most = max(h.most, x)
}

// quantile rounds up, so it never understates.
func (h *histogram) quantile(q float64) float64 {
	seen := 0
	for i, n := range h.counts[:max(len(h.counts)-1, 0)] {
		seen += n
		if float64(seen) >= q*float64(h.total) {
			return min(float64(i)/1000, h.most)
		}
	}
	return h.most
}

func (h *histogram) spread() Spread {
	return Spread{Median: h.quantile(0.5), P90: h.quantile(0.9), P99: h.quantile(0.99), Max: h.most}
}

func (h *histogram) errors() Errors { return Errors{h.total, h.spread()} }
