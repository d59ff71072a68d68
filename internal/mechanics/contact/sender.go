package contact

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// contestedFor is how long after meeting another player a client keeps its queue deeper. Its clock changes slowly.
const contestedFor = 10 * time.Second

// sender sends each player its neighbourhood: an [authority.Downlink].
type sender struct {
	chooser
	format  format
	viewers authority.Slot[viewer]
	// ruled says that some characters may pass through each other.
	ruled bool
	// depth is how many snapshots can be baselines, and snapshot is the one in hand.
	depth, snapshot int64
}

// viewer is what the room keeps for one player's snapshots.
type viewer struct {
	neighbours                 []neighbour
	contestedUntil, blindUntil int64
	// crowded says that the last snapshot had no room for some of them.
	crowded bool
	// wanted is the section in hand, in order of need, and sent holds those of recent snapshots as the client has them.
	wanted section
	sent   []section
}

// captures is a member's exact state in recent snapshots. It is taken only for those in which someone is sent it.
type captures struct {
	rows     schema.Row
	snapshot int64
	queued   []move.Input
}

func newSender(r *Room, d *Declared) *sender {
	s := &sender{
		chooser: chooser{Room: r}, format: newFormat(d), viewers: authority.NewSlot[viewer](r.w),
		ruled: r.Scene.blocks != nil && d.Rule != nil, depth: int64(snapshot.Depth(int(r.w.Config.Client.SnapshotHz))), snapshot: -1,
	}
	if d.Bodies != nil {
		s.budget, s.radius = d.Bodies.Budget()
	}
	return s
}

func (s *sender) Prepare(p *authority.Player, snapshot int64) {
	if snapshot != s.snapshot {
		s.snapshot = snapshot
		s.Refresh()
	}
	v, own := s.viewers.Of(p.Character), s.records.Find(p.Character)
	if v.sent == nil {
		v.sent = make([]section, s.depth)
	}
	kept := &v.sent[snapshot&(s.depth-1)]
	kept.words = kept.words[:0]
	v.wanted = section{blocking: s.Scene.blocks != nil, ruled: s.ruled, entries: v.wanted.entries[:0]}
	if own == nil || !own.enrolled || !p.Role().Predicts {
		v.neighbours = nil
		return
	}
	view := s.w.Network.View(p)
	v.neighbours = s.choose(own, view, v.neighbours)
	if v.crowded {
		takeTurns(v.neighbours)
	}
	if slices.ContainsFunc(v.neighbours, neighbour.isPlayer) {
		v.contestedUntil = s.w.Tick + s.w.Ticks(contestedFor)
	}
	v.wanted.contested = s.w.Tick < v.contestedUntil
	if s.touchesUnsent(v, own) {
		v.blindUntil = s.w.Tick + s.w.Ticks(time.Second)
	}
	v.wanted.blind = s.w.Tick < v.blindUntil

	characters := s.near[:0]
	characters = append(characters, &own.Member)
	for _, n := range v.neighbours {
		row := s.capture(n.record)
		if offset := view.CutOffset(n.ID); offset != 0 {
			row = kept.recount(row, offset)
		}
		e := entry{id: n.ID, row: row, queued: n.captures.queued, body: n.Body != nil, dormant: n.Dormant, fading: n.fadesAt != 0}
		if !n.Dormant {
			e.ahead = n.Tick - p.Tick
		}
		if s.ruled && !e.body {
			for i, other := range characters {
				if !s.Scene.blocks(&n.Member, other) {
					e.passes |= 1 << i
				}
			}
			characters = append(characters, &n.Member)
		}
		v.wanted.entries = append(v.wanted.entries, e)
	}
	s.near = characters
}

// touchesUnsent reports whether a player is about to touch something that a rule keeps from it, or that is over its
// budget. One that is hidden behind a wall does not count: it cannot be touched, and must not be given away.
func (s *sender) touchesUnsent(v *viewer, own *record) bool {
	const between = 0.7 // metres: as far as two runners close between snapshots
	s.near = s.Scene.Near(s.near[:0], Grown(own.Bounds, between))
	return slices.ContainsFunc(s.near, func(m *Member) bool {
		sent := slices.ContainsFunc(v.neighbours, func(n neighbour) bool { return n.ID == m.ID })
		return !sent && (m.Body != nil || s.Scene.Blocks(&own.Member, m) && !s.w.Hides(own.ID, m.ID))
	})
}

func (s *sender) capture(r *record) schema.Row {
	c, words := &r.captures, int64(s.format.layout(r.Body != nil).Len())
	if c.rows == nil {
		c.rows, c.snapshot = make(schema.Row, s.depth*words), -1
	}
	row := c.rows[s.snapshot&(s.depth-1)*words:][:words]
	switch {
	case c.snapshot == s.snapshot:
	case r.Body != nil:
		r.Body.Pack(row)
	default:
		shared := share(r.Character, r.character.Role().Held)
		c.queued = appendQueued(c.queued[:0], r)
		if s.w.Hiding() {
			shared.dropPast(r.Tick, c.queued)
		}
		sharedCharacters.Pack(&shared, row)
	}
	c.snapshot = s.snapshot
	return row
}

// appendQueued adds the inputs that a player has sent for its next steps. On a path
// those do not steer it, and at the end of one it goes on facing the way that it came.
func appendQueued(to []move.Input, r *record) []move.Input {
	c := r.character
	steers := c.Player != nil && !c.State.Route.Walking && r.Character.Input.Yaw == c.HeldInput().Yaw
	for steers && len(to) < maxQueued {
		row := c.World.Network.QueuedInput(c.Player, c.Tick+1+int64(len(to)))
		if row == nil {
			break
		}
		to = append(to, move.Input{})
		in := &to[len(to)-1]
		world.Inputs.Unpack(row, in)
		in.Buttons &= MovementButtons
	}
	return to
}

func (s *sender) Write(w *bits.Writer, p *authority.Player, age int64, limit int) {
	v := s.viewers.Find(p.Character)
	var base []entry
	if age > 0 {
		base = v.sent[(s.snapshot-age)&(s.depth-1)].entries
	}
	sent := &v.sent[s.snapshot&(s.depth-1)]
	sent.entries = s.format.write(w, &v.wanted, base, limit, sent.entries[:0])
	v.noteSent(sent.entries)
}
