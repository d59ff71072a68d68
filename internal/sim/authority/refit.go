package authority

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
)

// refit fits a restored room to a level that has been edited since its checkpoint.
func refit(w *World, edit *checkpoint.LevelEdit) {
	defer w.Acted(w.Act(levelChange))
	moved := 0
	// A spawn hook may add and remove entities.
	for _, e := range slices.Clone(w.Entities.All) {
		c := e.Character
		if c == nil || c.Removed() || !c.inGame() {
			continue
		}
		// What game code holds in place, or has attached, is meant to be where it is.
		if !c.Role().Held && !c.State.Attached && moveClear(c) {
			moved++
		}
		rematchTriggers(c, edit.Occupied[c.ID])
	}
	w.On.Refitted.run(w)

	by := "name"
	if !edit.ByName() {
		by = "order, as the checkpoint is too old to have their names"
	}
	text := fmt.Sprintf("the level has been edited since the room was saved: entities keep their places, characters moved clear of it: %d, platforms are matched by %s", moved, by)
	for _, lost := range edit.Lost {
		text += ", " + lost
	}
	w.Config.Warn(text)
}

// moveClear takes the character to where its platform now is, and out of anything new. It reports whether there was any.
func moveClear(c *Character) bool {
	const roundingError = 0.01
	if d := c.World.npcs.find(c.ID); d != nil {
		clearHome(d)
	}
	controller, was := c.ControllerAt(c.Tick), c.Driver.Start().State
	now := was
	c.World.Stage.Carry(&now, c.Tick)
	if controller.Fits(now) {
		if now.Pos.Sub(was.Pos).Len() > roundingError {
			c.Cut(now, world.Teleported)
		}
		return false
	}
	if free, ok := controller.Clear(now.Pos, now.Yaw); ok {
		c.Cut(free, world.Teleported)
	} else if !c.State.Dead {
		c.Driver.Respawn()
	}
	return true
}

// clearHome keeps an NPC from respawning in a wall, or where the floor has gone.
func clearHome(d *npc) {
	controller := d.c.ControllerAt(d.c.Tick)
	at := controller.Place(d.home.Pos, d.home.Yaw)
	at.Grounded = d.c.State.Mode == 0 // one in a mode of the game's may not need a floor
	if controller.Fits(at) {
		return
	}
	if free, ok := controller.Clear(d.home.Pos, d.home.Yaw); ok {
		d.home.Pos = free.Pos
	}
}

func rematchTriggers(c *Character, was []world.Occupied) {
	beginStep(c)
	world.RematchTriggers(c.World.step, c.Input, was)
	after := c.World.Step.Body
	if after == *c.Driver.Start() {
		return
	}
	c.SetBody(&after)
	if c.Role().Follows {
		// Its client hears of a change to its body only through a cut.
		*c.Driver.Start() = c.State
		c.Cut(after.State, world.Teleported)
	}
}
