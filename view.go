package gait

import (
	"iter"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// View is the world as one client knows it, as of its last Update. Everything
// that is registered on a view is called during that client's Update.
type View world.View

func (v *View) guest() world.Guest { return *world.Open((*world.View)(v)) }
func (v *View) store() world.Store { return v.guest() }

// Self returns the player's own entity, or 0 until it has joined.
func (v *View) Self() Entity { return Entity(v.guest().Self()) }

// Now returns the newest predicted tick.
func (v *View) Now() Tick { return Tick(v.guest().Now()) }

// Level returns the level. Of one that streams, the client has only what is near.
func (v *View) Level() *level.Level { return v.guest().Stage().Level }

// Entities yields, in order, every entity of which the client may see a trait.
func (v *View) Entities() iter.Seq[Entity] { return entities(v.guest().Entities()) }

// Pose returns a character's pose as it is drawn.
func (v *View) Pose(e Entity) (Pose, bool) { return poseOf(v, e) }

// Sight returns the other characters as they are drawn, from the player's eye.
func (v *View) Sight() *Sight { return sightOf(v.guest().Sight()) }

// OnSpawn calls f with each entity that appears. All its traits can be read by then.
func (v *View) OnSpawn(f func(Entity)) { v.watch(true, f) }

// OnDespawn calls f with each entity that goes.
func (v *View) OnDespawn(f func(Entity)) { v.watch(false, f) }

func (v *View) watch(arrivals bool, f func(Entity)) {
	v.guest().WatchEntities(func(e int64, present bool) {
		if present == arrivals {
			f(Entity(e))
		}
	})
}
