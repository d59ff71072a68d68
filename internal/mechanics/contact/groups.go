package contact

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// holdFor is how long a player's last input stands in for missing ones, in a group that cannot wait.
const holdFor = 250 * time.Millisecond

// group is members that could touch soon, and so step to the same tick.
type group struct {
	serial  int64
	members []*Member
	players int
}

// groups sorts a room's members into groups in each tick, and steps them.
type groups struct {
	*Room
	all []group
	// serial numbers the groups of all ticks. This tick's start at first.
	serial, first int64
	characters    []*authority.Character
	walls         authority.Walls
}

// form makes a group of each player and all that is linked to it, and one more of the rest.
func (gs *groups) form() {
	gs.all, gs.first = gs.all[:0], gs.serial+1
	grouped := func(m *Member) bool { return recordOf(m).group >= gs.first }
	for _, p := range gs.w.Players {
		if r := gs.records.Find(p.Character); r != nil && r.enrolled && !grouped(&r.Member) {
			g := gs.open()
			g.add(&r.Member)
			for i := 0; i < len(g.members); i++ { //nolint:intrange // The group grows meanwhile.
				from := g.members[i]
				gs.links.each(from, 1, grouped, func(m *Member) {
					if !gs.parted(from, m) {
						g.add(m)
					}
				})
			}
			slices.SortFunc(g.members, byID)
		}
	}
	rest := gs.open()
	for _, m := range gs.Scene.Members {
		if !m.Dormant && !grouped(m) {
			rest.add(m)
		}
	}
}

// parted reports whether two members are characters that are out of each other's sight, and so cannot touch soon.
func (gs *groups) parted(a, b *Member) bool {
	return a.Body == nil && b.Body == nil && gs.walls.Part(recordOf(a).character, recordOf(b).character)
}

func (gs *groups) open() *group {
	gs.serial++
	gs.all = slices.Grow(gs.all, 1)[:len(gs.all)+1]
	g := &gs.all[len(gs.all)-1]
	*g = group{serial: gs.serial, members: slices.Delete(g.members, 0, len(g.members))}
	return g
}

func (g *group) add(m *Member) {
	r := recordOf(m)
	r.group, g.members = g.serial, append(g.members, m)
	if r.isPlayer() {
		g.players++
	}
}

// advance brings a group towards the room's tick. Those who are furthest behind step first, and the rest join in as they
// are reached. With one player, the group waits whenever that player does. With more, nobody may hold up the others.
func (gs *groups) advance(g *group) {
	for spent := 0; gs.chooseDue(g) && gs.takeInputs(g, &spent); {
		gs.Scene.begin(gs.Scene.Due[0].Tick + 1)
		authority.StepTogether(gs.w, gs.characters, gs)
		for _, f := range gs.Stepped {
			f()
		}
		count := len(g.members)
		for _, m := range gs.Scene.Due {
			if recordOf(m).group != g.serial {
				g.add(m) // it has been woken, or thrown
			}
		}
		if len(g.members) > count {
			slices.SortFunc(g.members, byID)
		}
	}
	for _, m := range g.members {
		if r := recordOf(m); r.enrolled && r.character != nil {
			r.character.Driver.Advanced()
		}
	}
}

// chooseDue finds the members that are furthest behind the room, and reports whether there are any.
func (gs *groups) chooseDue(g *group) bool {
	due, oldest := gs.Scene.Due[:0], gs.w.Tick-1
	for _, m := range g.members {
		if m.Tick > oldest || m.Dormant || !recordOf(m).enrolled {
			continue
		}
		if m.Tick < oldest {
			due, oldest = due[:0], m.Tick
		}
		due = append(due, m)
	}
	gs.Scene.Due = due
	return len(due) > 0
}

// takeInputs readies the characters that are due, and reports whether they can step. Spent counts a lone player's steps.
func (gs *groups) takeInputs(g *group, spent *int) bool {
	gs.characters = gs.characters[:0]
	for _, m := range gs.Scene.Due {
		r := recordOf(m)
		if r.character == nil {
			continue
		}
		mayWait := r.isPlayer() && g.players == 1
		if mayWait {
			*spent++
		}
		if *spent > gs.w.Config.StepsPerTick || !r.takeInput(mayWait) {
			return false
		}
		gs.characters = append(gs.characters, r.character)
	}
	return true
}

// takeInput gives a character its next input, and reports whether it has one.
func (r *record) takeInput(mayWait bool) bool {
	c := r.character
	last, most := c.HeldInput(), c.World.Ticks(holdFor)
	switch intake := c.Driver.TakeInput(mayWait); {
	case intake == authority.Waiting:
		return false
	case intake == authority.Taken:
		r.missed = 0
	case mayWait || r.missed >= most || !c.Role().Predicts:
		r.missed = most
	default:
		// It goes on as it was going, and presses nothing.
		in := c.HeldInput()
		in.Move, in.Buttons = last.Move, in.Buttons|last.Buttons&move.Run
		world.Inputs.Pack(&in, c.Input)
		r.missed++
	}
	return true
}

func (gs *groups) BeforeStep(c *authority.Character) {
	r := gs.records.Find(c)
	r.refresh()
	r.Tick = c.Tick - 1
	gs.Scene.beforeStep(&r.Member, gs.w.Step)
}

func (gs *groups) AfterStep(c *authority.Character) {
	gs.Scene.afterStep(&gs.records.Find(c).Member, gs.w.Step)
}

func (gs *groups) Settle() {
	gs.Scene.settle()
	for _, c := range gs.characters {
		c.SetBody(&c.State)
	}
}
