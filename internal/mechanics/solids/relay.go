package solids

import (
	"unsafe"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
)

// Tap notes what changes in one room, so that a relay can make the same changes later.
type Tap struct {
	w *authority.World
	// changed is in the order of each subject's first change since the tick of the last Take.
	changed []subject
	has     map[subject]bool
	taken   int64
}

// NewTap taps a room that has yet to be started or restored.
func NewTap(w *authority.World) *Tap {
	t := &Tap{w: w, has: map[subject]bool{}, taken: longAgo}
	authority.StateOf[roomSide](w).feed.tap = t
	w.On.LevelChanged.Add(func(*authority.World) { t.forget() })
	return t
}

func (t *Tap) note(s subject) {
	if !t.has[s] {
		t.has[s], t.changed = true, append(t.changed, s)
	}
}

func (t *Tap) forget() {
	clear(t.has)
	t.changed = nil
}

// Changes is the solids, doors and parts that changed between two ticks, as they then were.
type Changes struct {
	solids []entry
	drives []collide.Drive
	parts  []changedPart
	late   bool
}

type changedPart struct {
	index int
	partChange
}

// Take returns what has changed since the last call, or nil, and the memory that it holds.
// Late says that a snapshot has gone by without a call.
func (t *Tap) Take(late bool) (_ *Changes, bytes int) {
	since := t.taken
	t.taken = t.w.Tick
	if len(t.changed) == 0 {
		return nil, 0
	}
	c := &Changes{late: late}
	for _, s := range t.changed {
		switch s := s.(type) {
		case *entry:
			e := entry{Solid: s.Solid, born: s.born, gone: s.gone}
			for _, g := range s.glides {
				if g.madeAt > since || since == longAgo || late {
					e.glides = append(e.glides, g)
				}
			}
			c.solids, bytes = append(c.solids, e), bytes+sizeOf(e.glides)
		case door:
			c.drives = append(c.drives, t.w.Stage.Solids.Platforms.DrivesOf(int(s))...)
		case part:
			for _, change := range s.set.parts[s.index] {
				c.parts = append(c.parts, changedPart{s.index, change})
			}
		}
	}
	t.forget()
	return c, bytes + sizeOf(c.solids) + sizeOf(c.drives) + sizeOf(c.parts)
}

func sizeOf[T any](s []T) int { return cap(s) * int(unsafe.Sizeof(*new(T))) }

// Apply makes the changes in a relay, which must be at the tick at which they were taken, or just before it.
func (c *Changes) Apply(w *authority.World) {
	r := authority.StateOf[roomSide](w)
	// Late changes are older than what a client is taken to have, so their subjects are sent whole.
	resend := func(slot int) {
		if c.late {
			r.feed.replace(slot)
		}
	}
	for _, e := range c.solids {
		resend(r.copySolid(e).slot)
	}
	for _, d := range c.drives {
		w.Stage.Solids.Platforms.AddDrive(d)
		r.publishDoor(d.Platform)
		resend(r.doors.slots[d.Platform])
	}
	for _, p := range c.parts {
		r.changePart(p.index, p.partChange)
		resend(r.built.partSlots[p.index])
	}
}

func (r *roomSide) copySolid(from entry) *entry {
	e := r.built.entries[from.ID]
	if e == nil {
		r.enter(&from)
		return &from
	}
	if e.gone == never && from.gone != never {
		r.built.removed = append(r.built.removed, e)
	}
	r.change(e, func() {
		e.Data, e.gone = from.Data, from.gone
		for _, g := range from.glides {
			e.glides.Replace(g)
		}
		if len(e.glides) == 0 {
			e.Placement = from.Placement
		}
	})
	return e
}
