package client

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// notices holds calls into game code until the end of an Update, when the
// client's state is consistent and they may call back into it.
type notices struct {
	listeners      [][]func(world.Sound, schema.Row)
	watchers       [][]func(entity int64, before, after schema.Row)
	entityWatchers []func(entity int64, present bool)
	waiting        []func()
	// pose returns an entity's as it is drawn.
	pose func(entity int64) (world.Pose, bool)
}

func newNotices(rules *world.Rules) notices {
	return notices{
		listeners: make([][]func(world.Sound, schema.Row), len(rules.Events)),
		watchers:  make([][]func(int64, schema.Row, schema.Row), len(rules.Layout.Traits)),
	}
}

func (n *notices) Listen(event int, f func(int64, schema.Row)) {
	n.Hear(event, func(s world.Sound, payload schema.Row) { f(s.Subject, payload) })
}

func (n *notices) Hear(event int, f func(world.Sound, schema.Row)) {
	n.listeners[event] = append(n.listeners[event], f)
}

func (n *notices) Watch(trait int, f func(int64, schema.Row, schema.Row)) {
	n.watchers[trait] = append(n.watchers[trait], f)
}

func (n *notices) WatchEntities(f func(int64, bool)) {
	n.entityWatchers = append(n.entityWatchers, f)
}

func (n *notices) add(f func()) { n.waiting = append(n.waiting, f) }

func (n *notices) event(index int, subject int64, payload schema.Row) {
	n.sound(index, subject, world.Cell{}, payload)
}

// sound is event for a subject that may be hidden in a cell.
func (n *notices) sound(index int, subject int64, from world.Cell, payload schema.Row) {
	for _, f := range n.listeners[index] {
		n.add(func() {
			s := world.Sound{Subject: subject, Pos: from.Middle(), Cell: from.Side(), Placed: from.Size != 0}
			if !s.Placed && subject != 0 {
				pose, drawn := n.pose(subject)
				s.Pos, s.Placed = pose.Pos, drawn
			}
			f(s, payload)
		})
	}
}

func (n *notices) change(trait int, entity int64, before, after schema.Row) {
	for _, f := range n.watchers[trait] {
		before, after := slices.Clone(before), slices.Clone(after)
		n.add(func() { f(entity, before, after) })
	}
}

func (n *notices) entity(id int64, present bool) {
	for _, f := range n.entityWatchers {
		n.add(func() { f(id, present) })
	}
}

// deliver makes the calls. Any that they give rise to wait for the next Update.
func (n *notices) deliver() {
	waiting := n.waiting
	n.waiting = nil
	for _, f := range waiting {
		f()
	}
}
