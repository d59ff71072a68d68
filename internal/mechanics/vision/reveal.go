package vision

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
)

// Revealer is what game code finds with authority.Query.
type Revealer interface {
	// Reveal shows a character to an audience for some ticks, in place of any earlier reveal to them.
	Reveal(subject int64, to func(player int64) bool, ticks int64)
}

// reveals keeps, on each viewer, the characters that it is shown wherever they are.
type reveals struct {
	w  *authority.World
	of authority.Slot[[]reveal]
}

type reveal struct{ subject, until int64 }

func (r *reveals) Reveal(subject int64, to func(player int64) bool, ticks int64) {
	w := r.w
	if !w.Hiding() || w.InWorld(subject) == nil {
		return
	}
	w.Aside(func() {
		for _, p := range w.Players {
			if to(p.ID) {
				list := r.of.Of(p.Character)
				*list = append(slices.DeleteFunc(*list, func(old reveal) bool { return old.subject == subject }), reveal{subject, w.Tick + ticks})
			}
		}
	})
}

// current returns those of a viewer that are not over.
func (r *reveals) current(viewer *authority.Character) []reveal {
	list := r.of.Find(viewer)
	if list == nil {
		return nil
	}
	*list = slices.DeleteFunc(*list, func(one reveal) bool { return one.until <= r.w.Tick || r.w.Entities.Find(one.subject) == nil })
	return *list
}

func (r *reveals) has(viewer *authority.Character) bool { return len(r.current(viewer)) > 0 }

func (r *reveals) store(a *checkpoint.Archive, viewer *authority.Character) {
	a.Values(codec.Each(r.of.Of(viewer), func(one *reveal) codec.Fields { return codec.Fields{&one.subject, &one.until} }))
}
