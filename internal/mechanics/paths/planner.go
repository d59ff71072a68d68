package paths

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/internal/mechanics/navmesh"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/nav"
)

// Settings are a room's, as in room.PathRules.
type Settings struct {
	AllowMoveTo   bool
	ArrivalRadius float64
	Budget        int
	Rate          world.Rate
}

// planner takes the room's requests in turn, within a budget for each tick.
type planner struct {
	*Declared
	Settings
	w     *authority.World
	mesh  *navmesh.Mesh
	walks authority.Slot[walk]
	// all is every walk, in order of entity.
	all []*walk

	queue []*request
	// searching has had part of its search.
	searching *request
	found     nav.Path
	// toRedo is the walks that a checkpoint had on a level that has since been edited.
	toRedo []MoveTo
}

// request is a goal that has yet to get its result.
type request struct {
	*walk
	goal Goal
	// Its result goes to a player's call or, if that is nil, to the game's hooks.
	call  *world.Call
	watch func(world.Refusal)
	// Only a step after this tick cancels it. Its search waits until the character has
	// reached ready, as the steps that the player made before asking may change everything.
	after, ready int64
	cut          uint8
	cancelled    bool
	// since is the room's tick up to which its path must allow for changes to the mesh.
	since int64
	// again says that it carries on the character's trip, so nobody waits for its result. One that is baking waits for the mesh.
	again, baking bool
}

func (p *planner) walkOf(c *authority.Character) *walk {
	k := p.walks.Of(c)
	if k.c == nil {
		k.c = c
		at, _ := slices.BinarySearchFunc(p.all, c.ID, func(k *walk, id int64) int { return cmp.Compare(k.c.ID, id) })
		p.all = slices.Insert(p.all, at, k)
	}
	return k
}

// takeCall takes a player's goal, which is answered when the search has had its turn.
func (p *planner) takeCall(player *authority.Player, call *world.Call) {
	q := &request{call: call, after: min(call.Tick, p.w.Tick+p.w.Config.Horizon)}
	Goals.Unpack(call.Payload, &q.goal)
	p.ask(player.Character, q)
}

// ask queues a request in place of the one that waits. Every result comes from
// the planner's turn, so that game code may ask again from it.
func (p *planner) ask(c *authority.Character, q *request) {
	if !q.again {
		c.Depart()
	}
	k := p.walkOf(c)
	q.walk, q.ready, q.since = k, q.after, p.w.Tick
	if k.next == nil {
		k.next, p.queue = q, append(p.queue, q)
		return
	}
	// The newest takes its place in the queue, so that a stream of clicks is not always last.
	old := *k.next
	old.cancelled, *k.next = true, *q
	k.next.ready, k.next.since = old.ready, old.since
	p.queue = append(p.queue, &old)
}

func (p *planner) answer(q *request, plan Plan, refusal world.Refusal) {
	if q.again {
		return
	}
	if q.call != nil {
		reply := make(schema.Row, Plans.Len())
		Plans.Pack(&plan, reply)
		q.call.Refusal = refusal
		q.c.Player.Answer(q.call, reply)
		return
	}
	if q.watch != nil {
		q.watch(refusal)
	}
	defer p.w.Acted(p.w.Act(world.Actor{Kind: "hook", Name: "OnPlan"}))
	for _, hook := range p.OnPlan {
		hook(&p.w.Game, q.c.ID, plan, refusal)
	}
}

// plan spends a tick's budget. Requests that are made meanwhile wait for the next.
func (p *planner) plan() {
	budget := p.Budget
	if q := p.searching; q != nil {
		p.mesh.Resume(&p.found, budget)
		budget -= p.found.Work
		p.conclude(q)
	}
	waiting, kept := len(p.queue), 0
	for i := range waiting {
		q := p.queue[i]
		repeated := q.asked != nil && q.goal == q.asked.goal && p.searching != q.asked && q.onPath() && q.trip.stale == 0
		switch {
		case q.again && q.next == q && q.trip.stale == 0:
			q.next = nil
		case q.cancelled || q.c.Removed():
			p.answer(q, Plan{}, Cancelled)
		case repeated && q.c.Tick >= q.after:
			q.next = nil
			p.answer(q, q.plan, "") // it is on its way there already
		case repeated || q.c.Tick < q.ready || q.crossing() || budget <= 0 || p.searching != nil || !q.baking && !p.affords(q.walk):
			p.queue[kept] = q
			kept++
		default:
			budget -= p.search(q, budget)
		}
	}
	p.queue = slices.Delete(p.queue, kept, waiting)
}

// affords holds a player's character to the rate, whoever asks: each path must reach its client, and come back.
func (p *planner) affords(k *walk) bool {
	return k.c.Player == nil || p.Rate.Take(&k.paid, p.w.Tick-k.c.Joined, p.w.Stage.Hz)
}

// searchOverhead is what finding the two ends and straightening the path count against the budget.
const searchOverhead = 100

// search starts on a request, and returns the work that it took.
func (p *planner) search(q *request, budget int) int {
	body, goal := q.c.Body(), &q.goal
	q.next = nil
	if !p.mesh.Exists() {
		p.answer(q, Plan{}, NoNavmesh)
		return 0
	}
	q.cut, q.asked = body.Cuts(), q
	p.mesh.Find(&p.found, nav.Request{
		From: body.Pos, To: goal.To, Closest: goal.Closest, Budget: budget,
		Params: p.w.Stage.ParamsOf(&body), Links: goal.Links, Costs: goal.Costs,
	}, q.c.ID, q.since)
	p.conclude(q)
	return p.found.Work + searchOverhead
}

// conclude offers the character the path that has been found, unless the search is only paused, or waits for the mesh.
func (p *planner) conclude(q *request) {
	body, found := q.c.Body(), &p.found
	void := q.cancelled || q.c.Removed() || q.cut != body.Cuts() || body.Mode != 0 || body.Dead || body.Attached
	p.searching = nil
	var refusal world.Refusal
	switch {
	case void || q.again && !q.trip.active || found.Status == nav.Waiting && q.next != nil:
		refusal = Cancelled
	case found.Status == nav.Waiting:
		q.asked, q.next, q.baking, p.queue = nil, q, true, append(p.queue, q)
		return
	case found.Paused:
		p.searching = q
		return
	case found.Status == nav.OffMesh:
		refusal = OffMesh
	case found.Status == nav.Unreachable:
		refusal = Unreachable
	}
	if refusal != "" {
		q.asked = nil
		if q.again && (void || refusal != Cancelled) {
			q.giveUp(refusal)
		}
		p.answer(q, Plan{}, refusal)
		return
	}
	q.c.Driver.Release()
	path := &Path{
		Offer:  Offer{Cut: q.cut, Run: q.goal.Run, Asked: q.call != nil, Again: q.again, NoAvoidance: q.goal.NoAvoidance, Arrival: p.ArrivalRadius},
		Points: slices.Clone(found.Points[:min(len(found.Points), MaxPoints)]),
		Legs:   slices.DeleteFunc(slices.Clone(found.Legs), func(l nav.Leg) bool { return l.At >= MaxPoints-1 }),
	}
	q.offer(path)
	more := found.More || len(found.Points) > MaxPoints
	q.plan = Plan{Partial: found.Status == nav.Partial && !found.More || more && p.w.Version1}
	if !p.w.Version1 {
		q.trip.setOut(q, more)
	}
	p.answer(q, q.plan, "")
}

func (p *planner) levelChanged(*authority.World) {
	q := p.searching
	p.searching = nil
	if q != nil {
		p.answer(q, Plan{}, Cancelled)
	}
}
