package gait

import (
	"errors"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Earshot lets players hear a character that is hidden behind a wall. See [Effect.Audible], [Weapon] and [Ballistics].
//
// They are told only which cube of a fixed grid it is in, and whether they hear it depends only on that cube.
// Every float in the payload is zero for them, as it could be a place: see [Effect.Muffle].
type Earshot struct {
	// Range is how far it carries from the middle of the cube, in metres.
	Range float64
	// Cell is the side of a cube, from 0.25 to 1,000 m; 4 if zero.
	Cell float64
}

func (e Earshot) settled() world.Earshot {
	if e.Cell == 0 {
		e.Cell = 4
	}
	return world.Earshot(e)
}

func checkEarshot(r *world.Rules, what string, e world.Earshot) {
	if e != (world.Earshot{}) && !(e.Range >= 0 && e.Range <= 1e7 && e.Cell >= 0.25 && e.Cell <= 1000) {
		r.Fault(what, errors.New("its earshot needs a Range from 0 to 10,000 km, and a Cell from 0.25 to 1,000 m"))
	}
}

// Sound is where an effect or an event came from.
type Sound struct {
	// On is the character that it is about, or 0.
	On Entity
	// Pos is where that is drawn, unless the sound is coarse.
	Pos geom.Vec3
	// Cell is 0 unless the source is hidden. Pos is then the middle of a cube with this side, which has the source's feet in it.
	Cell float64
}

// Coarse reports whether the source is hidden, so that its place is only rough and its payload muffled.
func (s Sound) Coarse() bool { return s.Cell != 0 }

// Hear is Listen with a place. It leaves out any that has none, such as an event about nobody.
func (e *event[P]) Hear(v *View, f func(Sound, P)) {
	e.hear(v, func(s world.Sound, payload P) {
		if s.Placed {
			f(soundOf(s), payload)
		}
	})
}

func soundOf(s world.Sound) Sound { return Sound{Entity(s.Subject), s.Pos, s.Cell} }

// SendAbout sends the event to those of an audience who see a character or have it in [Earshot].
func (e *Event[P]) SendAbout(r *Room, on Entity, to Audience, payload P) {
	if _, there := r.Pose(on); there {
		e.emit(r, on, to, &payload)
	}
}

// Audible declares that those from whom its character is hidden get it too, if they are in earshot.
func (e *event[P]) Audible(in Earshot) {
	checkEarshot(e.rules, "Audible", in.settled())
	e.rules.Declare("Audible", func() {
		if e.index >= 0 {
			e.rules.Events[e.index].Earshot = in.settled()
		}
	})
}

// Muffle declares what is left of a payload for those who only hear it, in place of zeroing its floats.
func (e *event[P]) Muffle(keep func(P) P) {
	declare(e.rules, "Muffle", keep == nil, func() {
		if e.index < 0 {
			return
		}
		e.rules.Events[e.index].Muffle = func(row schema.Row) {
			var payload P
			e.codec.Unpack(row, &payload)
			payload = keep(payload)
			e.codec.Pack(&payload, row)
		}
	})
}
