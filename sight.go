package gait

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Sight is the level, the other characters and any bodies at one moment, from one player's point of view.
// It leaves out props, sensors, the body that the player holds, and the one that it rides in with all its riders.
type Sight struct{ sight *world.Sight }

func sightOf(s *world.Sight) *Sight { return &Sight{s} }

// Hit is what a query found.
type Hit struct {
	// Entity is 0 for the level.
	Entity Entity
	Head   bool
	// Part names the part of a [Rig] that was hit. It is empty for all else, and for a character that plays no clip.
	Part     string    `wire:"name"`
	Point    geom.Vec3 `gait:"-2e7..2e7,step=0.01"`
	Distance float64   `gait:"0..1e7,step=0.01"`
}

func hitOf(h world.Hit) Hit { return Hit{Entity(h.Entity), h.Head, h.Part, h.Point, h.Distance} }

// Eye returns the middle of the player's own head. The room works that out for itself, and takes
// the word of a player who is being carried only within a short way of its own answer.
func (s *Sight) Eye() geom.Vec3 { return s.sight.Eye }

// Tick returns when the sight has the other characters: some fraction of the way from a tick to the next. For a [Rewound]
// command that is the moment that its sender was drawing, as far back as the room allows. A sender draws the
// neighbours that it predicts later than that, and a character whose inputs are late a little earlier.
func (s *Sight) Tick() (tick Tick, fraction float64) {
	return Tick(s.sight.At.Tick), s.sight.At.Fraction
}

// Pose returns an entity's pose as the sight has it. For a [Rewound] command that is as its sender had drawn it, and
// there is none for an entity that the sender was not being sent, or that has respawned since.
func (s *Sight) Pose(e Entity) (Pose, bool) {
	pose, ok := s.sight.Poses.Pose(int64(e))
	return Pose(pose), ok
}

// Ray returns the first character, body or wall within reach along a direction. If
// there is none, the hit's Point is the end of the ray.
func (s *Sight) Ray(from, dir geom.Vec3, reach float64) (Hit, bool) {
	hit, found := s.sight.Ray(from, dir, reach)
	return hitOf(hit), found
}

// Overlap returns the characters and bodies that a ball touches, in order of entity, but not those
// that a wall hides from its centre. A body hides characters too, unless the centre is inside it.
func (s *Sight) Overlap(centre geom.Vec3, radius float64) (hits []Hit) {
	for _, hit := range s.sight.Overlap(centre, radius) {
		hits = append(hits, hitOf(hit))
	}
	return hits
}
