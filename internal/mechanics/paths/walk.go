package paths

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/avoidance"
	"github.com/gaitnet/gait/internal/mechanics/navmesh"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

// walk is a character's paths in the room, and its request for the next. Only one that has had a goal has it.
type walk struct {
	c     *authority.Character
	pilot Pilot
	// lastID is that of the newest path, and so is offered until something voids that path.
	lastID, offered uint32
	// asked is the newest request that has had a search, and next the one that waits for its own.
	asked, next *request
	plan        Plan
	paid        int64 // the state of the player's rate
	trip        trip
	memory      avoidance.Memory
	// swerve is for this tick's inputs, if the room makes them.
	swerve Swerve
}

// StartRoom implements authority.Starter.
func (d *Declared) StartRoom(w *authority.World) authority.Mechanic {
	p := &planner{Declared: d, Settings: authority.SettingsOf[Settings](w), w: w, mesh: navmesh.Of(w), walks: authority.NewSlot[walk](w)}
	crowd := &crowd{planner: p}
	ifAny := func(f func(*walk)) func(*authority.Character) {
		return func(c *authority.Character) {
			if k := p.walks.Find(c); k != nil {
				f(k)
			}
		}
	}
	p.mesh.Changed.Add(p.meshChanged)
	w.On.BeforeSteps.Add(func(*authority.World) {
		p.all = slices.DeleteFunc(p.all, func(k *walk) bool { return k.c.Removed() })
		p.review()
		p.plan()
		crowd.steer()
	})
	w.On.AfterSystems.Add(p.report)
	w.On.LevelChanged.Add(p.levelChanged)
	w.On.Refitted.Add(p.planAgain)
	w.On.MadeInput.Add(p.fillInput)
	w.On.Stepping.Add(ifAny(func(k *walk) { w.Step.Pilot = &k.pilot }))
	w.On.Stepped.Add(ifAny((*walk).stepped))
	w.On.Cut.Add(ifAny(func(k *walk) { k.jumped(k.c.State.Why == world.Teleported) }))
	w.On.Steered.Add(ifAny((*walk).stop))
	brief := ifAny((*walk).brief)
	w.On.Briefing.Add(func(player *authority.Player) { brief(player.Character) })

	m := authority.Mechanic{
		Name: "paths", State: p, Edits: map[string]authority.Edit{"move to": new(MoveTo)},
		Has:            func(c *authority.Character) bool { return p.walks.Find(c) != nil },
		StoreCharacter: p.storeWalk, Store: p.storeQueue, Busy: p.busy,
	}
	if p.AllowMoveTo {
		m.Commands = map[int]func(*authority.Player, *world.Call){Command(w.Rules): p.takeCall}
	}
	return m
}

// AsVersion1 makes a room's walks those of a version 1 recording.
func AsVersion1(w *authority.World) {
	p := authority.StateOf[planner](w)
	for _, k := range p.all {
		k.trip = trip{}
	}
}

// fillInput completes an input that the room has made.
func (p *planner) fillInput(c *authority.Character) {
	*world.RouteIn(c.Input) = 0
	if k := p.walks.Find(c); k != nil {
		*world.RouteIn(c.Input) = int64(k.offered)
		setSwerve(c.Input, k.swerve)
	}
}

// MoveTo is a goal from game code.
type MoveTo struct {
	Entity int64
	Goal   Goal
	// Watch, if set, is told of the result. It must change nothing, as no checkpoint or recording holds it.
	Watch func(world.Refusal)
}

// Fields is the goal's stored form.
func (g *Goal) Fields() codec.Fields {
	costs := func(c *codec.Codec) {
		for i := range g.Costs {
			if cost := &g.Costs[i]; c.Bool(*cost != nav.Cost{}) {
				c.Values(&cost.Area, &cost.PerMetre)
			}
		}
	}
	return codec.Fields{&g.To, &g.Run, &g.Closest, &g.NoAvoidance, &g.Links, costs}
}

// Code implements authority.Edit.
func (m *MoveTo) Code(c *authority.Coder) { c.Values(&m.Entity, m.Goal.Fields()) }

// Apply implements authority.Edit.
func (m MoveTo) Apply(w *authority.World) error {
	c := w.InWorld(m.Entity)
	switch {
	case c == nil:
		return nil
	case !m.Goal.To.Finite():
		return errors.New("a goal was ignored: it is not finite")
	case c.Player == nil:
		held := c.HeldInput()
		world.Inputs.Pack(&move.Input{Yaw: held.Yaw, Pitch: held.Pitch}, c.Input)
	}
	authority.StateOf[planner](w).ask(c, &request{goal: m.Goal, watch: m.Watch, after: c.Tick})
	return nil
}

