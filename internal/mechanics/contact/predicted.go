package contact

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/move"
)

// firstThrown is where the ids of stand-ins start. Like the newest entities, they come last in a step.
const firstThrown = 1 << 62

// predicted is a neighbour on a client.
type predicted struct {
	Member
	state State
	// other is nil for a body.
	other *other
	// It has a saved state for each tick from first to last. That of tick exact is the room's, and no replay goes before it.
	first, exact, last int64
	// inputs are a character's from tick exact on. It is taken to hold the last.
	inputs []move.Input
	fading bool
	// bounds holds those of its saved states, and changed says that the replay in hand must step it.
	bounds  Past[geom.Box]
	changed bool
}

func (p *predicted) holds(tick int64) bool {
	return tick >= max(p.first, p.last-pastTicks+1) && tick <= p.last
}

func (p *predicted) inputAt(tick int64) move.Input {
	return p.inputs[min(tick-p.exact, int64(len(p.inputs)-1))]
}

// predictedSet is a client's neighbours, in order of entity.
type predictedSet struct {
	scene *Scene
	all   []*predicted
	// passes holds the pairs of characters that do not block each other.
	passes [][2]int64

	// Scratch space.
	row                schema.Row
	changed, unchanged []*predicted
}

func (ps *predictedSet) place(id int64) (int, bool) {
	return slices.BinarySearchFunc(ps.all, id, func(p *predicted, id int64) int { return cmp.Compare(p.ID, id) })
}

func (ps *predictedSet) find(id int64) *predicted {
	if i, found := ps.place(id); found {
		return ps.all[i]
	}
	return nil
}

func (ps *predictedSet) add(id int64, body Body) *predicted {
	p := &predicted{Member: Member{ID: id, Body: body}, state: body, last: -1}
	if body == nil {
		p.other = newOther(ps.scene.Stage)
		p.state, p.Character = p.other, &p.other.Character
	}
	p.record = p
	i, _ := ps.place(id)
	ps.all = slices.Insert(ps.all, i, p)
	return p
}

func (ps *predictedSet) load(p *predicted, tick int64) {
	if p.Tick != tick {
		p.state.Load(tick)
		p.Tick = tick
		ps.scene.Moved(&p.Member)
	}
}

// take takes the room's word from a section that has the player at a tick. It reports whether any
// neighbour was mispredicted, and whether one that was, or that may have been, was in a box.
func (ps *predictedSet) take(s *section, tick int64, reach geom.Box, adopt func(thrown, entity int64)) (differs, near bool) {
	note := func(p *predicted) { p.changed, differs, near = true, true, near || overlap(&p.Bounds, &reach) }
	for _, p := range ps.all {
		p.changed = false
	}
	for i := range s.entries {
		e := &s.entries[i]
		p := ps.find(e.id)
		if e.row == nil {
			if p != nil {
				p.skip(tick)
				near = near || overlap(&p.Bounds, &reach)
			}
			continue
		}
		if p != nil && e.body != (p.Body != nil) {
			continue // no room sends this
		} else if p == nil {
			p = ps.introduce(e, adopt)
		}
		if !ps.agrees(p, e, tick+e.ahead) {
			note(p)
			ps.correct(p, e.row, tick+e.ahead)
			note(p)
		}
		p.exact, p.fading = tick+e.ahead, e.fading
		if p.other != nil && !p.takeInputs(e.queued) {
			note(p)
		}
	}
	everything := false
	ps.all = slices.DeleteFunc(ps.all, func(p *predicted) bool {
		if _, stays := findEntry(s.entries, p.ID); stays || Thrown(p.ID) && p.first > tick {
			return false
		}
		note(p)
		everything = everything || !p.fading // which is too far off to have touched much
		return true
	})
	if !slices.Equal(ps.passes, s.passes) {
		ps.passes, differs, near, everything = append(ps.passes[:0], s.passes...), true, true, true
	}
	for _, p := range ps.all {
		p.changed = p.changed || everything
	}
	if s.blocking && ps.scene.blocks == nil {
		ps.scene.blocks = func(a, b *Member) bool { return !pairOf(ps.passes, a, b) }
	} else if !s.blocking {
		ps.scene.blocks = nil
	}
	return differs, near
}

// skip takes the prediction for the player's tick as exact, since no replay can go before that.
func (p *predicted) skip(tick int64) {
	if by := tick - p.exact; by > 0 {
		p.exact, p.inputs = tick, p.inputs[min(by, max(int64(len(p.inputs)-1), 0)):]
	}
}

