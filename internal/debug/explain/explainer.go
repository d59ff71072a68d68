package explain

import (
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Explainer watches one room, and answers its clients' questions.
type Explainer struct {
	w    *authority.World
	logs authority.Slot[changeLog]
	sent func(*authority.Player) uint64
	// actors is all that have changed a character, so that an entry needs only a number.
	actors  []world.Actor
	places  map[world.Actor]int64
	inquiry inquiry
}

// Watch starts on a room that has no players yet. Sent returns how many reliable messages one has been sent.
func Watch(w *authority.World, sent func(*authority.Player) uint64) *Explainer {
	x := &Explainer{w: w, logs: authority.NewSlot[changeLog](w), sent: sent, actors: []world.Actor{{}}, places: map[world.Actor]int64{{}: 0}}
	w.On.Seated.Add(func(p *authority.Player) { *x.logs.Of(p.Character) = newChangeLog(&w.Rules.Layout) })
	w.On.StepBegan.Add(x.stepBegan)
	w.On.StepStored.Add(x.stepStored)
	w.On.Event.Add(x.observe)
	return x
}

func (x *Explainer) stepBegan(c *authority.Character) {
	if c.Player == nil {
		return
	}
	x.logs.Find(c).step.intake = wire.CountIntake(c.Tick+1, c.Player.StepCalls(), c.Orders)
	for _, o := range c.Orders.Through(c.Tick + 1) {
		x.add(dueEntry, &authority.Event{Character: c, By: o.By, Index: int(o.Index), Detail: int(o.Kind), At: o.Tick})
	}
}

func (x *Explainer) stepStored(c *authority.Character) {
	if log := x.logs.Find(c); log != nil {
		log.add(&log.step, &x.w.Rules.Layout, c.Row, c.Tick)
		log.step.kind = stepEntry
	}
}

func (x *Explainer) observe(e authority.Event) {
	if e.Player == nil {
		return
	}
	switch e.Kind {
	case authority.InputFilled:
		x.logs.Find(e.Character).step.kind = filledEntry
	case authority.Estimated:
		if step := &x.logs.Find(e.Character).step; step.kind == stepEntry {
			step.kind = estimatedEntry
		}
	case authority.Ordered:
		x.add(orderEntry, &e)
	case authority.WasCut:
		if e.State.Owned {
			e.Detail = 1
		}
		x.add(cutEntry, &e)
	case authority.SolidSent:
		x.add(driveEntry, &e)
	case authority.CallLate:
		x.add(lateEntry, &e)
	case authority.CallRefused:
		x.add(refusalEntry, &e)
	}
}

func (x *Explainer) add(kind entryKind, e *authority.Event) {
	actor, known := x.places[e.By]
	if !known {
		actor = int64(len(x.actors))
		x.actors, x.places[e.By] = append(x.actors, e.By), actor
	}
	added := entry{kind: kind, actor: actor, index: int64(e.Index), detail: int64(e.Detail), tick: e.At, after: x.lastSnapshot()}
	if kind == driveEntry {
		added.sent = int64(x.sent(e.Player))
	}
	x.logs.Find(e.Character).add(&added, &x.w.Rules.Layout, e.Row, e.Tick)
}

// lastSnapshot returns the number of the last that was due. One that ends the running tick is yet to come.
func (x *Explainer) lastSnapshot() int64 {
	tick := x.w.Tick
	if x.w.Ticking {
		tick--
	}
	return clock.Beat(tick, int(x.w.Config.Client.SnapshotHz), x.w.Stage.Hz)
}

// Read reads a client's question, for Answer.
func (x *Explainer) Read(message []byte) error { return x.inquiry.Read(message) }

// Answer makes w the answer to the question that was read, and returns the cause that it gives.
// Unless it may search the player's log, the client gets its own guess back.
func (x *Explainer) Answer(w *bits.Writer, p *authority.Player, search bool) wire.Cause {
	q, layout := &x.inquiry, &x.w.Rules.Layout
	q.found, q.entries = false, q.entries[:0]
	if search {
		// An entry may come well before its tick.
		q.search(x.logs.Find(p.Character), layout, q.From-x.w.Ticks(authority.LongestLead), p.Tick)
	}
	answer := q.answer(x.reason)
	answer.Write(w, &q.Question, layout, q.row)
	return answer.Cause
}

var (
	cutCalls = [...]string{
		world.Spawned: "Respawn", world.Teleported: "Teleport", world.Refused: "refused pose", world.HandedOver: "TakeFromOwner",
		world.Killed: "Kill", world.Mounted: "Attach or Detach",
	}
	solidCalls = [...]string{
		authority.Driven: "Drive", authority.Added: "added solid", authority.Moved: "moved solid", authority.Removed: "removed solid",
	}
	orderCalls = [...]string{
		world.SetBoost: "SetSpeed", world.SetMode: "EnterOn", world.Grant: "Grant", world.Cancel: "CancelOn",
		world.Slide: "Impulse", world.Launch: "Launch", world.Play: "StartOn", world.SetFreeze: "Freeze", world.Nudge: "a nudge",
	}
)

// reason puts an entry in the words of the game's author.
func (x *Explainer) reason(e *entry) wire.Reason {
	rules := x.w.Rules
	reason := wire.Reason{Tick: e.tick, By: x.actors[e.actor].String(), Late: e.kind == dueEntry || e.kind == driveEntry}
	switch e.kind {
	case filledEntry:
		reason.What = "missing input"
	case lateEntry:
		reason.What, reason.Name = "late command", rules.Commands[e.index].Name
	case refusalEntry:
		command := rules.Commands[e.index]
		reason.What, reason.Name, reason.By, reason.Refusal = "refused command", command.Name, "", string(command.Refusal(uint64(e.detail)))
	case driveEntry:
		reason.What, reason.Name = solidCalls[e.detail], x.w.Stage.Solids.Platforms.Name(int(e.index))
	case cutEntry:
		reason.What = cutCalls[e.index]
		if e.index == int64(world.HandedOver) && e.detail == 1 {
			reason.What = "GiveToOwner"
		}
	default:
		reason.What, reason.Name = describeOrder(rules, &world.Change{Kind: world.OrderKind(e.detail), Index: uint8(e.index)})
	}
	return reason
}

func describeOrder(rules *world.Rules, c *world.Change) (call, name string) {
	switch {
	case !rules.Knows(c): // it was declared for another game
	case c.SetsParams():
		return "SetParams", ""
	case c.Kind == world.Grant:
		name = rules.Layout.Traits[c.Index].Name
	case c.Kind == world.Cancel, c.Kind == world.Play:
		name = rules.Motions[c.Index-1].Name
	case c.Kind == world.SetMode && c.Index == 0:
		return "LeaveMode", ""
	case c.Kind == world.SetMode:
		name = rules.Modes[c.Index-1].Name
	}
	return orderCalls[c.Kind], name
}
