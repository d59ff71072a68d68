package authority

import (
	"fmt"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/level"
)

// MaxStartTick leaves a room centuries before its tick outgrows the wire.
const MaxStartTick = wire.MaxTick / 2

// Checkpoint returns the whole simulation, between two ticks. Secrets are those of its seats.
func Checkpoint(w *World, why checkpoint.Purpose, secrets []byte) []byte {
	a := checkpoint.New(&w.Stage, why, secrets, 4096+256*len(w.Entities.All))
	store(w, a)
	return a.Seal()
}

// Restore reads a checkpoint into a new simulation, and runs the game's restore hooks.
func Restore(w *World, a *checkpoint.Archive) error {
	store(w, a)
	if err := a.Finish(); err != nil {
		return err
	}
	if a.Edit != nil {
		refit(w, a.Edit)
	}
	if a.Purpose != checkpoint.ForJournal { // a replay goes on as if nothing had happened
		furnish(w, world.OnRestore)
	}
	return nil
}

func store(w *World, a *checkpoint.Archive) {
	StoreHeader(w, a)
	a.Values(&w.Entities.LastID)
	skipVersion1Tick(a)
	a.Values(&w.spawner.next)
	a.Check(w.Tick >= 0 && w.Tick <= MaxStartTick*3/2 && w.spawner.next >= 0)
	if a.Purpose == checkpoint.ForJournal {
		a.Values(&w.Now, &w.Ticked, &w.running.dice.drawn)
	}
	readVersion1Room(w, a, "solids")
	storeEntities(w, a)
	readVersion1Room(w, a, "paths")
	if a.Version > 1 {
		storeMechanics(w, a, func(m *Mechanic) bool { return m.Store != nil }, func(m *Mechanic) { m.Store(a) })
	}
	w.Jobs.store(a)
}

// StoreHeader stores what the rest depends on, up to the tick.
func StoreHeader(w *World, a *checkpoint.Archive) {
	rules, levels := w.Rules, &w.Levels
	levelName, levelHash, game, layout, settings := levels.Name, w.Stage.Level.Hash(), rules.Name, rules.Hash, w.Config.Client
	a.Values(&levelName, &levels.changing, &levels.Next, &game, &levelHash, &layout, checkpoint.Settings(&settings))
	a.SameGame = a.Uint(wire.MessageVersion) == wire.MessageVersion && layout == rules.Hash
	a.SameSettings = settings == w.Config.Client
	switch {
	case game != rules.Name:
		a.Fail(fmt.Errorf("it is of the game %q, not %q", game, rules.Name))
	case int(settings.TickHz) != w.Stage.Hz:
		a.Fail(fmt.Errorf("it is of a room with %d ticks a second, not %d", settings.TickHz, w.Stage.Hz))
	}
	if a.Reading {
		enterStoredLevel(w, a, levelName, levelHash)
	}
	checkpoint.Numbered(a, "mode", rules.Modes, func(m world.Mode) string { return m.Name })
	checkpoint.Numbered(a, "motion", rules.Motions, func(m world.Motion) string { return m.Name })
	if a.Version == 1 {
		w.Used = true
	} else {
		a.LevelParts(occupiedVolumes(w))
		a.Values(&w.Used)
	}
	a.Values(&w.Tick)
}

func occupiedVolumes(w *World) (occupied []world.Occupied) {
	for _, e := range w.Entities.All {
		if e.Character != nil {
			occupied = w.Step.AppendOccupied(occupied, e.ID, e.Row)
		}
	}
	return occupied
}

// enterStoredLevel puts the room on the level that has the stored name, or failing that the stored hash.
func enterStoredLevel(w *World, a *checkpoint.Archive, name string, hash level.Hash) {
	levels := &w.Levels
	levels.changing = levels.changing && levels.find(levels.Next) != nil
	if levels.find(name) == nil {
		if !levels.Has(hash) {
			a.Fail(fmt.Errorf("it is of level %q, which the room's settings do not have", name))
			return
		}
		name = levels.nameOf(hash)
	}
	if name != levels.Name {
		a.Fail(w.enterLevel(name))
	}
	switch now := w.Stage.Level.Hash(); {
	case hash == now:
	case a.Purpose == checkpoint.ForJournal:
		a.Fail(fmt.Errorf("it is of level %.12s, not %.12s", hash, now))
	default:
		a.Edit = new(checkpoint.LevelEdit)
	}
}

// storeMechanics stores a part for each mechanic that has one, behind its name. So a new mechanic needs no new version.
func storeMechanics(w *World, a *checkpoint.Archive, has func(*Mechanic) bool, part func(*Mechanic)) {
	all := w.mechanics.all
	var present []int
	for i, m := range all {
		if !a.Reading && has(m) {
			present = append(present, i)
		}
	}
	seen := make([]bool, len(all))
	codec.List(&a.Codec, &present, func(i *int) {
		if !checkpoint.Named(a, "the mechanic", i, all, func(m *Mechanic) string { return m.Name }) {
			return
		}
		a.Check(!seen[*i] && (!a.Reading || has(all[*i])))
		seen[*i] = true
		if a.Err() == nil {
			part(all[*i])
		}
	})
}
