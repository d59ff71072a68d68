package physics

import "github.com/gaitnet/gait"

// Named returns the body that the room has spawned for the level's body of exactly this name, unless it has been despawned.
// A level's bodies are there when the level hooks run.
func Named(r *gait.Room, name string) (Body, bool) {
	if access, declared := accessOf(r); declared != nil {
		return Find(r, gait.Entity(access.Named(name)))
	}
	return Body{}, false
}

// Name returns the name that it has in the level, or "" if game code made it.
func (b Body) Name() string { return b.read().Name }

// Name is as in [Body].
func (p Picture) Name() string {
	if p.body == nil {
		return ""
	}
	return p.body.Name
}
