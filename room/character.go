package room

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/world"
	"github.com/gaitnet/gait/move"
)

// Character is the true state of a player's character.
type Character struct {
	Entity gait.Entity
	// Tick is that of its last step. It trails the room's while inputs are late.
	Tick gait.Tick
	move.State
	// Cut is as in gait.Pose.
	Cut uint8
}

// Character returns an entity's character, if it has one.
func (r *Room) Character(e gait.Entity) (Character, bool) {
	i, ok := r.find(e)
	if !ok {
		return Character{}, false
	}
	return r.seated[i].character(), true
}

// Teleport puts a character at rest in a new place, with a cut. It does
// nothing for an entity that has no character.
func (r *Room) Teleport(e gait.Entity, pos geom.Vec3, yaw float64) error {
	if !pos.Finite() || !geom.Finite(yaw) {
		return fmt.Errorf("room: cannot teleport to %v with yaw %v: not finite", pos, yaw)
	}
	if i, ok := r.find(e); ok {
		s := r.seated[i]
		world.Cut(s.row, r.controller.Place(pos, yaw), true)
		s.moved()
	}
	return nil
}

func (r *Room) find(e gait.Entity) (int, bool) {
	return slices.BinarySearchFunc(r.seated, e, func(s *Session, e gait.Entity) int { return cmp.Compare(s.entity, e) })
}

func (s *Session) character() Character {
	body := world.BodyOf(s.row)
	return Character{Entity: s.entity, Tick: gait.Tick(s.tick), State: body.State, Cut: body.Cut}
}

func (s *Session) moved() {
	if watch := s.room.settings.OnMove; watch != nil {
		watch(s.character())
	}
}
