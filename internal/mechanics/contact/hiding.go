package contact

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/move"
)

// In a room that hides characters, a neighbour's exact state must not tell what it did in hiding.

// dropPast clears what a character's state keeps of earlier ticks, and no prediction needs. All its
// cuts go into one count, and how far the world has turned it goes into its inputs.
func (s *sharedCharacter) dropPast(tick int64, queued []move.Input) {
	b := &s.Body
	for i := range queued {
		queued[i].Yaw = geom.WrapAngle(queued[i].Yaw + b.Turn)
	}
	s.Input.Yaw, b.Turn = geom.WrapAngle(s.Input.Yaw+b.Turn), 0
	b.Cut, b.Warps, b.Why, b.Life = b.Cuts(), 0, 0, 0
	if b.FrozenUntil <= tick {
		b.FrozenUntil = 0
	}
}

// recount returns a copy of a character's row, kept in the section, with its cuts as the player's snapshots count them.
func (s *section) recount(row schema.Row, offset uint8) schema.Row {
	cut := slices.IndexFunc(sharedCharacters.Fields, func(f schema.Field) bool { return f.Name == "Body.Standing.Cut" })
	s.words = append(s.words, row...)
	row = s.words[len(s.words)-len(row):]
	row[cut] = int64(uint8(row[cut]) + offset)
	return row
}
