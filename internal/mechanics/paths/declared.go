package paths

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/nav"
)

// Declared is what a game has declared for paths. Every game has it.
type Declared struct {
	// OnPlan gets the result of each goal that game code sets.
	OnPlan []func(r *world.Room, entity int64, plan Plan, refusal world.Refusal)
	// OnWalkEnd is told of each walk that arrives, or can go no further.
	OnWalkEnd []func(r *world.Room, entity int64, refusal world.Refusal)
	// OnLink is told of each character that has reached the start of a link.
	OnLink []func(r *world.Room, entity int64, link nav.Link)
}

// Goal is gait.Goal: where a character is asked to walk.
type Goal struct {
	To           geom.Vec3 `gait:"-1e7..1e7,step=1/4096"`
	Run, Closest bool
	NoAvoidance  bool         `since:"2"`
	Links        nav.LinkKind `gait:"0..31" since:"2"`
	Costs        nav.Costs    `wire:"group" since:"2"`
}

// Plan is gait.Plan: what came of a goal that was accepted.
type Plan struct{ Partial bool }

// The codecs of the built-in command that asks for a path.
var (
	Goals = schema.Must[Goal]()
	Plans = schema.Must[Plan]()
)

// Why a goal is refused.
const (
	NoNavmesh   world.Refusal = "no navmesh"
	OffMesh     world.Refusal = "off-mesh"
	Unreachable world.Refusal = "unreachable"
	Cancelled   world.Refusal = "cancelled"
)

// Blocked is why a walk ends that has a path, but gets no further along it.
const Blocked world.Refusal = "blocked"

const commandName = "move_to"

// Declare adds the mechanic to a game, with its command. The room keeps only a player's newest goal, so the rate only bounds a flood.
func Declare(r *world.Rules) {
	world.Use[Declared](r)
	r.AddBuiltIn(&world.Command{
		Name: commandName, Payload: &Goals.Struct, Reply: &Plans.Struct, Rate: world.Rate{PerSecond: 1000, Burst: 1000}, Timeout: 10 * time.Second,
		Refusals: []world.Refusal{NoNavmesh, OffMesh, Unreachable, Cancelled},
	})
}

// Command returns the place of that command in sealed rules.
func Command(r *world.Rules) int {
	return slices.IndexFunc(r.Commands, func(c *world.Command) bool { return c.Name == commandName })
}
