package authority

import (
	"time"

	"github.com/gaitnet/gait/internal/net/wire"
)

// flaggedUntil is the tick until which snapshots flag each cause of misprediction to a character's player.
type flaggedUntil [wire.MispredictionKinds]int64

// Mispredictions returns the causes that have been flagged from a tick on.
func (c *Character) Mispredictions(tick int64) (causes wire.Mispredictions) {
	for i, until := range c.flagged {
		if tick < until {
			causes |= 1 << i
		}
	}
	return causes
}

// mayMispredict makes the next second's snapshots say why the character's prediction may be wrong.
func mayMispredict(c *Character, causes wire.Mispredictions) { c.MayMispredict(causes, c.World.Tick) }

// MayMispredict has snapshots say why the prediction may be wrong, until a second after a tick.
func (c *Character) MayMispredict(causes wire.Mispredictions, tick int64) {
	for i := range c.flagged {
		if causes>>i&1 == 1 {
			c.flagged[i] = max(c.flagged[i], max(tick, c.World.Tick)+c.World.Ticks(time.Second))
		}
	}
}
