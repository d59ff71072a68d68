package gait

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/navmesh"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/nav"
)

// Navmesh is a room's navmesh as it is now, with its doors, solids, areas and links. Its answers are recorded, so a replay
// gets the same ones.
//
// An answer may be up to 250 ms behind a change. If it needs tiles that are still being baked, its status is
// [nav.Waiting]: ask again in a later tick. In a room with no navmesh, every status is [nav.OffMesh].
type Navmesh struct{ room *Room }

// Navmesh returns the navmesh of the room's level.
func (r *Room) Navmesh() Navmesh { return Navmesh{r} }

func (n Navmesh) queries() navmesh.Queries { return authority.Query[navmesh.Queries](n.room.context()) }

// Path searches at once, and moves nobody. To can be reached if the status is [nav.Complete].
// With no Budget, a search may cross 20,000 polygon edges.
func (n Navmesh) Path(r nav.Request) nav.Path { return n.queries().PathFor(n.room.context(), r) }

// Ray says how far a character could walk straight from From towards To: see [nav.Finder.Ray].
func (n Navmesh) Ray(r nav.Request) nav.Ray { return n.queries().RayFor(n.room.context(), r) }

// Nearest returns the place to stand that is nearest to From, within Reach. The status is [nav.Complete] if there is one.
func (n Navmesh) Nearest(r nav.Request) (geom.Vec3, nav.Status) {
	return n.queries().NearestFor(n.room.context(), r)
}

// Random returns a place within a radius of From that can be walked to from there: see [nav.Finder.Random].
// It draws one of the room's random numbers.
func (n Navmesh) Random(r nav.Request, radius float64) (geom.Vec3, nav.Status) {
	return n.queries().RandomFor(n.room.context(), r, radius, n.room.host().Random().Uint64())
}

// AddArea gives a part of the level a name and a cost, until the level changes. A room may add 4,096.
func (n Navmesh) AddArea(a nav.Area) error {
	return authority.Do(n.room.context(), navmesh.AddArea{Area: a})
}

// AddLink joins two places, until the level changes. A room may add 4,096.
func (n Navmesh) AddLink(l nav.Link) error {
	return authority.Do(n.room.context(), navmesh.AddLink{Link: l})
}

// Remove removes the areas and links with a name that were added. Those of the level's markers stay.
func (n Navmesh) Remove(name string) {
	n.room.warnOf(authority.Do(n.room.context(), navmesh.Remove{Name: name}))
}
