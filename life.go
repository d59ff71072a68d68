package gait

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/separation"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Forever is a tick that no room reaches.
const Forever Tick = 1 << 49

// Freeze stops a character from moving itself until a tick; an earlier one thaws it. It can still look about, fall
// and be shoved, but weapons do not fire. The thaw is predicted, so all can start on one tick. Freeze in
// [Room.Ahead], or along with a spawn, and it causes no correction of its own.
func (r *Room) Freeze(e Entity, until Tick) {
	r.order(e, world.Change{Kind: world.SetFreeze, Until: int64(min(max(until, 0), Forever))})
}

// Frozen reports whether the stepping character is frozen or dead.
func (s *Step) Frozen() bool { return s.open().Frozen() }

// Kill makes a character dead until [Room.Respawn]. It stays in the picture with Pose.Dead set, and falls and can be shoved.
// It is frozen, no trigger notices it, and no [Sight] finds it. Its shots that are still on their way are refused.
func (r *Room) Kill(e Entity) { r.warnOf(authority.Do(r.context(), authority.Kill{Entity: int64(e)})) }

// Dead reports whether the stepping character is dead.
func (s *Step) Dead() bool { return s.open().Body.Dead }

// OnFall adds a hook for a living character or a prop that has fallen out of the level, or is trapped by a platform.
// Unless a hook kills, moves or despawns it, it is respawned.
func (g *Game) OnFall(run func(r *Room, e Entity)) { g.hook(world.OnFall, run) }

// Eye returns the middle of the stepping character's head. While it is attached, that is where it was attached,
// but in the handler of a [Rewound] command it is where its player had drawn it.
func (s *Step) Eye() geom.Vec3 {
	if step := s.open(); step.Call != nil && step.Call.Claim.HasEye(&step.Body) {
		return step.Call.Claim.Eye
	}
	body := s.open().SeeBody()
	return s.open().EyeOf(body.Target(0))
}

// Separate keeps characters from standing inside each other. Those who have stopped so are eased apart at a walk, never
// through a wall or off a ledge. That is scheduled ahead, so it causes no correction. They can still run through each other.
func (g *Game) Separate() {
	g.rules().Declare("Separate", func() { world.Use[separation.Declared](g.rules()) })
}
