package nav

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// Request asks for a path.
type Request struct {
	// From and To are each moved to the nearest point of the mesh, so a point on a floor picks
	// that floor and not one above or below. A To on a wall picks the side that can be reached,
	// or may pick the top if it is within an eighth of the character's height of it. A From that
	// is out of reach, as in mid-air, is moved to the mesh straight below, by up to 50 m.
	From, To geom.Vec3
	// Reach is how far they may be moved, in metres. 0 is three quarters of the
	// character's height, or its width if that is more.
	Reach float64
	// Closest asks for a [Partial] path to the nearest reachable place, if To is unreachable. If
	// To is off the mesh, that place must be within 100 m of it.
	Closest bool
	// Budget is the most polygon edges that the search may cross. 0 is no limit.
	// Straightening the result is not counted.
	Budget int

	// The rest is for the finder of a [Map].

	// Params are the character's. Nil is those that the map was made with.
	Params *move.Params
	// Links is the kinds of link that the path may take. With none, it only walks.
	Links LinkKind
	// Costs replace those of the areas that they name.
	Costs Costs
}

// Costs are a request's own, for up to eight names. Those with no Area are ignored.
type Costs [8]Cost

// Cost is what a metre in the areas with some name counts as, in metres of plain ground.
type Cost struct {
	Area string `gait:"max=32"`
	// PerMetre is from 0.1 to 1000, or [Banned].
	PerMetre float64 `gait:"-1..1000,step=1/100"`
}

// Banned is the cost of an area that a path may not enter. One that starts inside may leave.
const Banned = -1

// Status says how a search ended.
type Status uint8

// The statuses. Only Complete and Partial paths have points.
const (
	// OffMesh means that From or To is not within reach of the mesh.
	OffMesh Status = iota
	// Unreachable means that both are on the mesh, but no walk joins them.
	Unreachable
	// Partial means that the path stops short of To: the budget ran out, or [Request.Closest] applied.
	Partial
	// Complete means that the path ends at To.
	Complete
	// Waiting means that there is no answer yet, as tiles of the mesh are being baked. Only a finder that may not bake gives it.
	Waiting
)

// String returns off-mesh, unreachable, partial, complete or waiting.
func (s Status) String() string {
	if s > Waiting {
		return "invalid"
	}
	return [...]string{"off-mesh", "unreachable", "partial", "complete", "waiting"}[s]
}

// Path is the result of a search. Reuse one to avoid allocating its points.
type Path struct {
	Status Status
	// Points are the start, each corner and the end. The walk between two is
	// straight on the map, and follows the ground. They are multiples of 1/4096 m,
	// like a character's position, so they can be sent exactly.
	Points []geom.Vec3
	// Legs are the links that it takes, in order. Between their ends it does not walk.
	Legs []Leg
	// More says that a partial path stops only because the goal is far off, over ground that is
	// baked on demand. Search again from near its end.
	More bool
	// Work is how much of its budget the last call used.
	Work int
	// Paused says that the budget ran out, and [Finder.Resume] can carry on.
	Paused bool
}

func (p *Path) reset() { *p = Path{Points: p.Points[:0], Legs: p.Legs[:0]} }

// Length returns the path's length on the map, where speeds are measured.
func (p *Path) Length() (metres float64) {
	for i := 1; i < len(p.Points); i++ {
		metres += groundDistance(p.Points[i-1], p.Points[i])
	}
	return metres
}
