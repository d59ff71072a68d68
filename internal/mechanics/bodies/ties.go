package bodies

import (
	"slices"

	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/schema"
)

// MaxSeats is the most seats that a body can have.
const MaxSeats = 8

// Ties is who holds a body, and who rides in it.
type Ties struct {
	Holder Tie
	Riders [MaxSeats]Tie
}

// Tie is a character's hold on a body, or its place in one. It ends with any cut of the character.
type Tie struct {
	Entity int64 `gait:"0..1e15"`
	Cuts   uint8
	// Leaving says that a rider is on its way out.
	Leaving bool
}

var ties = schema.Must[Ties]()

// holds reports whether a tie still binds a member, which may be nil.
func (t *Tie) holds(m *contact.Member) bool {
	return m != nil && m.ID == t.Entity && m.Character != nil && m.Character.Present() && m.Character.Cuts() == t.Cuts
}

// SeatOf returns a character's seat, or -1.
func (b *Body) SeatOf(character int64) int {
	if b.Kind != nil {
		for seat := range b.Kind.Seats {
			if b.Ties.Riders[seat].Entity == character {
				return seat
			}
		}
	}
	return -1
}

// Seats implements contact.Body.
func (b *Body) Seats(character int64) bool { return b.SeatOf(character) >= 0 }

// Holder implements contact.Body.
func (b *Body) Holder() int64 { return b.Ties.Holder.Entity }

// Access is how game code reaches bodies: in the room, in a character's step, or in a body's forces.
type Access interface {
	// Read returns a body that must not be changed, or nil if it is gone or out of reach.
	Read(id int64) *Body
	// Write takes a changed copy.
	Write(*Body)
	// Character returns one that the code may act for, or nil, and the members within its reach.
	Character(id int64) (character *contact.Member, near []*contact.Member)
	Scene() *contact.Scene
}

// Edit changes a body, if it can be reached and the change reports true.
func Edit(a Access, id int64, change func(*Body) bool) bool {
	b := a.Read(id)
	if b == nil {
		return false
	}
	changed := *b
	if !change(&changed) {
		return false
	}
	changed.Changed()
	a.Write(&changed)
	return true
}

// TiedTo returns the body that a character holds, and the one that it rides in. Either may be nil.
func TiedTo(a Access, character int64) (held, ridden *Body) {
	c, near := a.Character(character)
	for _, m := range near {
		b := a.Read(m.ID)
		if b == nil {
			continue
		}
		if b.Ties.Holder.holds(c) {
			held = b
		}
		if seat := b.SeatOf(character); seat >= 0 && b.Ties.Riders[seat].holds(c) {
			ridden = b
		}
	}
	return held, ridden
}

// tie returns a new tie to a character, if that can reach a body.
func tie(a Access, character int64, b *Body) (Tie, bool) {
	c, near := a.Character(character)
	if c == nil || !c.Character.Present() || !slices.ContainsFunc(near, func(m *contact.Member) bool { return m.ID == b.ID }) {
		return Tie{}, false
	}
	return Tie{Entity: character, Cuts: c.Character.Cuts()}, true
}

// Grab has a character hold a body that it can lift, unless either is taken.
func Grab(a Access, id, character int64) bool {
	return Edit(a, id, func(b *Body) bool {
		holder, ok := tie(a, character, b)
		held, ridden := TiedTo(a, character)
		weight := float64(b.Mass * a.Scene().Stage.Params.Gravity)
		if !ok || held != nil || ridden != nil || b.Ties != (Ties{}) || b.Fixed || weight > b.declared.Strength {
			return false
		}
		b.Ties.Holder, b.Ignore = holder, character
		return true
	})
}

// Board puts a character in a free seat. One that its owner or the game moves cannot ride.
func Board(a Access, id, character int64, seat int) bool {
	return Edit(a, id, func(b *Body) bool {
		rider, ok := tie(a, character, b)
		if !ok || b.Kind == nil || seat < 0 || seat >= len(b.Kind.Seats) || b.Ties.Riders[seat].Entity != 0 || b.Ties.Holder.Entity != 0 {
			return false
		}
		c, _ := a.Character(character)
		_, ridden := TiedTo(a, character)
		if c.Character.Pinned || ridden != nil && ridden.ID != id {
			return false
		}
		if from := b.SeatOf(character); from >= 0 {
			b.Ties.Riders[from] = Tie{}
		}
		b.Ties.Riders[seat] = rider
		return true
	})
}

// Alight starts a rider on its way out.
func Alight(a Access, id, character int64) bool {
	return Edit(a, id, func(b *Body) bool {
		seat := b.SeatOf(character)
		if c, _ := a.Character(character); c == nil || seat < 0 {
			return false
		}
		b.Ties.Riders[seat].Leaving = true
		return true
	})
}
