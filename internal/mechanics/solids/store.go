package solids

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
)

func storedSolid(s *world.Solid) codec.Fields {
	return codec.Fields{
		&s.ID, &s.Placement, &s.Size, &s.Ramp, &s.Prefab, &s.Surface.OneWay, &s.Surface.Slippery, &s.Surface.Conveyor, &s.Kind, &s.Builder, &s.Data,
	}
}

func (r *roomSide) store(a *checkpoint.Archive) {
	r.storeDrives(a)
	if a.Version == 1 {
		return
	}
	a.Values(&r.lastChange, &r.built.lastID,
		codec.Each((*[]madeDrive)(&r.doors.recent), func(d *madeDrive) codec.Fields { return codec.Fields{&d.madeAt, &d.platform, &d.tick} }),
		codec.Each((*[]reshape)(&r.due), func(d *reshape) codec.Fields {
			return codec.Fields{&d.tick, &d.Box, &d.Door, &d.Solid, &d.Part, &d.mover}
		}))
	a.Check(r.built.lastID >= 0 && r.built.lastID < builtByPlayer/2)
	if a.Edit != nil {
		r.doors.recent = nil
		r.due = slices.DeleteFunc(r.due, func(d reshape) bool { return d.Part != 0 }) // the numbers of parts may have changed
	}
	for _, due := range r.due {
		a.Check(due.Box.Min.Finite() && due.Box.Max.Finite() && due.Part >= 0 && due.Part <= len(a.Stage.Level.Pieces()))
	}
	r.storeSolids(a)
	r.storeParts(a)
	if a.Purpose == checkpoint.ForHandOver {
		r.storeRecipients(a)
	}
}

// storeDrives keeps each door as far open as it was, if the level still has it.
func (r *roomSide) storeDrives(a *checkpoint.Archive) {
	platforms := &a.Stage.Solids.Platforms
	drives := platforms.Drives()
	a.Values(codec.Each(&drives, func(d *collide.Drive) codec.Fields { return codec.Fields{&d.Platform, &d.Tick, &d.From, &d.To} }))
	var gone []string
	for i := 0; a.Reading && a.Err() == nil && i < len(drives); i++ {
		d, old := drives[i], drives[i].Platform
		a.Check(old > 0 && min(d.From, d.To) >= 0 && max(d.From, d.To) <= 1)
		d.Platform = a.Renumber(old)
		switch {
		case a.Err() != nil:
		case platforms.Driven(d.Platform):
			platforms.AddDrive(d)
			r.publishDoor(d.Platform)
		case a.Edit != nil:
			gone = append(gone, a.Edit.PlatformName(old))
		default:
			a.Check(false)
		}
	}
	reportLost(a, "driven platforms that are gone", gone)
}

func reportLost(a *checkpoint.Archive, what string, names []string) {
	slices.Sort(names)
	if len(names) > 0 {
		a.Edit.Lost = append(a.Edit.Lost, fmt.Sprintf("%s: %s", what, slices.Compact(names)))
	}
}

func (r *roomSide) storeSolids(a *checkpoint.Archive) {
	var all []*entry
	if r.built.Set != nil {
		all = r.built.ordered
	}
	codec.List(&a.Codec, &all, func(stored **entry) {
		if a.Reading {
			*stored = &entry{gone: never}
		}
		e := *stored
		a.Values(codec.Fields{storedSolid(&e.Solid), &e.born, &e.bornAt, codec.Each((*[]glide)(&e.glides), func(g *glide) codec.Fields {
			return codec.Fields{&g.tick, &g.ticks, &g.from, &g.to, &g.carrier, &g.madeAt}
		})})
		if a.Bool(e.gone != never) {
			a.Values(codec.Fields{&e.gone, &e.goneAt, &e.demolished})
		}
	})
	if !a.Reading || len(all) == 0 || !r.canRestore(a) {
		return
	}
	a.Check(len(all) <= mostKept)
	var gone []string
	for _, e := range all {
		if a.Edit != nil && e.Prefab != "" && prefabOf(a.Stage.Level, e.Prefab) == nil {
			gone = append(gone, fmt.Sprintf("%q", e.Prefab))
			continue
		}
		a.Fail(normalize(&e.Solid, a.Stage.Level))
		a.Check(e.ID > 0 && (e.ID <= r.built.lastID || e.ID/builtByPlayer == 1) && r.built.entries[e.ID] == nil && e.Builder >= 0)
		r.checkGlides(a, e)
		if a.Err() == nil {
			r.enter(e)
		}
	}
	reportLost(a, "prefabs that are gone, with their solids", gone)
}

