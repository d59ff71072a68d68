package bell

import "github.com/gaitnet/gait"

// Peal says who rang the bell.
type Peal struct {
	By gait.Entity
}

// TooFar refuses a player who is not at the bell.
const TooFar gait.Refusal = "too far"

// reach is how near to the bell, which stands at the origin, a player must be.
const reach = 2

// addBell adds a command that the room decides, and an event that tells everyone.
func (b *Game) addBell(g *gait.Game) {
	b.Rung = gait.NewEvent[Peal](g, "rung")
	b.Ring = gait.NewCommand[gait.None, gait.None](g, "ring", gait.Rate(1, 3), gait.Refusals(TooFar))
	b.Ring.Handle(func(r *gait.Room, c gait.Call[gait.None]) (gait.None, error) {
		// The position is the room's, which a client cannot forge.
		if pose, ok := r.Pose(c.From); !ok || pose.Pos.Len() > reach {
			return gait.None{}, TooFar
		}
		b.Boosts.Grant(r, c.From, func(boosts *Boosts) { boosts.Left = fullBoosts })
		b.Rung.Send(r, gait.Everyone, Peal{By: c.From})
		return gait.None{}, nil
	})
}
