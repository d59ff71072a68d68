package gait

import (
	"errors"
	"iter"

	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/attachment"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Mount is where one entity is on another.
type Mount struct {
	Parent Entity
	// Offset and Yaw are in the parent's frame, which faces +Z.
	Offset geom.Vec3 `gait:"-100..100,step=0.001"`
	Yaw    float64   `gait:"angle=4096"`
	// Loose lets a character get off by moving, jumping or being sent somewhere.
	Loose bool
}

// Attachment is one way in which a character or a prop can be fixed to another, such as sitting or being carried. It
// is a trait of the one that is attached. Every screen draws that exactly on its parent, the parent's own too.
//
// An attachment ends when its parent is gone, and when the attached one is teleported, respawned or killed.
// It is [HiddenWithPose], and an attached prop is hidden with its parent.
type Attachment struct{ trait[Mount] }

// NewAttachment declares an attachment.
func NewAttachment(g *Game, name string) *Attachment {
	a := &Attachment{newTrait(g, name, Mount{}, world.ByRoom, []TraitOption{HiddenWithPose()})}
	if a.index >= 0 {
		g.rules().Declare("attachment "+name, func() { attachment.Declare(g.rules(), a.index) })
	}
	return a
}

// Attach fixes an entity to a parent, in place of any attachment that it has. Both need a pose. A character
// stays put and may look about; a player gets one correction, as for a teleport. Chains may be four long.
func (a *Attachment) Attach(r *Room, e Entity, to Mount) error {
	if !to.Offset.Finite() || !geom.Finite(to.Yaw) {
		return fmt.Errorf("attachment %q: %w", a.decl.Name, errors.New("its offset or yaw is not finite"))
	}
	row, err := a.pack(r.host(), &to)
	if err != nil {
		return err
	}
	return r.write(e, a.index, row)
}

// Detach frees an entity where it is, if it has this attachment. A prop stays there until it is moved.
func (a *Attachment) Detach(r *Room, e Entity) {
	if a.in(r.host().Stage()) {
		_ = r.write(e, a.index, nil) // an entity that is gone has no traits
	}
}

// Get returns where an entity is attached, if it is in this way.
func (a *Attachment) Get(w World, e Entity) (Mount, bool) { return a.trait.Get(w, e) }

// All yields each entity that is attached in this way, in order, and where.
func (a *Attachment) All(w World) iter.Seq2[Entity, Mount] { return a.trait.All(w) }

// Watch calls f whenever an entity is attached in this way, or detached.
func (a *Attachment) Watch(v *View, f func(Change[Mount])) { a.trait.Watch(v, f) }

// On returns what is attached to a parent in this way, in order.
func (a *Attachment) On(w World, parent Entity) (attached []Entity) {
	for e, mount := range a.All(w) {
		if mount.Parent == parent {
			attached = append(attached, e)
		}
	}
	return attached
}
