package lab

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// Move is a row of a [Matrix]: something that one character, the actor, does or has done to it.
// Its times count from its start, which is 2 s after the room's, when everyone has joined.
type Move struct {
	Name string
	// Level is nil for a flat floor. Everyone spawns at Spawn, unless they could get in the actor's way.
	Level *level.Level
	Spawn geom.Vec3
	// Blocking makes characters solid, whatever the matrix's Room says. Bodies are as in a [Scenario].
	Blocking bool
	Bodies   []Body
	// Aside is where the others stand, in a row to the west. If it is nil, and there
	// is blocking or the game has physics, they stand 5 m to -X and -Z of Spawn.
	Aside *geom.Vec3
	// Authority and Thin are the acting player's, as in [Player].
	Authority string
	Thin      bool

	// Script is the actor's actions. They must not set Player, or act on the network or the
	// clock. A move_to gives the room a navmesh.
	Script []Action
	// Cues are what else the room does.
	Cues []Cue
	// Seconds is how long it takes until the actor is at rest, on the ground or on a platform.
	Seconds float64

	// Corrections is the most that the actor's player may get. Allow one for each thing that the
	// room does without scheduling it ahead, and none for what the player does alone.
	Corrections int
	// Happened returns an error unless the move really took place. It is required, because the
	// ends would also agree if nothing had happened.
	Happened func(Take) error
}

// Cue is game code that the room runs during a move.
type Cue struct {
	Time float64
	Run  func(r *gait.Room, actor gait.Entity)
}

// Take is the outcome of a move in one cell.
type Take struct {
	// Room is the room at the end of the cell, for reading the actor's traits.
	Room  *gait.Room
	Actor gait.Entity
	// Poses are the actor's in the room: at the move's start, and after each step and cut since.
	Poses []gait.Pose
	// Result has the commands' results, and the count of refused poses.
	Result Result
}

// Travel returns the vector from the actor's first position to its last.
func (t Take) Travel() geom.Vec3 { return t.Poses[len(t.Poses)-1].Pos.Sub(t.Poses[0].Pos) }

// scriptActions are those that mean the same under every hosting.
var scriptActions = strings.Fields("move face jump move_to controls command warp teleport impulse launch speed drive build remove push set_velocity place despawn")

func (m *Move) check() error {
	switch {
	case m.Happened == nil:
		return errors.New("it needs a Happened function")
	case !(m.Seconds > 0 && m.Seconds <= 3600):
		return fmt.Errorf("its Seconds is %g, but must be above 0 and at most 3600", m.Seconds)
	}
	for i, a := range m.Script {
		switch {
		case !slices.Contains(scriptActions, a.Do):
			return fmt.Errorf("Script[%d] does %q, but must do one of: %s", i, a.Do, strings.Join(scriptActions, ", "))
		case a.Player != 0:
			return fmt.Errorf("Script[%d] names a player, but each cell chooses the actor", i)
		case !(a.Time >= 0 && a.Time <= m.Seconds):
			return fmt.Errorf("Script[%d] is at %g s, but must be within the move's %g", i, a.Time, m.Seconds)
		}
	}
	for i, c := range m.Cues {
		if c.Run == nil || !(c.Time >= 0 && c.Time <= m.Seconds) {
			return fmt.Errorf("Cues[%d] needs a Run function, and a time within the move's %g s", i, m.Seconds)
		}
	}
	return nil
}

func (m *Move) has(do string) bool {
	return slices.ContainsFunc(m.Script, func(a Action) bool { return a.Do == do })
}

func (m *Move) needsClient() bool {
	return m.Authority == "owner" || m.Thin || m.has("command") || m.has("warp")
}
