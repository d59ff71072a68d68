package room

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/internal/world"
	"github.com/gaitnet/gait/move"
)

// Character is the true state of a player's character.
type Character struct {
	Entity gait.Entity
	// Tick is that of its last step or pose. It trails the room's while those are late.
	Tick gait.Tick
	move.State
	// Cut is as in gait.Pose.
	Cut uint8
	// Owned says that its owner moves it.
	Owned bool
}

// Character returns an entity's character, if it has one.
func (r *Room) Character(e gait.Entity) (Character, bool) {
	s := r.seatOf(int64(e))
	if s == nil || s.hidden() {
		return Character{}, false
	}
	return s.character(), true
}

func (s *seat) character() Character {
	body, tick := s.body(), s.tick
	if s.posed() {
		tick = s.owner.tick
	}
	return Character{Entity: gait.Entity(s.id), Tick: gait.Tick(tick), State: body.State, Cut: body.Cut, Owned: body.Owned}
}

// body returns the character as it now is, whoever moves it.
func (s *seat) body() world.Body {
	if s.posed() {
		return s.owner.body
	}
	return world.BodyOf(s.row)
}

func (s *seat) target() world.Target {
	body := s.body()
	return world.Target{Entity: s.id, Feet: body.Pos, Crouched: body.Crouched}
}

// show brings the pose that others are sent up to date.
func (s *seat) show() {
	body := s.body()
	world.Show(s.row, body.Pose())
}

// cut gives the character a new state that nobody may smooth towards.
func (s *seat) cut(to move.State, why world.CutKind) {
	was := world.BodyOf(s.row)
	to.Haste = was.Haste
	world.SetBody(s.row, &world.Body{State: to, Cut: was.Cut + 1, Why: why, Owned: s.owner != nil})
	if why == world.Spawned {
		s.spawnedAt = was.Cut + 1
	}
	if s.owner != nil {
		s.owner.restart(world.BodyOf(s.row), s.tick)
	}
	s.before = [2]world.Target{s.target(), s.target()}
	s.moved()
}

// inThisLife reports whether a cut is no older than the character's last spawn.
func (s *seat) inThisLife(cut uint8) bool {
	now := world.BodyOf(s.row).Cut
	return now-cut <= now-s.spawnedAt
}

func (s *seat) setHaste(haste float64) {
	body := world.BodyOf(s.row)
	before := body.Haste
	body.Haste = haste
	world.SetBody(s.row, &body)
	if haste = world.BodyOf(s.row).Haste; haste == before {
		return
	}
	s.surprise(wire.Granted)
	if s.owner != nil {
		s.keepHaste(before)
		s.owner.body.Haste = haste
	}
}

// surprise makes the next second's snapshots say why a prediction may be wrong.
func (s *seat) surprise(kind wire.Surprises) {
	for i := range s.surprisedUntil {
		if kind>>i&1 == 1 {
			s.surprisedUntil[i] = s.room.tick + s.room.ticks(time.Second)
		}
	}
}

func (s *seat) surprises() (kinds wire.Surprises) {
	for i, until := range s.surprisedUntil {
		if s.room.tick < until {
			kinds |= 1 << i
		}
	}
	return kinds
}

func (s *seat) moved() {
	if watch := s.room.settings.OnMove; watch != nil {
		watch(s.character())
	}
}
