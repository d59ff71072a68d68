package rewind

import (
	"cmp"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/attachment"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

// clientSide has a client's calls claim what was on its screen, so that the room can put it back.
type clientSide struct {
	*predict.Seat
	attachments *attachment.Declared
}

// StartClient implements predict.Mechanic.
func (*Declared) StartClient(s *predict.Seat) {
	c := clientSide{s, attachment.Of(s.Stage.Rules)}
	s.OnAim = append(s.OnAim, c.claim)
	s.OnStamp = append(s.OnStamp, func(call *predict.Call) {
		tick := s.Since(call.Tick)
		call.Claim.Behind, call.Claim.Platforms = inParts(tick-call.OthersAt), inParts(tick-call.PlatformsAt)
	})
	// A rider is often mispredicted, so it shoots from where smoothing has it, which is where its camera is.
	s.OnEye = append(s.OnEye, func(at world.Target) world.Target {
		if c.isCarried() {
			own, _ := s.Picture.Drawn(s.Character.Entity)
			at.Feet = own.Pos
		}
		return at
	})
}

// isCarried reports whether the player rides in a body or stands on one. One that is not predicted knows only of its seat.
func (c clientSide) isCarried() bool {
	neighbours, _ := c.Neighbours.(*contact.Client)
	switch {
	case neighbours == nil:
		return false
	case c.Picture.Shown(c.Character.Entity).Predicted:
		return neighbours.Carried() && !c.Character.Body().Owned
	}
	return slices.ContainsFunc(c.Picture.Bodies(), func(b world.DrawnBody) bool {
		body, known := b.Detail.(world.Shootable)
		return known && body.Seats(c.Character.Entity)
	})
}

func (c clientSide) claim(call *predict.Call, aim predict.Aim) {
	sight, command, claim, body := aim.Sight, call.Command, &call.Claim, c.Character.Body()
	claim.Own, claim.Eye, claim.Cut = inParts(aim.Fraction), sight.Eye, body.Cut
	if body.Owned {
		claim.Own = world.ClaimParts // the room knows where an owner is only at whole ticks
	}
	delayed := command.Rewound && command.Predicted && c.Character.Stamped > c.Character.Newest()
	if body.Attached || c.isCarried() || delayed {
		claim.NameEye(sight.Eye)
	}
	c.see(call, c.rootOf(c.Character.Entity))
	if !command.Rewound {
		return
	}
	if command.Aim != nil {
		var reach float64
		aim.Look, reach = command.Aim(call.Payload)
		claim.Hit, _ = sight.Ray(claim.Eye, aim.Look, reach)
	}

	characters, bodies := candidates{eye: claim.Eye, look: aim.Look}, candidates{eye: claim.Eye, look: aim.Look}
	for _, t := range sight.Targets {
		centre, radius := c.Stage.EyeOf(t).Lerp(t.Feet, 0.5), t.Size.Height
		if t.Clip != 0 {
			centre, radius = c.Stage.Rules.Rigs.Bounds(c.Stage, &t)
		}
		characters.add(t.Entity, centre, radius)
	}
	for _, id := range characters.likeliest(claim.Hit.Entity) {
		c.see(call, id)
		c.see(call, c.rootOf(id))
	}
	for _, b := range sight.Bodies {
		// The room needs no help to find one that is asleep.
		if !c.Picture.Shown(b.Entity).Asleep || b.Entity == claim.Hit.Entity {
			bodies.add(b.Entity, b.Pos, b.Radius())
		}
	}
	for _, id := range bodies.likeliest(claim.Hit.Entity) {
		c.see(call, id)
	}
}

// see has a claim say how another entity is drawn, unless it does already.
func (c clientSide) see(call *predict.Call, id int64) {
	claim := &call.Claim
	if id == c.Character.Entity || claim.Find(id) != nil || claim.FindTimed(id) != nil {
		return
	}
	drawn := c.Picture.Shown(id)
	from, to, fraction := c.Picture.Between(id)
	timed := drawn.Predicted || drawn.Kind == world.Rigid && from == to && !drawn.Asleep
	if timed {
		claim.Timed = append(claim.Timed, world.Timed{Entity: id, Behind: max(inParts(call.PlatformsAt-drawn.At.Since(c.Origin)), 0)})
	}
	// The clip of one that is predicted still comes from its snapshots.
	if !timed || drawn.Kind != world.Rigid && c.Stage.Rules.Rigs != nil {
		claim.Seen = append(claim.Seen, world.Seen{Entity: id, From: from, To: to, Fraction: inParts(fraction)})
	}
}

// rootOf returns the entity that another is drawn on, through any chain of attachments. One that is free is its own.
func (c clientSide) rootOf(id int64) int64 {
	for range attachment.MaxChain {
		m, attached := c.attachments.MountOf(c.Picture.Known(id))
		if parent, _ := c.Picture.Drawn(m.Parent); !attached || parent == nil {
			break
		}
		id = m.Parent
	}
	return id
}

// candidates chooses the few targets that are placed exactly: those nearest to the line of sight and, of those on it, the closest.
type candidates struct {
	eye, look geom.Vec3
	all       []candidate
}

type candidate struct {
	id      int64
	offLine float64
}

func (cs *candidates) add(id int64, centre geom.Vec3, radius float64) {
	to := centre.Sub(cs.eye)
	along := max(to.Dot(cs.look), 0)
	cs.all = append(cs.all, candidate{id, max(to.Sub(cs.look.Scale(along)).Len()-radius, 0) + float64(along/1000)})
}

// likeliest returns those chosen, which always include the one that was hit.
func (cs *candidates) likeliest(hit int64) (ids []int64) {
	slices.SortStableFunc(cs.all, func(a, b candidate) int { return cmp.Compare(a.offLine, b.offLine) })
	for i, c := range cs.all {
		if i < world.ExactTargets {
			ids = append(ids, c.id)
		} else if c.id == hit {
			ids[world.ExactTargets-1] = hit
		}
	}
	return ids
}

// inParts rounds a number of ticks to a claim's precision.
func inParts(ticks float64) int64 { return int64(math.Round(float64(ticks * world.ClaimParts))) }
