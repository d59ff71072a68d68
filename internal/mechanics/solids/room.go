package solids

import (
	"slices"

	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/timeline"
)

// roomSide is the room's half.
type roomSide struct {
	w     *authority.World
	feed  feed
	doors doors
	built built
	due   timeline.Line[reshape]
	leads []int64 // scratch space
	// lastChange is when the newest was made.
	lastChange int64
}

// StartRoom implements authority.Starter.
func (*Declared) StartRoom(w *authority.World) authority.Mechanic {
	r := &roomSide{w: w}
	r.feed = feed{w: w, radius: authority.SettingsOf[Settings](w).ViewRadius, recipients: authority.NewSlot[recipient](w)}
	edits := map[string]authority.Edit{"drive": new(Drive)}
	if set := Of(&w.Stage); set != nil {
		r.built.Set, set.commit = set, r.commit
		edits["add solid"], edits["move solid"], edits["remove solid"] = new(Add), new(Move), new(Remove)
		edits["solid's data"], edits["part"] = new(SetData), new(SetPart)
	}
	r.clear()
	w.On.LevelChanged.Add(func(*authority.World) { r.clear() })
	w.On.Briefing.Add(r.feed.brief)
	w.On.Cut.Add(r.expectDoors)
	w.On.BeforeSteps.Add(r.runDue)
	w.On.Ticked.Add(r.ticked)
	w.On.Rewinding.Add(r.rewind)
	w.On.Reshaped.Add(r.freeOwners)
	return authority.Mechanic{Name: "solids", State: r, Edits: edits, Store: r.store, Sum: func() uint64 { return r.built.sum }}
}

// clear is for a new level.
func (r *roomSide) clear() {
	r.feed.items, r.feed.free, r.due, r.doors = nil, nil, nil, doors{slots: map[int]int{}}
	r.built = built{Set: r.built.Set, lastID: r.built.lastID, partSlots: map[int]int{}}
	if r.built.Set != nil {
		r.built.clear()
	}
	for _, p := range r.w.Players {
		r.feed.brief(p)
	}
}

// ticked sends what has changed with each snapshot, as nothing leaves sooner.
func (r *roomSide) ticked(w *authority.World) {
	r.forget()
	hz, every := w.Stage.Hz, int(w.Config.Client.SnapshotHz)
	if clock.Beat(w.Tick, every, hz) == clock.Beat(w.Tick-1, every, hz) || r.built.Set == nil && len(r.doors.slots) == 0 {
		return
	}
	for _, p := range w.Players {
		r.feed.flush(p)
	}
}

// expectRest has the other mechanics told when a mover comes to rest, in place of any earlier plan for that mover.
func (r *roomSide) expectRest(where authority.Reshape, mover, tick int64) {
	later := r.due[len(r.due.Through(r.w.Tick)):]
	if i := slices.IndexFunc(later, func(due reshape) bool { return due.mover == mover }); i >= 0 {
		i += len(r.due) - len(later)
		r.due = slices.Delete(r.due, i, i+1)
	}
	r.due.Add(reshape{tick, where, mover})
}
