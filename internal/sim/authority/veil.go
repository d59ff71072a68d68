package authority

import "github.com/gaitnet/gait/geom"

// Veil says whose poses are withheld from whom. It is the network's knowledge, so the simulation must not depend on it.
type Veil interface {
	// Update works that out for the snapshot that is about to be made.
	Update()
	Hides(viewer, subject int64) bool
	// CouldSee reports whether a viewer, or one whose sight it shares, may see any of a ball before it has more news.
	CouldSee(viewer int64, centre geom.Vec3, radius float64) bool
}

// Hiding reports whether the room withholds what its players cannot see.
func (w *World) Hiding() bool { return w.Veil != nil }

// Hides reports whether a character's pose is withheld from a player or a spectator, as of the newest snapshot.
func (w *World) Hides(viewer, subject int64) bool {
	return w.Veil != nil && w.Veil.Hides(viewer, subject)
}

// Hides is also asked of the entity that stands for delayed spectators, which is no player, and from which nothing is hidden.
func (h *host) Hides(viewer, subject int64) bool {
	return h.World.Hides(viewer, subject) && h.Player(viewer) != nil
}