func (r *roomSide) canRestore(a *checkpoint.Archive) bool {
	if r.built.Set == nil {
		a.Fail(fmt.Errorf("it has solids, and the game %q no longer declares them with gait.NewSolids", a.Stage.Rules.Name))
	}
	return a.Err() == nil
}

func (r *roomSide) checkGlides(a *checkpoint.Archive, e *entry) {
	last, moves := e.glides.Last()
	for i, g := range e.glides {
		a.Check(g.ticks > 0 && g.ticks <= r.w.Ticks(LongestMove) && g.carrier == last.carrier && (i == 0 || g.tick > e.glides[i-1].tick))
		a.Check(checkPlacement(g.from) == nil && checkPlacement(g.to) == nil && g.carrier <= collide.MaxCarrier && r.built.carriers[g.carrier] == nil)
	}
	if moves && int(last.carrier) <= len(a.Stage.Level.Platforms()) {
		a.Check(a.Edit != nil) // which has given its number to a platform
		e.Placement, e.glides = last.to, nil
	}
}

// storeParts goes by name, which outlasts an edit of the level.
func (r *roomSide) storeParts(a *checkpoint.Archive) {
	type stored struct {
		name string
		partChange
	}
	var all []stored
	if r.built.Set != nil {
		for _, index := range slices.Sorted(maps.Keys(r.built.parts)) {
			for _, c := range r.built.parts[index] {
				all = append(all, stored{a.Stage.Level.Pieces()[index].Name, c})
			}
		}
	}
	a.Values(codec.Each(&all, func(p *stored) codec.Fields { return codec.Fields{&p.name, &p.tick, &p.madeAt, &p.gone} }))
	if !a.Reading || len(all) == 0 || !r.canRestore(a) {
		return
	}
	for _, p := range all {
		if index, ok := a.Stage.Level.PieceNamed(p.name); ok && !a.Stage.Level.Pieces()[index].Prefab {
			r.changePart(index, p.partChange)
		} else {
			a.Check(a.Edit != nil)
		}
	}
}

// storeRecipients keeps which solids each client has, as one that follows its room to another server is not briefed again.
// It is sent the doors and parts afresh, and in full any solid that it was owed.
func (r *roomSide) storeRecipients(a *checkpoint.Archive) {
	var all []*entry
	if r.built.Set != nil {
		all = r.built.ordered
	}
	for _, p := range r.w.Players {
		r.storeRecipient(a, p, all)
	}
}

func (r *roomSide) storeRecipient(a *checkpoint.Archive, p *authority.Player, all []*entry) {
	to := r.feed.recipients.Of(p.Character)
	var held bitset
	drops := slices.Sorted(maps.Keys(to.drops))
	for i := 0; !a.Reading && i < len(all); i++ {
		if slot := all[i].slot; to.held.has(slot) && to.owed.has(slot) {
			drops = append(drops, all[i].ID)
		} else {
			held.set(i, to.held.has(slot))
		}
	}
	held = a.Bytes(held)
	a.Values(&drops)
	if !a.Reading {
		return
	}
	*to = recipient{drops: map[int64]bool{}, synced: r.w.Tick + 1}
	for _, id := range drops {
		to.drops[id] = true
	}
	for i, e := range all {
		to.held.set(e.slot, held.has(i))
	}
}
