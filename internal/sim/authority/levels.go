package authority

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// Levels is those that a room may be on, and which it is on.
type Levels struct {
	// Name is empty if the level has none.
	Name string
	// Next is the one that it changes to when this tick is over, if changing is set.
	Next     string
	changing bool

	first *level.Level
	named map[string]*level.Level
}

// nameOf returns the name of a level, or "".
func (ls *Levels) nameOf(hash level.Hash) string {
	for _, name := range slices.Sorted(maps.Keys(ls.named)) {
		if ls.named[name].Hash() == hash {
			return name
		}
	}
	return ""
}

// find returns the level with a name, or nil.
func (ls *Levels) find(name string) *level.Level {
	if name == "" {
		return ls.first
	}
	return ls.named[name]
}

// Has reports whether a level is one of them.
func (ls *Levels) Has(hash level.Hash) bool { return ls.first.Hash() == hash || ls.nameOf(hash) != "" }

// brief tells a client which level to have, if there is a choice.
func (ls *Levels) brief(p *Player) {
	if len(ls.named) > 0 {
		sendLevel(p)
	}
}

func sendLevel(p *Player) {
	hash := p.World.Stage.Level.Hash()
	p.World.Network.Send(p, append([]byte{wire.LevelMessage}, hash[:]...), true)
}

// enterLevel sets the stage for a level, with nothing on it.
func (w *World) enterLevel(name string) (err error) {
	w.Levels.Name = name
	w.Stage.Change(w.Levels.find(name))
	if w.step, err = world.NewStep(&w.Stage); err != nil {
		return err
	}
	w.Step, w.turns = world.Open(w.step), []*turn{{step: w.step}}
	w.spawner.next = 0
	w.useRevision()
	if w.Stage.Watcher != nil {
		w.Stage.Watcher.Restart(&w.Stage)
	}
	return nil
}

// ChangeLevel changes to a level when this tick is over.
type ChangeLevel struct{ Name string }

// Code implements Edit.
func (l *ChangeLevel) Code(c *Coder) { c.Values(&l.Name) }

// Apply implements Edit.
func (l ChangeLevel) Apply(w *World) error {
	if w.Levels.find(l.Name) == nil {
		return fmt.Errorf("the room's settings have no level %q, only %q", l.Name, slices.Sorted(maps.Keys(w.Levels.named)))
	}
	w.Levels.Next, w.Levels.changing = l.Name, true
	return nil
}

var levelChange = world.Actor{Kind: "a change of level"}

// furnish has the level's bodies spawned, and then runs one kind of the game's hooks.
func furnish(w *World, hook world.Hook) {
	if w.Config.Relay {
		return
	}
	if count := len(w.Stage.Level.Bodies()); count > 0 && len(w.On.Furnishing) == 0 {
		w.Warn(fmt.Sprintf("the level's %d bodies are left out, as the game has no physics: give it the plugin physics.Use", count))
	}
	w.On.Furnishing.run(w)
	w.runHooks(hook, world.TheRoom)
}

func changeLevel(w *World) {
	if !w.Levels.changing {
		return
	}
	defer w.Acted(w.Act(levelChange))
	w.Levels.changing = false
	removeEntities(w, func(e *Entity) bool { return e.Character != nil && e.Player == nil || e.Body != nil })
	for _, p := range w.Players {
		// Drop all that ties it to the old level's platforms and volumes.
		state := p.Body().State
		state.Platform, p.blend = 0, platformBlend{}
		w.Rules.LeaveTriggers(p.Row)
		p.Cut(state, world.Teleported)
	}
	_ = w.enterLevel(w.Levels.Next) // only the movement parameters could be wrong, and they have not changed
	for _, p := range w.Players {
		sendLevel(p)
	}
	w.On.LevelChanged.run(w)
	furnish(w, world.OnLevel)
	for _, p := range w.Players {
		p.Driver.Respawn()
	}
}
