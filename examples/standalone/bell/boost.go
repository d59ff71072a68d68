package bell

import (
	"time"

	"github.com/gaitnet/gait"
)

// Boosts is how many a character has left.
type Boosts struct {
	Left int `gait:"0..3"`
}

// Spent refuses a boost with none left.
const Spent gait.Refusal = "spent"

const (
	fullBoosts    = 3
	boostDistance = 6
	boostSpeed    = 20
)

// addBoost adds a predicted mechanic: the player feels it at once, and the room runs the same code.
func (b *Game) addBoost(g *gait.Game) {
	b.Boosts = gait.NewPredictedTrait(g, "boosts", Boosts{Left: fullBoosts}, gait.OwnerOnly())
	b.Boost = gait.NewPredictedCommand[gait.None, gait.None](g, "boost", gait.Cooldown(500*time.Millisecond), gait.Refusals(Spent))
	b.Boost.Handle(func(s *gait.Step, _ gait.None) error {
		boosts := b.Boosts.Edit(s)
		if boosts.Left == 0 {
			return Spent
		}
		boosts.Left--
		s.Impulse(s.Facing(), boostDistance, boostSpeed)
		return nil
	})
}
