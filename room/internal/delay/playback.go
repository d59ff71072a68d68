package delay

import (
	"cmp"
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/authority"
)

// Playback shows a line's frames in a relay. The room's entities are only in its scene, and not in its simulation.
type Playback struct {
	line  *Line
	relay *authority.World
	scene *snapshot.Scene
	// entities is in order of id, and as of the snapshot at tick.
	entities []entity
	tick     int64
}

type entity struct {
	change
	source *snapshot.Source
}

// NewPlayback plays a line in a relay, which has that scene.
func NewPlayback(line *Line, relay *authority.World, scene *snapshot.Scene) *Playback {
	p := &Playback{line: line, relay: relay, scene: scene}
	relay.On.Capturing.Add(func(*authority.World) {
		for i := range p.entities {
			e := &p.entities[i]
			state := e.state(p.tick)
			scene.Capture(e.source, &state)
		}
	})
	return p
}

// Tick runs the relay's next tick. It calls emit with each of that one's events, and the subject's source if it has a subject.
func (p *Playback) Tick(now time.Duration, emit func(Event, *snapshot.Source)) {
	f := p.line.take(p.relay.Tick + 1)
	if f.level != nil {
		_ = authority.ChangeLevel{Name: *f.level}.Apply(p.relay) // it has the room's levels
	} else if f.solids != nil {
		f.solids.Apply(p.relay)
	}
	authority.Enter(p.relay, authority.Tick{Now: now})
	if f.level != nil && f.solids != nil {
		f.solids.Apply(p.relay)
	}
	for _, e := range f.events {
		if i, found := p.find(e.Subject); found {
			emit(e, p.entities[i].source)
		} else if !e.OnEntity {
			emit(e, nil)
		}
	}
	if f.snapshot {
		p.update(f)
	}
}

func (p *Playback) find(id int64) (int, bool) {
	return slices.BinarySearchFunc(p.entities, id, func(e entity, id int64) int { return cmp.Compare(e.id, id) })
}

func (p *Playback) update(f *frame) {
	p.tick = f.tick
	p.entities = slices.DeleteFunc(p.entities, func(e entity) bool {
		_, gone := slices.BinarySearch(f.gone, e.id)
		if gone {
			p.scene.Remove(e.source)
		}
		return gone
	})
	for _, c := range f.changed {
		i, found := p.find(c.id)
		if !found {
			p.entities = slices.Insert(p.entities, i, entity{source: p.scene.Add(c.id, nil)})
		}
		e := &p.entities[i]
		if c.row == nil {
			c.row = e.row
		}
		e.change = c
		e.source.SetAlways(c.always)
	}
}
