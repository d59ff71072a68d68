package bodies

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// MaxTouching is how many things a body can be known to touch. A further contact is reported when one of those ends.
const MaxTouching = 16

// Contact is the start of a touch between a body and something else.
type Contact struct {
	Body *Body
	// Other is 0 for the level and its platforms.
	Other int64
	// Normal points from the other to the body.
	Point, Normal  geom.Vec3
	Speed, Impulse float64
}

// Impact is the payload of a kind's effect.
type Impact struct {
	Other int64     `gait:"0..1e15"`
	Point geom.Vec3 `gait:"-2e7..2e7,step=0.01"`
	Speed float64   `gait:"0..1500,step=0.01"`
}

// Impacts is its codec.
var Impacts = schema.Must[Impact]()

func (c *Contact) payload() schema.Row {
	row := make(schema.Row, Impacts.Len())
	impact := Impact{c.Other, c.Point, c.Speed}
	if contact.Thrown(c.Other) {
		impact.Other = 0
	}
	Impacts.Pack(&impact, row)
	return row
}

// contacts finds the touches that begin in a step. A touch lasts for as long as the solver
// has the pair within a few centimetres, so one that chatters is still reported once.
type contacts struct {
	began []Contact
	// lasting holds the pairs that the step has found, each with the one that remembers it first.
	lasting [][2]int64
}

// keeper returns which of a pair remembers their touch, and the other's name. A sensor may have a great many bodies in it.
func keeper(sc *contact.Scene, c *rigid.Contact) (m *contact.Member, other int64) {
	m = sc.Find(c.A)
	if second := sc.Find(c.B); bodyOf(m).Sensor && second != nil && second.Body != nil {
		return second, c.A
	}
	return m, cmp.Or(c.B, world.TheRoom)
}

func (cs *contacts) update(sc *contact.Scene, found []rigid.Contact) {
	byPair := func(a, b [2]int64) int { return slices.Compare(a[:], b[:]) }
	cs.lasting = cs.lasting[:0]
	for i := range found {
		m, other := keeper(sc, &found[i])
		cs.lasting = append(cs.lasting, [2]int64{m.ID, other})
	}
	slices.SortFunc(cs.lasting, byPair)
	for _, m := range sc.Due {
		b := bodyOf(m)
		for i := 0; b != nil && i < MaxTouching; i++ {
			if other := b.Touching[i]; other != 0 {
				if _, lasts := slices.BinarySearchFunc(cs.lasting, [2]int64{m.ID, other}, byPair); !lasts && (!b.Asleep() || !atRest(sc, other)) {
					b.Touching[i] = 0
				}
			}
		}
	}
	for i := range found {
		c := &found[i]
		m, other := keeper(sc, c)
		touching := bodyOf(m).Touching[:]
		if free := slices.Index(touching, 0); m.Due && free >= 0 && (c.Gap <= contact.Touching || c.Impulse > 0) && !slices.Contains(touching, other) {
			touching[free] = other
			cs.report(sc, c)
		}
	}
}

// atRest reports whether something that a body touches is the level, or asleep.
func atRest(sc *contact.Scene, id int64) bool {
	m := sc.Find(id)
	return id == world.TheRoom || m != nil && m.Body != nil && bodyOf(m).Asleep()
}

func (cs *contacts) report(sc *contact.Scene, c *rigid.Contact) {
	cs.began = append(cs.began, Contact{bodyOf(sc.Find(c.A)), c.B, c.Point, c.Normal, c.Speed, c.Impulse})
	if m := sc.Find(c.B); m != nil && m.Body != nil && bodyOf(m).Report {
		cs.began = append(cs.began, Contact{bodyOf(m), c.A, c.Point, c.Normal.Scale(-1), c.Speed, c.Impulse})
	}
}