func (ps *predictedSet) introduce(e *entry, adopt func(thrown, entity int64)) *predicted {
	if !e.body {
		return ps.add(e.id, nil)
	}
	body := ps.scene.Solver.NewBody()
	body.Unpack(e.row)
	for _, p := range ps.all {
		if Thrown(p.ID) && p.Body.Origin() == body.Origin() {
			adopt(p.ID, e.id)
		}
	}
	return ps.add(e.id, body)
}

func (ps *predictedSet) agrees(p *predicted, e *entry, tick int64) bool {
	if !p.holds(tick) {
		return false
	}
	ps.load(p, tick)
	ps.row = append(ps.row[:0], e.row...)
	p.state.Pack(ps.row)
	return slices.Equal(ps.row, e.row)
}

func (ps *predictedSet) correct(p *predicted, row schema.Row, tick int64) {
	if !p.holds(tick) {
		p.first, p.last = tick, tick
	}
	p.state.Unpack(row)
	p.state.Save(tick)
	p.Tick = tick
	ps.scene.Moved(&p.Member)
	*p.bounds.At(tick) = p.Bounds
}

// takeInputs takes those that follow tick exact, and reports whether the saved steps had them.
func (p *predicted) takeInputs(queued []move.Input) (same bool) {
	p.inputs = append(append(p.inputs[:0], p.other.Input), queued...)
	for tick := p.exact + 1; tick <= p.last; tick++ {
		if p.other.past.At(tick).Input != p.inputAt(tick) {
			return false
		}
	}
	return true
}

// oldest returns the earliest exact tick, or the given one if none is before it.
func (ps *predictedSet) oldest(tick int64) int64 {
	for _, p := range ps.all {
		tick = min(tick, p.exact)
	}
	return tick
}

// begin sets the scene for a tick, with the player unless that is nil. Replay says that the tick has been stepped before,
// and replaying that a replay is under way, if not in this tick.
func (ps *predictedSet) begin(tick int64, own *Member, replay, replaying bool) {
	sc := ps.scene
	if own != nil {
		// The player's steps will throw these again, if they still do.
		ps.all = slices.DeleteFunc(ps.all, func(p *predicted) bool { return Thrown(p.ID) && p.first >= tick })
	}
	sc.Members, sc.Due = sc.Members[:0], sc.Due[:0]
	for _, p := range ps.all {
		switch {
		case replay && !p.changed:
			continue
		case tick < p.first && p.Body != nil && p.holds(p.first):
			ps.load(p, p.first) // it is ahead of the player, who meets it in the room as it then stands
		case tick <= p.exact && !p.holds(tick):
			continue
		case tick <= p.exact:
			ps.load(p, tick)
		case p.holds(tick - 1):
			ps.load(p, tick-1)
		case replaying && p.last < tick && p.last >= tick-pastTicks/2:
			continue // it is new, and the replay has yet to bring it this far
		default: // the clock has jumped
			ps.load(p, p.last)
			p.first = tick
		}
		sc.Members = append(sc.Members, &p.Member)
		if tick > p.exact {
			sc.Due = append(sc.Due, &p.Member)
		}
	}
	if own != nil {
		sc.Members, sc.Due = insert(sc.Members, own), insert(sc.Due, own)
	}
	sc.begin(tick)
}

// stepOthers steps the characters whose ids are between two.
func (ps *predictedSet) stepOthers(after, before int64) {
	for _, p := range ps.all {
		if p.other != nil && p.Due && p.ID > after && p.ID < before {
			p.other.step(ps.scene, &p.Member, p.inputAt(ps.scene.Tick))
		}
	}
}

func (ps *predictedSet) save() {
	for _, m := range ps.scene.Due {
		if p, ok := m.record.(*predicted); ok {
			p.state.Save(m.Tick)
			p.last, *p.bounds.At(m.Tick) = max(p.last, m.Tick), m.Bounds
		}
	}
}

func (ps *predictedSet) throw(body Body) *Member {
	origin := body.Origin()
	p := ps.add(firstThrown+origin.Tick<<2+int64(origin.Number), body)
	p.first, p.exact, p.changed = origin.Tick, origin.Tick, true
	ps.scene.Members = insert(ps.scene.Members, &p.Member)
	ps.scene.Moved(&p.Member)
	return &p.Member
}
