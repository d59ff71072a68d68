package solids

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

// picture tells a client's watchers what to draw. A frame costs only as much as the solids that are changing.
type picture struct {
	set  *Set
	seat *predict.Seat

	watchers []func(world.Solid, bool)
	// told is the solids as the watchers have them, and changing those that may differ from that, now or soon.
	told     map[int64]world.Solid
	changing []int64
	touched  map[int64]bool

	partWatchers []func(string, bool)
	// partsGone is the names that they have been told are gone. That may be out of date up to the tick partsUntil.
	partsGone  []string
	partsUntil int64
	partsSeen  uint64
}

func (s *Set) drawn() *picture {
	if s.picture == nil {
		s.picture = &picture{set: s, told: map[int64]world.Solid{}, touched: map[int64]bool{}}
	}
	return s.picture
}

// ownLead is how many ticks early a player's own edits are drawn. Its picture is between its last two steps, and an edit counts from the next.
const ownLead = 2

func (p *picture) draws(e *entry, tick int64) bool {
	if p.seat != nil && e.Builder == p.seat.Character.Entity {
		tick += ownLead
	}
	return e.exists(tick)
}

func (p *picture) touch(id int64) {
	if len(p.watchers) > 0 && !p.touched[id] {
		p.touched[id], p.changing = true, append(p.changing, id)
	}
}

// Watch implements [world.Building].
func (s *Set) Watch(f func(world.Solid, bool)) {
	p := s.drawn()
	p.watchers = append(p.watchers, f)
	for _, e := range s.ordered {
		if solid, told := p.told[e.ID]; told {
			f(solid, true)
		}
		p.touch(e.ID)
	}
}

// WatchParts implements [world.Building].
func (s *Set) WatchParts(f func(string, bool)) {
	p := s.drawn()
	p.partWatchers = append(p.partWatchers, f)
	for _, name := range p.partsGone {
		f(name, false)
	}
}

func (p *picture) draw() {
	now := p.seat.Picture.Moment()
	still := p.changing[:0]
	for _, id := range p.changing {
		e := p.set.entries[id]
		solid, present := p.set.show(e, now)
		if was, had := p.told[id]; present && (!had || was != solid) {
			p.told[id] = solid
			p.tell(solid, true)
		} else if had && !present {
			delete(p.told, id)
			p.tell(was, false)
		}
		// The picture's clock can be set back, so a change is looked at for a while after its tick.
		if e != nil && e.lastChange() >= now.Tick-p.set.ticks(1) {
			still = append(still, id)
		} else {
			delete(p.touched, id)
		}
	}
	p.changing = still
	p.drawParts(now.Tick)
}

func (p *picture) tell(solid world.Solid, present bool) {
	for _, f := range p.watchers {
		f(solid, present)
	}
}

func (e *entry) lastChange() int64 {
	if e.gone != never {
		return e.gone
	}
	g, _ := e.glides.Last()
	return max(e.born, g.end())
}

func (p *picture) drawParts(tick int64) {
	if tick > p.partsUntil+p.set.ticks(1) && p.partsSeen == p.set.partsRevision {
		return
	}
	p.partsSeen = p.set.partsRevision
	var gone []string
	for index := range p.set.parts {
		if p.set.partGone(index, tick) {
			gone = append(gone, p.set.world.Level.Pieces()[index].Name)
		}
	}
	slices.Sort(gone)
	was := p.partsGone
	p.partsGone = gone
	tellMissing := func(names, from []string, present bool) {
		for _, name := range names {
			if _, found := slices.BinarySearch(from, name); !found {
				for _, f := range p.partWatchers {
					f(name, present)
				}
			}
		}
	}
	tellMissing(was, gone, true)
	tellMissing(gone, was, false)
}
