package solids

import (
	"maps"
	"math"
	"slices"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/world"
)

// built is the room's set, which is nil in a game that has only doors, and what the room alone keeps with it.
type built struct {
	*Set
	lastID int64
	// sum is a hash of the solids that stand and the parts that are gone.
	sum uint64
	// removed is the solids that are still remembered.
	removed   []*entry
	partSlots map[int]int
	slots     []int // scratch space
}

// add adds a solid from a tick on. By is the player who has predicted that, or nil.
func (r *roomSide) add(solid world.Solid, tick int64, by *authority.Player) *entry {
	e := &entry{Solid: solid, born: tick, gone: never, bornAt: r.madeAt()}
	r.enter(e)
	r.announce(authority.Reshape{Box: e.reach, Solid: e.ID}, tick, authority.Added, 0, by)
	return e
}

func (r *roomSide) enter(e *entry) {
	b := &r.built
	b.add(e)
	b.sum += e.hash()
	if e.gone != never {
		b.removed = append(b.removed, e)
	}
	e.slot = r.feed.add(e, b.rules.Global != nil && b.rules.Global(e.Solid))
	r.feed.changed(e.slot, e.reach)
}

func (r *roomSide) remove(e *entry, tick int64, by *authority.Player) {
	if tick >= e.gone {
		return
	}
	if e.gone == never {
		r.built.removed = append(r.built.removed, e)
	}
	r.change(e, func() { e.gone, e.goneAt, e.demolished = tick, r.madeAt(), by != nil })
	r.announce(authority.Reshape{Box: e.reach, Solid: e.ID}, tick, authority.Removed, 0, by)
}

// change lets a function change a solid, and has players told.
func (r *roomSide) change(e *entry, change func()) {
	r.built.sum -= e.hash()
	r.built.edit(e, change)
	r.built.sum += e.hash()
	r.feed.changed(e.slot, e.reach)
}

// commit carries out what a player's step has built and demolished.
func (r *roomSide) commit(step *world.Step) {
	if len(step.Built) == 0 {
		return
	}
	p, b := r.w.Player(step.Entity), &r.built
	b.slots = b.slots[:0]
	for _, edit := range step.Built {
		was := r.w.Act(world.Actor{Kind: "command", Name: edit.Call.Command.Name})
		e := b.entries[edit.ID]
		if edit.Demolished {
			r.remove(e, step.Tick+1, p)
		} else {
			e = r.add(edit.Solid, step.Tick+1, p)
		}
		r.w.Acted(was)
		b.slots = append(b.slots, e.slot)
	}
	r.feed.confirm(p, b.slots)
}

// freeCarrier returns a number for a solid that starts to move, or 0. They count down, as the level's platforms count up.
func (b *built) freeCarrier() collide.ID {
	for id := collide.MaxCarrier; int(id) > len(b.world.Level.Platforms()); id-- {
		if b.carriers[id] == nil {
			return id
		}
	}
	return 0
}

// forget drops, once a second, what no step or shot can still ask about.
func (r *roomSide) forget() {
	b := &r.built
	if b.Set == nil || r.w.Tick%b.ticks(1) != 0 {
		return
	}
	past := r.w.Tick - b.ticks(memory)
	b.removed = slices.DeleteFunc(b.removed, func(e *entry) bool {
		if e.gone < past {
			b.remove(e)
			r.feed.remove(e.slot)
		}
		return e.gone < past
	})
	for _, carrier := range slices.Sorted(maps.Keys(b.carriers)) {
		e := b.carriers[carrier]
		if last, _ := e.glides.Last(); last.end() < past {
			// One who has yet to be told of the move needs to be told where it has ended.
			r.feed.replace(e.slot)
		}
		b.edit(e, func() { e.forgetGlides(past) })
		r.feed.items[e.slot].box = e.reach
	}
}

func (r *roomSide) changePart(index int, c partChange) {
	b, piece := &r.built, &r.w.Stage.Level.Pieces()[index]
	switch was := b.partGone(index, never); {
	case c.gone && !was:
		b.sum += hashOf(piece.Name)
	case was && !c.gone:
		b.sum -= hashOf(piece.Name)
	}
	b.changePart(index, c)
	slot, known := b.partSlots[index]
	if !known {
		slot = r.feed.add(part{b.Set, index}, false)
		b.partSlots[index] = slot
	}
	r.feed.changed(slot, piece.Shape.Bounds())
}

// part is a subject: one of the level's pieces.
type part struct {
	set   *Set
	index int
}

func (part) dropID() int64 { return 0 }

func (p part) write(m *messages, held bool, since int64) {
	if !held {
		since = longAgo
	}
	for _, c := range p.set.parts[p.index].Since(since - 1) {
		m.record(partRecord)
		m.part(p.index, c)
	}
}

// hash does not change with time alone.
func (e *entry) hash() uint64 {
	if e.gone != never {
		return 0
	}
	at, _ := e.at(never)
	s := &e.Surface
	sum := hashOf(e.Kind+"\x00"+e.Prefab, at.Pos.X, at.Pos.Y, at.Pos.Z, at.Yaw, e.Size.X, e.Size.Y, e.Size.Z, s.Slippery, s.Conveyor.X, s.Conveyor.Y, s.Conveyor.Z)
	for i, flag := range [...]bool{e.Ramp, s.OneWay} {
		if flag {
			sum += 1 << i
		}
	}
	return mix(mix(mix(mix(sum, uint64(e.ID)), uint64(e.born)), uint64(e.Builder)), uint64(e.Data))
}

func hashOf(text string, numbers ...float64) (sum uint64) {
	for i := range len(text) {
		sum = mix(sum, uint64(text[i]))
	}
	for _, x := range numbers {
		sum = mix(sum, math.Float64bits(x))
	}
	return sum
}

func mix(sum, word uint64) uint64 {
	x := (sum ^ word + 1) * 0x9e3779b97f4a7c15
	return (x ^ x>>29) * 0xbf58476d1ce4e5b9
}
