package gait

import (
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/move"
)

// Params returns the parameters that the character moves by. Their size is the one that it has now.
func (s *Step) Params() move.Params {
	step := s.open()
	step.SawBody = step.SawBody || step.Body.Overrides.Any
	return step.Params
}

// SetParams changes the character's parameters until they are set again, through respawns too. It is
// predicted. Change is given them as they were last set, and what it leaves is rounded to a millionth.
// If that is not valid, nothing changes, and the error names the field.
//
//	s.SetParams(func(p *move.Params) { p.Resize(0.2, 0.9) })
//
// A character that grows is pushed away from the walls that it touches. Where
// there is no room, it keeps its size until there is.
func (s *Step) SetParams(change func(*move.Params)) error { return s.open().SetParams(change) }

// RoomParams returns the parameters that every character starts with.
func (s *Step) RoomParams() move.Params { return s.open().Stage.Params }

// ParamsOf is [Step.Params] for any character or prop. For anything else it returns the room's.
func (r *Room) ParamsOf(e Entity) move.Params {
	p, _ := r.host().Params(int64(e), false)
	return p
}

// SetParams is [Step.SetParams] for any character or prop, and fails for anything else. A player gets a
// correction, unless this is done in [Room.Ahead], or in [Game.OnJoin], which comes before the first spawn.
func (r *Room) SetParams(e Entity, change func(*move.Params)) error {
	p, _ := r.host().Params(int64(e), true)
	if change != nil {
		change(&p)
	}
	return authority.Do(r.context(), authority.SetParams{Entity: int64(e), Params: p})
}
