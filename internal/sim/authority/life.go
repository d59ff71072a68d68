package authority

import (
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// putAt cuts to the nearest place where the character fits.
func putAt(c *Character, at level.Spawn, why world.CutKind) {
	// Game code goes by where the platforms are now, and the character's own tick may be behind.
	w := c.World
	fitted := c.ControllerAt(w.Tick).Put(at.Pos, at.Yaw)
	if on := int(fitted.Platform); on != 0 {
		fitted.Pos = w.Stage.Frame(on, c.Tick).World(fitted.Local)
	}
	c.Cut(c.Driver.Put(move.State{Pos: at.Pos, Yaw: at.Yaw, Grounded: true}, fitted), why)
}

// Fall is for a character that is out of the level.
func (c *Character) Fall() { c.lose("a fall") }

// lose respawns a character that cannot stay where it is, unless the game deals with it first.
func (c *Character) lose(cause string) {
	w, cut := c.World, c.State.Cut
	if c.State.Dead {
		return
	}
	if c.inGame() {
		w.runHooks(world.OnFall, c.ID)
	}
	if !c.Removed() && c.State.Cut == cut {
		defer w.Acted(w.Act(world.Actor{Kind: cause}))
		c.Driver.Respawn()
	}
}

// Teleport puts a character at rest in a new place.
type Teleport struct {
	Entity int64
	To     level.Spawn
}

// Code implements Edit.
func (t *Teleport) Code(c *Coder) { c.Values(&t.Entity, checkpoint.Spawn(&t.To)) }

// Apply implements Edit.
func (t Teleport) Apply(w *World) error {
	if !t.To.Pos.Finite() || !geom.Finite(t.To.Yaw) {
		return fmt.Errorf("a teleport was ignored: %w", errNotFinite)
	}
	if c := w.InWorld(t.Entity); c != nil {
		putAt(c, t.To, world.Teleported)
	}
	return nil
}

// Respawn places a character afresh.
type Respawn struct{ Entity int64 }

// Code implements Edit.
func (r *Respawn) Code(c *Coder) { c.Values(&r.Entity) }

// Apply implements Edit.
func (r Respawn) Apply(w *World) error {
	if e := w.Entities.Find(r.Entity); e != nil && e.Character != nil && e.Character.placed {
		e.Character.Driver.Respawn()
	}
	return nil
}

// Kill makes a character dead until it respawns.
type Kill struct{ Entity int64 }

// Code implements Edit.
func (k *Kill) Code(c *Coder) { c.Values(&k.Entity) }

// Apply implements Edit.
func (k Kill) Apply(w *World) error {
	if c := w.InWorld(k.Entity); c != nil && c.Kind != world.Prop && !c.State.Dead {
		c.Cut(c.Body().State, world.Killed)
	}
	return nil
}
