package gait

import (
	"cmp"
	"errors"
	"iter"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// SolidID names a solid in one room. It is never 0, and is exact as a JavaScript number.
type SolidID int64

// Solid is a box, a ramp or one of the level's prefabs, put into the world in play.
type Solid struct {
	// ID is given to it when it is added.
	ID SolidID
	// Placement is the middle of a box or a ramp, or a prefab's origin.
	geom.Placement
	// Size is the whole sides of a box, each from 1 cm to 10 km.
	Size geom.Vec3
	// Ramp cuts the box in half along a slope that rises towards its own +Z.
	Ramp bool
	// Prefab names one of the level's, in place of a Size. Its own surface counts if Surface is zero.
	Prefab  string
	Surface level.Surface
	// Kind and Data are the game's, such as a material and a colour. A kind has at most 32 bytes.
	Kind string
	Data uint32
	// Builder is the player who built it, who may have left since, or 0.
	Builder Entity
}

// BoxSolid returns the solid that fills a box.
func BoxSolid(b geom.Box) Solid {
	return Solid{Placement: geom.Placement{Pos: b.Center()}, Size: b.Size()}
}

// Triangles returns the solid's, in its own frame, given the level that has its prefab. Do not change them.
func (s Solid) Triangles(l *level.Level) []level.Triangle {
	inner := s.inner()
	return solids.Triangles(&inner.SolidForm, l)
}

func (s *Solid) inner() world.Solid {
	return world.Solid{ID: int64(s.ID), Placement: s.Placement, Data: s.Data, SolidForm: world.SolidForm{
		Size: s.Size, Ramp: s.Ramp, Prefab: s.Prefab, Surface: s.Surface, Kind: s.Kind, Builder: int64(s.Builder),
	}}
}

func solidOf(s world.Solid) Solid {
	return Solid{SolidID(s.ID), s.Placement, s.Size, s.Ramp, s.Prefab, s.Surface, s.Kind, s.Data, Entity(s.Builder)}
}

// The reasons for which a change to solids is refused. Test for one with errors.Is.
const (
	// BadSolid is for a size, a place, a surface or a prefab that cannot be.
	BadSolid = solids.Invalid
	// TooManySolids is for any of the limits.
	TooManySolids = solids.TooMany
	// Occupied is for a player who builds where a solid is already.
	Occupied = solids.Occupied
	// NoSuchSolid is for one that is gone, or is not the player's to demolish.
	NoSuchSolid = solids.Missing
)

// MaxSolids is the most that a room may have.
const MaxSolids = solids.Most

// SolidRules are a game's rules for solids. The zero value is usable.
type SolidRules struct {
	// Most is how many solids a room may have; MaxSolids if zero.
	Most int
	// PerPlayer is how many of a player's own may stand at once; 1,000 if zero.
	PerPlayer int
	// Global picks, as each is added, the solids that are sent to every player whatever the room's
	// ViewRadius. Use it for those where a [Step.Teleport] may land, which the room cannot foresee.
	Global func(Solid) bool
}

// Solids lets a game add, move and remove solids, and remove parts of its level. They stop characters, bodies and
// shots. A change that the room makes counts at once, and corrects any player who touches it before
// hearing of it. Inside [Room.Ahead], it waits until the players near it will have heard.
type Solids struct{}

// NewSolids declares that a game has solids. A game declares that once.
func NewSolids(g *Game, rules SolidRules) *Solids {
	r := g.rules()
	declared := solids.Building{Most: cmp.Or(rules.Most, MaxSolids), PerPlayer: cmp.Or(rules.PerPlayer, 1000)}
	if rules.Global != nil {
		declared.Global = func(s world.Solid) bool { return rules.Global(solidOf(s)) }
	}
	if declared.Most < 0 || declared.Most > MaxSolids || declared.PerPlayer < 0 {
		r.Fault("NewSolids", errors.New("Most must be from 1 to 60,000, and PerPlayer 1 or more"))
	}
	r.Declare("NewSolids", func() {
		*world.Use[solids.Building](r) = declared
		r.Share("mechanic", "solids", func() []any { return []any{declared.Most, declared.PerPlayer} })
	})
	return new(Solids)
}

var errNoSolids = errors.New("this room's game does not declare solids")

func editSolids[E any, P interface {
	*E
	authority.Edit
}](r *Room, edit E) error {
	if r.host().Stage().Building == nil {
		return errNoSolids
	}
	return authority.Do[E, P](r.context(), edit)
}

// Add adds a solid, wherever it is. A character or a body that is then inside it is moved to the nearest free place.
func (*Solids) Add(r *Room, s Solid) (SolidID, error) {
	if err := editSolids(r, solids.Add{Solid: s.inner()}); err != nil {
		return 0, err
	}
	return SolidID(solids.Newest(r.context())), nil
}

// Move sends a solid to a place at a steady rate, turning the short way round. It pushes and carries as a platform does.
// It takes a tick at least: to put a solid elsewhere without sweeping the way there, remove it and add another.
func (*Solids) Move(r *Room, id SolidID, to geom.Placement, over time.Duration) error {
	return editSolids(r, solids.Move{ID: int64(id), To: to, Over: over})
}

// Remove removes a solid, if it is there.
func (*Solids) Remove(r *Room, id SolidID) { r.warnOf(editSolids(r, solids.Remove{ID: int64(id)})) }

// SetData changes a solid's Data. Clients hear of that as soon as they can, even inside [Room.Ahead].
func (*Solids) SetData(r *Room, id SolidID, data uint32) {
	r.warnOf(editSolids(r, solids.SetData{ID: int64(id), Data: data}))
}

// RemovePart removes one of the level's named parts.
func (*Solids) RemovePart(r *Room, name string) error {
	return editSolids(r, solids.SetPart{Name: name, Gone: true})
}

// RestorePart brings a part back.
func (*Solids) RestorePart(r *Room, name string) error {
	return editSolids(r, solids.SetPart{Name: name})
}

// HasPart reports whether a named part of the level is there.
func (*Solids) HasPart(w World, name string) bool {
	set := solids.Of(w.store().Stage())
	return set != nil && set.HasPart(name, w.store().Platforms())
}

// Get returns a solid. The room has one from when it is added until it is removed, even if either is
// still ahead. A client has those that it draws, where it draws them.
func (*Solids) Get(w World, id SolidID) (Solid, bool) {
	if set := solids.Of(w.store().Stage()); set != nil {
		if s, ok := set.Get(int64(id), w.store().Platforms()); ok {
			return solidOf(s), true
		}
	}
	return Solid{}, false
}

// All yields every solid that Get would return, in order of ID. It is safe while they come and go.
func (*Solids) All(w World) iter.Seq[Solid] {
	return func(yield func(Solid) bool) {
		if set := solids.Of(w.store().Stage()); set != nil {
			set.All(w.store().Platforms(), func(s world.Solid) bool { return yield(solidOf(s)) })
		}
	}
}

// Near returns those of All whose bounds meet a box.
func (*Solids) Near(w World, box geom.Box) []Solid {
	return solidsWithin(w.store().Stage(), box, w.store().Platforms(), false)
}

// Watch calls f during each Update, with every solid that has appeared, moved, changed or gone in
// that frame. So a renderer can keep one mesh for each ID, and never look at the rest.
func (*Solids) Watch(v *View, f func(s Solid, present bool)) {
	if set := solids.Of(v.guest().Stage()); set != nil && f != nil {
		set.Watch(func(s world.Solid, present bool) { f(solidOf(s), present) })
	}
}

// WatchParts calls f during each Update, with every part of the level that has gone or come back in that frame.
func (*Solids) WatchParts(v *View, f func(name string, present bool)) {
	if set := solids.Of(v.guest().Stage()); set != nil && f != nil {
		set.WatchParts(f)
	}
}
