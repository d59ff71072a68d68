package world

import "github.com/gaitnet/gait/geom"

// Projectile lets a bridge to another language draw a gait.Projectile.
type Projectile struct {
	Name   string
	Flying func(v *View, each func(Missile))
}

// Missile is gait.Missile.
type Missile struct {
	By, Launched, Entity int64
	Pos, Velocity        geom.Vec3
}
