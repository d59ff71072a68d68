package authority

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Entity is a row, and which of its traits count.
type Entity struct {
	ID     int64
	Row    schema.Row
	Traits world.Traits
	// RoomOnly is its other traits, in order of index.
	RoomOnly []RoomOnlyValue
	// Source is the entity as snapshots know it.
	Source *snapshot.Source
	// Character is nil unless it is a character or a prop, and Player unless it is a player's character.
	Character *Character
	Player    *Player
	// Body is set if a mechanic moves it as a rigid body. It then has a pose, but no Character.
	Body Body

	// given is the traits that it did not start with, and written those written since the game last asked.
	given, written world.Traits
}

// Body is a rigid body, as the rest of the room needs it.
type Body interface {
	Pose() world.Pose
	// Capture fills in its pose and motion.
	Capture(*snapshot.State)
	// Exact returns its whole state, which is valid until the next call, and the tick that it has stepped to.
	Exact() (state schema.Row, tick int64)
}

// Removed reports whether the entity has gone, as it may have after any call to the game's code.
func (e *Entity) Removed() bool { return e.Source.Removed() }

// Hidden reports whether the entity is a character that is out of the world while its player is away.
func (e *Entity) Hidden() bool {
	return e.Player != nil && !e.Player.Present && e.Player.World.Rules.RemoveAway
}

// inGame is false for the camera of one who only watches, which the game never hears of.
func (e *Entity) inGame() bool { return e.Player == nil || e.Player.Role().Plays }

// Entities is all of a room's.
type Entities struct {
	// All is in order of id.
	All []*Entity
	// LastID is that of the newest.
	LastID int64

	layout *world.Layout
	scene  *snapshot.Scene
	// given counts the entities that have been given each trait.
	given []int
}

func newEntities(layout *world.Layout, scene *snapshot.Scene) Entities {
	return Entities{layout: layout, scene: scene, given: make([]int, world.FirstRoomOnly+len(layout.RoomOnly))}
}

// add makes an entity, whose owner may be nil.
func (es *Entities) add(owner *Player) *Entity {
	es.LastID++
	return es.addAs(es.LastID, owner)
}

func (es *Entities) addAs(id int64, owner *Player) *Entity {
	var owners *snapshot.Source
	if owner != nil {
		owners = owner.Source
	}
	e := &Entity{ID: id, Row: slices.Clone(es.layout.Initial), Source: es.scene.Add(id, owners)}
	es.All = slices.Insert(es.All, es.from(id), e) // last, except in a relay
	return e
}

func (es *Entities) remove(goes func(*Entity) bool) {
	es.All = slices.DeleteFunc(es.All, func(e *Entity) bool {
		if !goes(e) {
			return false
		}
		for i := range e.given.All() {
			es.given[i]--
		}
		for len(e.RoomOnly) > 0 {
			es.takeRoomOnly(e, len(e.RoomOnly)-1)
		}
		es.scene.Remove(e.Source)
		return true
	})
}

// give adds a trait that an entity did not start with.
func (es *Entities) give(e *Entity, trait int) {
	if !e.given.Has(trait) {
		es.given[trait]++
	}
	e.Traits, e.given = e.Traits|1<<trait, e.given|1<<trait
}

// isFull reports whether as many entities as may be have been given a trait.
func (es *Entities) isFull(trait int) bool { return es.given[trait] >= es.layout.Trait(trait).MaxCount }

func (es *Entities) errFull(trait int) error {
	return fmt.Errorf("%d entities have it, which is its limit", es.layout.Trait(trait).MaxCount)
}

// Take takes a trait away, and leaves its words as a checkpoint would.
func (es *Entities) Take(e *Entity, trait int) {
	if e.given.Has(trait) {
		es.given[trait]--
	}
	e.Traits, e.given = e.Traits&^(1<<trait), e.given&^(1<<trait)
	t := es.layout.Traits[trait]
	copy(t.In(e.Row), t.Initial)
}

// from returns the place of the first entity whose id is at least id.
func (es *Entities) from(id int64) int {
	i, _ := slices.BinarySearchFunc(es.All, id, func(e *Entity, id int64) int { return cmp.Compare(e.ID, id) })
	return i
}

// Find returns an entity, or nil.
func (es *Entities) Find(id int64) *Entity {
	if i := es.from(id); i < len(es.All) && es.All[i].ID == id {
		return es.All[i]
	}
	return nil
}

// IDs yields those that the game knows of, in order. It goes by id and not by place, as game code may spawn and despawn meanwhile.
func (es *Entities) IDs(yield func(int64) bool) {
	for i, last := 0, es.LastID; i < len(es.All) && es.All[i].ID <= last; {
		e := es.All[i]
		if e.inGame() && !yield(e.ID) {
			return
		}
		i = es.from(e.ID + 1)
	}
}

// Player returns the player whose character an entity is, or nil.
func (w *World) Player(id int64) *Player {
	if e := w.Entities.Find(id); e != nil {
		return e.Player
	}
	return nil
}

// InWorld returns an entity's character, if it has one that is in the world.
func (w *World) InWorld(id int64) *Character {
	if e := w.Entities.Find(id); e != nil && e.Character != nil && e.Character.InWorld() {
		return e.Character
	}
	return nil
}

func removeEntities(w *World, goes func(*Entity) bool) {
	w.On.Vanishing.run(goes)
	w.Entities.remove(goes)
	w.npcs.dropRemoved()
}

// Spawn makes an entity, which becomes the newest. Its owner is a player, or 0.
type Spawn struct{ Owner int64 }

// Code implements Edit.
func (s *Spawn) Code(c *Coder) { c.Values(&s.Owner) }

// Apply implements Edit.
func (s Spawn) Apply(w *World) error {
	owner := w.Player(s.Owner)
	if owner == nil && s.Owner != 0 {
		return fmt.Errorf("entity %d is not a player, so it can own nothing", s.Owner)
	}
	if len(w.Entities.All)-len(w.Players)-1 >= w.Config.MaxSpawned {
		return fmt.Errorf("the room has all the %d entities that Config.Entities allows", w.Config.MaxSpawned)
	}
	w.Entities.add(owner)
	return nil
}

// Despawn removes an entity that the game made.
type Despawn struct{ Entity int64 }

// Code implements Edit.
func (d *Despawn) Code(c *Coder) { c.Values(&d.Entity) }

// Apply implements Edit.
func (d Despawn) Apply(w *World) error {
	removeEntities(w, func(e *Entity) bool { return e.ID == d.Entity && e.Player == nil && e.ID != world.TheRoom })
	return nil
}

// SetAlwaysRelevant says whether an entity is sent to players at any distance.
type SetAlwaysRelevant struct {
	Entity int64
	Always bool
}

// Code implements Edit.
func (s *SetAlwaysRelevant) Code(c *Coder) { c.Values(&s.Entity, &s.Always) }

// Apply implements Edit.
func (s SetAlwaysRelevant) Apply(w *World) error {
	if e := w.Entities.Find(s.Entity); e != nil {
		e.Source.SetAlways(s.Always)
	}
	return nil
}
