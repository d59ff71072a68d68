package gait

import (
	"cmp"
	"time"

	"github.com/gaitnet/gait/internal/mechanics/owners"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// GiveToOwner lets a character's owner move it, while the room only checks each
// pose against a policy; nil means [StockPolicy]. That is the way in for an
// engine with physics of its own, and it is easier to cheat than prediction.
// Calling it again changes only the policy.
func (r *Room) GiveToOwner(e Entity, policy *Policy) {
	give := owners.Give{Entity: int64(e), Policy: owners.StockPolicy}
	if policy != nil {
		stage := r.host().Stage()
		if !policy.in(stage) || policy.index >= len(world.Find[owners.Declared](stage.Rules).Policies) {
			return
		}
		give.Policy = 1 + policy.index
	}
	r.warnOf(authority.Do(r.context(), give))
}

// TakeFromOwner makes the room move a character again, by its owner's inputs.
func (r *Room) TakeFromOwner(e Entity) {
	r.warnOf(authority.Do(r.context(), owners.Give{Entity: int64(e), Policy: owners.TakeBack}))
}

// Policy says whether to accept a pose from an owner. It cannot edit the pose.
// Whatever it says, a client can move only its own character, and only to finite places.
// Accepted poses are shown at no more than twice the speed of the [StockPolicy] or [PlainPolicy] that it has asked.
// It may be asked twice about a pose that arrived late.
type Policy struct{ handle }

// NewPolicy declares a policy, by a name under which checkpoints keep it. Checks combine as functions do:
//
//	func(c gait.PoseCheck) bool { return gait.StockPolicy(c) && !inVault(c.Candidate.Pos) }
func NewPolicy(g *Game, name string, accept func(PoseCheck) bool) *Policy {
	r := g.rules()
	p := &Policy{handle{r, -1}}
	decl := &owners.Policy{Name: name, Accept: func(c *owners.Check) bool {
		return accept(PoseCheck{
			World: (*Room)(c.Room), Entity: Entity(c.Entity), Current: Pose(c.Current), Candidate: Pose(c.Candidate),
			Elapsed: time.Duration(c.Elapsed * float64(time.Second)), check: c,
		})
	}}
	declare(r, "policy "+name, accept == nil, func() {
		declared := world.Use[owners.Declared](r)
		p.index, declared.Policies = len(declared.Policies), append(declared.Policies, decl)
		r.ClaimName("policy", name)
	})
	return p
}

// PoseCheck is a pose to be judged.
type PoseCheck struct {
	World              World
	Entity             Entity
	Current, Candidate Pose
	// Elapsed is the time between the two poses' ticks.
	Elapsed time.Duration

	check *owners.Check
}

// StockPolicy refuses a pose that is out of bounds, is through a wall or a one-way top, hovers, or has
// come further than the controller could have. Ground speed, rise and fall each
// have an allowance that pose ticks refill, with 0.5 s to spare. It allows for
// whatever the game and the level do to the character: speeds, moves, modes and platforms.
// Each of those counts until 0.5 s after it ends. A teleport refills the allowances, and a refusal does not.
// The room brings down a character whose owner leaves it in the air.
func StockPolicy(c PoseCheck) bool { return owners.Stock(c.check) }

// PlainPolicy returns a check of the bounds and one allowance for all
// movement, which time refills at a speed (15 m/s if zero) up to a
// burst (half a second if zero). It knows nothing of walls.
func PlainPolicy(speed float64, burst time.Duration) func(PoseCheck) bool {
	speed, burst = cmp.Or(speed, 15), cmp.Or(burst, 500*time.Millisecond)
	return func(c PoseCheck) bool {
		return speed > 0 && owners.Plain(c.check, speed, burst.Seconds())
	}
}
