package pitch

import (
	"slices"

	"github.com/gaitnet/gait"
)

// Why a rematch or a switch is refused.
const (
	NotOver  gait.Refusal = "not over"
	NotAlone gait.Refusal = "not alone"
)

func (p *Pitch) addRequests(g *gait.Game) {
	p.Rematch = gait.NewCommand[gait.None, gait.None](g, "rematch", gait.Refusals(NotOver))
	p.Rematch.Handle(func(r *gait.Room, c gait.Call[gait.None]) (gait.None, error) {
		if p.match(r).Phase != Result {
			return gait.None{}, NotOver
		}
		p.Players.Edit(r, c.From, func(player *Player) { player.Ready = true })
		return gait.None{}, nil
	})
	p.Switch = gait.NewCommand[gait.None, gait.None](g, "switch", gait.Refusals(NotAlone), gait.Rate(1, 2))
	p.Switch.Handle(func(r *gait.Room, _ gait.Call[gait.None]) (gait.None, error) {
		if len(slices.Collect(r.Players())) > 1 {
			return gait.None{}, NotAlone
		}
		p.furnish(r, !p.match(r).Karts)
		return gait.None{}, nil
	})
}
