package gait

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/paths"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/nav"
)

// Goal is somewhere for a character to walk, over the room's navmesh.
type Goal struct {
	To  geom.Vec3
	Run bool
	// Closest asks, if To is unreachable, for a walk to the nearest place that is not.
	Closest bool
	// NoAvoidance keeps the character to its path, whoever is in the way.
	NoAvoidance bool
	// Links is the kinds of link that it may take, such as nav.Jump|nav.Ladder or [nav.AllLinks]. With none, it only walks.
	Links nav.LinkKind
	// Costs replace those of the areas that they name, for this walk.
	Costs nav.Costs
}

// Plan is the result of a goal for which a path was found.
type Plan struct {
	// Partial says that the path stops short of the goal.
	Partial bool
}

// Why a goal is refused. None is ever walked in a straight line instead.
const (
	NoNavmesh   = paths.NoNavmesh   // the room has none
	OffMesh     = paths.OffMesh     // the character or the goal is not near it
	Unreachable = paths.Unreachable // no walk joins the two
	Cancelled   = paths.Cancelled   // a newer goal or manual input came first, or the character is gone or in a mode
)

// Blocked is why a walk ends that has a path, but gets no further along it. See [Game.OnWalkEnd].
const Blocked = paths.Blocked

// MoveTo asks the room to walk the player's character to a goal: click-to-move. The
// walk starts when the path arrives, and is predicted. Any manual input ends it, but for
// looking about and the run button. Call it as often as you like: the newest goal wins.
// A walk goes on through the game's own controls, and through a goal for which there is no path.
//
// The character faces the way it walks until the player next turns. It steers round those whom the client
// sees, and gets a new path if its way is blocked. The room does the walking for a thin client, or one that runs no frames.
//
// A room that does not allow this drops the request, and the result is [Unknown].
func (v *View) MoveTo(goal Goal) *Pending[Plan] {
	p, row := new(Pending[Plan]), make(schema.Row, paths.Goals.Len())
	if paths.Goals.Pack((*paths.Goal)(&goal), row) != nil {
		row = nil
	}
	v.guest().Send(paths.Command(v.guest().Stage().Rules), 0, row, func(reply schema.Row, refusal Refusal) {
		if refusal == "" {
			paths.Plans.Unpack(reply, (*paths.Plan)(&p.reply))
		}
		p.conclude(refusal)
	})
	return p
}

// Path returns the points that the player's character has yet to walk to, or
// nothing if it is not on a path. Do not change them.
func (v *View) Path() []geom.Vec3 { return v.guest().Path(v.guest().Self()) }

// MoveTo walks an NPC or a player's character to a goal, whether or not players may ask for that. The
// search has its turn in a later tick, and [Game.OnPlan] gets the result. A goal that is not finite is ignored, with a warning.
func (r *Room) MoveTo(e Entity, goal Goal) {
	r.warnOf(authority.Do(r.context(), paths.MoveTo{Entity: int64(e), Goal: paths.Goal(goal)}))
}

// OnPlan adds a hook that gets the one result of each [Room.MoveTo]: a plan, or a [Refusal] such as [Unreachable].
func (g *Game) OnPlan(run func(r *Room, e Entity, plan Plan, err error)) {
	r := g.rules()
	declare(r, "OnPlan", run == nil, func() {
		declared := world.Use[paths.Declared](r)
		declared.OnPlan = append(declared.OnPlan, func(room *world.Room, e int64, plan paths.Plan, refusal Refusal) {
			run((*Room)(room), Entity(e), Plan(plan), errorOf(refusal))
		})
	})
}

// OnWalkEnd adds a hook that runs when a walk ends by itself, whoever asked for it. The error is nil if the character has arrived,
// or is as near as a partial path or others at its goal allow. Otherwise it is [Unreachable], [OffMesh] or [Blocked].
// The hook does not run for a walk that a new goal, manual input, a cut or a mode has ended.
func (g *Game) OnWalkEnd(run func(r *Room, e Entity, err error)) {
	r := g.rules()
	declare(r, "OnWalkEnd", run == nil, func() {
		declared := world.Use[paths.Declared](r)
		declared.OnWalkEnd = append(declared.OnWalkEnd, func(room *world.Room, e int64, refusal Refusal) {
			run((*Room)(room), Entity(e), errorOf(refusal))
		})
	})
}

// OnLink adds a hook that runs when a walk has reached the start of a link. Gait crosses all but a [nav.Custom] one. There the
// character waits for up to ten seconds, and walks on once game code has teleported it, or moved it to the other end.
func (g *Game) OnLink(run func(r *Room, e Entity, link nav.Link)) {
	r := g.rules()
	declare(r, "OnLink", run == nil, func() {
		declared := world.Use[paths.Declared](r)
		declared.OnLink = append(declared.OnLink, func(room *world.Room, e int64, link nav.Link) { run((*Room)(room), Entity(e), link) })
	})
}

func errorOf(refusal Refusal) error {
	if refusal == "" {
		return nil
	}
	return refusal
}

// Path returns the points that a character has yet to walk to. Do not change them.
func (r *Room) Path(e Entity) []geom.Vec3 {
	return authority.Query[paths.Walks](r.context()).Ahead(int64(e))
}

// Walking reports whether a character is on a path, or is waiting for one. It stops on
// arriving, on manual input, at a cut, and when planning again has found no way on.
func (r *Room) Walking(e Entity) bool {
	return authority.Query[paths.Walks](r.context()).Walking(int64(e))
}
