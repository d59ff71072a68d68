package courtyard

import "github.com/gaitnet/gait"

// Upgrade is something that the stall offers.
type Upgrade struct {
	Kind int `gait:"0..3"`
}

// The kinds of upgrade.
const (
	NoUpgrade  = iota
	SharpBlade // melee hits harder
	KeenEye    // the rifle hits harder
	ThickSkin  // everything hurts less
)

// AlreadyTaken refuses a second upgrade.
const AlreadyTaken gait.Refusal = "already taken"

// Stall offers three upgrades, of which a player may take one. It is
// authoritative: the client asks, and waits.
type Stall struct {
	Places   *gait.Trait[Place]
	Upgrades *gait.Trait[Upgrade]
	Take     *gait.Command[Upgrade, gait.None]
}

func (s *Stall) add(g *gait.Game) {
	s.Places = gait.NewTrait(g, "stall", Place{})
	furnish(g, s.Places, stallPlace)

	s.Upgrades = gait.NewTrait(g, "upgrade", Upgrade{}, gait.OnCharacters(), gait.OwnerOnly())
	s.Take = gait.NewCommand[Upgrade, gait.None](g, "take", gait.Targeted(), gait.Refusals(TooFar, AlreadyTaken))
	s.Take.Handle(func(r *gait.Room, c gait.Call[Upgrade]) (gait.None, error) {
		stall, isStall := s.Places.Get(r, c.Target)
		has, _ := s.Upgrades.Get(r, c.From)
		switch {
		case !isStall || c.Payload.Kind == NoUpgrade:
			return gait.None{}, gait.Invalid
		case !stall.within(3.5, r, c.From):
			return gait.None{}, TooFar
		case has.Kind != NoUpgrade:
			return gait.None{}, AlreadyTaken
		}
		return gait.None{}, s.Upgrades.Set(r, c.From, c.Payload)
	})
}
