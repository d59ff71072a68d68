package rewind

import (
	"slices"

	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// trails keeps the trail of each player, and of all else that a client may predict. A game with no weapon has none.
type trails struct {
	w *authority.World
	// contact is nil in a room where nothing touches.
	contact    *contact.Room
	length     int
	characters authority.Slot[trail]
	bodies     map[int64]*trail
}

func (ts *trails) start(w *authority.World, ticks int64) {
	const spare = 4 // steps between the moment drawn and a call's
	*ts = trails{w: w, contact: authority.StateOf[contact.Room](w), length: int(ticks) + spare, characters: authority.NewSlot[trail](w)}
	if !slices.ContainsFunc(w.Rules.Commands, func(c *world.Command) bool { return c.Rewound || c.FromEye }) {
		return
	}
	w.On.StepEnded.Add(ts.addCharacter)
	w.On.Cut.Add(ts.cut)
	if ts.hasBodies() {
		ts.bodies = map[int64]*trail{}
		ts.contact.Stepped = append(ts.contact.Stepped, ts.addBodies)
		w.On.Vanishing.Add(ts.dropBodies)
	}
}

func (ts *trails) hasBodies() bool {
	return world.Find[contact.Declared](ts.w.Rules).Bodies != nil
}

func (ts *trails) addCharacter(c *authority.Character) {
	if c.Kind == world.Player || c.Kind == world.NPC && ts.contact != nil {
		body := c.Driver.Start()
		ts.characters.Of(c).add(&spot{c.Tick, placingOf(body), body.Pitch, body.Cuts(), body.Attached || c.Role().Follows}, ts.length)
	}
}

func (ts *trails) cut(c *authority.Character) {
	if t := ts.characters.Find(c); t != nil {
		t.cutAt = c.Tick
	}
	ts.addCharacter(c)
}

func (ts *trails) addBodies() {
	for _, m := range ts.contact.Scene.Due {
		if m.Body == nil {
			continue
		}
		t := ts.bodies[m.ID]
		if t == nil {
			t = new(trail)
			ts.bodies[m.ID] = t
		}
		pos, rot, cuts := m.Body.Place()
		t.add(&spot{tick: m.Tick, placing: placing{pos: pos, rot: rot}, cuts: cuts}, ts.length)
	}
}

func (ts *trails) dropBodies(goes func(*authority.Entity) bool) {
	for _, e := range ts.w.Entities.All {
		if e.Body != nil && goes(e) {
			delete(ts.bodies, e.ID)
		}
	}
}

// of returns an entity's trail, which may be nil.
func (ts *trails) of(e *authority.Entity) *trail {
	if e.Character != nil {
		return ts.characters.Find(e.Character)
	}
	return ts.bodies[e.ID]
}
