package courtyard

import (
	"time"

	"github.com/gaitnet/gait"
)

// Chest holds coins for whoever opens it first, and then fills up again.
type Chest struct {
	Place    Place
	Coins    int `gait:"0..100"`
	RefillAt gait.Tick
}

// Coins is a player's purse, and what a chest gave.
type Coins struct {
	Count int `gait:"0..1000000"`
}

// Empty refuses a chest that somebody else got to first.
const Empty gait.Refusal = "empty"

const (
	coinsInChest = 5
	refillTime   = 10 * time.Second
)

// Chests are authoritative, with a cosmetic start: a client swings the lid open
// as it asks, and shuts it again if it is refused.
type Chests struct {
	Chests *gait.Trait[Chest]
	Purses *gait.Trait[Coins]
	Open   *gait.Command[gait.None, Coins]
}

func (cs *Chests) add(g *gait.Game) {
	cs.Chests = gait.NewTrait(g, "chest", Chest{})
	furnish(g, cs.Chests, Chest{Place: chestPlace, Coins: coinsInChest})

	cs.Purses = gait.NewTrait(g, "purse", Coins{}, gait.OnCharacters(), gait.OwnerOnly())
	cs.Open = gait.NewCommand[gait.None, Coins](g, "open", gait.Targeted(), gait.Refusals(TooFar, Empty))
	cs.Open.Handle(func(r *gait.Room, c gait.Call[gait.None]) (Coins, error) {
		chest, isChest := cs.Chests.Get(r, c.Target)
		switch {
		case !isChest:
			return Coins{}, gait.Invalid
		case !chest.Place.within(3, r, c.From):
			return Coins{}, TooFar
		case chest.Coins == 0:
			return Coins{}, Empty
		}
		cs.Purses.Edit(r, c.From, func(purse *Coins) { purse.Count += chest.Coins })
		cs.Chests.Edit(r, c.Target, func(c *Chest) { c.Coins, c.RefillAt = 0, r.Now()+r.Ticks(refillTime) })
		return Coins{chest.Coins}, nil
	})

	g.EachTick(gait.BeforeSteps, "refill", func(r *gait.Room) {
		for e, chest := range cs.Chests.All(r) {
			if chest.Coins == 0 && r.Now() >= chest.RefillAt {
				cs.Chests.Edit(r, e, func(c *Chest) { c.Coins = coinsInChest })
			}
		}
	})
}
