package world

import "github.com/gaitnet/gait/geom"

// Projectile lets a bridge to another language draw a gait.Projectile.
type Projectile struct {
	Name   string
	Flying func(v *View, each func(Missile))
	// Is reports whether an entity is the prop of one.
	Is func(v *View, entity int64) bool
}

// Missile is gait.Missile.
type Missile struct {
	By, Launched, Entity int64
	Pos, Velocity        geom.Vec3
}
