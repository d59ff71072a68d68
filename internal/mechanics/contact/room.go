package contact

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
)

// Room is the room's half. A room with no blocking and no bodies has none.
type Room struct {
	Scene *Scene
	// Stepped follows each step of a group, whose members are still in Scene.Due.
	Stepped []func()
	// Advanced is the last tick whose steps have all been taken.
	Advanced int64

	w       *authority.World
	records authority.Slot[record]
	links   links
	sender  *sender
}

// record is what the room keeps with a member.
type record struct {
	Member
	// character is nil for a body.
	character *authority.Character
	enrolled  bool
	// reach is how far it could go soon, and group the serial of the last group that it was in.
	reach float64
	group int64
	// missed counts the inputs in a row that a player has lacked.
	missed   int64
	captures captures
	// considered is the serial of the last neighbourhood that looked at it.
	considered int64
}

func recordOf(m *Member) *record { return m.record.(*record) }

func (r *record) isPlayer() bool { return r.character != nil && r.character.Player != nil }

// refresh takes up what may have changed about a character, its driver included.
func (r *record) refresh() {
	c, role := r.character, r.character.Role()
	r.Tick, r.Character.Body, r.Character.Pinned = c.Tick, c.Driver.Start(), role.Uncorrected || role.Held
}

// StartRoom implements authority.Starter.
func (d *Declared) StartRoom(w *authority.World) authority.Mechanic {
	records := authority.NewSlot[record](w)
	// A checkpoint may come from a room with other settings, so every room can read this.
	mechanic := authority.Mechanic{
		Name:           "contact",
		Has:            func(c *authority.Character) bool { return records.Find(c) != nil && records.Find(c).missed != 0 },
		StoreCharacter: func(a *checkpoint.Archive, c *authority.Character) { a.Values(&records.Of(c).missed) },
	}
	blocking := authority.SettingsOf[Settings](w).Blocking
	if !blocking && d.Bodies == nil {
		return mechanic
	}
	const soon = 0.5 // seconds: a slow round trip, and the wait for a snapshot
	r := &Room{Scene: newScene(&w.Stage), w: w, records: records}
	r.Scene.index = &index{cells: map[cell][]*Member{}}
	r.links = links{scene: r.Scene, seconds: max(soon, 2*float64(w.Config.Client.Bank)/float64(w.Stage.Hz))}
	if blocking {
		r.Scene.blocks = func(a, b *Member) bool { return d.Rule == nil || d.Rule(&w.Game, min(a.ID, b.ID), max(a.ID, b.ID)) }
	}
	w.On.Vanishing.Add(r.vanishing)
	w.On.Cut.Add(r.enrol)
	w.On.Steered.Add(r.enrol)
	gs := &groups{Room: r}
	r.sender = newSender(r, d)
	mechanic.State, mechanic.Downlink = r, r.sender
	mechanic.Advance = func() {
		r.Refresh()
		authority.AdvanceAlone(w, func(c *authority.Character) bool { return records.Find(c) == nil || !records.Find(c).enrolled })
		gs.form()
		for i := range gs.all {
			gs.advance(&gs.all[i])
		}
		r.Advanced = w.Tick
	}
	return mechanic
}

// Refresh brings the scene up to date with the room's characters, some of which may be new or restored.
func (r *Room) Refresh() {
	for _, e := range r.w.Entities.All {
		if e.Character != nil {
			r.enrol(e.Character)
		}
	}
	r.links.measure()
}

// enrol makes a character a member if it is in the world, and notes where it is.
func (r *Room) enrol(c *authority.Character) {
	if c.Kind == world.Prop || !c.InWorld() {
		return
	}
	rec := r.records.Of(c)
	if !rec.enrolled {
		rec.Member, rec.character = Member{ID: c.ID, Character: new(Character), record: rec}, c
		rec.enrolled, r.Scene.Members = true, insert(r.Scene.Members, &rec.Member)
	}
	rec.refresh()
	r.Scene.Moved(&rec.Member)
}

// Member returns an entity's member, or nil.
func (r *Room) Member(id int64) *Member {
	if c := r.w.InWorld(id); c != nil {
		r.enrol(c)
	}
	return r.Scene.Find(id)
}

// AddBody makes a body a member, as of a tick.
func (r *Room) AddBody(id, tick int64, b Body) *Member {
	rec := &record{enrolled: true}
	rec.Member = Member{ID: id, Tick: tick, Body: b, record: rec}
	r.Scene.Members = insert(r.Scene.Members, &rec.Member)
	r.Scene.Moved(&rec.Member)
	return &rec.Member
}

func (r *Room) vanishing(goes func(*authority.Entity) bool) {
	for _, e := range r.w.Entities.All {
		if !goes(e) {
			continue
		}
		if m := r.Scene.Find(e.ID); m != nil {
			recordOf(m).enrolled = false
			r.Scene.index.remove(m)
		}
	}
	gone := func(m *Member) bool { return !recordOf(m).enrolled }
	r.Scene.Members = slices.DeleteFunc(r.Scene.Members, gone)
	r.links.forget(gone)
}
