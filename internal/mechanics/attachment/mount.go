// Package attachment fixes a character or a prop to another, as when it sits or is carried.
//
// An attached character's own body stands still on both ends, so a moving parent causes no correction.
// Its place is worked out from its parent's whenever that is asked for.
package attachment

import (
	"cmp"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Mount is gait.Mount.
type Mount struct {
	Parent int64
	Offset geom.Vec3 `gait:"-100..100,step=0.001"`
	Yaw    float64   `gait:"angle=4096"`
	Loose  bool
}

// MaxChain is the most attachments between an entity and one that is free.
const MaxChain = 4

var mounts = schema.Must[Mount]()

func mountIn(value schema.Row) (m Mount) {
	mounts.Unpack(value, &m)
	return m
}

// On returns where the mount is on a parent.
func (m *Mount) On(pos geom.Vec3, yaw float64) (geom.Vec3, float64) {
	return geom.Placement{Pos: pos, Yaw: yaw}.World(m.Offset), geom.WrapAngle(yaw + m.Yaw)
}

// Declared is a game's attachments. Each is a trait that holds a Mount.
type Declared struct {
	Traits world.Traits
	layout *world.Layout
}

// Declare makes one of a game's traits an attachment.
func Declare(r *world.Rules, trait int) {
	d := world.Use[Declared](r)
	d.Traits |= 1 << trait
	d.layout = &r.Layout
}

// Of returns a game's attachments, which may be none.
func Of(r *world.Rules) *Declared { return cmp.Or(world.Find[Declared](r), new(Declared)) }

// MountOf returns the mount of an entity, which has one at most.
func (d *Declared) MountOf(traits world.Traits, row schema.Row) (m Mount, attached bool) {
	for i := range (traits & d.Traits).All() {
		return mountIn(d.layout.Traits[i].In(row)), true
	}
	return m, false
}
