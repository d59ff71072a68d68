package client

import (
	"slices"
	"sort"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/interpolate"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// entities is those that the room has sent, and what game code can read of them, which changes only in Update.
type entities struct {
	layout  *world.Layout
	mirror  *snapshot.Mirror
	notices *notices

	self   entity   // its track is the player as others see it
	others []entity // in order of id
	// hidden is those of them whose poses are withheld.
	hidden  []gait.Entity
	found   int // the place of the last one looked up
	scratch schema.Row
}

type entity struct {
	id gait.Entity
	interpolate.Track
	known knownState
	// predicted says that it is a body that is drawn from a prediction in this frame.
	predicted bool
}

// knownState is what game code can read of an entity.
type knownState struct {
	traits world.Traits
	row    schema.Row
	// snapshot is the one that row is from, and newest the last that had arrived in which it was not hidden.
	snapshot, newest int64
	revision         uint32
	begun            bool
}

func (es *entities) add(id int64, h *snapshot.History) {
	es.others = slices.Insert(es.others, es.place(id), entity{id: gait.Entity(id), Track: interpolate.Track{History: h}})
}

// place returns that of the first of the others whose id is at least the given one.
func (es *entities) place(id int64) int {
	return sort.Search(len(es.others), func(i int) bool { return int64(es.others[i].id) >= id })
}

// find returns an entity, or nil.
func (es *entities) find(id int64) *entity {
	if id == int64(es.self.id) {
		return &es.self
	}
	// Entities are mostly read in order, which needs no search.
	i := es.found + 1
	if i >= len(es.others) || int64(es.others[i].id) != id {
		i = es.place(id)
	}
	if i == len(es.others) || int64(es.others[i].id) != id {
		return nil
	}
	es.found = i
	return &es.others[i]
}

// all yields those that game code knows of, in order.
func (es *entities) all(yield func(int64) bool) {
	offer := func(e *entity) bool { return e.known.traits == 0 || yield(int64(e.id)) }
	for i, own := 0, es.place(int64(es.self.id)); i <= len(es.others); i++ {
		if i == own && !offer(&es.self) || i < len(es.others) && !offer(&es.others[i]) {
			return
		}
	}
}

// update brings what game code can read up to date. The player's own row is the room's, but for what it has predicted and written.
func (es *entities) update(predicted, written schema.Row) {
	own := es.self.History.Newest()
	es.scratch = append(es.scratch[:0], own.Row...)
	es.layout.Copy(es.layout.Predicted, es.scratch, predicted)
	es.layout.Copy(es.layout.OwnerWritten, es.scratch, written)
	es.set(&es.self, own.Traits, es.scratch)

	anyGone := false
	es.hidden = es.hidden[:0]
	for i := range es.others {
		e := &es.others[i]
		shown := e.History.Newest()
		e.known.newest, anyGone = e.History.LastShown, anyGone || shown.Traits == 0
		if e.Hidden && shown.Traits != 0 {
			es.hidden = append(es.hidden, e.id)
		}
		// What is interpolated is shown in the past, and all of an entity is shown at one time.
		if e.inThePast(es.layout) {
			switch {
			case e.predicted:
			case e.Playing && e.Point.Fraction >= 1:
				shown = e.History.At(e.Point.To)
			case e.Playing:
				shown = e.History.At(e.Point.From)
			case shown.Traits != 0:
				if e.known.traits != 0 {
					es.set(e, 0, nil) // it left, and the picture has yet to reach its return
				}
				continue
			}
		}
		if k := &e.known; shown != nil && (shown.Snapshot > k.snapshot || !k.begun) {
			if !k.begun || shown.Revision != k.revision || shown.Traits != k.traits {
				es.set(e, shown.Traits, shown.Row)
			}
			k.begun, k.snapshot, k.revision = true, shown.Snapshot, shown.Revision
		}
	}
	if anyGone {
		es.others = slices.DeleteFunc(es.others, func(e entity) bool {
			return e.known.traits == 0 && es.mirror.Forget(int64(e.id), e.History)
		})
	}
}

// inThePast reports whether the entity's traits are read at its playhead. A hidden character's are the newest.
func (e *entity) inThePast(l *world.Layout) bool {
	if e.Hidden {
		return false
	}
	last := e.Newest()
	return last != nil && last.Traits&(world.PoseTrait|l.Interpolated) != 0
}

// forgetOthers tells game code that all but the player have gone.
func (es *entities) forgetOthers() {
	for i := range es.others {
		es.set(&es.others[i], 0, nil)
	}
}

// set sets what game code can read of an entity, and tells it of each change.
func (es *entities) set(e *entity, traits world.Traits, row schema.Row) {
	k, id := &e.known, int64(e.id)
	if k.traits == 0 && traits != 0 {
		es.notices.entity(id, true)
	}
	for i := range ((k.traits | traits) & es.layout.Games).All() {
		var before, after schema.Row
		if k.traits.Has(i) {
			before = es.layout.Traits[i].In(k.row)
		}
		if traits.Has(i) {
			after = es.layout.Traits[i].In(row)
		}
		if k.traits.Has(i) != traits.Has(i) || !slices.Equal(before, after) {
			es.notices.change(i, id, before, after)
		}
	}
	if k.traits != 0 && traits == 0 {
		es.notices.entity(id, false)
	}
	k.traits, k.row = traits, append(k.row[:0], row...)
}
