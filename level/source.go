package level

import "github.com/gaitnet/gait/geom"

// Triangle is a solid face. It blocks from both sides, so its winding does not
// matter to collision.
type Triangle [3]geom.Vec3

// Spawn is a place where a character may appear.
type Spawn struct {
	Pos geom.Vec3 // the feet
	Yaw float64
}

// Source is a level before baking, in world space.
type Source struct {
	Triangles []Triangle
	// Spawns may be empty: a room then finds its own on open floor.
	Spawns []Spawn
	// Platforms move. Their triangles are not among the others.
	Platforms []Platform
	Markers   []Marker
}
