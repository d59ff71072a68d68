package rewind

import (
	"cmp"
	"math"
	"slices"

	"github.com/gaitnet/gait/internal/mechanics/attachment"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

// exactTargets is how many targets a claim places exactly. Each may need its parent placed too, as may the sender.
const exactTargets = (world.MaxSeen - 1) / 2

// StartClient has a client's rewound calls claim what was on its screen, so that the room can put it back.
func (*Declared) StartClient(s *predict.Seat) {
	s.OnAim = append(s.OnAim, func(call *predict.Call, aim predict.Aim) { clientClaim(s, call, aim) })
	s.OnStamp = append(s.OnStamp, func(call *predict.Call) {
		tick := s.Since(call.Tick)
		call.Claim.Behind, call.Claim.Platforms = clientParts(tick-call.OthersAt), clientParts(tick-call.PlatformsAt)
	})
}

func clientClaim(s *predict.Seat, call *predict.Call, aim predict.Aim) {
	sight, look, claim, body := aim.Sight, aim.Look, &call.Claim, s.Character.Body()
	if body.Attached {
		claim.NameEye(sight.Eye)
		sight.Eye = claim.Eye
		clientSee(s, claim, clientRoot(s, s.Character.Entity))
	}
	claim.Own, claim.Eye, claim.Cut = clientParts(aim.Fraction), sight.Eye, body.Cut
	if !call.Command.Rewound {
		return
	}
	if body.Owned {
		claim.Own = world.ClaimParts // the room knows where an owner is only at whole ticks
	}
	if call.Command.Aim != nil {
		var reach float64
		look, reach = call.Command.Aim(call.Payload)
		claim.Hit, _ = sight.Ray(sight.Eye, look, reach)
	}

	// Only a few targets are placed exactly: those nearest to the line of sight and, of those on it, the closest.
	offLine := func(t world.Target) float64 {
		to := s.Stage.EyeOf(t).Lerp(t.Feet, 0.5).Sub(sight.Eye)
		along := max(to.Dot(look), 0)
		return max(to.Sub(look.Scale(along)).Len(), s.Stage.Params.Height) + float64(along/1000)
	}
	slices.SortStableFunc(sight.Targets, func(a, b world.Target) int { return cmp.Compare(offLine(a), offLine(b)) })
	if i := slices.IndexFunc(sight.Targets, func(t world.Target) bool { return t.Entity == claim.Hit.Entity }); i >= exactTargets {
		sight.Targets[exactTargets-1] = sight.Targets[i]
	}
	for _, target := range sight.Targets[:min(len(sight.Targets), exactTargets)] {
		clientSee(s, claim, target.Entity)
		clientSee(s, claim, clientRoot(s, target.Entity))
	}
}

// clientSee has a claim say where another entity is drawn, unless it does already.
func clientSee(s *predict.Seat, claim *world.Claim, id int64) {
	if id != s.Character.Entity && claim.Find(id) == nil {
		from, to, fraction := s.Picture.Between(id)
		claim.Seen = append(claim.Seen, world.Seen{Entity: id, From: from, To: to, Fraction: clientParts(fraction)})
	}
}

// clientRoot returns the entity that another is drawn on, through any chain of attachments. One that is free is its own.
func clientRoot(s *predict.Seat, id int64) int64 {
	attachments := attachment.Of(s.Stage.Rules)
	for range attachment.MaxChain {
		m, attached := attachments.MountOf(s.Picture.Known(id))
		if parent, _ := s.Picture.Drawn(m.Parent); !attached || parent == nil {
			break
		}
		id = m.Parent
	}
	return id
}

// clientParts rounds a number of ticks to a claim's precision.
func clientParts(ticks float64) int64 { return int64(math.Round(float64(ticks * world.ClaimParts))) }