// Walks is what game code can ask of characters' walks in the room, through [authority.Query].
type Walks interface {
	// Walking reports whether a character is on a path, or is waiting for one.
	Walking(entity int64) bool
	// Ahead returns the points that it has yet to walk to.
	Ahead(entity int64) []geom.Vec3
}

func (p *planner) findWalk(entity int64) *walk {
	if c := p.w.InWorld(entity); c != nil {
		return p.walks.Find(c)
	}
	return nil
}

func (p *planner) Walking(entity int64) bool {
	k := p.findWalk(entity)
	return k != nil && (k.next != nil || k.trip.stale != 0 || k.onPath() || k.c.Driver.Start().Route.Walking || k.asked != nil && k.asked == p.searching)
}

func (p *planner) Ahead(entity int64) []geom.Vec3 {
	if k := p.findWalk(entity); k != nil {
		return k.pilot.Ahead(k.c.Driver.Start().Route)
	}
	return nil
}

// onPath reports whether the character is walking its newest path, or has yet to start on it.
func (k *walk) onPath() bool {
	body := k.c.Driver.Start()
	if k.offered > body.Route.ID {
		return k.pilot.Find(k.offered).Cut == body.Cuts()
	}
	return body.Route.Walking && body.Route.ID == k.offered
}

func (k *walk) cancel() {
	for _, q := range [...]*request{k.asked, k.next} {
		if q != nil {
			q.cancelled = true
		}
	}
	k.asked, k.next, k.offered = nil, nil, 0
	k.trip, k.memory, k.swerve = trip{}, avoidance.Memory{}, Swerve{}
}

// interrupt drops the goals that manual input or a predicted teleport has overtaken, unless the newest
// was asked for after that. The step itself ends a walk that has begun.
func (k *walk) interrupt() {
	c, newest := k.c, cmp.Or(k.next, k.asked)
	if newest == nil && k.offered == 0 || newest != nil && c.Tick <= newest.after {
		return
	}
	switch in, body := c.HeldInput(), &c.World.Step.Body; {
	case c.World.Stage.Manual(&in):
		k.cancel()
	case body.Warps == c.Driver.Start().Warps:
	case k.trip.active && body.Route.Walking:
		k.spoil() // a teleport would have ended the route, so the controller has freed it from a solid
	default:
		k.jumped(true)
	}
}

// jumped ends a walk at a cut, unless that was the game's way across a link of its own.
func (k *walk) jumped(teleported bool) {
	t := k.trip
	k.cancel()
	if teleported && t.active && t.atCustom {
		k.trip = newTrip(t.goal)
		k.spoil()
	}
}

// crossing reports whether the character is on a link that it cannot turn back from.
func (k *walk) crossing() bool { return k.c.Driver.Start().Route.Stage > waiting }

// stop takes an NPC or a prop off its path, and drops its goal.
func (k *walk) stop() {
	k.cancel()
	if k.lastID != 0 {
		body := k.c.Body()
		body.Route = world.Route{ID: body.Route.ID}
		k.c.SetBody(&body)
	}
}

// offer gives the character a new path.
func (k *walk) offer(path *Path) {
	k.lastID++
	path.ID, k.offered = k.lastID, k.lastID
	k.send(path)
	k.pilot.Add(path)
}

// send also rounds the path, as a client would have it.
func (k *walk) send(path *Path) {
	message := &k.c.World.Message
	path.Write(message)
	if k.c.Player != nil {
		k.c.Player.Send(message, true)
	}
}

func (k *walk) brief() {
	for _, id := range slices.Compact([]uint32{k.c.Driver.Start().Route.ID, k.offered}) {
		if path := k.pilot.Find(id); path != nil {
			k.send(path)
		}
	}
}

// destination returns the goal of a walk that is under way, or that waits.
func (k *walk) destination() (goal Goal, walking bool) {
	if k.next != nil {
		return k.next.goal, true
	}
	path := k.pilot.Find(k.offered)
	if !k.onPath() || path == nil || len(path.Points) == 0 {
		return goal, false
	}
	goal = k.trip.goal
	goal.Run, goal.Closest = path.Run, true
	if !k.trip.more {
		goal.To = path.Points[len(path.Points)-1]
	}
	return goal, true
}
