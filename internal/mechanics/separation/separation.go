// Package separation eases apart characters that stand inside each other.
//
// One is pushed again only when its last push is over, and others count
// that as done already, so the round trip cannot make any overshoot.
package separation

import (
	"cmp"
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	interval = 200 * time.Millisecond
	// Under restingSpeed, a character is standing. A push that reached one that runs past would only jog it.
	restingSpeed = 0.5
	// leastNudge, in metres, lets a crowd come to rest.
	leastNudge = 0.02
	// mostNeighbours bounds the work for a crowd on one spot, which then spreads from its edges.
	mostNeighbours = 64
	// goldenAngle gives pairs on the very same spot directions that differ.
	goldenAngle = 2.399963229728653
)

// Declared stands for the mechanic in a game's rules.
type Declared struct{}

// StartRoom implements authority.Starter. There is nothing to store, as pushes are orders.
func (*Declared) StartRoom(w *authority.World) authority.Mechanic {
	w.On.AfterSystems.Add(new(crowd).separate)
	return authority.Mechanic{}
}

// crowd is scratch space for those who are at rest.
type crowd []stander

// stander is a character at rest, at the place to which it has already been sent.
type stander struct {
	*authority.Character
	at geom.Vec3
	// west is its least X.
	west float64
	// free says that it can take a push now. Push is the sum of so many.
	free   bool
	push   geom.Vec2
	pushes int
}

func (c *crowd) separate(w *authority.World) {
	if w.Tick%w.Ticks(interval) != 0 {
		return
	}
	*c = (*c)[:0]
	for _, e := range w.Entities.All {
		if e.Character != nil && e.Character.Kind != world.Prop && e.Character.InWorld() {
			c.add(e.Character)
		}
	}
	all := *c
	slices.SortFunc(all, func(a, b stander) int { return cmp.Or(cmp.Compare(a.west, b.west), cmp.Compare(a.ID, b.ID)) })
	for i := range all {
		for j := i + 1; j < len(all) && all[j].west < all[i].at.X+all[i].Params().Radius && j-i <= mostNeighbours; j++ {
			pushApart(&all[i], &all[j])
		}
	}
	defer w.Acted(w.Act(world.Actor{Kind: "Separate"}))
	for i := range all {
		all[i].nudge()
	}
	clear(all)
}

func (c *crowd) add(who *authority.Character) {
	body := who.Body()
	if body.Dead || body.Attached || body.Mode != 0 || !body.Grounded || body.Vel.Ground().Len() > restingSpeed {
		return
	}
	coming := who.Driver.Start().Nudge
	for i := range who.Orders {
		if o := &who.Orders[i]; o.Kind == world.Nudge && o.Cut == body.Cut {
			coming = o.Vel.Ground()
		}
	}
	// In a player's first second its link is not known well enough to schedule by.
	free := coming == geom.Vec2{} && !who.Role().Held && who.Tick-who.Joined > who.World.Ticks(time.Second)
	at := body.Pos.Add(coming.AtHeight(0))
	*c = append(*c, stander{Character: who, at: at, west: at.X - who.Params().Radius, free: free})
}

func pushApart(a, b *stander) {
	pa, pb, apart := a.Params(), b.Params(), b.at.Sub(a.at)
	overlap := pa.Radius + pb.Radius - apart.Ground().Len()
	if overlap < leastNudge || apart.Y > pa.CrouchHeight || -apart.Y > pb.CrouchHeight {
		return
	}
	way := geom.Heading(float64(float64(a.ID*31+b.ID) * goldenAngle))
	if length := apart.Ground().Len(); length > 0.001 {
		way = apart.Ground().Scale(1 / length)
	}
	push := way.Scale(float64(overlap/2) + leastNudge)
	a.push, a.pushes, b.push, b.pushes = a.push.Sub(push), a.pushes+1, b.push.Add(push), b.pushes+1
}

func (s *stander) nudge() {
	w := s.World
	if !s.free || s.pushes == 0 {
		return
	}
	// Several pushes one way are no reason to go further than the hardest.
	by := s.push.Scale(min(2/float64(s.pushes+1), 1)).Limit(s.Params().Radius + leastNudge)
	if by.Len() < leastNudge {
		return
	}
	if to, ok := s.ControllerAt(s.Tick).Beside(s.at, by); ok && to.Sub(s.at).Ground().Len() >= leastNudge/2 {
		order := authority.Order{Entity: s.ID, Change: world.Change{Kind: world.Nudge, Vel: by.AtHeight(0)}}
		w.Ahead(func() { _ = order.Apply(w) }) // an order cannot fail
	}
}
