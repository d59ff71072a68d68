package lab

import (
	"cmp"

	"github.com/gaitnet/gait/internal/tools/tomlfile"
	"github.com/gaitnet/gait/move"
)

// checkSize returns what is wrong with a player's radius and height, given the room's parameters, which may be nil.
func (p *Player) checkSize(path string, rooms *move.Params) error {
	if p.Radius == 0 && p.Height == 0 {
		return nil
	}
	rooms = cmp.Or(rooms, new(move.DefaultParams()))
	radius, height := cmp.Or(p.Radius, rooms.Radius), cmp.Or(p.Height, rooms.Height)
	key := tomlfile.Join(path, "height")
	if p.Height == 0 {
		key = tomlfile.Join(path, "radius")
	}
	switch {
	case p.Spectator:
		return tomlfile.BadKey(key, "does not apply to a spectator, which has no character")
	case height >= 2*radius:
		return nil
	case p.Height == 0:
		return tomlfile.BadKey(key, "is %g, which needs a height of at least %g, and the room's is %g: give this player a height", radius, 2*radius, height)
	}
	return tomlfile.BadKey(key, "is %g, but must be at least twice the radius of %g", height, radius)
}

// takeSize gives a character that has yet to spawn the size that the scenario has for it.
func (p *player) takeSize() {
	if p.Radius == 0 && p.Height == 0 {
		return
	}
	err := p.lab.room.World().SetParams(p.entity, func(own *move.Params) {
		own.Resize(cmp.Or(p.Radius, own.Radius), cmp.Or(p.Height, own.Height))
	})
	if err != nil {
		p.lab.problems = append(p.lab.problems, err.Error()) // the game has given it another size already
	}
}
