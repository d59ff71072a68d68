package room

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait/internal/world"
)

// editedLevel fits a restored room to a level that has been edited since its checkpoint.
type editedLevel struct {
	room *Room
	// names are the platforms' as they were, and numbers says what each is now: 0 for one that is gone.
	// Both are nil for a checkpoint of version 1, whose platforms can only be matched by their order.
	names   []string
	numbers []int
	// gone describes the platforms that had been driven, and no longer can be.
	gone []string
}

func (e *editedLevel) matchPlatforms(names []string) {
	e.names, e.numbers = names, make([]int, len(names))
	now := map[string]int{}
	for i, p := range e.room.stage.Level.Platforms() {
		now[p.Name] = i + 1
	}
	delete(now, "")
	for i, name := range names {
		e.numbers[i] = now[name]
	}
}

// renumber returns the number that a platform has now, or 0.
func (e *editedLevel) renumber(old int) int {
	switch {
	case e.numbers == nil && old <= len(e.room.stage.Level.Platforms()):
		return old
	case old > 0 && old <= len(e.numbers):
		return e.numbers[old-1]
	}
	return 0
}

// addDrive keeps a door as far open as it was, if the level still has it.
func (e *editedLevel) addDrive(d world.Drive) {
	old := d.Platform
	d.Platform = e.renumber(old)
	if d.Platform != 0 && e.room.stage.AddDrive(d) {
		return
	}
	name := fmt.Sprint(old)
	if old <= len(e.names) {
		name = fmt.Sprintf("%q", e.names[old-1])
	}
	e.gone = slices.Compact(append(e.gone, name))
}

// refit runs once the whole room has been read.
func (e *editedLevel) refit() {
	r, moved := e.room, 0
	defer r.acted(r.act(world.LevelChange, 0))
	// A spawn hook may add and remove entities.
	for _, entity := range slices.Clone(r.entities) {
		c := entity.character
		if c == nil || c.source.Removed() || c.spectating() {
			continue
		}
		goal, walking := c.destination()
		// What game code holds in place, or has attached, is meant to be where it is.
		if !c.puppet.held && !c.state.Attached && c.moveClear() {
			moved++
		}
		if walking {
			c.cancelWalk()
			host{r}.MoveTo(c.id, goal, nil)
		}
		world.Open(r.step).RematchTriggers(c.row, c.body())
	}
	r.settings.Warn(e.summary(moved))
}

func (e *editedLevel) summary(moved int) string {
	by := "name"
	if e.numbers == nil {
		by = "order, as the checkpoint is too old to have their names"
	}
	text := fmt.Sprintf("the level has been edited since the room was saved: entities keep their places, characters moved clear of it: %d, platforms are matched by %s", moved, by)
	if len(e.gone) > 0 {
		text += fmt.Sprintf(", driven platforms that are gone: %s", e.gone)
	}
	return text
}

// moveClear takes the character to where its platform now is, and out of anything new. It reports whether there was any.
func (c *character) moveClear() bool {
	if c.seat == nil {
		c.clearHome()
	}
	const roundingError = 0.01
	was := c.stepped().State
	now := was
	c.room.stage.Carry(&now, c.tick)
	if c.controller().Fits(now) {
		if now.Pos.Sub(was.Pos).Len() > roundingError {
			c.cut(now, world.Teleported)
		}
		return false
	}
	if free, ok := c.controller().Clear(now.Pos, now.Yaw); ok {
		c.cut(free, world.Teleported)
	} else if !c.state.Dead {
		c.respawn()
	}
	return true
}

// clearHome keeps an NPC from respawning in a wall, or where the floor has gone.
func (c *character) clearHome() {
	home := &c.puppet.home
	at := c.controller().Place(home.Pos, home.Yaw)
	at.Grounded = c.state.Mode == 0 // one in a mode of the game's may not need a floor
	if c.controller().Fits(at) {
		return
	}
	if free, ok := c.controller().Clear(home.Pos, home.Yaw); ok {
		home.Pos = free.Pos
	}
}

// destination returns the goal of a walk, whose path may now lead through a wall.
func (c *character) destination() (goal world.Goal, walking bool) {
	if next := c.walk.next; next != nil {
		return next.goal, true
	}
	if !c.onPath() {
		return goal, false
	}
	path := c.walk.paths.Find(c.walk.offered)
	if path == nil || len(path.Points) == 0 {
		return goal, false
	}
	return world.Goal{To: path.Points[len(path.Points)-1], Run: path.Run, Closest: true}, true
}
